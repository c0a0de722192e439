// Bar charts from zero, drawn only where lengths tell the truth and show something.

import { h } from "../ui/dom.js";

// With more, the chart is taller than its row and the colours repeat.
const MOST_BARS = 5;
// Of the chart's width. A smaller gap is about a pixel, and the bars would look the same.
const LEAST_GAP = 0.02;

/** For one row of a comparison. Null unless two or more cells are plain numbers in one unit. */
export function barChart(cells, sources) {
  const found = cells.filter(({ status }) => status === "found");
  if (found.length < 2 || found.length > MOST_BARS) return null;
  if (!found.every((cell) => isQuantity(cell) && isLike(cell, found[0]))) return null;
  const values = found.map(({ value }) => value);
  const { width, bar } = barScale(values);
  if (Math.max(...values) - Math.min(...values) <= LEAST_GAP * width) return null;

  const bars = found.map(({ document_id, value }) =>
    h(`span.bar-line.${sources.colour(document_id)}`, { "data-letter": sources.letter(document_id) }, bar(value)),
  );
  // The same figures stand in the row, so a screen reader loses nothing.
  return h("span.bars", { "aria-hidden": "true" }, bars);
}

/** A figure over the years, or the parts of a whole. Null unless all are in one unit. */
export function seriesChart({ title, lines }, sources) {
  const cells = lines.flatMap(({ points }) => points.map(({ cell }) => cell));
  if (new Set(cells.map(({ unit }) => unit)).size > 1) return null;
  const { bar } = barScale(cells.map(({ value }) => value));

  function row({ label, cell }) {
    const parts = [h("span", {}, label), bar(cell.value), h("span", {}, cell.text)];
    return sources.link("button.chart-row", cell.citation, {}, ...parts);
  }

  const groups = lines.map(({ name, points }) => [
    h("figcaption", {}, `${title} · ${name}`),
    points.map(row),
  ]);
  return h("figure.chart", {}, groups);
}

/** `width` is the span of the values and zero. `bar(value)` draws one of them in it. */
function barScale(values) {
  const left = Math.min(...values, 0);
  const width = Math.max(...values, 0) - left || 1;
  function bar(value) {
    const node = h("span.bar");
    node.style.marginLeft = `${(100 * (Math.min(value, 0) - left)) / width}%`;
    node.style.width = `${(100 * Math.abs(value)) / width}%`;
    return h("span.bar-track", {}, node);
  }
  return { width, bar };
}

/** A year has no length, and a range has no single one. */
function isQuantity({ value, unit, range }) {
  return typeof value === "number" && unit !== "calendar year" && !range;
}

function isLike(one, other) {
  const isBusiness = ({ qualifier }) => Boolean(qualifier?.includes("business days"));
  return one.unit === other.unit && one.per === other.per && isBusiness(one) === isBusiness(other);
}
