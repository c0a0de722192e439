// A page of a document beside the answer, with the cited words highlighted.

import { fileUrl } from "../api.js";
import { library } from "../state/library.js";
import { Store } from "../state/store.js";
import { fill, h, setText } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { highlight, showHighlight, showPage, showProblem } from "./sheet.js";

class Viewer extends Store {
  #citation = null;
  #opener = null;
  #page = 1;
  #pages = null;

  #title = h("h2");
  #position = h("span.position", { role: "status" });
  #previous = iconButton("left", "Previous page", () => this.#turnBy(-1));
  #next = iconButton("right", "Next page", () => this.#turnBy(1));
  #zoom = iconButton("zoom", "Zoom in", () => this.#toggleZoom());
  #original = h(
    "a.text-button",
    { target: "_blank", rel: "noopener" },
    icon("external"),
    "Original",
  );
  #back = h("button.text-button", { onclick: () => this.#turnTo(this.#citation.page) });
  #quote = h("div.viewer-quote");
  #desk = h("div.desk", { tabindex: 0, role: "group", "aria-label": "Page" });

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
    h(
      "div.viewer-tools",
      {},
      this.#previous,
      this.#position,
      this.#next,
      this.#back,
      this.#zoom,
      this.#original,
    ),
    this.#desk,
  );

  constructor() {
    super();
    this.#zoom.ariaPressed = "false";
    // An answer can cite a document a moment before the library hears how many pages it has.
    library.subscribe(() => {
      if (this.isOpen && this.#document?.pages !== this.#pages) this.#turnTo(this.#page);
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
    this.#turnTo(citation.page);
    // The answer has just been reflowed to make room.
    opener.scrollIntoView({ block: "nearest" });
    this.node.focus();
  }

  close() {
    if (!this.isOpen) return;
    this.#citation = null;
    this.node.hidden = true;
    this.notify();
    this.#opener.classList.remove("viewing");
    this.#opener.focus();
  }

  get #document() {
    return library.get(this.#citation.document_id);
  }

  #turnBy(step) {
    const page = this.#page + step;
    if (page >= 1 && page <= this.#pages) this.#turnTo(page);
  }

  #turnTo(page) {
    const { document_id, page: cited, boxes = [] } = this.#citation;
    const document = this.#document;
    this.#page = page;
    this.#pages = document?.pages;
    this.#position.parentElement.hidden = !this.#pages;
    if (!document) return this.#explain("This document was deleted, so its pages cannot be shown.");
    if (!this.#pages) return this.#explain("This document is being read…");
    setText(this.#position, `Page ${page} of ${document.pages}`);
    // Not `disabled`, which would throw the keyboard's focus out of the viewer.
    this.#previous.ariaDisabled = String(page === 1);
    this.#next.ariaDisabled = String(page === document.pages);
    this.#original.href = `${fileUrl(document_id)}#page=${page}`;
    this.#back.hidden = page === cited || !boxes.length;
    setText(this.#back, `Back to p. ${cited}`);

    showPage(this.#desk, document, page, page === cited && boxes.map(highlight));
  }

  #explain(problem) {
    showProblem(this.#desk, problem);
  }

  #toggleZoom() {
    this.#zoom.ariaPressed = String(this.#desk.classList.toggle("zoomed"));
    showHighlight(this.#desk);
  }

  #onKey({ key, altKey, metaKey, target }) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const pans = target === this.#desk && this.#desk.classList.contains("zoomed");
    if (step && !altKey && !metaKey && !pans) this.#turnBy(step);
  }
}

export const viewer = new Viewer();
