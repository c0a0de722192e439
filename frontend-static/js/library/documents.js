// The sidebar's documents: tick one to use it in the open chat.

import * as api from "../api.js";
import { chats } from "../state/chats.js";
import { folders, library, matchingDocuments } from "../state/library.js";
import { confirmDelete } from "../ui/dialog.js";
import { fill, h, keyedList, setText } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";
import { drawer } from "../ui/layout.js";
import { announce, showError } from "../ui/notices.js";
import { viewer } from "../viewer/viewer.js";
import { editDocument, editFolder, folderBar } from "./folders.js";
import { pickFiles, pickFolder, uploadsView } from "./uploads.js";

// Fewer documents than this are all in sight.
const FILTER_FROM = 6;
// Reading the same bytes again cannot mend these.
const FINAL_ERRORS = ["empty", "not_pdf", "unsupported", "too_large"];

const filter = h("input.field", {
  type: "search",
  placeholder: "Find by name",
  "aria-label": "Filter documents by name",
});

export function libraryView() {
  const documents = h("ul");
  const empty = h("p.side-note");
  const showDocuments = keyedList(documents, ({ id, name }) => `${id} ${name}`, documentRow);

  function update() {
    const all = library.within(folders.shown);
    filter.hidden = library.documents.length < FILTER_FROM;
    const matching = matchingDocuments(all, filter.hidden ? "" : filter.value);
    showDocuments(matching);
    empty.hidden = matching.length + library.uploads.length > 0;
    const here = folders.shown ? " in this folder" : "";
    setText(empty, all.length ? `No document${here} has that name.` : "Drop files anywhere on this page.");
  }
  filter.addEventListener("input", update);
  for (const store of [library, folders, chats]) store.subscribe(update);
  update();
  openDrawerOnProblems();

  const add = h(
    "button.text-button",
    { onclick: pickFiles, "aria-label": "Add documents" },
    icon("upload"),
    "Add",
  );
  const tools = [
    iconButton("folder-plus", "New folder", () => editFolder()),
    iconButton("folder-up", "Upload a folder", pickFolder),
    add,
  ];
  return h(
    "section.side-section.library",
    { "aria-label": "Documents" },
    h("header", {}, h("h2.eyebrow", {}, "Documents"), tools),
    folderBar(),
    filter,
    h("div.side-list", {}, uploadsView(), documents, empty),
  );
}

/** Brings a locked document's password box into sight. */
export function showPassword(id, opener) {
  filter.value = "";
  folders.show(folders.shown?.document_ids.includes(id) ? folders.shown.id : null);
  if (isOutOfSight()) drawer.open(opener);
  document.getElementById(`password-${id}`)?.focus();
}

const isOutOfSight = () => Boolean(filter.closest(".compact")) && !drawer.isOpen;

/** On a narrow screen the sidebar is hidden, so it opens when an upload needs an answer there. */
function openDrawerOnProblems() {
  const unread = new Set();
  const seen = new WeakSet();
  const mayOpen = () => isOutOfSight() && !document.querySelector("dialog[open]");

  function check() {
    const needingAnswer = [...library.notes, ...library.uploads.filter(({ mayRetry }) => mayRetry)];
    for (const id of unread) {
      const { status, error_code } = library.get(id) ?? {};
      if (status === "queued") continue;
      unread.delete(id);
      if (error_code === "locked" && mayOpen()) showPassword(id, document.activeElement);
    }
    if (needingAnswer.some((item) => !seen.has(item)) && mayOpen()) drawer.open(document.activeElement);
    for (const item of needingAnswer) seen.add(item);
  }
  library.subscribe(check);
  library.added.subscribe(({ id }) => (unread.add(id), check()));
}

function documentRow({ id, name }) {
  const tick = h("input", {
    type: "checkbox",
    id: `use-${id}`,
    "aria-label": `Use ${name} in this chat`,
    onchange: () => (tick.checked ? chats.current.attach(id) : chats.current.detach(id)),
  });
  const read = iconButton("file", `Read ${name}`, () =>
    viewer.open({ document_id: id, page: 1 }, read),
  );
  const file = iconButton("folder", `Rename or move ${name}`, () => editDocument(library.get(id)));
  const remove = iconButton("trash", `Delete ${name}`, () =>
    deleteDocument(id, name).catch(showError),
  );
  const state = h("p.document-state");
  const bar = h("progress", { "aria-label": `Indexing ${name}` });
  const problems = h("div.document-problems");
  const label = h("label.document-name", { for: tick.id, title: name }, name);
  const node = h(
    "li.document",
    {},
    tick,
    label,
    h("div.row-actions", {}, read, file, remove),
    state,
    bar,
    problems,
  );
  let drawn = null;

  function update(document) {
    const { status, progress, warnings, error } = document;
    tick.checked = chats.current.documentIds.includes(id);
    setText(state, describe(document));
    read.hidden = status === "queued" || status === "failed";
    bar.hidden = status === "indexed" || status === "failed";
    if (status === "searchable" || progress > 0) bar.value = progress;
    else bar.removeAttribute("value");
    node.classList.toggle("failed", status === "failed");

    // Redrawn only on a change, or polling would wipe a half-typed password.
    const problemKey = JSON.stringify([status === "failed", error, warnings]);
    if (problemKey === drawn) return;
    if (drawn && status === "failed") announce(`${name}: ${error}`);
    drawn = problemKey;
    fill(problems, status === "failed" ? failure(document) : warningList(warnings));
  }
  return { node, update };
}

function describe({ status, pages, progress }) {
  if (status === "queued")
    return progress > 0 ? `Reading the scan · ${Math.floor(progress * 100)}%` : "Reading…";
  if (status === "failed") return "";
  const size = count(pages, "page");
  return status === "searchable" ? `Ready to ask · indexing ${Math.floor(progress * 100)}%` : size;
}

function failure({ id, name, error, error_code }) {
  const locked = error_code === "locked";
  const password = h("input.field", {
    type: "password",
    id: `password-${id}`,
    required: true,
    autocomplete: "off",
    placeholder: "Password",
    "aria-label": `Password for ${name}`,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    library.retry(id, locked ? password.value : undefined).catch(showError);
    password.value = "";
  };
  const submit = h("button.button.small", {}, locked ? "Unlock" : "Try again");
  return [
    h("p.document-error", {}, error),
    !FINAL_ERRORS.includes(error_code) && h("form.retry", { onsubmit }, locked && password, submit),
  ];
}

function warningList(warnings) {
  if (!warnings.length) return null;
  const summary = h("summary", {}, count(warnings.length, "warning"));
  return h(
    "details.document-warnings",
    {},
    summary,
    warnings.map((text) => h("p", {}, text)),
  );
}

async function deleteDocument(id, name) {
  const checks = await api.listChecks(id);
  const holders = folders.all.filter(({ document_ids }) => document_ids.includes(id));
  const from = holders.length ? `the library and ${count(holders.length, "folder")}` : "the library";
  const consequence = [
    `“${name}” will be removed from ${from}, and its pages will no longer open from earlier answers.`,
    checks.map(deleteWarning),
  ];
  if (await confirmDelete("Delete this document?", consequence)) await library.delete(id);
}

function deleteWarning({ title, corrections, ticks }) {
  const work = [corrections && count(corrections, "correction"), ticks && count(ticks, "tick")];
  return h("strong.delete-warning", {}, `This erases ${work.filter(Boolean).join(" and ")} in the grid “${title}”.`);
}
