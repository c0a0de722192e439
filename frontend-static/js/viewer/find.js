// Finding words in the whole document that the viewer shows.

import * as api from "../api.js";
import { h, setText } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { iconButton } from "../ui/icons.js";
import { showError } from "../ui/notices.js";
import { highlight } from "./scroller.js";
import { lineBoxes } from "./selection.js";

// A pause in typing.
const TYPING_MS = 200;
const NOTHING = { items: [], total: 0 };

export function findBar(scroller, selection) {
  const input = h("input.field", {
    type: "search",
    "aria-label": "Find in the document",
    placeholder: "Find in the document",
    maxlength: 500,
    dir: "auto",
    enterkeyhint: "search",
    oninput() {
      reset();
      typing = setTimeout(() => step(1), TYPING_MS);
    },
    onkeydown(event) {
      if (event.key === "Enter" && !event.isComposing) step(event.shiftKey ? -1 : 1);
      if (event.key !== "Escape" || !input.value) return;
      event.stopPropagation();
      clear();
    },
  });
  const tally = h("span.position", { role: "status" });
  const previous = iconButton("left", "Previous match", () => step(-1));
  const next = iconButton("right", "Next match", () => step(1));
  let typing = null;
  /** `{stop, done}` for what is typed, once the server has been asked. */
  let search = null;
  let found = null;
  let current = null;

  function reset() {
    clearTimeout(typing);
    search?.stop.abort();
    search = found = current = null;
    selection.select(null);
    draw();
  }

  function clear() {
    input.value = "";
    reset();
  }

  /** Resolves to whether there is anything to step through. */
  function runSearch() {
    clearTimeout(typing);
    if (!input.value.trim() || !scroller.documentId) return false;
    const stop = new AbortController();
    search ??= {
      stop,
      done: api.findPhrase(scroller.documentId, input.value, stop.signal).then(
        (answer) => {
          if (stop.signal.aborted) return false;
          found = answer;
          draw();
          return found.total > 0;
        },
        (error) => {
          if (stop.signal.aborted) return false;
          search = null;
          showError(error);
        },
      ),
    };
    return search.done;
  }

  /** The first step starts from the page that is being read. */
  async function step(by) {
    if (!(await runSearch())) return;
    const { items } = found;
    const ahead = Math.max(0, items.findIndex(({ page }) => page >= scroller.page));
    const index = current ? items.indexOf(current) + by : ahead + Math.min(by, 0);
    const hit = (current = items.at(index % items.length));
    draw();
    if (!scroller.pageViews.has(hit.page)) scroller.turnTo(hit.page);
    const pageView = scroller.pageViews.get(hit.page);
    pageView?.fetch();
    await pageView?.fetched;
    if (hit !== current || !pageView) return;
    scroller.turnTo(hit.page, wordsOf(hit, pageView)[0]?.box);
    await scroller.pageViews.get(hit.last_page)?.fetched;
    if (hit === current) selection.select((own) => wordsOf(hit, own));
  }

  function draw() {
    const { items, total } = found ?? NOTHING;
    const place = current && (items.indexOf(current) + 1).toLocaleString("en");
    const all = total ? count(total, "match", "matches") : "No matches";
    setText(tally, place ? `${place} of ${total.toLocaleString("en")}` : found ? all : "");
    previous.hidden = next.hidden = !total;
    scroller.mark("found", (pageView) =>
      items.flatMap((hit) =>
        lineBoxes(wordsOf(hit, pageView)).map((box) => {
          const node = highlight(box);
          node.className = hit === current ? "hit current" : "hit";
          return node;
        }),
      ),
    );
  }

  draw();
  return {
    node: h("div.viewer-tools.find", { role: "search" }, input, tally, previous, next),
    step,
    clear,
    focus: () => (input.focus(), input.select()),
    /** Marks the same words in the document that is now shown, and stays at its place. */
    renew: () => (reset(), runSearch()),
  };
}

/** The whole words that a hit touches on one page. */
function wordsOf({ page, start, last_page, end }, pageView) {
  if (!pageView.words || pageView.page < page || pageView.page > last_page) return [];
  const [from, to] = [pageView.page === page ? start : 0, pageView.page === last_page ? end : Infinity];
  return pageView.words.filter((word) => word.start < to && word.start + [...word.text].length > from);
}
