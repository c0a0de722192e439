// Builds the page, shows the view that the address names, and keeps tabs in step.

import { chatView } from "./chat/chat.js";
import { changes } from "./http.js";
import { languageModel } from "./language-model.js";
import { acceptDrops } from "./library/uploads.js";
import { versionOffersView } from "./redline/versions.js";
import { NEW_CHAT, chatRoute, routedId } from "./routes.js";
import { routedPage, shell } from "./shell.js";
import { signInView } from "./sign-in.js";
import { chats } from "./state/chats.js";
import { library } from "./state/library.js";
import { session, showsSignIn } from "./state/session.js";
import { showError } from "./ui/notices.js";

let page;
let shown = { chat: null, id: null };

const loadModel = () => session.is_admin && languageModel.load().catch(showError);

async function route() {
  const other = routedPage();
  if (other) {
    shown = { chat: null, id: null };
    page.show(other.view);
  }
  await chats.open(routedId("chats"));
  if (!chats.opening) showChat(chats.current);
}

function showChat(chat) {
  if (routedPage()) return;
  history.replaceState(history.state, "", chat.id ? chatRoute(chat.id) : NEW_CHAT);
  if (chat !== shown.chat) page.show((signal) => chatView(chat, signal));
  shown = { chat, id: chat.id };
}

async function start() {
  page = shell();
  document.body.append(versionOffersView(), page.node);
  acceptDrops();
  await Promise.all([library.load(), chats.load(), loadModel()]);
  route();

  addEventListener("hashchange", route);
  keepFresh(/\/v1\/(documents|samples|folders|archives)/, () => library.load());
  keepFresh(/\/v1\/chats/, () => chats.refresh());
  keepFresh(/\/v1\/language-model$/, loadModel);
  // A chat gets its id with its first question, and the open chat can be deleted.
  chats.subscribe(() => {
    const { current, opening } = chats;
    if (!opening && (current !== shown.chat || current.id !== shown.id)) showChat(current);
  });
}

/**
 * Calls `refresh` when another tab has changed something at a path that `paths` matches, and when
 * the user comes back to this one, for changes made elsewhere. One call ends before the next.
 */
function keepFresh(paths, refresh) {
  let isRunning = false;
  let isDue = false;
  async function run() {
    isDue = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isDue && !document.hidden) {
        isDue = false;
        await refresh();
      }
    } finally {
      isRunning = false;
    }
  }
  changes.addEventListener("message", ({ data }) => paths.test(data.path) && run());
  document.addEventListener("visibilitychange", run);
  addEventListener("focus", () => isRunning || run());
}

if (showsSignIn) document.body.append(signInView());
else await start();
