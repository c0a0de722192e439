// A grid's cells. Only the rows in view exist, so five hundred scroll like twenty.

import { COULD_NOT_TELL } from "../answer/cell.js";
import { fill, h, keyedList, setText } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";

// In rem, as .grid-table sets it.
const ROW_HEIGHT = 3;
const SPARE_ROWS = 4;
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const DOCUMENT_STATUSES = { queued: "Waiting", failed: "Could not be read", deleted: "Deleted" };

const STANDINGS = {
  deviates: ["Deviates", "danger"],
  fallback: ["Fallback", "caution"],
  could_not_tell: ["Could not tell", "open"],
  meets: ["Meets", "good"],
};

/**
 * `onMove`, `onOpen` and `onTick` get `{documentId, aspect}`. `onSort` and `onEdit` get an aspect,
 * which is null for the names.
 */
export function gridTable(grid, { onMove, onOpen, onTick, onSort, onEdit }) {
  const header = h("tr", { "aria-rowindex": 1 });
  const body = h("tbody");
  const [above, below] = [1, 2].map(() => h("tbody.spacer", { "aria-hidden": "true" }, h("tr")));
  const table = h(
    "table.grid-table",
    { role: "grid", "aria-label": "Documents by aspects" },
    h("thead", {}, header),
    above,
    body,
    below,
  );
  // With the active cell scrolled out of sight, a key first brings it back.
  const onkeydown = (event) =>
    event.target === node && active && (event.key === " " || MOVES[event.key]) && (event.preventDefault(), focus());
  const node = h("div.grid-scroll", { onscroll: drawRows, onkeydown, tabindex: -1 }, table);
  let rows = [];
  let aspects = [];
  let sort = null;
  let active = null;

  const showHeadings = keyedList(header, (aspect) => aspect, heading);
  const showRows = keyedList(body, ({ document }) => document.id, row);

  function heading(aspect) {
    const name = aspect ?? "Document";
    const summary = h("span.grid-summary");
    const button = h(
      "button",
      { onclick: () => onSort(aspect) },
      h("span", { dir: "auto" }, name),
      icon("send"),
    );
    const standard = h("span.grid-standard");
    const edit = aspect && iconButton("edit", "Edit the column", () => onEdit(aspect));
    const node = h("th", { scope: "col" }, h("div", {}, button, edit), standard, summary);
    function update() {
      const direction = sort?.descending ? "descending" : "ascending";
      node.ariaSort = sort?.aspect === aspect ? direction : null;
      const { spread, difference, notes = [] } = grid.summary(aspect) ?? {};
      setText(summary, (spread ?? difference)?.text ?? "");
      summary.title = [summary.textContent, ...notes].join("\n");
      const column = grid.column(aspect) ?? {};
      setText(standard, (standard.title = standardText(column)));
      button.title = [column.formula ?? column.question, `Sort by ${name}`].filter(Boolean).join("\n");
      summary.classList.toggle("has-notes", notes.length > 0);
    }
    return { node, update };
  }

  function row({ document: { id } }) {
    const node = h("tr");
    let document;
    const showCells = keyedList(
      node,
      (aspect) => aspect,
      (aspect) => (aspect === null ? nameCell(grid, () => document) : cell({ documentId: id, aspect })),
    );
    function update(item) {
      document = item.document;
      node.ariaRowIndex = item.position + 2;
      node.dataset.status = document.status;
      showCells([null, ...aspects]);
    }
    return { node, update };
  }

  function cell(place) {
    const node = h("td", {
      onclick: () => (moveTo(place), onOpen(place, node)),
      onkeydown: (event) => onKey(event, place),
    });
    let drawn = {};
    function update() {
      const entry = grid.entry(place.documentId, place.aspect);
      // Under a standard, what counts is that, and not what the other documents say.
      const outlier = !entry?.standing && grid.isOutlier(place.documentId, place.aspect);
      const isActive = isSame(place, active);
      if (drawn.entry === entry && drawn.outlier === outlier && drawn.isActive === isActive) return;
      drawn = { entry, outlier, isActive };
      node.className = entry ? entry.cell.status : "unread";
      node.classList.toggle("outlier", outlier);
      node.ariaSelected = String(isActive);
      node.tabIndex = -1;
      fill(node, entry && content(entry, outlier));
    }
    return { node, update };
  }

  function onKey(event, place) {
    const move = MOVES[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (move) step(place, ...move);
    else if (event.key === "Enter") event.currentTarget.click();
    else if (event.key === " ") moveTo(place), onTick(place);
    else return;
    event.preventDefault();
  }

  function step({ documentId, aspect }, down, right) {
    const document = rows[rows.findIndex(({ id }) => id === documentId) + down];
    const place = { documentId: document?.id, aspect: aspects[aspects.indexOf(aspect) + right] };
    if (!place.documentId || !place.aspect) return;
    moveTo(place);
    onOpen(place, nodeAt(place), { onlyIfOpen: true });
  }

  function moveTo(place) {
    active = place;
    onMove(place);
    focus();
  }

  function focus() {
    const position = rows.findIndex(({ id }) => id === active?.documentId);
    if (position >= 0 && !nodeAt(active)) node.scrollTop = position * rowHeight();
    drawRows();
    const target = active && nodeAt(active);
    target?.focus({ preventScroll: true });
    target?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function nodeAt({ documentId, aspect }) {
    const position = rows.findIndex(({ id }) => id === documentId);
    const line = body.querySelector(`[aria-rowindex="${position + 2}"]`);
    return aspects.includes(aspect) ? line?.children[aspects.indexOf(aspect) + 1] : undefined;
  }

  function drawRows() {
    const height = rowHeight();
    const inView = Math.ceil(node.clientHeight / height);
    const top = Math.min(Math.floor(node.scrollTop / height), rows.length - inView);
    const first = Math.max(0, top - SPARE_ROWS);
    const shown = rows.slice(first, first + inView + 2 * SPARE_ROWS);
    above.firstChild.style.height = `${first * height}px`;
    below.firstChild.style.height = `${(rows.length - first - shown.length) * height}px`;
    const focused = body.contains(document.activeElement);
    showRows(shown.map((document, at) => ({ document, position: first + at })));
    // The table is one stop for the Tab key.
    const stop = (active && nodeAt(active)) ?? body.querySelector("td");
    body.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
    if (stop) stop.tabIndex = 0;
    if (focused && !body.contains(document.activeElement))
      ((active && nodeAt(active)) ?? node).focus({ preventScroll: true });
  }

  new ResizeObserver(drawRows).observe(node);

  return {
    node,
    focus,
    open: (place) => (moveTo(place), onOpen(place, nodeAt(place))),
    show(documents, sortedBy) {
      [rows, aspects, sort] = [documents, grid.about.aspects, sortedBy];
      table.ariaRowCount = rows.length + 1;
      table.style.setProperty("--aspects", aspects.length);
      showHeadings([null, ...aspects]);
      drawRows();
    },
  };
}

function rowHeight() {
  return ROW_HEIGHT * parseFloat(getComputedStyle(document.documentElement).fontSize);
}

function nameCell(grid, current) {
  const name = h("span.grid-text", { dir: "auto" });
  const status = h("span.mark.caution");
  const standing = h("span");
  const node = h("th", { scope: "row" }, h("div", {}, name, status), standing);
  function update() {
    const document = current();
    setText(name, document.name);
    setText(status, DOCUMENT_STATUSES[document.status] ?? "");
    status.hidden = !status.textContent;
    const { kind = "", text = "", title } = rowStanding(grid.entries(document.id), grid.standards) ?? {};
    standing.className = `row-standing ${kind}`;
    setText(standing, text);
    node.title = [document.error ?? document.name, title].filter(Boolean).join("\n");
  }
  return { node, update };
}

function content({ cell, reviewed, standing }, outlier) {
  const isGuess = cell.status === "unsure" && cell.text !== COULD_NOT_TELL;
  return h(
    "div",
    {},
    h("span.grid-text", { dir: "auto" }, cell.text),
    isGuess && h("span.mark.caution", {}, COULD_NOT_TELL),
    standing && cell.status !== "unsure" && standingMark(standing),
    outlier && h("span.mark.caution", {}, "Outlier"),
    cell.origin === "edited" && h("span.mark", {}, "Edited"),
    cell.origin === "taught" && h("span.mark", {}, "Taught"),
    reviewed && h("span.tick", { role: "img", "aria-label": "Reviewed" }, icon("check")),
  );
}

function isSame(place, other) {
  return place.documentId === other?.documentId && place.aspect === other?.aspect;
}

/** A cell's `standing` is how it does against its column's standard. */
export function standingMark(standing) {
  const [words, kind] = STANDINGS[standing];
  return h(`span.mark.${kind}`, {}, words);
}

export function standardText({ standard, fallback }) {
  return [standard && `Standard: ${standard}`, fallback && `Fallback: ${fallback}`].filter(Boolean).join(" · ");
}

/** `{kind, text, title}` for a row's entries: "1 deviates · 2 to check". Null with no standards. */
function rowStanding(entries, standards) {
  const judged = entries.filter(({ standing }) => standing);
  if (!judged.length) return null;
  const of = (standing) => judged.filter((entry) => entry.standing === standing).map(({ aspect }) => aspect);
  const words = { deviates: (n) => (n > 1 ? "deviate" : "deviates"), fallback: () => "fallback", could_not_tell: () => "to check" };
  const missed = Object.keys(words).filter((standing) => of(standing).length);
  if (!missed.length) return judged.length < standards ? null : { kind: "good", text: "Meets all", title: "" };
  return {
    kind: STANDINGS[missed[0]][1],
    text: missed.map((standing) => `${of(standing).length} ${words[standing](of(standing).length)}`).join(" · "),
    title: missed.map((standing) => `${STANDINGS[standing][0]}: ${of(standing).join(", ")}`).join("\n"),
  };
}
