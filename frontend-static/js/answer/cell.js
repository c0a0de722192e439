// What one document says about one aspect, and how sure that is.

import { h, withSigns } from "../ui/dom.js";
import { pageLabel } from "./citations.js";

// Longer text is set as a sentence, not as a figure: about what fills one line of a column.
const CLAUSE_LENGTH = 32;

export const COULD_NOT_TELL = "Could not tell";

const ORIGINS = {
  ocr: ["OCR", "Read from a scan. Check it against the page."],
  model: ["Model", "Read by the language model."],
  edited: ["Edited", "Changed by hand."],
  taught: ["Taught", "Read by the column’s examples, and approved."],
};

export function isClause({ status, text }) {
  return status !== "not_stated" && text.length > CLAUSE_LENGTH;
}

export function cellView(cell, { aspect, outlier }, sources) {
  if (cell.status === "not_stated") return h("div.cell", {}, notStated(cell, sources));
  const unsure = cell.status === "unsure";
  const [origin, meaning] = ORIGINS[cell.origin] ?? [];
  const isGuess = unsure && cell.citation && cell.text !== COULD_NOT_TELL;
  const marks = [
    outlier && h("span.mark.caution", { title: "Stands apart from the others." }, "Outlier"),
    origin && h("span.mark", { title: meaning }, origin),
  ].filter(Boolean);
  return h(
    unsure ? "div.cell.unsure" : "div.cell",
    {},
    isGuess && h("span.doubt", {}, h("span.mark.caution", {}, COULD_NOT_TELL), " perhaps"),
    valueView(cell, aspect, sources),
    cell.answer && cell.citation && h("span.cell-note.cell-quote", {}, `“${cell.citation.quote}”`),
    formulaView(cell, sources),
    continued(cell, sources),
    marks.length > 0 && h("div.marks", {}, marks),
    unsure && candidates(cell, aspect, sources),
    why(cell),
  );
}

function formulaView({ formula, operands }, sources) {
  if (!formula) return null;
  const figures = operands.map(({ text, citation }) => [" ", text, "\u00a0", sources.chip(citation, { lettered: false })]);
  return [h("span.cell-note", {}, formula), h("span.cell-note.searched", {}, "From", figures)];
}

function continued({ continued = [] }, sources) {
  const pages = continued.map((citation) => [" ", sources.chip(citation, { lettered: false })]);
  return pages.length > 0 && h("span.cell-note.searched", {}, "Goes on", pages);
}

function why({ text, why = [], confidence }) {
  if (!why.length) return null;
  if (text === COULD_NOT_TELL) return h("span.cell-note", {}, why.join(" "));
  // No reading is certain, whatever the rounding.
  const odds = confidence != null && `Confidence: ${Math.min(Math.round(confidence * 100), 99)}%.`;
  const reasons = [...why, odds].filter(Boolean).map((reason) => h("li", {}, reason));
  return h("details.why", {}, h("summary", {}, "Why this value"), h("ul", {}, reasons));
}

function valueView(cell, aspect, sources) {
  const { text, citation, label, period } = cell;
  const words = h(isClause(cell) ? "span.clause" : "span.figure", { dir: "auto" }, withSigns(text));
  const printedAs = label?.toLowerCase() === aspect.toLowerCase() ? null : label;
  const note = [printedAs, period].filter(Boolean).join(" · ");
  return [
    citation ? sources.link("button.value", citation, {}, withPage(words, citation)) : words,
    note && h("span.cell-note", {}, note),
  ];
}

function withPage(words, citation) {
  return h("span", {}, words, " ", h("span.cite", {}, pageLabel(citation)));
}

function candidates(cell, aspect, sources) {
  const isShown = ({ text, citation }) =>
    text === cell.text && citation?.page === cell.citation?.page;
  const others = (cell.candidates ?? []).filter((candidate) => !isShown(candidate));
  if (!others.length) return null;
  const items = others.map((candidate) => h("li", {}, valueView(candidate, aspect, sources)));
  return h(
    "div.candidates",
    {},
    h("span.cell-note", {}, cell.citation ? "Could also be" : "Could be"),
    h("ul", {}, items),
  );
}

function notStated({ document_id, searched_pages = [] }, sources) {
  const pages = searched_pages.map((page) => [
    " ",
    sources.chip({ document_id, page }, { lettered: false }),
  ]);
  return [
    h("span.absent", {}, "Not stated"),
    pages.length > 0 && h("span.cell-note.searched", {}, "Looked at", pages),
  ];
}
