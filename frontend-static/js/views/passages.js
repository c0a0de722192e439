// The evidence behind a comparison: passages that line up, and those that have no partner.

import { h } from "../ui/dom.js";
import { capitalize, count } from "../ui/words.js";

export function evidenceView({ document_ids, matches = [], unpaired = [] }, sources) {
  const sideBySide = (citations) => {
    const columns = document_ids.map((id) => column(id, citations, sources));
    const node = h("div.side-by-side", {}, columns);
    node.style.setProperty("--documents", document_ids.length);
    return node;
  };
  const pairs = matches.map(({ topic, passages }) =>
    h("section.match", {}, topic && h("h3", {}, capitalize(topic)), sideBySide(passages)),
  );
  return [
    matches.length > 0 && fold("Passages side by side", count(matches.length, "topic"), pairs),
    unpaired.length > 0 &&
      fold("Only in one document", count(unpaired.length, "passage"), sideBySide(unpaired)),
  ].filter(Boolean);
}

function fold(title, size, content) {
  return h(
    "details.fold",
    {},
    h("summary", {}, title, " ", h("span.fold-size", {}, size)),
    content,
  );
}

function column(id, citations, sources) {
  const quotes = citations
    .filter(({ document_id }) => document_id === id)
    .map((citation) =>
      h(
        "figure.passage",
        {},
        h("blockquote", { dir: "auto" }, citation.quote),
        sources.chip(citation, { lettered: false }),
      ),
    );
  return h(
    "div",
    {},
    h("p.column-name", {}, sources.tag(id), h("span", {}, sources.name(id))),
    quotes.length ? quotes : h("p.absent", {}, "No passage"),
  );
}
