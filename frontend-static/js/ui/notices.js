// Telling the user: toasts, callouts, announcements and failed requests.

import { messageOf } from "../http.js";
import { h } from "./dom.js";
import { icon, iconButton } from "./icons.js";

// Long enough to read two sentences twice.
const TOAST_MS = 12_000;

const toasts = h("div.toasts", { role: "alert" });
const announcer = h("div.sr-only", { role: "status" });
document.body.append(toasts, announcer);

export function toast(message) {
  if ([...toasts.children].some((shown) => shown.textContent === message)) return;
  const dismiss = () => node.remove();
  const node = h(
    "div.toast",
    {},
    icon("alert"),
    h("p", {}, message),
    iconButton("close", "Dismiss", dismiss),
  );
  toasts.append(node);
  setTimeout(dismiss, TOAST_MS);
}

/** Says something to screen readers only. */
export function announce(message) {
  announcer.replaceChildren(message);
}

/** Tells the user why a request failed, where the page has no other place for it. */
export function showError(error) {
  toast(messageOf(error));
}

/** Keeps `button` disabled until `action` ends. Resolves to its result, or to nothing if it failed. */
export async function whileDisabled(button, action, onError = showError) {
  button.disabled = true;
  try {
    return await action();
  } catch (error) {
    onError(error);
  } finally {
    button.disabled = false;
  }
}

/** A message within a view. `kind` is good, warning or error. */
export function callout(kind, text, { action, role, dir } = {}) {
  const mark = icon(kind === "good" ? "check" : "alert");
  return h(`div.callout.${kind}`, { role }, mark, h("p", { dir }, text), action);
}
