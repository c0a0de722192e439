// The review page: what the repetition filter flagged or held back, to keep or drop.

import { renderMarkdown } from "./answer/prose.js";
import * as api from "./api.js";
import { chatRoute, reportRoute } from "./routes.js";
import { chats } from "./state/chats.js";
import { session } from "./state/session.js";
import { Store } from "./store.js";
import { fill, h, keyedList, setText } from "./ui/dom.js";
import { count } from "./ui/format.js";
import { icon } from "./ui/icons.js";
import { columnView } from "./ui/layout.js";
import { announce, showError } from "./ui/notices.js";

const TITLE = "Repetition review";
const STATUSES = {
  pending: { name: "To review", none: "Nothing is waiting for review." },
  kept: { name: "Kept", none: "Nothing has been kept yet." },
  dropped: { name: "Dropped", none: "Nothing has been dropped yet." },
};
const MOST_CONCEPTS = 12;

class Reviews extends Store {
  #next = null;
  #loads = 0;
  status = "pending";
  /** Null until they have been fetched. */
  items = null;
  statistics = null;

  get hasMore() {
    return Boolean(this.#next);
  }

  async load({ status = this.status, more = false } = {}) {
    const load = ++this.#loads;
    try {
      const [page, statistics] = await Promise.all([
        api.listReviews(status, more ? this.#next : null),
        api.reviewStatistics(),
      ]);
      if (load !== this.#loads) return;
      const items = more ? [...this.items, ...page.items] : page.items;
      Object.assign(this, { status, items, statistics });
      this.#next = page.next;
      this.notify();
    } catch (error) {
      showError(error);
    }
  }

  async setStatus(id, status) {
    await api.setReviewStatus(id, status);
    chats.outdate();
    this.items = this.items.filter((item) => item.id !== id);
    this.statistics = await api.reviewStatistics();
    this.notify();
  }

  /** Resolves to `{kept, dropped, pending}`. */
  async resolveClear() {
    const resolved = await api.resolveReviews();
    chats.outdate();
    await this.load();
    return resolved;
  }
}

export function reviewView(signal) {
  const reviews = new Reviews();
  const statistics = h("div");
  const outcome = h("p.view-note", { role: "status" });
  const list = h("ul.review-list", { "aria-label": "Paragraphs", tabindex: -1 });
  const empty = h("p.view-empty");
  const more = h("button.button", { onclick: () => reviews.load({ more: true }) }, "Show older");
  const tabs = Object.keys(STATUSES).map((status) =>
    h("button.text-button", { value: status, onclick: () => reviews.load({ status }) }),
  );
  const showEntries = keyedList(
    list,
    ({ id, status }) => `${id} ${status}`,
    (entry) => ({ node: entryView(entry, setStatus), update() {} }),
  );

  async function setStatus({ id }, status, node) {
    const neighbour = node.nextElementSibling ?? node.previousElementSibling;
    await reviews.setStatus(id, status);
    announce(`Moved to ${STATUSES[status].name}.`);
    (neighbour ?? list).focus();
  }

  async function resolveClear() {
    const { kept, dropped, pending } = await reviews.resolveClear();
    setText(outcome, `${kept} kept, ${dropped} dropped, ${pending} left for you to decide.`);
  }

  const body = h(
    "div.view-body",
    { hidden: true },
    h("h2.question", {}, "Flagged and hidden paragraphs"),
    h("p.view-note", {}, "Keep one to show it in its saved answer or report, or drop it to hide it."),
    statistics,
    h(
      "div.view-bar",
      {},
      h("div.review-tabs", { role: "group", "aria-label": "Show" }, tabs),
      h("button.button.small", { onclick: () => resolveClear().catch(showError) }, "Resolve clear cases"),
      h("a.button.small", { href: api.reviewExportUrl(session.identity), download: true }, "Export JSON"),
    ),
    outcome,
    list,
    empty,
    more,
  );

  reviews.subscribe(() => {
    for (const tab of tabs) {
      const size = h("span.fold-size", {}, String(reviews.statistics.statuses[tab.value]));
      fill(tab, STATUSES[tab.value].name, " ", size);
      tab.ariaPressed = String(tab.value === reviews.status);
    }
    fill(statistics, statisticsView(reviews.statistics));
    showEntries(reviews.items);
    setText(outcome, "");
    setText(empty, STATUSES[reviews.status].none);
    empty.hidden = reviews.items.length > 0 || reviews.hasMore;
    more.hidden = !reviews.hasMore;
    body.hidden = false;
  }, signal);
  reviews.load();

  return { node: columnView(TITLE, body) };
}

function entryView(entry, setStatus) {
  const { decision, source, status, title, section, text, earlier } = entry;
  const href =
    source.kind === "report" ? reportRoute(source.id) : source.chat_id && chatRoute(source.chat_id);
  const isFlagged = decision.action === "FLAG";
  const action = (name, to, symbol) =>
    h("button.button.small", { onclick: () => setStatus(entry, to, node).catch(showError) }, icon(symbol), name);
  const node = h(
    "li.review-entry",
    { tabindex: -1 },
    h(
      "header",
      {},
      h(isFlagged ? "span.mark.caution" : "span.mark", {}, isFlagged ? "Flagged" : "Skipped"),
      source.kind === "report" && h("span.mark", {}, "Report"),
      h(href ? "a.review-source" : "span.review-source", { href, dir: "auto" }, title),
      section && h("span.review-section", { dir: "auto" }, section),
      h("span", {}, `${Math.round(decision.similarity * 100)}% similar`),
    ),
    h("div.review-pair", {}, textColumn("This paragraph", [text]), textColumn("Said before", earlier)),
    h("p.view-note", {}, decision.reason, concepts(decision.analysis.novel_concepts)),
    h(
      "footer",
      {},
      status !== "kept" && action("Keep", "kept", "check"),
      status !== "dropped" && action("Drop", "dropped", "close"),
      status !== "pending" && action("Undo", "pending", "retry"),
      entry.resolved_by === "automatic" && h("span.mark", {}, "Resolved automatically"),
    ),
  );
  return node;
}

function textColumn(name, texts) {
  const mark = (tag, page) => h("span.mark", {}, `${tag.replace(/^Doc/, "")} p.\u00a0${page}`);
  const prose = texts.map((text) => h("div.prose", {}, renderMarkdown(text, mark)));
  return h("div", {}, h("h3.eyebrow", {}, name), prose);
}

function concepts(novel) {
  const rest = novel.length - MOST_CONCEPTS;
  const others = rest > 0 ? ` and ${count(rest, "other")}` : "";
  return novel.length > 0 && ` New: ${novel.slice(0, MOST_CONCEPTS).join(", ")}${others}.`;
}

/** How the filter has decided: counts, time, and a histogram of similarity. */
function statisticsView({ checked, actions, similarity, seconds }) {
  if (!checked) return null;
  const figure = (name, value) => h("div", {}, h("dt.eyebrow", {}, name), h("dd", {}, value));
  const whole = (number) => Math.round(number).toLocaleString("en");
  return h(
    "section.statistics",
    { "aria-label": "Statistics" },
    h(
      "dl",
      {},
      figure("Accepted", whole(actions.ACCEPT)),
      figure("Flagged", whole(actions.FLAG)),
      figure("Skipped", whole(actions.SKIP)),
      figure("Mean time", `${whole(seconds.mean * 1000)} ms`),
    ),
    histogram(similarity),
  );
}

function histogram(bands) {
  const most = Math.max(...bands.map((band) => band.count));
  const bars = bands.map(({ low, high, count: size }) => {
    const range = `${Math.round(low * 100)} to ${Math.round(high * 100)}%`;
    const label = `${range}: ${count(size, "paragraph")}`;
    const bar = h("span", size ? { role: "img", title: label } : {});
    bar.style.setProperty("--share", size / most);
    return bar;
  });
  const caption = ["0%", "Similarity to earlier text", "100%"].map((text) => h("span", {}, text));
  return h("figure", {}, h("div.histogram", {}, bars), h("figcaption", {}, caption));
}
