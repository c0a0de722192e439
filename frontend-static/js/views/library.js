// The sidebar's documents: tick one to use it in the open chat.

import { chats } from "../state/chats.js";
import { library } from "../state/library.js";
import { notifyProblem } from "../state/problems.js";
import { confirmDelete } from "../ui/dialog.js";
import { fill, h, keyedList, setText } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { announce } from "../ui/notices.js";
import { count } from "../ui/words.js";
import { pickFiles } from "./files.js";
import { viewer } from "./viewer.js";

// Fewer documents than this are all in sight.
const FILTER_FROM = 9;
// Reading the same bytes again cannot mend these.
const FINAL_ERRORS = ["empty", "not_pdf", "unsupported", "too_large"];

export function libraryView() {
  const uploads = h("ul");
  const documents = h("ul");
  const empty = h("p.side-note");
  const filter = h("input.field", {
    type: "search",
    placeholder: "Filter by name",
    "aria-label": "Filter documents by name",
    oninput: update,
  });
  const showUploads = keyedList(uploads, (upload) => upload, uploadRow);
  const showDocuments = keyedList(documents, ({ id }) => id, documentRow);

  function update() {
    const all = library.documents;
    filter.hidden = all.length < FILTER_FROM;
    const wanted = filter.hidden ? "" : filter.value.trim().toLowerCase();
    const matching = all.filter(({ name, title }) =>
      `${name} ${title}`.toLowerCase().includes(wanted),
    );
    showUploads(library.uploads);
    showDocuments(matching);
    empty.hidden = matching.length + library.uploads.length > 0;
    setText(empty, all.length ? "No document has that name." : "Drop files anywhere on this page.");
  }
  library.subscribe(update);
  chats.subscribe(update);
  update();

  const add = h(
    "button.text-button",
    { onclick: pickFiles, "aria-label": "Add documents" },
    icon("upload"),
    "Add",
  );
  return h(
    "section.side-section.library",
    { "aria-label": "Documents" },
    h("header", {}, h("h2.eyebrow", {}, "Documents"), add),
    filter,
    h("div.side-list", {}, uploads, documents, empty),
  );
}

function uploadRow(upload) {
  const { name } = upload.file;
  const bar = h("progress", { "aria-label": `Uploading ${name}` });
  const state = h("p.document-state", {}, "Uploading");
  const node = h(
    "li.document",
    {},
    icon("file"),
    h("span.document-name", { title: name }, name),
    state,
    bar,
  );
  return {
    node,
    update({ progress, error }) {
      bar.value = progress;
      if (!error || node.classList.contains("failed")) return;
      node.classList.add("failed");
      const dismiss = iconButton("close", `Dismiss ${name}`, () => library.dismiss(upload));
      state.replaceWith(
        h("div.row-actions", {}, dismiss),
        h("p.document-error", { role: "alert" }, error),
      );
      bar.remove();
    },
  };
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
  const remove = iconButton("trash", `Delete ${name}`, () => deleteDocument(id, name));
  const state = h("p.document-state");
  const bar = h("progress", { "aria-label": `Indexing ${name}` });
  const trouble = h("div.document-trouble");
  const label = h("label.document-name", { for: tick.id, title: name }, name);
  const node = h(
    "li.document",
    {},
    tick,
    label,
    h("div.row-actions", {}, read, remove),
    state,
    bar,
    trouble,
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
    const troubles = JSON.stringify([status === "failed", error, warnings]);
    if (troubles === drawn) return;
    if (drawn && status === "failed") announce(`${name}: ${error}`);
    drawn = troubles;
    fill(trouble, status === "failed" ? failure(document) : warningList(warnings));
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
    required: true,
    autocomplete: "off",
    placeholder: "Password",
    "aria-label": `Password for ${name}`,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    library.retry(id, locked ? password.value : undefined).catch(notifyProblem);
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
  const consequence = `“${name}” will be removed from the library, and its pages will no longer open from earlier answers.`;
  if (await confirmDelete("Delete this document?", consequence))
    await library.delete(id).catch(notifyProblem);
}
