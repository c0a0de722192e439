// How files and folders come in, picked or dropped. Either way they join the open chat.

import { chats } from "../state/chats.js";
import { folders, library } from "../state/library.js";
import { h, keyedList } from "../ui/dom.js";
import { compareNames, count } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";
import { announce, showError, toast } from "../ui/notices.js";

const SYSTEM_FILE = /^(\.|~\$|__MACOSX)|^(thumbs\.db|desktop\.ini|icon\r|\$recycle\.bin)$/i;

const picker = h("input", {
  type: "file",
  multiple: true,
  hidden: true,
  onchange() {
    uploadFiles([...picker.files]);
    picker.value = "";
  },
});

const folderPicker = h("input", {
  type: "file",
  webkitdirectory: true,
  hidden: true,
  onchange() {
    const found = [...folderPicker.files].map((file) => ({ file, path: file.webkitRelativePath.split("/") }));
    if (found.length) uploadFolder(found[0].path[0], found, chats.current).catch(showError);
    folderPicker.value = "";
  },
});

export function pickFiles() {
  picker.click();
}

export function pickFolder() {
  folderPicker.click();
}

export function acceptDrops() {
  const overlay = h(
    "div.drop-overlay",
    { hidden: true },
    h("p", {}, icon("upload"), "Drop to add to this chat"),
  );
  document.body.append(picker, folderPicker, overlay);
  // Each element under the pointer sends its own enter and leave.
  let depth = 0;
  const on = (type, nextDepth) =>
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      depth = nextDepth();
      overlay.hidden = depth === 0;
      if (type === "drop") drop(event.dataTransfer);
    });
  on("dragenter", () => depth + 1);
  on("dragover", () => depth);
  on("dragleave", () => Math.max(0, depth - 1));
  on("drop", () => 0);
}

async function drop({ items }) {
  const chat = chats.current;
  // The browser empties `items` at the first wait.
  const dropped = [...items].filter(({ kind }) => kind === "file");
  const isFolder = (item) => item.webkitGetAsEntry()?.isDirectory;
  const entries = dropped.filter(isFolder).map((item) => item.webkitGetAsEntry());
  uploadFiles(dropped.filter((item) => !isFolder(item)).map((item) => item.getAsFile()));
  for (const entry of entries)
    await uploadFolder(entry.name, await filesUnder(entry, [entry.name]), chat).catch(showError);
}

/** `{file, path}` for each. What cannot be opened is named, and costs no other. */
async function filesUnder(entry, path) {
  const found = [];
  try {
    if (entry.isFile) return [{ file: await new Promise((...ends) => entry.file(...ends)), path }];
    const reader = entry.createReader();
    // A reader gives a hundred at a time.
    for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; )
      for (const child of some.filter(({ name }) => !isSystemFile(name)))
        found.push(...(await filesUnder(child, [...path, child.name])));
  } catch {
    toast(`${path.join("/")} cannot be opened, and is left out.`);
  }
  return found;
}

/** Each path starts with the folder's own name. Its subfolders all go into the one folder. */
async function uploadFolder(name, found, chat) {
  const kept = found.filter(({ path }) => !path.slice(1).some(isSystemFile));
  if (!kept.length) return toast(`The folder “${name}” has no documents.`);
  kept.sort((a, b) => compareNames(a.path.join("/"), b.path.join("/")));
  const names = distinctNames(kept.map(({ path }) => path.slice(1)));
  folders.show((await folders.named(name)).id);
  uploadFiles(kept.map(({ file }, at) => new File([file], names[at])), chat);
}

/** They go into the folder that the sidebar shows. */
function uploadFiles(files, chat = chats.current) {
  if (!files.length) return;
  announce(`Uploading ${count(files.length, "file")}.`);
  library.upload(files, ({ id }) => chat.attach(id), folders.shown?.id);
}

/** Whether a name is the system's, and not the user's. The server has the same rules. */
const isSystemFile = (name) => SYSTEM_FILE.test(name);

/** For paths, each a list of names. Files of one name take as many of their subfolders' as needed. */
function distinctNames(paths) {
  const choices = paths.map((parts) => parts.map((_, at) => parts.slice(-at - 1).join(" - ")));
  const counts = new Map();
  for (const name of choices.flat()) counts.set(name, (counts.get(name) ?? 0) + 1);
  return choices.map((names) => names.find((name) => counts.get(name) === 1) ?? names.at(-1));
}

const smallButton = (text, onclick, label) =>
  h("button.button.small", { type: "button", onclick, "aria-label": label }, text);

/** The sidebar's files that are on their way, and notes on those that have arrived. */
export function uploadsView() {
  const [uploads, notes] = [h("ul"), h("ul")];
  const showUploads = keyedList(uploads, (upload) => upload, uploadRow);
  const showNotes = keyedList(notes, (note) => note, noteRow);
  const failed = () => library.uploads.filter(({ error }) => error);
  const broken = () => failed().filter(({ mayRetry }) => mayRetry);
  const retry = smallButton("Try all again", () => library.resend(...broken().reverse()));
  const dismiss = smallButton("Dismiss all", () => library.dismiss(...failed(), ...library.notes));
  const tools = h("div.retry.upload-tools", {}, retry, dismiss);

  function update() {
    showUploads(library.uploads);
    showNotes(library.notes);
    tools.hidden = failed().length + library.notes.length < 2;
    retry.hidden = broken().length < 2;
  }
  library.subscribe(update);
  update();
  return h("div", {}, tools, notes, uploads);
}

function fileRow(name, ...rest) {
  return h("li.document", {}, icon("file"), h("span.document-name", { title: name }, name), rest);
}

function dismissButton(name, item) {
  return h("div.row-actions", {}, iconButton("close", `Dismiss ${name}`, () => library.dismiss(item)));
}

function uploadRow(upload) {
  const { name } = upload.file;
  const bar = h("progress", { "aria-label": `Uploading ${name}` });
  const state = h("p.document-state", {}, "Uploading");
  const node = fileRow(name, state, bar);
  return {
    node,
    update({ progress, error, mayRetry }) {
      bar.value = progress;
      if (!error || node.classList.contains("failed")) return;
      node.classList.add("failed");
      state.replaceWith(dismissButton(name, upload), h("p.document-error", { role: "alert" }, error));
      bar.remove();
      const again = smallButton("Try again", () => library.resend(upload), `Try ${name} again`);
      if (mayRetry) node.append(h("div.retry", {}, again));
    },
  };
}

function noteRow(note) {
  const node = fileRow(note.name, dismissButton(note.name, note), note.duplicate ? duplicateNote(note) : refusedNote(note));
  node.classList.add("has-note");
  return { node, update() {} };
}

function duplicateNote(note) {
  async function rename() {
    await library.rename(note.duplicate.id, note.name);
    library.dismiss(note);
  }
  const text = `The library already has this file as “${note.duplicate.name}”, and that is used.`;
  const label = `Use the new name ${note.name}`;
  return [
    h("p.document-warnings", { role: "status" }, text),
    h("div.retry", {}, smallButton("Use the new name", () => rename().catch(showError), label)),
  ];
}

function refusedNote({ refused }) {
  return h(
    "details.document-warnings",
    { open: refused.length < 4 },
    h("summary", {}, `${count(refused.length, "file")} left out`),
    refused.map(({ name, detail }) => h("p", {}, `${name}: ${detail}`)),
  );
}
