// The memory page: see, add, edit and delete what is remembered, or switch it off.

import * as api from "./api.js";
import { Store } from "./store.js";
import { confirmDelete, promptText } from "./ui/dialog.js";
import { NOT_BLANK, fill, h, keyedList, setText } from "./ui/dom.js";
import { count, day } from "./ui/format.js";
import { iconButton } from "./ui/icons.js";
import { columnView } from "./ui/layout.js";
import { showError } from "./ui/notices.js";

const TITLE = "Memory";
const LONGEST = 1000;
const EXAMPLE = "My minimum cap rate is 6%";
const ON = "Facts that you state about yourself in a chat are kept here, and used in later chats.";
const OFF = "Memory is off. Nothing new is kept, and what is listed here is not used.";
const ENDINGS = { superseded: "Replaced", edited: "Edited", merged: "Merged" };

class Memories extends Store {
  items = [];
  enabled = true;

  async load() {
    const [items, { enabled }] = await Promise.all([api.listMemories(), api.getMemorySettings()]);
    Object.assign(this, { items, enabled });
    this.notify();
  }

  add(text) {
    return this.#after(api.addMemory(text));
  }

  edit(id, text) {
    return this.#after(api.editMemory(id, text));
  }

  delete(id) {
    return this.#after(api.deleteMemory(id));
  }

  clear() {
    return this.#after(api.clearMemories());
  }

  compact() {
    return this.#after(api.compactMemories());
  }

  switch(enabled) {
    return this.#after(api.setMemorySettings({ enabled }));
  }

  /** Reloads after a refusal too: a chat in another tab may have replaced the memory. */
  async #after(change) {
    try {
      return await change;
    } finally {
      await this.load();
    }
  }
}

export function memoryView(signal) {
  const memories = new Memories();
  const about = h("p.view-note");
  const outcome = h("p.view-note", { role: "status" });
  const size = h("h3.eyebrow");
  const list = h("ul.memory-list", { "aria-label": "Memories", tabindex: -1 });
  const empty = h("p.view-empty", {}, "Nothing is remembered yet.");
  const showMemories = keyedList(list, ({ id }) => id, () => memoryRow(edit, remove));
  const toggle = h("input", {
    type: "checkbox",
    role: "switch",
    onchange: () => run(() => memories.switch(toggle.checked).then(() => "")),
  });
  const fact = h("input.field", {
    "aria-label": "A fact about you",
    placeholder: EXAMPLE,
    ...NOT_BLANK,
    maxlength: LONGEST,
  });
  const form = h(
    "form.memory-form",
    { onsubmit: (event) => (event.preventDefault(), run(add)) },
    fact,
    h("button.button.primary", {}, "Remember"),
  );
  const tools = [
    h("button.button.small", { onclick: () => run(compact) }, "Remove duplicates"),
    h("button.button.small", { onclick: () => run(clear) }, "Delete all"),
  ];

  /** An action resolves to what it has to report, if anything. */
  function run(action) {
    action().then((said) => setText(outcome, said ?? ""), showError);
  }

  async function add() {
    const { stored, skipped, superseded, warnings } = await memories.add(fact.value);
    const notes = warnings.map(({ text }) => text);
    if (!stored.length) {
      const hint = skipped[0].memory_id ? "" : ` Try one like “${EXAMPLE}”.`;
      return [`Not kept. ${skipped[0].reason}${hint}`, ...notes].join(" ");
    }
    fact.value = "";
    const replaced = superseded.map(({ text }) => `It replaces “${text}”.`);
    return [`Remembered ${count(stored.length, "fact")}.`, ...replaced, ...notes].join(" ");
  }

  async function compact() {
    const { scanned, removed } = await memories.compact();
    return `Checked ${count(scanned, "memory", "memories")}, removed ${count(removed, "duplicate")}.`;
  }

  async function clear() {
    const consequence = "Every memory and its history will be deleted. Your chats stay as they are.";
    if (!(await confirmDelete("Delete all memories?", consequence))) return;
    await memories.clear();
    list.focus();
    return "All memories were deleted.";
  }

  function edit({ id, text }) {
    run(async () => {
      const changed = await promptText("Edit this memory", "Fact", text, LONGEST);
      if (changed) await memories.edit(id, changed);
    });
  }

  function remove({ id, text }) {
    run(async () => {
      const consequence = `“${text}” and its history will be deleted.`;
      if (!(await confirmDelete("Delete this memory?", consequence))) return;
      await memories.delete(id);
      list.focus();
      return "Deleted.";
    });
  }

  const body = h(
    "div.view-body",
    { hidden: true },
    h(
      "header.memory-heading",
      {},
      h("h2.question", {}, "What Abreast remembers"),
      h("label.switch", {}, "Use memory", toggle),
    ),
    about,
    form,
    outcome,
    h("div.view-bar", {}, size, tools),
    list,
    empty,
  );

  memories.subscribe(() => {
    const { items, enabled } = memories;
    toggle.checked = enabled;
    form.hidden = !enabled;
    setText(about, enabled ? ON : OFF);
    setText(size, count(items.length, "memory", "memories"));
    showMemories(items);
    empty.hidden = items.length > 0;
    for (const tool of tools) tool.hidden = !items.length;
    body.hidden = false;
  }, signal);
  memories.load().catch(showError);

  return { node: columnView(TITLE, body) };
}

function memoryRow(edit, remove) {
  let memory;
  const text = h("p.memory-text", { dir: "auto" });
  const since = h("p.memory-since");
  const summary = h("summary");
  const versions = h("ul");
  const history = h("details.memory-history", {}, summary, versions);
  const editButton = iconButton("edit", "Edit", () => edit(memory));
  const deleteButton = iconButton("trash", "Delete", () => remove(memory));
  return {
    node: h("li.memory-row", {}, h("div", {}, text, since, history), editButton, deleteButton),
    update(item) {
      memory = item;
      setText(text, item.text);
      setText(since, `Since ${day(item.created_at, "en")}`);
      setText(summary, count(item.history.length, "earlier version"));
      fill(versions, item.history.map(versionRow));
      history.hidden = !item.history.length;
      editButton.ariaLabel = `Edit ${item.text}`;
      deleteButton.ariaLabel = `Delete ${item.text}`;
    },
  };
}

function versionRow({ text, ending, ended_at }) {
  return h("li", {}, h("span.mark", {}, `${ENDINGS[ending]} ${day(ended_at, "en")}`), h("bdi", {}, text));
}
