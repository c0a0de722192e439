// The page of one grid: its tools, its table, and the open cell.

import * as api from "../api.js";
import { GRIDS, chatRoute, routedId } from "../routes.js";
import { chats } from "../state/chats.js";
import { library } from "../state/library.js";
import { confirmDelete, promptText } from "../ui/dialog.js";
import { fill, h, keyedList, oncePerFrame, setText } from "../ui/dom.js";
import { TABLE_FORMATS, exportMenu } from "../ui/export-menu.js";
import { count } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";
import { setTabTitle, viewHeader } from "../ui/layout.js";
import { announce, callout, showError, toast, whileDisabled } from "../ui/notices.js";
import { editGrid } from "./form.js";
import { inspectorView } from "./inspector.js";
import { FILTERS, Grid, shownRows } from "./state.js";
import { gridTable } from "./table.js";
import { teachingView } from "./teaching.js";

const WARNINGS_SHOWN = 3;
const MOST_SKIPPED = 500;

export function gridView(signal) {
  const grid = new Grid(routedId("grids"), signal);
  const title = h("h1", { dir: "auto" }, "Grid");
  const tools = headerTools(grid);
  const filter = filterBar(() => ((keptId = null), update()));
  const status = h("span.status-text");
  const progress = h("progress", { "aria-label": "Cells read" });
  const onNext = () => reviewNext().catch(showError);
  const next = h("button.button.small", { onclick: onNext, title: "The least confident cell first" }, "Review next");
  const bar = h("div.status-bar", {}, filter.node, h("div", {}, status, next), progress);
  const notices = noticesView(grid);
  const empty = h("p.grid-empty");
  const teaching = teachingView(grid, signal);
  const cell = inspectorView(grid, { onClose: () => table.focus(), onNext, teaching }, signal);
  const onMove = ({ documentId }) => ((keptId = documentId), update());
  const table = gridTable(grid, { onMove, onOpen, onTick, onSort, onEdit: (name) => editGrid(grid, name) });
  const skipped = new Set();
  let keptId = null;
  let sort = null;

  async function onOpen(place, node, { onlyIfOpen = false } = {}) {
    if (onlyIfOpen && cell.node.hidden) return;
    if (grid.entry(place.documentId, place.aspect)) await cell.open(place, node).catch(showError);
    else cell.close();
    table.focus();
  }

  function onTick({ documentId, aspect }) {
    const entry = grid.entry(documentId, aspect);
    if (entry) grid.changeCell(documentId, aspect, { reviewed: !entry.reviewed }).catch(showError);
  }

  /** A cell that was shown and left unticked waits until the others have had their turn. */
  async function reviewNext() {
    if (skipped.size >= MOST_SKIPPED) skipped.clear();
    const entries = await api.cellsToReview(grid.id, skipped.size + 1);
    const keyOf = ({ cell, aspect }) => `${cell.document_id} ${aspect}`;
    if (entries.every((entry) => skipped.has(keyOf(entry)))) skipped.clear();
    const entry = entries.find((entry) => !skipped.has(keyOf(entry)));
    if (!entry) return toast("Every cell that has been read is reviewed or corrected.");
    skipped.add(keyOf(entry));
    await table.open({ documentId: entry.cell.document_id, aspect: entry.aspect });
    announce(`${entry.aspect}: ${entry.cell.text}`);
  }

  /** Up, then down, then back to the grid's own order. */
  function onSort(aspect) {
    if (sort?.aspect !== aspect) sort = { aspect, descending: false };
    else sort = sort.descending ? null : { aspect, descending: true };
    table.node.scrollTop = 0;
    update();
  }

  function update() {
    const { about } = grid;
    notices.update();
    tools.node.hidden = bar.hidden = !about;
    setText(empty, about ? "No row fits the filter." : grid.problem ? "" : "Opening the grid…");
    if (!about || signal.aborted) return;
    setText(title, about.title);
    setTabTitle(about.title);
    tools.issues.hidden = !grid.standards;
    filter.offer(about.aspects);
    const rows = shownRows(grid, filter.value(), sort, keptId);
    table.show(rows, sort);
    empty.hidden = rows.length > 0;
    setText(status, statusOf(grid, rows.length));
    progress.hidden = about.status === "done";
    progress.value = about.cells_read / (about.cells_total || 1);
  }

  // Cells can come faster than frames.
  grid.subscribe(oncePerFrame(update), signal);
  // A grid that was made elsewhere may hold documents that this tab has not heard of.
  library.load();
  update();
  table.node.append(empty);
  const header = viewHeader(title, tools.node);
  return { node: h("div.view.wide-view.grid", {}, header, bar, notices.node, table.node, teaching.node, cell.node) };
}

function headerTools(grid) {
  async function rename() {
    const title = await promptText("Rename the grid", "Title", grid.about.title);
    if (title) await grid.change({ title });
  }

  async function remove() {
    const consequence = "Its corrections and ticks go with it. The documents stay.";
    if (!(await confirmDelete(`Delete “${grid.about.title}”?`, consequence))) return;
    await api.deleteGrid(grid.id);
    location.hash = GRIDS;
  }

  const issues = exportMenu(["docx", "xlsx"], (format) => api.issuesUrl(grid.id, format), "Issues list", "report");
  const node = h(
    "div.header-tools",
    {},
    askButton(grid.id),
    h("button.text-button", { onclick: () => editGrid(grid) }, icon("plus"), "Add or remove"),
    issues,
    exportMenu(TABLE_FORMATS, (format) => api.gridExportUrl(grid.id, format)),
    iconButton("edit", "Rename the grid", () => rename().catch(showError)),
    iconButton("trash", "Delete the grid", () => remove().catch(showError)),
  );
  return { node, issues };
}

function filterBar(oninput) {
  const words = h("input.field", { type: "search", placeholder: "Filter", "aria-label": "Filter" });
  const kinds = Object.entries(FILTERS).map(([value, { name }]) => h("option", { value }, name));
  const show = h("select.field", { "aria-label": "Show" }, kinds);
  const aspect = h("select.field", { "aria-label": "In column" });
  const showAspects = keyedList(
    aspect,
    (value) => value,
    (value) => ({ node: h("option", {}, value || "Any column"), update() {} }),
  );
  let aspects = [];
  return {
    node: h("div.grid-filter", { role: "search", oninput }, words, show, aspect),
    offer: (names) => showAspects((aspects = ["", ...names])),
    value: () => ({ words: words.value, show: show.value, aspect: aspects[aspect.selectedIndex] }),
  };
}

function statusOf({ about, reviewedCount }, shown) {
  const all = count(about.documents.length, "document");
  const ofCells = (part) => `${part.toLocaleString("en")} of ${count(about.cells_total, "cell")}`;
  const cells =
    about.status === "done" ? `${ofCells(reviewedCount)} reviewed` : `${ofCells(about.cells_read)} read`;
  const rows = shown < about.documents.length ? `${shown} of ${all}` : all;
  return [rows, cells, about.usage && tokensUsed(about.usage)].filter(Boolean).join(" · ");
}

function noticesView(grid) {
  const node = h("div.grid-notices", { role: "status" });
  const retry = h("button.button.small", { onclick: () => grid.retry().catch(showError) }, "Read again");
  let drawn = null;

  function update() {
    const warnings = grid.about?.warnings ?? [];
    const state = JSON.stringify([grid.problem, warnings]);
    if (state === drawn) return;
    drawn = state;
    const ofCells = warnings.filter(({ code }) => code === "cells_failed").map(({ text }) => text);
    const ofRows = warnings.filter(({ code }) => code !== "cells_failed").map(({ text }) => text);
    const many = `${count(ofRows.length, "document")} failed or were deleted. Their rows say which.`;
    fill(
      node,
      grid.problem && callout("error", grid.problem),
      ofRows.length > 0 && callout("warning", ofRows.length > WARNINGS_SHOWN ? many : ofRows.join(" ")),
      ofCells.length > 0 && callout("warning", ofCells.join(" "), { action: retry }),
    );
  }
  return { node, update };
}

/** Opens a chat about the grid. */
function askButton(gridId) {
  async function openChat() {
    // A chat gets its title with its first question, so one without is still unused.
    const unused = chats.items.find(({ grid_id, title }) => grid_id === gridId && !title);
    location.hash = chatRoute((unused ?? (await api.createGridChat(gridId))).id);
    chats.load();
  }

  const button = h("button.text-button", { onclick: () => whileDisabled(button, openChat) }, icon("send"), "Ask");
  return button;
}

/** "1,240 tokens in, 96 out". */
function tokensUsed({ input_tokens, output_tokens, estimated }) {
  const used = `${count(input_tokens, "token")} in, ${output_tokens.toLocaleString("en")} out`;
  return estimated ? `about ${used}` : used;
}
