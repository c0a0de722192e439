// A redline: a bar in the answer, which opens both versions side by side, change by change.

import { redlineExport } from "../api.js";
import { fill, h, setText } from "../ui/dom.js";
import { exportMenu } from "../ui/export-menu.js";
import { icon, iconButton } from "../ui/icons.js";
import { capitalize } from "../ui/words.js";
import { versionPane } from "./redline-pane.js";

const RUN_TAGS = { same: "span", removed: "del", added: "ins" };
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export function redlineBar(redline, sources) {
  if (!redline.changes.length) return "";
  const open = h(
    "button.button.primary",
    { type: "button", onclick: () => openRedline(redline, sources) },
    icon("columns"),
    "View side by side",
  );
  return h("div.redline-bar", {}, h("p", {}, direction(redline, sources)), open, exports(redline));
}

function direction({ before, after }, sources) {
  const named = ({ document_id, name }) => h("span", {}, sources.tag(document_id), name);
  return [named(before), icon("arrow"), h("span.sr-only", {}, " to "), named(after)];
}

function exports({ before, after }) {
  const request = (format) => redlineExport(before.document_id, after.document_id, format);
  return exportMenu(["docx", "md"], request, "Export redline");
}

export function openRedline(redline, sources) {
  const { changes } = redline;
  const panes = ["before", "after"].map((side) => versionPane(side, redline, sources));
  const items = changes.map((change, index) => changeItem(change, () => go(index)));
  const position = h("span.position", { role: "status" });
  const previous = iconButton("left", "Previous change", () => go(current - 1));
  const next = iconButton("right", "Next change", () => go(current + 1));
  const text = h("blockquote.redline-text", { dir: "auto", tabindex: 0 });
  const close = iconButton("close", "Close the redline", () => dialog.close());
  const dialog = h(
    "dialog.redline",
    { "aria-label": "Redline", onkeydown: onKey, onclose: () => dialog.remove() },
    h("header", {}, h("h2", {}, "Redline"), previous, position, next, exports(redline), close),
    h("nav.redline-list", { "aria-label": "Changes" }, groups(changes, items)),
    text,
    panes.map((pane) => pane.node),
  );
  let current = 0;

  function go(index) {
    if (!changes[index]) return;
    const wasInList = items.includes(document.activeElement);
    items[current].ariaCurrent = null;
    current = index;
    items[index].ariaCurrent = "true";
    items[index].scrollIntoView({ block: "nearest" });
    if (wasInList) items[index].focus();
    setText(position, `Change ${index + 1} of ${changes.length}`);
    previous.ariaDisabled = String(index === 0);
    next.ariaDisabled = String(index === changes.length - 1);
    const change = changes[index];
    const runs = change.words.map((run) => h(RUN_TAGS[run.kind], {}, run.text));
    fill(text, h(`span.mark.${change.kind}`, {}, capitalize(change.kind)), runs);
    const firstEdit = change.kind === "changed" && text.querySelector("del, ins");
    (firstEdit || text.firstChild).scrollIntoView({ block: "center" });
    for (const pane of panes) pane.show(change);
  }

  function onKey({ key, altKey, metaKey, target }) {
    if (STEPS[key] && !altKey && !metaKey && !target.matches(".zoomed")) go(current + STEPS[key]);
  }

  document.body.append(dialog);
  dialog.showModal();
  addEventListener("hashchange", () => dialog.close(), { once: true });
  next.focus();
  go(0);
}

function groups(changes, items) {
  const group = (title, material) => {
    const own = items.filter((_, index) => changes[index].material === material);
    const rows = own.map((item) => h("li", {}, item));
    return own.length > 0 && [h("h3.eyebrow", {}, `${title} · ${own.length}`), h("ul", {}, rows)];
  };
  return [group("Material", true), group("Other", false)];
}

function changeItem({ kind, summary, section, before_page, after_page }, onclick) {
  const page = `p.\u00a0${kind === "removed" ? before_page : after_page}`;
  const place = summary.endsWith(section) ? page : `${section} · ${page}`;
  return h(
    `button.${kind}`,
    { type: "button", onclick },
    h("span", { dir: "auto" }, capitalize(summary)),
    h("span.redline-place", {}, place),
  );
}
