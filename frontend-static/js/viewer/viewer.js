// A document beside the answer, opened at the cited words.

import * as api from "../api.js";
import { library } from "../state/library.js";
import { Store } from "../store.js";
import { fill, h, setText } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { findBar } from "./find.js";
import { PageScroller, highlight } from "./scroller.js";
import { WordSelection } from "./selection.js";

class Viewer extends Store {
  #citation = null;
  #opener = null;
  /** Why its pages cannot be shown, if they cannot. */
  #problem = null;

  #scroller = new PageScroller();
  #selection = new WordSelection(this.#scroller);
  #find = findBar(this.#scroller, this.#selection);
  #title = h("h2");
  #position = h("button.text-button.position", {
    title: "Go to a page",
    onclick: () => this.#askForPage(true),
  });
  #pageField = h("input.field.page-number", {
    type: "number",
    min: 1,
    hidden: true,
    "aria-label": "Go to page",
    onblur: () => this.#askForPage(false),
    onkeydown: (event) => this.#onPageKey(event),
  });
  #previous = iconButton("left", "Previous page", () => this.#turnBy(-1));
  #next = iconButton("right", "Next page", () => this.#turnBy(1));
  #zoom = iconButton("zoom", "Zoom in", () => this.#toggleZoom());
  #original = h(
    "a.text-button",
    { target: "_blank", rel: "noopener" },
    icon("external"),
    "Original",
  );
  #back = h("button.text-button", {
    hidden: true,
    onclick: () => (this.#scroller.node.focus(), this.#showCitation()),
  });
  #quote = h("div.viewer-quote");
  #tools = h(
    "div.viewer-tools",
    {},
    this.#previous,
    h("span", { role: "status" }, this.#position),
    this.#pageField,
    this.#next,
    this.#back,
    this.#zoom,
    this.#original,
  );

  node = h(
    "aside.viewer",
    {
      hidden: true,
      tabindex: -1,
      "aria-label": "Source page",
      onkeydown: (event) => this.#onKey(event),
    },
    h(
      "header.view-header",
      {},
      this.#title,
      iconButton("close", "Close the page", () => this.close()),
    ),
    this.#quote,
    this.#tools,
    this.#find.node,
    this.#selection.button,
    this.#scroller.node,
  );

  constructor() {
    super();
    this.#zoom.ariaPressed = "false";
    this.#scroller.subscribe(() => this.#scroller.documentId && this.#showPosition());
    // An answer can cite a document a moment before the library hears that it has been read.
    library.subscribe(() => {
      if (this.isOpen && problemWith(this.#document) !== this.#problem) this.#show();
    });
  }

  get isOpen() {
    return this.#citation !== null;
  }

  /** Shows a citation, or just `{document_id, page}`. Focus returns to `opener` on closing. */
  open(citation, opener, tag = null) {
    this.#opener?.classList.remove("viewing");
    this.#citation = citation;
    this.#opener = opener;
    opener.classList.add("viewing");
    fill(this.#title, tag, h("span", {}, this.#document?.name ?? "Deleted document"));
    fill(this.#quote, citation.quote && h("blockquote", { dir: "auto" }, citation.quote));
    this.node.hidden = false;
    this.notify();
    this.#show();
    // The answer has just been reflowed to make room.
    opener.scrollIntoView({ block: "nearest" });
    (this.#problem ? this.node : this.#scroller.node).focus();
  }

  close() {
    if (!this.isOpen) return;
    this.#citation = null;
    this.#find.clear();
    this.#scroller.clear();
    this.node.hidden = true;
    this.notify();
    this.#opener.classList.remove("viewing");
    this.#opener.focus();
  }

  /**
   * Until `signal` is aborted, selected words and hits of find get a button with `label`. It calls
   * `onUse({document_id, text, parts})`, where a part is `{page, boxes}` with a box for each word.
   */
  offerSelection(label, onUse, signal) {
    this.#selection.offer(label, onUse, signal);
  }

  get #document() {
    return library.get(this.#citation.document_id);
  }

  async #show() {
    const citation = this.#citation;
    const { page, boxes = [] } = citation;
    this.#problem = problemWith(this.#document);
    this.#tools.hidden = this.#find.node.hidden = Boolean(this.#problem);
    if (this.#problem) return this.#scroller.clear(this.#problem);
    const laidOut = this.#scroller.show(this.#document);
    this.#scroller.page = page;
    this.#scroller.mark("cited", (pageView) => (pageView.page === page ? boxes.map(highlight) : []));
    this.#showPosition();
    this.#find.renew();
    if ((await laidOut) && citation === this.#citation) this.#showCitation();
  }

  #showCitation() {
    this.#scroller.turnTo(this.#citation.page, this.#citation.boxes?.[0]);
  }

  #showPosition() {
    const { document_id, page: cited, boxes = [] } = this.#citation;
    const [page, pages] = [this.#scroller.page, this.#document?.pages];
    setText(this.#position, `Page ${page} of ${pages}`);
    // Not `disabled`, which would throw the keyboard's focus out of the viewer.
    this.#previous.ariaDisabled = String(page === 1);
    this.#next.ariaDisabled = String(page === pages);
    this.#original.href = `${api.fileUrl(document_id)}#page=${page}`;
    this.#back.hidden = page === cited || !boxes.length;
    setText(this.#back, `Back to p. ${cited}`);
  }

  #turnBy(step) {
    const page = this.#scroller.page + step;
    if (page >= 1 && page <= this.#document?.pages) this.#scroller.turnTo(page);
  }

  #askForPage(isAsking) {
    this.#position.hidden = isAsking;
    this.#pageField.hidden = !isAsking;
    if (!isAsking) return;
    this.#pageField.value = this.#scroller.page;
    this.#pageField.focus();
    this.#pageField.select();
  }

  #onPageKey(event) {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.stopPropagation();
    const page = Math.round(this.#pageField.valueAsNumber);
    if (event.key === "Enter" && page) this.#scroller.turnTo(page);
    this.#scroller.node.focus();
  }

  #toggleZoom() {
    this.#zoom.ariaPressed = String(this.#scroller.toggleZoom());
    const { page, boxes } = this.#citation;
    if (page === this.#scroller.page && boxes?.length) this.#scroller.centre(boxes[0]);
  }

  #onKey(event) {
    const { key, altKey, shiftKey, target } = event;
    const command = (event.ctrlKey || event.metaKey) && !altKey ? key.toLowerCase() : null;
    const isTyping = target.matches("input");
    const pans = target === this.#scroller.node && target.classList.contains("zoomed");
    const step = !(altKey || shiftKey || command || isTyping || pans) && ARROWS[key];
    if (command === "f") this.#find.focus();
    else if (command === "g" || key === "F3") this.#find.step(shiftKey ? -1 : 1);
    else if (command === "a" && !isTyping) this.#selection.selectPage();
    else if (step) this.#turnBy(step);
    else return;
    event.preventDefault();
  }
}

const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

function problemWith(document) {
  if (!document) return "This document was deleted, so its pages cannot be shown.";
  if (document.status === "failed") return `This document could not be read. ${document.error}`;
  return document.pages ? null : "This document is being read…";
}

export const viewer = new Viewer();
