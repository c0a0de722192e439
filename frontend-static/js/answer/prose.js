// The paragraphs of an answer or a report, with their citations and any doubt about them. Their
// Markdown may come from a language model or a document, so links, images and HTML are never made:
// they stay the text they were.

import { Marked } from "../../vendor/marked/marked.esm.js";
import { h, withSigns } from "../ui/dom.js";

const MARK = /^\[(Doc[A-Z]+):p(\d+)\]/;

const never = () => undefined;

const reader = new Marked({
  // `del` is off because "~$5M to ~$6M" is not struck out.
  tokenizer: {
    autolink: never,
    def: never,
    del: never,
    html: never,
    link: never,
    tag: never,
    url: never,
  },
  extensions: [
    {
      name: "mark",
      level: "inline",
      start: (text) => text.indexOf("[Doc"),
      tokenizer(text) {
        const found = MARK.exec(text);
        return found
          ? { type: "mark", raw: found[0], tag: found[1], page: Number(found[2]) }
          : undefined;
      },
    },
  ],
});

/** `chipFor(tag, page)` gives the node for a citation mark, or null to leave it as text. */
export function renderMarkdown(markdown, chipFor) {
  const all = (tokens) => tokens.map((token, index) => one(token, tokens[index + 1]));

  function one(token, next) {
    switch (token.type) {
      case "paragraph":
        return h("p", { dir: "auto" }, all(token.tokens));
      case "heading":
        return h("h3", {}, all(token.tokens));
      case "blockquote":
      case "strong":
      case "em":
        return h(token.type, {}, all(token.tokens));
      case "list": {
        const items = token.items.map((item) => h("li", {}, all(item.tokens)));
        return token.ordered ? h("ol", { start: token.start }, items) : h("ul", {}, items);
      }
      case "table":
        return table(token);
      case "code":
        return h("pre", {}, h("code", {}, token.text));
      case "codespan":
        return h("code", {}, token.text);
      case "br":
      case "hr":
        return h(token.type);
      case "mark": {
        const chip = chipFor(token.tag, token.page);
        return chip ? h("span.cite-holder", {}, "\u2060", chip, "\u2060") : token.raw;
      }
      case "text":
        if (token.tokens) return all(token.tokens);
        // A chip never starts a line.
        return withSigns(next?.type === "mark" ? token.text.replace(/ $/, "\u00a0") : token.text);
      case "escape":
        return token.text;
      case "space":
        return null;
      default:
        return token.raw;
    }
  }

  function table({ header, rows }) {
    const line = (tag, cells) =>
      h(
        "tr",
        {},
        cells.map(({ align, tokens }) => h(tag, { "data-align": align }, all(tokens))),
      );
    const head = h("thead", {}, line("th", header));
    const body = h(
      "tbody",
      {},
      rows.map((cells) => line("td", cells)),
    );
    return h("div.table-scroll", {}, h("table", {}, head, body));
  }

  return all(reader.lexer(markdown));
}

export function paragraphView({ markdown, citations, flag, verified, doubts }, sources) {
  const node = h("div.prose", {}, renderMarkdown(markdown, sources.forMarks(citations)));
  if (verified === false) {
    node.classList.add("unverified");
    const why = doubts?.join(" ") || "This could not be checked against the documents.";
    node.append(h("p.prose-note", {}, h("span.mark.caution", {}, "Unverified"), why));
  }
  if (flag) {
    const summary = h("summary", {}, "Overlaps with earlier text");
    node.append(h("details.prose-note.flag", {}, summary, h("p", {}, flag.reason)));
  }
  return node;
}
