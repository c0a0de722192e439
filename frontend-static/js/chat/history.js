// The sidebar's list of chats.

import { chatRoute } from "../routes.js";
import { chats } from "../state/chats.js";
import { confirmDelete, promptText } from "../ui/dialog.js";
import { h, keyedList, setText } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { showError } from "../ui/notices.js";

export function historyView() {
  const list = h("ul");
  const empty = h("p.side-note", {}, "Your questions are kept here.");
  const more = h(
    "button.text-button",
    { onclick: () => chats.load({ more: true }) },
    "Show older chats",
  );
  const showChats = keyedList(list, ({ id }) => id, chatRow);

  function update() {
    showChats(chats.items);
    empty.hidden = chats.items.length > 0;
    more.hidden = !chats.hasMore;
  }
  chats.subscribe(update);
  update();

  return h(
    "nav.side-section.history",
    { "aria-label": "Chats" },
    h("header", {}, h("h2.eyebrow", {}, "Chats")),
    h("div.side-list", {}, list, empty, more),
  );
}

function chatRow({ id }) {
  const link = h("a", { href: chatRoute(id) });
  const rename = iconButton("edit", "Rename", () => renameChat(id, link.textContent));
  const remove = iconButton("trash", "Delete", () => deleteChat(id, link.textContent));
  return {
    node: h("li.history-row", {}, link, h("div.row-actions", {}, rename, remove)),
    update(item) {
      const title = item.title || "Untitled chat";
      setText(link, title);
      link.title = title;
      link.ariaCurrent = chats.current.id === id ? "page" : null;
      rename.ariaLabel = `Rename ${title}`;
      remove.ariaLabel = `Delete ${title}`;
    },
  };
}

async function renameChat(id, title) {
  const renamed = await promptText("Rename this chat", "Name", title);
  if (renamed) await chats.rename(id, renamed).catch(showError);
}

async function deleteChat(id, title) {
  const consequence = `“${title}” and its answers will be deleted. Its documents stay in the library.`;
  if (await confirmDelete("Delete this chat?", consequence)) await chats.delete(id).catch(showError);
}
