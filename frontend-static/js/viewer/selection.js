// The words on a page: selecting them, copying them, and the button that offers to use them.

import { h, setText } from "../ui/dom.js";
import { toast } from "../ui/notices.js";

const SKIPS = "The selection skips pages that were not shown. Scroll through them, or select less.";
// A press that moves less than this is a click.
const DRAG_PX = 4;

const RULER_PX = 100;

// Under a finger's selection, the button keeps clear of the handles.
const isTouched = matchMedia("(pointer: coarse)");

export class WordSelection {
  button = h("button.button.primary.use-selection", {
    type: "button",
    hidden: true,
    // A press must not end the selection, and where a tap does, the button outlasts it.
    onmousedown: (event) => event.preventDefault(),
    onpointerdown: () => (this.#isHeld = true),
    onpointercancel: () => this.#release(),
    onpointerleave: ({ pointerType }) => pointerType === "mouse" && this.#release(),
    onclick: () => this.#use(),
  });

  #scroller;
  #onUse = null;
  #found = null;
  /** `{page, words}` for each page with selected words. */
  #parts = [];
  #anchor = null;
  #isHeld = false;

  constructor(scroller) {
    this.#scroller = scroller;
    scroller.subscribe(() => this.#update());
    scroller.node.addEventListener("mousedown", (event) => this.#drag(event));
    document.addEventListener("selectionchange", () => this.#update());
    document.addEventListener("copy", (event) => this.#copy(event));
  }

  offer(label, onUse, signal) {
    if (signal.aborted) return;
    const own = (this.#onUse = (selection) => onUse(selection));
    setText(this.button, label);
    signal.addEventListener("abort", () => {
      if (this.#onUse === own) this.#onUse = null;
      this.#release();
    });
    this.#update();
  }

  /** Takes a hit of find as the selection. `wordsOn(pageView)` gives its words; null selects none. */
  select(wordsOn) {
    if (this.#range) getSelection().removeAllRanges();
    this.#found = wordsOn;
    this.#release();
  }

  selectPage() {
    const words = this.#scroller.pageViews.get(this.#scroller.page)?.words;
    if (words?.length) selectBetween(words[0], words.at(-1));
  }

  /** What the browser has selected, if it is on the pages. */
  get #range() {
    const selection = getSelection();
    const range = selection.rangeCount ? selection.getRangeAt(0) : null;
    const isOnPages = range && this.#scroller.node.contains(range.commonAncestorContainer);
    return isOnPages && !range.collapsed ? range : null;
  }

  /** The pages that have a part of `range`, in order, or null if some of them are missing. */
  #pageViewsIn(range) {
    const pageViews = this.#pageViews.filter(({ node }) => range.intersectsNode(node));
    return pageViews.every(({ page, words }, n) => words && page === pageViews[0].page + n) ? pageViews : null;
  }

  get #pageViews() {
    return [...this.#scroller.pageViews.values()].sort((a, b) => a.page - b.page);
  }

  #update() {
    if (this.#isHeld) return;
    const range = this.#range;
    if (range) this.#found = null;
    const wordsOn = range ? ({ words }) => words.filter((word) => isIn(range, word)) : this.#found;
    const pageViews = this.#onUse && wordsOn && (range ? this.#pageViewsIn(range) : this.#pageViews);
    this.#parts = (pageViews || [])
      .map((pageView) => ({ page: pageView.page, words: wordsOn(pageView) }))
      .filter(({ words }) => words.length);
    this.button.hidden = !this.#parts.length;
    if (this.#parts.length) this.#place(this.#parts.at(-1).words.at(-1).node);
  }

  /** Under the last word, or at the edge of the scroller that it has gone behind. */
  #place(node) {
    const [word, scroller] = [node, this.#scroller.node].map((own) => own.getBoundingClientRect());
    const { offsetWidth: width, offsetHeight: height, style } = this.button;
    const within = (at, from, to) => `${Math.max(from + 8, Math.min(at, to - 8))}px`;
    const below = word.bottom + (isTouched.matches ? 28 : 8);
    const top = below + height + 8 > scroller.bottom ? word.top - height - 8 : below;
    style.left = within(word.right - width / 2, scroller.left, scroller.right - width);
    style.top = within(top, scroller.top, scroller.bottom - height);
  }

  #release() {
    this.#isHeld = false;
    this.#update();
  }

  #use() {
    const [onUse, parts] = [this.#onUse, this.#parts];
    const spaced = parts.flatMap(({ words }) => words.map(({ text, after }) => text + after));
    if (document.activeElement === this.button) this.#scroller.node.focus();
    this.select(null);
    onUse({
      document_id: this.#scroller.documentId,
      text: spaced.join("").replace(/\s+/g, " ").trim(),
      parts: parts.map(({ page, words }) => ({ page, boxes: words.map(({ box }) => box) })),
    });
  }

  /** The browser would put each word on a line of its own. */
  #copy(event) {
    const range = this.#range;
    if (!range) return;
    event.preventDefault();
    if (this.#pageViewsIn(range)) event.clipboardData.setData("text/plain", range.toString().trim());
    else toast(SKIPS);
  }

  /** Left to the browser, a selection leaps about whenever the mouse is between two words. */
  #drag(down) {
    const start = this.#wordAt(down);
    const isFinger = down.sourceCapabilities?.firesTouchEvents;
    if (down.button || down.detail > 1 || isFinger || !start || !down.target.closest(".page")) return;
    down.preventDefault();
    this.#scroller.node.focus();
    if (down.shiftKey && this.#anchor?.node.isConnected) selectBetween(this.#anchor, start);
    else {
      getSelection().removeAllRanges();
      this.#found = null;
      this.#anchor = start;
    }
    this.button.hidden = this.#isHeld = true;

    const dragging = new AbortController();
    const { signal } = dragging;
    let at = null;
    const extend = () => {
      const word = at && this.#wordAt(at);
      if (word) selectBetween(this.#anchor, word);
    };
    const onMove = (move) => {
      if (at || Math.hypot(move.x - down.x, move.y - down.y) >= DRAG_PX) at = move;
      extend();
    };
    const scrollOn = () => {
      if (signal.aborted) return;
      const { top, bottom } = this.#scroller.node.getBoundingClientRect();
      // In a full window the mouse cannot get below the scroller, so its last few pixels count too.
      const beyond = at && Math.min(0, at.y - top) + Math.max(0, at.y - bottom + 16);
      if (beyond) this.#scroller.node.scrollBy(0, beyond / 2);
      requestAnimationFrame(scrollOn);
    };
    addEventListener("mousemove", onMove, { signal });
    this.#scroller.subscribe(extend, signal);
    for (const type of ["mouseup", "blur"])
      addEventListener(type, () => (dragging.abort(), this.#release()), { signal });
    scrollOn();
  }

  #wordAt({ x, y }) {
    const pageViews = this.#pageViews.filter(({ words }) => words?.length);
    const pageView = pageViews.findLast(({ node }) => node.getBoundingClientRect().top <= y) ?? pageViews[0];
    if (!pageView) return null;
    const { left, top, width, height } = pageView.node.getBoundingClientRect();
    return nearestWord(pageView.words, (x - left) / width, (y - top) / height);
  }
}

function selectBetween(one, other) {
  const isBackward = one.node.compareDocumentPosition(other.node) & Node.DOCUMENT_POSITION_PRECEDING;
  const [first, last] = isBackward ? [other, one] : [one, other];
  getSelection().setBaseAndExtent(first.node.firstChild, 0, last.node.firstChild, last.text.length);
}

/** Whether any of a word's letters is selected: the space after it does not count. */
function isIn(range, { node: { firstChild: letters }, text }) {
  if (letters === range.startContainer && range.startOffset >= text.length) return false;
  if (letters === range.endContainer && range.endOffset === 0) return false;
  return range.intersectsNode(letters);
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${RULER_PX}px sans-serif`;

/**
 * Unseen text over the picture of a page, so that the browser can select and copy it. Gives each
 * word its `node`. `ratio` is the page's height over its width.
 */
export function textLayer(words, ratio) {
  const layer = h("div.text-layer");
  words.forEach((word, index) => {
    const [left, top, right, bottom] = word.box;
    const sides = [right - left, (bottom - top) * ratio];
    const [length, size] = word.turn % 180 ? sides.reverse() : sides;
    const natural = (ruler.measureText(word.text).width / RULER_PX) * size;
    const stretch = length / natural || 1;
    word.node = h("span", {}, word.text + word.after);
    Object.assign(word.node.style, {
      left: `${(word.turn === 90 || word.turn === 180 ? right : left) * 100}%`,
      top: `${(word.turn >= 180 ? bottom : top) * 100}%`,
      // The space after a word reaches to the next, so that a selected line has no gaps.
      wordSpacing: `${(100 * wordGap(word, words[index + 1], size)) / stretch}cqw`,
      fontSize: `${size * 100}cqw`,
      transform: `rotate(${word.turn}deg) scaleX(${stretch})`,
    });
    layer.append(word.node);
  });
  return layer;
}

/** How much wider than a space the way to the next word of the line is. */
function wordGap(word, next, size) {
  if (!next || word.turn || !isOnLine(word.box, next.box) || next.box[0] < word.box[2]) return 0;
  return Math.min(next.box[0] - word.box[2], size) - (ruler.measureText(" ").width / RULER_PX) * size;
}

function isOnLine([, top, , bottom], box) {
  const middle = (box[1] + box[3]) / 2;
  return top <= middle && middle <= bottom;
}

/** One box for each line of the words. */
export function lineBoxes(words) {
  const lines = [];
  for (const { box } of words) {
    const line = lines.at(-1);
    if (!line || !isOnLine(line, box)) lines.push([...box]);
    else line.forEach((side, n) => (line[n] = (n < 2 ? Math.min : Math.max)(side, box[n])));
  }
  return lines;
}

/** The word nearest to a point, given in fractions of the page. Its own line comes first. */
function nearestWord(words, x, y) {
  if (words.every(({ box, turn }) => !turn && box[3] < y)) return words.at(-1);
  const outside = (at, [from, to], slack = 0) => Math.max(from - at - slack, 0, at - to - slack);
  const distance = ({ box: [left, top, right, bottom], turn }) => {
    const ways = [[x, [left, right]], [y, [top, bottom]]];
    const [along, [at, line]] = turn % 180 ? ways.reverse() : ways;
    // A line takes in the space beside it, so that no point of a column is between two lines.
    // Where two lines take it in, it goes to the one that it is on.
    return outside(...along) + 10 * outside(at, line) + 1000 * outside(at, line, (line[1] - line[0]) / 4);
  };
  return words.reduce((best, word) => (distance(word) < distance(best) ? word : best), words[0]);
}
