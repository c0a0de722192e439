// One chat: its turns, or the welcome while there are none, above the question box.

import * as api from "../api.js";
import { showPassword } from "../library/documents.js";
import { pickFiles } from "../library/uploads.js";
import { reportOffer } from "../report/form.js";
import { gridRoute } from "../routes.js";
import { chats } from "../state/chats.js";
import { library } from "../state/library.js";
import { h, keyedList, setText } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";
import { setTabTitle, viewHeader } from "../ui/layout.js";
import { toast } from "../ui/notices.js";
import { turnView } from "./turn.js";
import { welcomeView } from "./welcome.js";

export function chatView(chat, signal) {
  const title = h("h1");
  const composer = composerView(chat, signal);
  const welcome = chat.turns.length ? null : welcomeView(chat, signal);
  const thread = h("div.thread", {}, welcome);
  const views = new Map();

  function update() {
    setText(title, chat.title || "New chat");
    setTabTitle(chat.title);
    const shown = views.size;
    // A turn from another tab may belong before those that are shown.
    let later = null;
    for (const turn of chat.turns.toReversed()) {
      if (!views.has(turn)) thread.insertBefore(views.set(turn, turnView(turn, chat)).get(turn).node, later);
      views.get(turn).update();
      later = views.get(turn).node;
    }
    if (views.size === shown) return;
    welcome?.remove();
    showLastTurn();
    // The button that asked may have gone with the welcome.
    if (document.activeElement === document.body) composer.focus();
  }

  // The question goes to the top and the answer grows under it: the table never scrolls away.
  function showLastTurn() {
    views.get(chat.turns.at(-1))?.node.scrollIntoView({ block: "start" });
  }

  chats.subscribe(() => chats.current === chat && update(), signal);
  update();

  return {
    node: h(
      "div.view",
      {},
      viewHeader(title, reportOffer(chat)),
      thread,
      composer.node,
    ),
    shown() {
      showLastTurn();
      composer.shown();
    },
  };
}

// On a touch screen, focus would raise the keyboard over the page.
const hasKeyboard = matchMedia("(hover: hover)");

/** The question box, with the documents that the question will go to. */
function composerView(chat, signal) {
  const input = h("textarea", { rows: 1, "aria-label": "Question", oninput: resize, onkeydown });
  const send = h("button.send", { "aria-label": "Ask", title: "Ask" }, icon("send"));
  const stop = h("button.button.stop", { type: "button", onclick: onstop }, icon("stop"), "Stop");
  const attached = h("ul.attached", { "aria-label": "Documents in this chat" });
  const showAttached = keyedList(
    attached,
    (item) => item.id ?? item,
    (item) => chip(item, chat),
  );
  const grid = chat.gridId && gridChip(chat, update, signal);
  const add = iconButton("plus", "Add files to this chat", pickFiles);
  const form = h(
    "form.composer",
    { onsubmit },
    grid?.node,
    attached,
    h("div.composer-line", {}, add, input, send, stop),
  );
  const sending = () => library.uploads.filter(({ error }) => !error);

  function onkeydown(event) {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) onsubmit(event);
  }

  async function onsubmit(event) {
    event.preventDefault();
    const question = input.value.trim();
    if (!question || chat.answering || input.readOnly) return;
    input.value = "";
    resize();
    focus();
    // Only the server can tell whether a message needs documents.
    await chat.ask(question);
    if (chat.documentIds.length || chat.turns.at(-1).status !== "failed") return;
    input.value ||= question;
    resize();
  }

  function onstop() {
    chat.stop();
    focus();
  }

  function focus() {
    if (hasKeyboard.matches) input.focus();
  }

  function resize() {
    chat.draft = input.value;
    input.style.height = "auto";
    if (input.value) input.style.height = `${input.scrollHeight}px`;
    send.disabled = !input.value.trim();
  }

  function update() {
    const own = chat.documentIds.filter((id) => !grid?.holds(id));
    showAttached([...own.map((id) => library.get(id)), ...sending().reverse()]);
    send.hidden = chat.answering;
    stop.hidden = !chat.answering;
    const first = grid ? "Ask about this grid" : "Ask, or say what to compare";
    input.placeholder = chat.turns.length ? "Ask a follow-up" : first;
  }

  chat.subscribe(update, signal);
  // This box stays on the page while another chat is fetched, and must not take its question.
  chats.subscribe(() => (input.readOnly = Boolean(chats.opening)), signal);
  library.subscribe((refused) => {
    update();
    // The library shows the reason too, but on a narrow screen it is out of sight.
    if (refused && form.closest(".compact")) toast(`${refused.file.name}: ${refused.error}`);
  }, signal);
  input.value = chat.draft;
  update();

  return {
    node: h("div.composer-dock", {}, form),
    focus,
    shown() {
      resize();
      focus();
    },
  };
}

/** A document of the chat, or a file that is about to be one. */
function chip({ id, name, file }, chat) {
  const state = h("span.chip-state");
  const label = h("span.chip-name", {}, name ?? file.name);
  const remove = id && iconButton("close", `Remove ${name} from this chat`, () => chat.detach(id));
  const onclick = () => showPassword(id, unlock);
  const unlock = h("button.chip-unlock", { type: "button", onclick }, "Enter password");
  const node = h("li.chip", {}, icon("file"), label, state, remove);
  return {
    node,
    update({ status = "uploading", error, error_code, name = file.name }) {
      setText(label, name);
      state.hidden = error_code === "locked";
      if (!state.hidden) unlock.remove();
      else if (!unlock.parentNode) state.after(unlock);
      setText(
        state,
        { uploading: "uploading", queued: "reading", failed: "not readable" }[status] ?? "",
      );
      node.classList.toggle("failed", status === "failed");
      node.title = error ?? label.textContent;
    },
  };
}

/** Stands for the grid's documents in the question box. `holds(id)` says which those are. */
function gridChip(chat, onChange, signal) {
  const name = h("span.chip-name", { dir: "auto" }, "Grid");
  const state = h("span.chip-state");
  const node = h("a.chip.grid-chip", { href: gridRoute(chat.gridId) }, icon("grid"), name, state);
  let held = new Set(chat.documentIds);
  let asked = null;

  async function update() {
    if (chat.answering || asked === chat.turns.length || !node.href) return;
    asked = chat.turns.length;
    try {
      const { title, documents } = await api.getGrid(chat.gridId);
      held = new Set(documents.map(({ id }) => id));
      setText(name, title);
      setText(state, count(documents.length, "row"));
      node.title = `Open the grid “${title}”`;
    } catch (error) {
      if (error.status !== 404) return;
      held = new Set();
      node.removeAttribute("href");
      node.classList.add("failed");
      setText(state, "deleted");
    }
    onChange();
  }

  chat.subscribe(update, signal);
  update();
  return { node, holds: (id) => held.has(id) };
}
