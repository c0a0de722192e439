// The frame of a view that is one scrolling column under a title.

import { h } from "../ui/dom.js";
import { drawerButton } from "./drawer.js";

/** Also names the browser's tab. */
export function titledHeader(title, ...tools) {
  document.title = `${title} · Abreast`;
  return h("header.view-header", {}, drawerButton(), h("h1", {}, title), tools);
}

export function framed(title, body) {
  return h("div.view", {}, titledHeader(title), h("div.view-scroll", {}, body));
}
