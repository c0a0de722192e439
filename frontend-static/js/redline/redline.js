// A redline: a bar in the answer, which opens both versions side by side, change by change.

import * as api from "../api.js";
import { library } from "../state/library.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h, setText } from "../ui/dom.js";
import { exportMenu } from "../ui/export-menu.js";
import { capitalize } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";
import { PAGE_FAILED, highlight, showProblem } from "../viewer/scroller.js";

const RUN_TAGS = { same: "span", removed: "del", added: "ins" };
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

const LABELS = { before: "Earlier version", after: "Later version" };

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
  const request = (format) => api.redlineExport(before.document_id, after.document_id, format);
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
  const dialog = openDialog(
    "dialog.redline",
    { "aria-label": "Redline", onkeydown: onKey },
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

/** The page of the current change, with every change on it marked. `side` is "before" or "after". */
function versionPane(side, redline, sources) {
  const { document_id: id, name } = redline[side];
  const position = h("span.position");
  const previous = iconButton("left", "Previous page", () => turnTo(page - 1));
  const next = iconButton("right", "Next page", () => turnTo(page + 1));
  const zoom = iconButton("zoom", "Zoom in", () => {
    zoom.ariaPressed = String(scroller.classList.toggle("zoomed"));
    showHighlight(scroller);
  });
  const absent = h("span.mark", {}, "Not in this version");
  const scroller = h("div.page-scroller", { tabindex: 0, role: "group", "aria-label": "Page" });
  const title = h("h3", {}, sources.tag(id), h("span", {}, name));
  let page = 1;
  let current = null;

  function turnTo(target) {
    const document = library.get(id);
    if (!document) return showProblem(scroller, "This document was deleted, so it cannot be shown.");
    const pages = document.pages ?? target;
    if (target < 1 || target > pages) return;
    page = target;
    setText(position, `Page ${page} of ${pages}`);
    previous.ariaDisabled = String(page === 1);
    next.ariaDisabled = String(page === pages);
    showPage(scroller, document, page, redline.changes.map(marks));
  }

  /** The words that were edited come first, since the page scrolls to the first mark. */
  function marks(change) {
    const draw = (citations, ...classes) =>
      citations
        .filter((citation) => citation?.document_id === id && citation.page === page)
        .flatMap(({ boxes }) => boxes.map(highlight))
        .map((node) => (node.classList.add(...classes), node));
    const whole = [change[side], ...change.continued];
    const kind = change.kind === "moved" ? "moved" : side === "before" ? "removed" : "added";
    const isEdited = change.kind === "changed";
    if (change !== current) return draw(isEdited ? change.edits : whole, kind, "aside");
    return isEdited ? [draw(change.edits, kind), draw(whole, "context")] : draw(whole, kind);
  }

  zoom.ariaPressed = "false";
  return {
    node: h(
      `section.redline-pane.${side}`,
      { "aria-label": LABELS[side] },
      h("div.viewer-tools", {}, title, absent, previous, position, next, zoom),
      scroller,
    ),
    show(change) {
      current = change;
      absent.hidden = Boolean(change[side]);
      turnTo(change[`${side}_page`]);
    },
  };
}

/** Puts a page in `scroller`, and scrolls to the first of `highlights` once it is drawn. */
function showPage(scroller, document, page, highlights) {
  const image = h("img", {
    alt: `Page ${page} of ${document.name}`,
    src: api.pageUrl(document.id, page),
    onload: () => {
      pageView.classList.remove("loading");
      if (pageView.isConnected) showHighlight(scroller);
    },
    onerror: () => pageView.isConnected && showProblem(scroller, PAGE_FAILED),
  });
  const pageView = h("div.page.loading", {}, image, highlights);
  fill(scroller, pageView);
  scroller.scrollTo(0, 0);
}

function showHighlight(scroller) {
  const first = scroller.querySelector(".highlight:not(.aside)");
  if (!first) return;
  const box = first.getBoundingClientRect();
  const frame = scroller.getBoundingClientRect();
  // A third of the way down leaves room for the quote's other lines.
  const left = box.left - frame.left - Math.max(0, frame.width - box.width) / 2;
  scroller.scrollBy(left, box.top - frame.top - frame.height / 3);
}
