// Starting a grid, the grids that are saved, and changing a grid's documents and columns.

import * as api from "../api.js";
import { messageOf } from "../http.js";
import { documentsField } from "../library/documents-field.js";
import { gridRoute } from "../routes.js";
import { cancelButton, confirmAction, confirmDelete, openDialog } from "../ui/dialog.js";
import { fill, h, setText } from "../ui/dom.js";
import { count, day } from "../ui/format.js";
import { columnView, savedList } from "../ui/layout.js";
import { showError, whileDisabled } from "../ui/notices.js";
import { columnsField } from "./columns-field.js";

const TITLE = "Grids";

/** Makes a grid and goes to it, and resolves to true if it did. */
export function startGrid(documentIds, aspects, button, folderId) {
  return whileDisabled(button, async () => {
    if (!(await confirmTokens(await api.estimateGrid(documentIds, aspects)))) return;
    location.hash = gridRoute((await api.createGrid(documentIds, aspects, folderId)).id);
    return true;
  });
}

export function gridsView(signal) {
  const documents = documentsField([], signal, "The grid gains a row for each document that joins the folder.");
  const columns = columnsField([], documents.value);
  const start = h("button.button.primary", {}, "Start the grid");
  const saved = h("section", { "aria-label": "Saved grids" });

  function onsubmit(event) {
    event.preventDefault();
    startGrid(documents.value(), columns.aspects(), start, documents.folderId());
  }

  api.listGrids().then((grids) => fill(saved, savedList("Saved grids", grids.map(savedGrid))), showError);
  const body = h(
    "div.view-body",
    {},
    saved,
    h("h2.question", {}, "New grid"),
    h("p.view-note", {}, "A row for each document and a column for each question. Give a column a standard, or add a playbook, to see which documents deviate."),
    h("form", { onsubmit }, h("div.form-fields", {}, documents.node, columns.node), start),
  );
  return { node: columnView(TITLE, body) };
}

function savedGrid({ id, title, documents, aspects, status, created_at }) {
  const facts = [
    `${count(documents.length, "document")} × ${count(aspects.length, "column")}`,
    day(created_at),
    status === "running" && "Reading",
  ];
  return { href: gridRoute(id), name: title, facts };
}

/** The dialog that changes a grid's documents and columns. `name` is a column to show in full. */
export function editGrid(grid, name) {
  const before = grid.about;
  const closing = new AbortController();
  const documents = documentsField(before.documents, closing.signal);
  const columns = columnsField(before.columns, documents.value);
  const asOpened = new Map(columns.value().map(({ was, aspect }) => [was, JSON.stringify(aspect)]));
  const problem = h("p.grid-problem", { role: "alert" });
  const apply = h("button.button.primary", {}, "Apply");

  async function onsubmit(event) {
    event.preventDefault();
    const ids = before.documents.map(({ id }) => id);
    const changes = {
      add_documents: without(documents.value(), ids),
      remove_documents: without(ids, documents.value()),
      ...columnChanges(asOpened, columns.value()),
    };
    if (!(await mayRemove(changes))) return;
    whileDisabled(apply, () => save(changes), (error) => setText(problem, messageOf(error)));
  }

  async function save(changes) {
    if (!(await confirmTokens(await api.estimateGridChange(grid.id, changes)))) return;
    await grid.change(changes);
    dialog.close();
  }

  const form = h(
    "form",
    { onsubmit },
    h("h2", {}, "Documents and columns"),
    h("p", {}, "Only new cells, and those whose question you change, are read. Corrected and reviewed cells stay."),
    h("div.form-fields", {}, documents.node, columns.node),
    h("footer", {}, problem, cancelButton(), apply),
  );
  const onclose = () => closing.abort();
  const dialog = openDialog("dialog.grid-editor", { "aria-label": "Documents and columns", onclose }, form);
  columns.reveal(name);
}

/** Only what was touched is sent, so that someone else's changes to other columns hold. */
function columnChanges(asOpened, rows) {
  const inFull = (aspect) => (typeof aspect === "string" ? { name: aspect } : aspect);
  const kept = rows.filter(({ was }) => was);
  const edited = kept.filter(({ was, aspect }) => JSON.stringify(aspect) !== asOpened.get(was));
  const removed = without([...asOpened.keys()], kept.map(({ was }) => was));
  const isInOrder = without([...asOpened.keys()], removed).every((name, at) => name === rows[at].was);
  return {
    add_aspects: rows.filter(({ was }) => !was).map(({ aspect }) => aspect),
    remove_aspects: removed,
    change_columns: Object.fromEntries(edited.map(({ was, aspect }) => [was, inFull(aspect)])),
    order: isInOrder ? [] : rows.map(({ aspect }) => inFull(aspect).name),
  };
}

function without(items, others) {
  const known = new Set(others);
  return items.filter((item) => !known.has(item));
}

function mayRemove({ remove_documents: documents, remove_aspects: aspects }) {
  const parts = [
    documents.length > 0 && count(documents.length, "row"),
    aspects.length > 0 && count(aspects.length, "column"),
  ].filter(Boolean);
  const consequence = "Their cells go too, with any corrections. The documents stay in the library.";
  return !parts.length || confirmDelete(`Delete ${parts.join(" and ")}?`, consequence);
}

/** Resolves to whether to spend the tokens. With no model, or nothing new to read, nobody is asked. */
async function confirmTokens({ requests, input_tokens, output_tokens }) {
  if (!requests) return true;
  const rough = (tokens) => tokens.toLocaleString("en", { maximumSignificantDigits: 2 });
  const consequence =
    `At most ${count(requests, "request")}, with about ${rough(input_tokens)} tokens in and ` +
    `${rough(output_tokens)} out. It is usually far less: only cells in doubt are sent, with ` +
    "passages of their document.";
  return confirmAction("Read with the language model?", consequence, "Start reading");
}
