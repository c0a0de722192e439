// Under an answer: what its question added to memory.

import { MEMORY } from "../routes.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

export function rememberedView({ stored, skipped, superseded }) {
  const lines = [
    ...stored.map(({ text }) => line("Remembered", text)),
    ...superseded.map(({ text }) => line("Replaced", text)),
    ...skipped.map(({ text, memory_id }) => line(memory_id ? "Already known" : "Not kept", text)),
  ];
  const link = h("a", { href: MEMORY }, "Manage memory");
  return h("div.callout.remembered", { role: "note" }, icon("bookmark"), h("ul", {}, lines), link);
}

function line(label, text) {
  return h("li", {}, h("strong", {}, `${label}: `), h("bdi", {}, text));
}
