// What views share of the page: its widths, the sidebar as a drawer, and their headers.

import { Store } from "../store.js";
import { h } from "./dom.js";
import { iconButton } from "./icons.js";

// Under the first width only one pane fits, and under the second only two.
export const onePane = matchMedia("(max-width: 860px)");
export const twoPanes = matchMedia("(max-width: 1279px)");

/** Whether the sidebar is pulled out, on a screen too narrow to show it always. */
class Drawer extends Store {
  #opener = null;

  get isOpen() {
    return this.#opener !== null;
  }

  open(opener) {
    this.#opener = opener;
    this.notify();
  }

  close() {
    const opener = this.#opener;
    this.#opener = null;
    this.notify();
    opener?.focus();
  }
}

export const drawer = new Drawer();

/** `title` is an `h1`. */
export function viewHeader(title, ...tools) {
  const menu = iconButton("menu", "Documents and chats", () => drawer.open(menu));
  menu.classList.add("when-compact");
  return h("header.view-header", {}, menu, title, tools);
}

export function setTabTitle(title) {
  document.title = title ? `${title} · Abreast` : "Abreast";
}

/** A view that is one scrolling column under a title. */
export function columnView(title, body) {
  setTabTitle(title);
  return h("div.view", {}, viewHeader(h("h1", {}, title)), h("div.view-scroll", {}, body));
}

/** A heading and links, for `{href, name, facts}`. Nothing if there are none. */
export function savedList(heading, items) {
  const row = ({ href, name, facts }) => {
    const note = h("span.cell-note", {}, facts.filter(Boolean).join(" · "));
    return h("li", {}, h("a", { href }, h("span", { dir: "auto" }, name), note));
  };
  return items.length > 0 && [h("h2.question", {}, heading), h("ul.saved-list", {}, items.map(row))];
}
