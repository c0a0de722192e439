// Teaching by example: words selected on a page set a cell, and the other rows get offers.

import { COULD_NOT_TELL } from "../answer/cell.js";
import { pageLabel } from "../answer/citations.js";
import * as api from "../api.js";
import { ApiError } from "../http.js";
import { Store } from "../store.js";
import { fill, h, keyedList, oncePerFrame, setText } from "../ui/dom.js";
import { count, percent } from "../ui/format.js";
import { iconButton } from "../ui/icons.js";
import { onePane } from "../ui/layout.js";
import { announce, showError, toast } from "../ui/notices.js";
import { viewer } from "../viewer/viewer.js";

// Each approved offer has its document opened, so a long list goes in parts.
const APPROVED_AT_ONCE = 20;

/** The changes that one column's examples suggest, as they stream in and are approved or skipped. */
class Offers extends Store {
  /** `{examples, rows_read, rows_total}`, once the server has said. */
  progress = null;
  isReading = true;
  problem = null;
  approved = 0;
  /** Those that were not set, because their cells had changed in the meantime. */
  left = 0;
  #offers = new Map();
  #grid;
  #reading = new AbortController();

  constructor(grid, aspect) {
    super();
    this.#grid = grid;
    this.aspect = aspect;
    this.#read();
  }

  /** Those that wait for a decision, and whose cells have not been settled by hand since. */
  get open() {
    return [...this.#offers.values()].filter(({ offered }) => {
      const entry = this.#grid.entry(offered.document_id, this.aspect);
      return entry && !entry.reviewed && entry.cell.origin !== "edited";
    });
  }

  stop() {
    this.#reading.abort();
  }

  skip(offers) {
    for (const { offered } of offers) this.#offers.delete(offered.document_id);
    this.notify();
  }

  async approve(offers) {
    try {
      for (let start = 0; start < offers.length; start += APPROVED_AT_ONCE) {
        const some = offers.slice(start, start + APPROVED_AT_ONCE);
        const sent = some.map(({ key, offered: { document_id, text } }) => ({ document_id, key, text }));
        const { approved, left } = await api.approveOffers(this.#grid.id, this.aspect, sent);
        this.approved += approved.length;
        this.left += left.length;
        this.skip(some);
      }
    } finally {
      this.#grid.connect();
    }
  }

  async #read() {
    const { signal } = this.#reading;
    try {
      for await (const { event, data } of api.offerEvents(this.#grid.id, this.aspect, signal)) {
        if (event === "error") throw new ApiError(data.detail);
        if (event === "done") return;
        this.progress = data;
        if (data.offer) this.#offers.set(data.offer.offered.document_id, data.offer);
        this.notify();
      }
      throw new ApiError("The reading broke off. Read the column again.");
    } catch (error) {
      if (!signal.aborted) this.problem = error.message;
    } finally {
      this.isReading = false;
      this.notify();
    }
  }
}

/** `open(place)` and `close()` go with those of the cell. Its offers stay until they are closed. */
export function teachingView(grid, signal) {
  const select = h("button.text-button", { onclick: () => showPage().catch(showError) }, "Select its value on the page");
  const again = h("button.text-button", { onclick: () => reread(place.aspect) }, "Read the column by example");
  const tools = h("div.teaching-tools", { hidden: true }, select, again);
  const question = h("form.teaching-question", { hidden: true, "aria-label": "What the words mean" });
  const panel = h("div");
  let place = null;
  let selecting = null;
  let shown = null;

  function open(target) {
    if (grid.column(target.aspect).formula) return close();
    place = target;
    question.hidden = true;
    tools.hidden = false;
    listen(target.aspect);
  }

  function close() {
    place = null;
    tools.hidden = question.hidden = true;
    selecting?.abort();
  }

  async function showPage() {
    const { cell, reading } = await api.getGridCell(grid.id, place.documentId, place.aspect);
    viewer.open(cell.citation ?? reading.citation ?? { document_id: cell.document_id, page: 1 }, select);
  }

  /** The words go to the row of whichever document is shown. */
  function listen(aspect) {
    selecting?.abort();
    selecting = new AbortController();
    viewer.offerSelection(`Use for “${aspect}”`, (words) => use(aspect, words), AbortSignal.any([signal, selecting.signal]));
  }

  async function use(aspect, words, text) {
    // On a narrow screen the page covers the grid.
    if (onePane.matches) viewer.close();
    try {
      const { cell } = await api.selectForCell(grid.id, words.document_id, aspect, { parts: words.parts, text });
      if (signal.aborted) return;
      question.hidden = true;
      announce(`Saved: ${cell.text}`);
      grid.connect();
      reread(aspect);
    } catch (error) {
      if (error.code === "value_needed") ask(aspect, words, error.message);
      else showError(error);
    }
  }

  function ask(aspect, words, message) {
    const { type, choices } = grid.column(aspect);
    const isValue = type && type !== "yes_no" && type !== "text" && !choices.length;
    const typed = h("input.field", { "aria-label": "Value", required: true, maxlength: 2000, dir: "auto" });
    const option = (text) => h("button.button.small", { type: "button", onclick: () => use(aspect, words, text) }, text);
    question.onsubmit = (event) => (event.preventDefault(), use(aspect, words, typed.value));
    fill(
      question,
      h("p", {}, h("q", { dir: "auto" }, words.text), message),
      isValue ? [typed, h("button.button.small", {}, "Set")] : (choices.length ? choices : ["Yes", "No"]).map(option),
      h("button.text-button", { type: "button", onclick: () => (question.hidden = true) }, "Cancel"),
    );
    question.hidden = false;
    question.querySelector("input, button").focus();
  }

  function reread(aspect) {
    dismiss();
    shown = new AbortController();
    const until = AbortSignal.any([signal, shown.signal]);
    const offers = new Offers(grid, aspect);
    until.addEventListener("abort", () => offers.stop());
    const onShow = (citation, link) => (listen(aspect), viewer.open(citation, link));
    fill(panel, offersView(grid, offers, { onShow, onClose }, until));
  }

  function dismiss() {
    shown?.abort();
    fill(panel);
  }

  function onClose() {
    dismiss();
    if (!place) return selecting?.abort();
    listen(place.aspect);
    again.focus();
  }

  grid.subscribe(() => place && !grid.column(place.aspect) && close(), signal);
  return { node: h("div.teaching", {}, panel, question, tools), open, close };
}

function offersView(grid, offers, { onShow, onClose }, signal) {
  const status = h("span.cell-note", { role: "status" });
  const progress = h("progress", { "aria-label": "Rows read again" });
  const all = h("button.button.small.primary", { onclick: () => decide(offers.open, true) });
  const close = iconButton("close", "Close the offers", onClose);
  const list = h("ul");
  const show = keyedList(list, ({ offered }) => offered.document_id, row);
  const title = h("h2", { dir: "auto" }, `Offers for ${offers.aspect}`);
  const node = h("section.offers", { "aria-label": "Offers" }, h("header", {}, title, status, all, close), progress, list);
  let isSaving = false;

  async function decide(decided, isApproved) {
    if (isSaving) return;
    const [at, left] = [offers.open.indexOf(decided[0]), offers.left];
    isSaving = node.ariaBusy = true;
    if (isApproved) await offers.approve(decided).catch(showError);
    else offers.skip(decided);
    isSaving = node.ariaBusy = false;
    if (offers.left > left) toast(`${count(offers.left - left, "cell")} had changed in the meantime, and stayed.`);
    update();
    const next = list.children[Math.min(at, list.children.length - 1)];
    if (!viewer.node.contains(document.activeElement)) (next?.querySelector(isApproved ? ".approve" : ".offer-skip") ?? close).focus();
  }

  function row(offer) {
    const { name, now, offered } = offer;
    const link = h("button.cite", { title: `“${offered.citation.quote}”`, "aria-label": `${name}, page ${offered.citation.page}`, onclick: () => onShow(offered.citation, link) }, pageLabel(offered.citation));
    const action = (selector, label, isApproved) =>
      h(selector, { "aria-label": `${label} for ${name}`, onclick: () => decide([offer], isApproved) }, label);
    const was = now.status === "unsure" && now.text !== COULD_NOT_TELL ? `perhaps ${now.text}` : now.text;
    const node = h(
      "li",
      {},
      h("span.offer-name", { dir: "auto", title: name }, name),
      h(
        "span.offer-change",
        {},
        h("span.offer-now", { dir: "auto", title: was }, was),
        h("span", { role: "img", "aria-label": "becomes" }, "→"),
        h("b", { dir: "auto", title: offered.text }, offered.text),
      ),
      h("span.cell-note", { title: "How likely it is right" }, percent(Math.min(offered.confidence, 0.99))),
      link,
      action("button.button.small.approve", "Approve", true),
      action("button.text-button.offer-skip", "Skip", false),
    );
    return { node, update() {} };
  }

  function update() {
    const { open, isReading } = offers;
    show(open);
    setText(status, statusOf(offers, open.length));
    setText(all, `Approve all ${open.length}`);
    all.hidden = open.length < 2;
    progress.hidden = !isReading;
    progress.value = offers.progress ? offers.progress.rows_read / (offers.progress.rows_total || 1) : 0;
  }

  // Rows can come faster than frames.
  const soon = oncePerFrame(update);
  offers.subscribe(soon, signal);
  grid.subscribe(() => (grid.column(offers.aspect) ? soon() : onClose()), signal);
  update();
  return node;
}

function statusOf({ problem, progress, isReading, approved }, open) {
  if (problem) return problem;
  if (isReading) return "Reading the other rows…";
  if (!progress?.examples) return "No example yet. Select a cell’s value on its page, or tick a cell that is right.";
  const found = open ? count(open, "offer") : approved ? "" : "No offers";
  const from = `${count(progress.rows_total, "row")} read by ${count(progress.examples, "example")}`;
  return [found, approved && `${approved} approved`, from].filter(Boolean).join(" · ");
}
