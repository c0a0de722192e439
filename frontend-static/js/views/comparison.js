// The comparison table: a row for each aspect, a column for each document, then the difference.

import { library } from "../state/library.js";
import { h } from "../ui/dom.js";
import { capitalize } from "../ui/words.js";
import { cellView, isClause } from "./cell.js";

export function comparisonTable({ columns, rows }, sources) {
  const verdict = columns.length > 2 ? "Spread" : "Difference";
  // Roles are spelt out because a narrow table is laid out as a grid, which would drop them.
  const header = (...content) => h("th", { scope: "col", role: "columnheader" }, ...content);
  const head = h(
    "tr",
    { role: "row" },
    header("Aspect"),
    columns.map((column) => header(columnTitle(column, sources))),
    header(verdict),
  );
  const table = h(
    "table.comparison",
    { role: "table", "aria-label": `Comparison of ${columns.map(({ name }) => name).join(", ")}` },
    h("thead", { role: "rowgroup" }, head),
    rows.map((row) => rowGroup(row, verdict, sources)),
  );
  if (columns.length === 2) {
    const [first, second] = columns.map(({ document_id }) => sources.tag(document_id).textContent);
    head.lastChild.append(h("span.column-note", {}, `${first} minus ${second}`));
  }
  table.classList.toggle("has-clauses", rows.some(({ cells }) => cells.some(isClause)));
  table.style.setProperty("--documents", columns.length);
  return h("div.comparison-frame", {}, table);
}

function columnTitle({ document_id, name }, sources) {
  const file = library.get(document_id)?.name;
  return [
    h("span.column-name", {}, sources.tag(document_id), h("span", {}, name)),
    file !== name && file && h("span.column-note", { title: file }, file),
  ];
}

function rowGroup({ aspect, cells, difference, spread, notes = [], related }, verdict, sources) {
  const title = h(
    "th",
    { scope: "row", role: "rowheader" },
    capitalize(aspect),
    related && h("span.cell-note", { title: "Not asked for, but it explains a row that was" }, "related"),
  );
  const values = cells.map((cell) => {
    const outlier = spread?.outliers.includes(cell.document_id);
    return h("td", { role: "cell" }, sources.tag(cell.document_id), cellView(cell, { aspect, outlier }, sources));
  });
  const result = h("td.verdict", { role: "cell", "data-label": verdict }, verdictView(difference, spread));
  const note = h("td", { role: "cell", colspan: cells.length + 1 }, notes.map((text) => h("p", {}, text)));
  const group = h(
    "tbody",
    { role: "rowgroup" },
    h("tr", { role: "row" }, title, values, result),
    notes.length > 0 && h("tr.row-notes", { role: "row" }, h("td", { role: "cell" }), note),
  );
  group.classList.toggle("has-clause", cells.some(isClause));
  return group;
}

function verdictView(difference, spread) {
  if (!difference) return h("span.verdict-words", {}, spread?.text || "—");
  const { kind, text, percent, unit } = difference;
  if (kind !== "number" && kind !== "date") return h("span.verdict-words", {}, text || "—");
  // A percentage of a percentage, beside percentage points, would only mislead.
  const relative = percent && unit !== "pp" && !text.includes("%");
  const share = relative && percent.toLocaleString("en", { signDisplay: "always", maximumFractionDigits: 1 });
  return [h("span.figure", {}, text), share && h("span.cell-note", {}, `${share.replace("-", "−")}%`)];
}
