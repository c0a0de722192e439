// The sidebar's folders, and the dialogs that sort documents into them.

import { messageOf } from "../http.js";
import { GRIDS, NEW_CHAT, REPORTS } from "../routes.js";
import { chats } from "../state/chats.js";
import { folders, library } from "../state/library.js";
import { cancelButton, confirmDelete, openDialog } from "../ui/dialog.js";
import { NOT_BLANK, h, keyedList, setText } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { showError, whileDisabled } from "../ui/notices.js";
import { documentsField } from "./documents-field.js";

const NAME_LENGTH = 255;

/** Chooses the folder that the sidebar shows, and starts a chat, a grid or a report on it. */
export function folderBar() {
  const select = h("select.field", {
    "aria-label": "Show a folder",
    onchange: () => folders.show(select.value),
  });
  const showOptions = keyedList(select, ({ id }) => id, option);
  const link = (text, href, onclick) =>
    h("a.text-button", { href, "aria-label": `${text} on this folder`, ...(onclick && { onclick }) }, text);
  const tools = h(
    "div.folder-tools",
    {},
    link("Chat", NEW_CHAT, () => startChat(folders.shown)),
    link("Grid", GRIDS),
    link("Report", REPORTS),
    iconButton("edit", "Edit this folder", () => editFolder(folders.shown)),
    iconButton("trash", "Delete this folder", () => deleteFolder(folders.shown)),
  );
  const node = h("div.folder-bar", {}, select, tools);

  function update() {
    const present = (ids) => ids.filter((id) => library.get(id)).length;
    showOptions([
      { id: "", name: "All documents", size: library.documents.length },
      ...folders.all.map((folder) => ({ ...folder, size: present(folder.document_ids) })),
    ]);
    if (select.value !== (folders.shown?.id ?? "")) select.value = folders.shown?.id ?? "";
    node.hidden = !folders.all.length;
    tools.hidden = !folders.shown;
  }
  library.subscribe(update);
  folders.subscribe(update);
  update();
  return node;
}

function option({ id }) {
  const node = h("option", { value: id });
  return { node, update: ({ name, size }) => setText(node, `${name} (${size.toLocaleString("en")})`) };
}

async function startChat(folder) {
  await chats.open(null);
  const usable = library.within(folder).filter(({ status }) => status !== "failed");
  chats.current.select(usable.map(({ id }) => id).reverse());
}

/** Names a folder and chooses its documents. With no folder, it makes one. */
export function editFolder(folder) {
  const closing = new AbortController();
  const name = nameField(folder?.name);
  const before = folder ? library.within(folder) : [];
  const documents = documentsField(before, closing.signal);
  const fields = [h("label", {}, "Name", name), h("div.form-fields", {}, documents.node)];

  async function save() {
    const now = new Set(documents.value().filter((id) => library.get(id)));
    if (!folder) return folders.show((await folders.create(name.value, [...now])).id);
    const was = new Set(before.map(({ id }) => id));
    await folders.change(folder.id, {
      name: name.value,
      add_documents: [...now].filter((id) => !was.has(id)),
      remove_documents: [...was].filter((id) => !now.has(id)),
    });
  }
  const dialog = formDialog(folder ? "Edit the folder" : "New folder", fields, save);
  dialog.onclose = () => closing.abort();
}

/** Renames a document, and moves it between folders. */
export function editDocument(document) {
  const { id } = document;
  const name = nameField(document.name);
  const choices = folders.all.map((folder) => {
    const was = folder.document_ids.includes(id);
    return { folder, was, box: h("input", { type: "checkbox", checked: was }) };
  });
  const rows = choices.map(({ folder, box }) =>
    h("li", {}, h("label", {}, box, h("span", { dir: "auto" }, folder.name))),
  );
  const list = h("fieldset", {}, h("legend.eyebrow", {}, "Folders"), h("ul.checklist", {}, rows));

  async function save() {
    if (name.value.trim() !== document.name) await library.rename(id, name.value);
    // It joins before it leaves, so that a failure halfway leaves it in some folder.
    for (const { folder, was, box } of choices)
      if (box.checked && !was) await folders.change(folder.id, { add_documents: [id] });
    for (const { folder, was, box } of choices)
      if (!box.checked && was) await folders.change(folder.id, { remove_documents: [id] });
  }
  const fields = [h("label", {}, "Name", name), rows.length > 0 && h("div.form-fields.short", {}, list)];
  formDialog("Rename or move", fields, save);
}

async function deleteFolder({ id, name }) {
  const consequence = "Its documents stay in the library. Its grids stay too, but gain no more rows.";
  if (await confirmDelete(`Delete the folder “${name}”?`, consequence))
    await folders.delete(id).catch(showError);
}

function nameField(value) {
  return h("input.field", { value, ...NOT_BLANK, maxlength: NAME_LENGTH, dir: "auto" });
}

/** It stays open, with what was typed, until `save` has worked. */
function formDialog(title, fields, save) {
  const problem = h("p.document-error", { role: "alert" });
  const submit = h("button.button.primary", {}, "Save");

  function onsubmit(event) {
    event.preventDefault();
    const showReason = (error) => setText(problem, messageOf(error));
    whileDisabled(submit, () => save().then(() => dialog.close()), showReason);
  }
  const footer = h("footer", {}, cancelButton(), submit);
  const form = h("form", { onsubmit }, h("h2", {}, title), fields, problem, footer);
  const dialog = openDialog("dialog.folder-dialog", { "aria-label": title }, form);
  return dialog;
}
