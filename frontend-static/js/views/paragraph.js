// A paragraph of an answer or a report, with its citations and any doubt about it.

import { h } from "../ui/dom.js";
import { renderMarkdown } from "./markdown.js";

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
