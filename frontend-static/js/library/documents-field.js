// The field that selects documents: one by one, or as a folder.

import { folders, library, matchingDocuments } from "../state/library.js";
import { fill, h, keyedList, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

const textButton = (onclick, ...words) => h("button.text-button", { type: "button", onclick }, words);

/**
 * `initial` are the `{id, name}` of the documents that start ticked, deleted ones included.
 * With a `folderNote`, which says what that means, a folder can be selected instead.
 */
export function documentsField(initial, signal, folderNote = null) {
  const selected = new Set(initial.map(({ id }) => id));
  const search = h("input.field", {
    type: "search",
    placeholder: "Find by name",
    "aria-label": "Find documents",
    oninput: update,
    onkeydown: (event) => event.key === "Enter" && event.preventDefault(),
  });
  const select = h("select.field", { "aria-label": "Take a folder", onchange: update });
  const files = h("input", { type: "file", multiple: true, hidden: true, onchange: upload });
  const list = h("ul.checklist");
  const all = textButton(() => setSelected(visibleDocuments(), true), "All");
  const none = textButton(() => setSelected(visibleDocuments(), false), "None");
  const total = h("span.cell-note", { role: "status" });
  const note = h("p.cell-note", {}, folderNote);
  const show = keyedList(list, ({ id }) => id, option);
  const folder = () => folders.get(select.value);
  const value = () => (folder() ? library.within(folder()).map(({ id }) => id).reverse() : [...selected]);
  // The form takes the folder that the sidebar shows, unless it was opened with documents.
  let lastShownId = initial.length ? folders.shown?.id : undefined;
  let listed = null;

  function visibleDocuments() {
    const deleted = initial.filter(({ id }) => !folder() && !library.get(id));
    const documents = [
      ...library.within(folder()).reverse(),
      ...deleted.map(({ id, name }) => ({ id, name: `${name} (deleted)` })),
    ];
    return matchingDocuments(documents, search.value);
  }

  function option({ id }) {
    const box = h("input", { type: "checkbox", onchange: () => setSelected([{ id }], box.checked) });
    const label = h("span", { dir: "auto" });
    return {
      node: h("li", {}, h("label", {}, box, label)),
      update({ name }) {
        setText(label, name);
        box.disabled = Boolean(folder());
        box.checked = box.disabled || selected.has(id);
      },
    };
  }

  function setSelected(documents, isSelected) {
    for (const { id } of documents) isSelected ? selected.add(id) : selected.delete(id);
    update();
  }

  function upload() {
    library.upload([...files.files], (added) => setSelected([added], true), folder()?.id);
    files.value = "";
  }

  function listFolders() {
    const choices = folderNote ? folders.all.map(({ id, name }) => [id, name]) : [];
    const nextId = folders.shown?.id === lastShownId ? select.value : folders.shown?.id;
    lastShownId = folders.shown?.id;
    if (listed !== (listed = JSON.stringify(choices))) {
      fill(select, [["", "No folder"], ...choices].map(([id, name]) => h("option", { value: id }, name)));
    }
    const id = choices.some(([id]) => id === nextId) ? nextId : "";
    if (select.value !== id) select.value = id;
    select.hidden = !choices.length;
    update();
  }

  function update() {
    show(visibleDocuments());
    all.hidden = none.hidden = Boolean(folder());
    note.hidden = !folder();
    setText(total, `${value().length.toLocaleString("en")} chosen`);
  }

  library.subscribe(update, signal);
  folders.subscribe(listFolders, signal);
  listFolders();
  // A grid on a folder may have gained a document that this page has not heard of.
  if (initial.some(({ id }) => !library.get(id))) library.load();
  const node = h(
    "fieldset",
    {},
    h("legend.eyebrow", {}, "Documents"),
    h("div.documents-search", {}, search, select),
    list,
    h(
      "div.field-tools",
      {},
      all,
      none,
      textButton(() => files.click(), icon("upload"), "Upload"),
      files,
      total,
    ),
    note,
  );
  return { node, value, folderId: () => folder()?.id };
}
