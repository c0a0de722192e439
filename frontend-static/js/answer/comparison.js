// The comparison table and its evidence: a row for each aspect, a column for each document.

import { library } from "../state/library.js";
import { h, withSigns } from "../ui/dom.js";
import { capitalize, count } from "../ui/format.js";
import { cellView, isClause } from "./cell.js";
import { barChart } from "./charts.js";

export function comparisonTable({ columns, rows }, sources) {
  const letters = columns.map(({ document_id }) => sources.letter(document_id));
  const subtraction = columns.length === 2 && letters.join(" minus ");
  const computed = rows.some(({ difference }) => isComputed(difference));
  const direction = computed && h("span.column-note", {}, subtraction);
  // Roles are spelt out because a narrow table is laid out as a grid, which would drop them.
  const header = (...content) => h("th", { scope: "col", role: "columnheader" }, ...content);
  const head = h(
    "tr",
    { role: "row" },
    header("Aspect"),
    columns.map((column) => header(columnTitle(column, sources))),
    subtraction ? header("Difference", direction) : header("Spread"),
  );
  const table = h(
    "table.comparison",
    { role: "table", "aria-label": `Comparison of ${columns.map(({ name }) => name).join(", ")}` },
    h("thead", { role: "rowgroup" }, head),
    rows.map((row) => rowGroup(row, subtraction, sources)),
  );
  table.classList.toggle("many", columns.length > 2);
  const frame = h("div.comparison-frame", {}, table);
  frame.style.setProperty("--documents", columns.length);
  return frame;
}

function columnTitle({ document_id, name }, sources) {
  const file = library.get(document_id)?.name;
  return [
    h("span.column-name", {}, sources.tag(document_id), h("span", {}, name)),
    file !== name && file && h("span.column-note", { title: file }, file),
  ];
}

function rowGroup(
  { aspect, cells, difference, spread, notes = [], related },
  subtraction,
  sources,
) {
  const title = h(
    "th",
    { scope: "row", role: "rowheader" },
    capitalize(aspect),
    related &&
      h("span.cell-note", { title: "Not asked for, but it explains a row that was" }, "related"),
  );
  const values = cells.map((cell) => {
    const outlier = spread?.outliers.includes(cell.document_id);
    return h(
      "td",
      { role: "cell" },
      sources.tag(cell.document_id),
      cellView(cell, { aspect, outlier }, sources),
    );
  });
  // Shown in place of the column's header when the table is narrow.
  const label = isComputed(difference) ? subtraction : subtraction ? "Difference" : "Spread";
  const result = h(
    "td.difference",
    { role: "cell", "data-label": label },
    differenceView(difference, spread, sources.letter(cells.at(-1).document_id)),
    barChart(cells, sources),
  );
  const note = h(
    "td",
    { role: "cell", colspan: cells.length + 1 },
    notes.map((text) => h("p", {}, text)),
  );
  const group = h(
    "tbody",
    { role: "rowgroup" },
    h("tr", { role: "row" }, title, values, result),
    notes.length > 0 && h("tr.row-notes", { role: "row" }, h("td", { role: "cell" }), note),
  );
  group.classList.toggle("has-clause", cells.some(isClause));
  return group;
}

function isComputed(difference) {
  return difference?.kind === "number" || difference?.kind === "date";
}

/** `base` is the letter of the second document, which a percentage is of. */
function differenceView(difference, spread, base) {
  if (!isComputed(difference)) {
    const sides = ((difference ?? spread)?.text || "—").split(/; (?=Second: )/);
    return sides.map((side) => h("span.difference-text", {}, withSigns(side)));
  }
  const { text, percent, unit } = difference;
  // A percentage of a percentage, beside percentage points, would only mislead.
  const relative = percent && unit !== "pp" && !text.includes("%");
  const share =
    relative && percent.toLocaleString("en", { signDisplay: "always", maximumFractionDigits: 1 });
  return [
    h("span.figure", {}, withSigns(text)),
    share && h("span.cell-note", {}, withSigns(`${share.replace("-", "−")}% vs ${base}`)),
  ];
}

/** The passages that line up, and those that have no partner. */
export function evidenceView({ document_ids, matches = [], unpaired = [] }, sources) {
  const sideBySide = (citations) => {
    const columns = document_ids.map((id) => passageColumn(id, citations, sources));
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

function passageColumn(id, citations, sources) {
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
