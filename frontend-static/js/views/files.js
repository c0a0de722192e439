// The two ways for a file to come in. Either way it joins the open chat.

import { chats } from "../state/chats.js";
import { library } from "../state/library.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { announce, toast } from "../ui/notices.js";
import { count } from "../ui/words.js";

const picker = h("input", {
  type: "file",
  multiple: true,
  hidden: true,
  onchange() {
    add([...picker.files]);
    picker.value = "";
  },
});

export function pickFiles() {
  picker.click();
}

export function acceptDrops() {
  const veil = h(
    "div.drop-veil",
    { hidden: true },
    h("p", {}, icon("upload"), "Drop to add to this chat"),
  );
  document.body.append(picker, veil);
  // Each element under the pointer sends its own enter and leave.
  let depth = 0;
  const on = (type, nextDepth) =>
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      depth = nextDepth();
      veil.hidden = depth === 0;
      if (type === "drop") drop(event.dataTransfer);
    });
  on("dragenter", () => depth + 1);
  on("dragover", () => depth);
  on("dragleave", () => Math.max(0, depth - 1));
  on("drop", () => 0);
}

function drop({ items }) {
  const dropped = [...items].filter(({ kind }) => kind === "file");
  const files = dropped.filter((item) => !item.webkitGetAsEntry()?.isDirectory);
  if (files.length < dropped.length)
    toast("A folder cannot be added. Open it and drop the files inside.");
  add(files.map((item) => item.getAsFile()));
}

function add(files) {
  if (!files.length) return;
  const chat = chats.current;
  announce(`Uploading ${count(files.length, "file")}.`);
  library.upload(files, ({ id }) => chat.attach(id));
}
