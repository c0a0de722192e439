// The pages of a whole document, to scroll through, with highlights on them.

import * as api from "../api.js";
import { Store } from "../store.js";
import { fill, h } from "../ui/dom.js";
import { showError } from "../ui/notices.js";
import { textLayer } from "./selection.js";

// Lengths in the stack are in page widths, so that they hold at any size.
const GAP = 0.025;
// A place is shown a third of the way down, which leaves room for a quote's other lines.
const READING_LINE = 1 / 3;
// Pages that are scrolled past faster than this are not fetched.
const SETTLE_MS = 80;

export const PAGE_FAILED = "This page could not be drawn. Open the original instead.";

/**
 * Every page has its place, and only those nearby exist. Subscribers hear of scrolling, and of
 * pages and words that arrive.
 */
export class PageScroller extends Store {
  node = h("div.page-scroller.scrolling", {
    tabindex: 0,
    role: "group",
    "aria-label": "Pages",
    onscroll: () => this.#onScroll(),
  });
  /** The page that is being read. */
  page = 1;
  /** By page, those that exist. */
  pageViews = new Map();

  #stack = h("div.page-stack");
  #document = null;
  #laidOut = null;
  #ratios = [];
  /** The top of each page, then the end of the last. */
  #tops = [];
  #width = 0;
  #scrolledTo = 0;
  #readingAt = 0;
  #marks = new Map();
  #settling = null;

  constructor() {
    super();
    const sizes = new ResizeObserver(() => this.#resize());
    for (const node of [this.node, this.#stack]) sizes.observe(node);
  }

  get documentId() {
    return this.#document?.id;
  }

  /** Resolves to whether the document is shown. One that is shown already stays as it is. */
  show(document) {
    if (document.id !== this.documentId) {
      this.clear();
      this.#document = document;
      this.#laidOut = this.#layOut(document);
    }
    return this.#laidOut;
  }

  clear(problem) {
    for (const pageView of this.pageViews.values()) pageView.remove();
    this.pageViews.clear();
    this.#document = null;
    this.#tops = [];
    if (problem) showProblem(this.node, problem);
    else fill(this.node);
    this.notify();
  }

  /** Scrolls to the top of a page, or to a box on it. */
  turnTo(page, box) {
    if (!this.#tops.length) return;
    this.page = Math.max(1, Math.min(page, this.#ratios.length));
    const top = this.#tops[this.page - 1];
    if (box) {
      const level = (top + box[1] * this.#ratios[this.page - 1]) * this.#width;
      this.#scrollTo(level - this.node.clientHeight * READING_LINE);
      this.centre(box);
    } else this.#scrollTo((top - GAP) * this.#width);
    this.#draw();
    this.#fetch();
  }

  centre([left, , right]) {
    const room = Math.max(0, this.node.clientWidth - (right - left) * this.#width);
    this.node.scrollLeft = this.#stack.offsetLeft + left * this.#width - room / 2;
  }

  /** Gives whether it is now zoomed in. */
  toggleZoom() {
    const isZoomed = this.node.classList.toggle("zoomed");
    this.#resize();
    return isZoomed;
  }

  /** `draw(pageView)` gives the nodes to lay over a page. They replace the last of that `kind`. */
  mark(kind, draw) {
    this.#marks.set(kind, draw);
    for (const pageView of this.pageViews.values()) pageView.mark(kind, draw);
  }

  async #layOut(document) {
    try {
      const sizes = await api.listPages(document.id);
      if (document !== this.#document) return false;
      this.#ratios = sizes.map(({ width, height }) => height / width);
      this.#tops = [GAP];
      for (const ratio of this.#ratios) this.#tops.push(this.#tops.at(-1) + ratio + GAP);
    } catch (error) {
      if (document === this.#document) this.clear(error.message);
      return false;
    }
    fill(this.node, this.#stack);
    this.#readingAt = 0;
    this.#resize();
    return true;
  }

  /** What was at the reading line stays there. */
  #resize() {
    if (!this.#tops.length) return;
    const before = this.#width;
    this.#width = this.#stack.getBoundingClientRect().width;
    const height = `${Math.round(this.#tops.at(-1) * this.#width)}px`;
    if (before !== this.#width || !this.#readingAt) {
      this.#stack.style.height = height;
      this.#scrollTo(this.#readingAt * this.#width - this.node.clientHeight * READING_LINE);
    }
    this.#draw();
  }

  #scrollTo(top) {
    this.node.scrollTop = top;
    this.#noteScroll();
  }

  #noteScroll() {
    this.#scrolledTo = this.node.scrollTop;
    this.#readingAt = (this.#scrolledTo + this.node.clientHeight * READING_LINE) / this.#width;
  }

  #onScroll() {
    if (!this.#tops.length) return;
    const { scrollTop, scrollHeight, clientHeight } = this.node;
    // A page that was turned to keeps its number, though it may be too short to reach the reading line.
    if (scrollTop !== this.#scrolledTo) {
      this.#noteScroll();
      const isAtEnd = scrollTop + clientHeight >= scrollHeight - 1;
      this.page = this.#pageAt(scrollTop < 1 ? 0 : isAtEnd ? Infinity : this.#readingAt);
    }
    this.#draw();
  }

  #pageAt(level) {
    const below = this.#tops.findIndex((top) => top > level);
    return below < 0 ? this.#ratios.length : Math.max(1, Math.min(below, this.#ratios.length));
  }

  /** The first and last page within a screen's height of the screen. */
  get #nearby() {
    const { scrollTop, clientHeight } = this.node;
    return [-1, 2].map((screens) => this.#pageAt((scrollTop + screens * clientHeight) / this.#width));
  }

  #draw() {
    if (!this.#width) return;
    const [first, last] = this.#nearby;
    const selection = getSelection();
    for (const [page, pageView] of this.pageViews) {
      if (first <= page && page <= last) continue;
      // Its words stay for as long as they are selected.
      if (!selection.isCollapsed && selection.containsNode(pageView.node, true)) pageView.dropImage();
      else this.pageViews.delete(page), pageView.remove();
    }
    for (let page = first; page <= last; page++) if (!this.pageViews.has(page)) this.#add(page);
    for (const { page, node } of this.pageViews.values())
      node.style.top = `${Math.round(this.#tops[page - 1] * this.#width)}px`;
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#fetch(), SETTLE_MS);
    this.notify();
  }

  #add(page) {
    const onWords = () => {
      for (const [kind, draw] of this.#marks) pageView.mark(kind, draw);
      this.notify();
    };
    const pageView = new PageView(this.#document, page, this.#ratios[page - 1], onWords);
    const next = Math.min(...[...this.pageViews.keys()].filter((other) => other > page));
    this.#stack.insertBefore(pageView.node, this.pageViews.get(next)?.node ?? null);
    this.pageViews.set(page, pageView);
    for (const [kind, draw] of this.#marks) pageView.mark(kind, draw);
  }

  /** The server draws one page at a time, so the one that is being read goes first. */
  #fetch() {
    if (!this.#tops.length) return;
    const [first, last] = this.#nearby;
    this.pageViews.get(this.page)?.fetch();
    for (let page = first; page <= last; page++) this.pageViews.get(page)?.fetch();
  }
}

class PageView {
  node = h("div.page.loading");
  /** Null until they have come. */
  words = null;
  /** Resolves when the words have come, or failed to. It is null until they are asked for. */
  fetched = null;
  #document;
  #ratio;
  #onWords;
  #image = null;
  #marks = new Map();

  constructor(document, page, ratio, onWords) {
    [this.#document, this.page, this.#ratio, this.#onWords] = [document, page, ratio, onWords];
    this.node.style.aspectRatio = `1 / ${ratio}`;
  }

  fetch() {
    if (!this.#image) this.#fetchImage();
    this.fetched ??= this.#fetchWords();
  }

  mark(kind, draw) {
    for (const node of this.#marks.get(kind) ?? []) node.remove();
    this.#marks.set(kind, draw(this));
    this.node.append(...this.#marks.get(kind));
  }

  dropImage() {
    // Without its address, a picture that is on its way frees the connection.
    this.#image?.removeAttribute("src");
    this.#image?.remove();
    this.#image = null;
  }

  remove() {
    this.dropImage();
    this.node.remove();
  }

  #fetchImage() {
    const image = h("img", {
      alt: `Page ${this.page} of ${this.#document.name}`,
      src: api.pageUrl(this.#document.id, this.page),
      draggable: "false",
      onload: () => this.node.classList.remove("loading"),
      onerror: () => {
        if (image !== this.#image) return;
        image.replaceWith((this.#image = problemView(PAGE_FAILED)));
        this.node.classList.remove("loading");
      },
    });
    this.node.classList.add("loading");
    this.node.prepend((this.#image = image));
  }

  async #fetchWords() {
    try {
      this.words = await api.listWords(this.#document.id, this.page);
    } catch (error) {
      return this.node.isConnected && showError(error);
    }
    if (!this.node.isConnected) return;
    this.node.append(textLayer(this.words, this.#ratio));
    this.#onWords();
  }
}

export function showProblem(scroller, problem) {
  fill(scroller, problemView(problem));
}

function problemView(problem) {
  return h("p.viewer-problem", { role: "alert" }, problem);
}

/** A box, in fractions of the page, to lay over its picture. */
export function highlight([left, top, right, bottom]) {
  const node = h("div.highlight");
  const sides = { left, top, width: right - left, height: bottom - top };
  for (const [side, fraction] of Object.entries(sides)) node.style[side] = `${fraction * 100}%`;
  return node;
}
