// One version in a redline: the page of the current change, with every change on it marked.

import { library } from "../state/library.js";
import { h, setText } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { highlight, showHighlight, showPage, showProblem } from "./sheet.js";

const LABELS = { before: "Earlier version", after: "Later version" };

/** `side` is "before" or "after". */
export function versionPane(side, redline, sources) {
  const { document_id: id, name } = redline[side];
  const position = h("span.position");
  const previous = iconButton("left", "Previous page", () => turnTo(page - 1));
  const next = iconButton("right", "Next page", () => turnTo(page + 1));
  const zoom = iconButton("zoom", "Zoom in", () => {
    zoom.ariaPressed = String(desk.classList.toggle("zoomed"));
    showHighlight(desk);
  });
  const absent = h("span.mark", {}, "Not in this version");
  const desk = h("div.desk", { tabindex: 0, role: "group", "aria-label": "Page" });
  const title = h("h3", {}, sources.tag(id), h("span", {}, name));
  let page = 1;
  let current = null;

  function turnTo(wanted) {
    const document = library.get(id);
    if (!document) return showProblem(desk, "This document was deleted, so it cannot be shown.");
    const pages = document.pages ?? wanted;
    if (wanted < 1 || wanted > pages) return;
    page = wanted;
    setText(position, `Page ${page} of ${pages}`);
    previous.ariaDisabled = String(page === 1);
    next.ariaDisabled = String(page === pages);
    showPage(desk, document, page, redline.changes.map(marks));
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
      desk,
    ),
    show(change) {
      current = change;
      absent.hidden = Boolean(change[side]);
      turnTo(change[`${side}_page`]);
    },
  };
}
