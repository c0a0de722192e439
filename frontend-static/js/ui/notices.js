// Messages that belong to no view.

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
