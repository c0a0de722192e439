// A small bar chart of one row, drawn only where lengths tell the truth and show something.

import { h } from "../ui/dom.js";

// With more, the chart is taller than its row and the colours repeat.
const MOST_BARS = 5;
// Of the chart's width. A smaller gap is about a pixel, and the bars would look the same.
const LEAST_GAP = 0.02;

/** Null unless two or more cells are plain numbers in one unit. Bars start at zero. */
export function barChart(cells, sources) {
  const found = cells.filter(({ status }) => status === "found");
  if (found.length < 2 || found.length > MOST_BARS) return null;
  if (!found.every((cell) => isQuantity(cell) && isLike(cell, found[0]))) return null;
  const values = found.map(({ value }) => value);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const left = Math.min(least, 0);
  const width = Math.max(most, 0) - left;
  if (most - least <= LEAST_GAP * width) return null;

  const bars = found.map(({ document_id, value }) => {
    const bar = h("span.bar");
    bar.style.marginLeft = `${(100 * (Math.min(value, 0) - left)) / width}%`;
    bar.style.width = `${(100 * Math.abs(value)) / width}%`;
    return h(
      `span.bar-line.${sources.colour(document_id)}`,
      { "data-letter": sources.letter(document_id) },
      h("span.bar-track", {}, bar),
    );
  });
  // The same figures stand in the row, so a screen reader loses nothing.
  return h("span.bars", { "aria-hidden": "true" }, bars);
}

/** A year has no length, and a range has no single one. */
function isQuantity({ value, unit, range }) {
  return typeof value === "number" && unit !== "calendar year" && !range;
}

function isLike(one, other) {
  const isBusiness = ({ qualifier }) => Boolean(qualifier?.includes("business days"));
  return one.unit === other.unit && one.per === other.per && isBusiness(one) === isBusiness(other);
}
