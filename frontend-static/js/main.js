// Builds the page and shows the view that the address names.

import { NEW_CHAT, chatRoute, routedChatId } from "./routes.js";
import { chats } from "./state/chats.js";
import { library } from "./state/library.js";
import { problems } from "./state/problems.js";
import { toast } from "./ui/notices.js";
import { chatView } from "./views/chat.js";
import { acceptDrops } from "./views/files.js";
import { shell } from "./views/shell.js";

function refresh() {
  return Promise.all([library.load(), chats.load()]);
}

async function route() {
  await chats.open(routedChatId());
  showOpenChat();
}

let shown = null;

/** Keeps the view and the address in step with the open chat, which gets its id on first use. */
function showOpenChat() {
  const chat = chats.current;
  if (chats.opening) return;
  history.replaceState(null, "", chat.id ? chatRoute(chat.id) : NEW_CHAT);
  if (chat === shown) return;
  shown = chat;
  page.show((signal) => chatView(chat, signal));
}

const page = shell();
document.body.append(page.node);
acceptDrops();
problems.subscribe(toast);
addEventListener("hashchange", route);
// Another tab may have added documents or chats meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || refresh());

await refresh();
await route();
chats.subscribe(showOpenChat);
