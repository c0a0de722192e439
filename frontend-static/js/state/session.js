// Who is signed in. A change of account loads the page anew, so nothing of the last one stays.

import * as api from "../api.js";
import { ApiError, actAs, whenUnauthorized } from "../http.js";
import { tabStorage } from "../store.js";

const SIGN_IN = "?sign-in";
const tabs = new BroadcastChannel("session");

export const signInUrl = () => `${location.pathname}${SIGN_IN}${location.hash}`;

/**
 * `{account, login_required, has_accounts, is_admin, identity}`.
 * If the server fails, the next request says so.
 */
export const session = await api.getSession().catch((error) => {
  if (!(error instanceof ApiError)) throw error;
  return {};
});

if (session.identity) actAs(session.identity);

export const showsSignIn =
  location.search === SIGN_IN || (session.login_required && !session.account);

export async function signIn(key) {
  await api.postSession(key);
  tabs.postMessage("changed");
  restartAt(`${location.pathname}${location.hash}`);
}

export async function signOut() {
  await api.deleteSession();
  tabs.postMessage("changed");
  restartAt(`${location.pathname}${SIGN_IN}`);
}

function restartAt(url) {
  tabStorage.clear();
  // Going to an address that differs only in its hash would load nothing.
  history.replaceState(null, "", url);
  location.reload();
}

/** Leaves if the server no longer takes this page for who it was. */
async function check() {
  const now = await api.getSession().catch(() => session);
  if (now.identity !== session.identity) restartAt(signInUrl());
}

if (!showsSignIn)
  whenUnauthorized(() => {
    tabs.postMessage("refused");
    restartAt(signInUrl());
  });
tabs.onmessage = ({ data }) => (data === "refused" ? check() : restartAt(location.pathname));
// The Back button can bring a page back from memory, after its account has signed out.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// A picture of a page that fails to load does not say why.
addEventListener("error", ({ target }) => target instanceof Image && check(), true);
