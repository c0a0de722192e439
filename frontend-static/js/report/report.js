// The page of one report: its tools, its progress, and its text as far as it is written.

import { seriesChart } from "../answer/charts.js";
import { Sources } from "../answer/citations.js";
import { paragraphView } from "../answer/prose.js";
import * as api from "../api.js";
import { REPORTS, routedId } from "../routes.js";
import { library } from "../state/library.js";
import { StreamedStore } from "../store.js";
import { confirmDelete } from "../ui/dialog.js";
import { fill, h, keyedList, setText } from "../ui/dom.js";
import { exportMenu } from "../ui/export-menu.js";
import { capitalize, count, day } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";
import { setTabTitle, viewHeader } from "../ui/layout.js";
import { announce, callout, showError } from "../ui/notices.js";
import { viewer } from "../viewer/viewer.js";

const WARNINGS_SHOWN = 2;

// A heading this near the top of the pane, in pixels, is the one being read.
const READING_LINE = 120;

const isRunning = ({ status }) => status === "queued" || status === "running";

class Report extends StreamedStore {
  /** The report as the server gives it. Null until it has come. */
  about = null;

  /** Streams the report until `signal` is aborted. */
  constructor(id, signal) {
    super(signal);
    this.id = id;
    this.connect();
  }

  async cancel() {
    await api.cancelReport(this.id).finally(() => this.connect());
  }

  async retry() {
    await api.retryReport(this.id).finally(() => this.connect());
  }

  async read(signal) {
    const load = async () => this.#put(await api.getReport(this.id, signal));
    await load();
    if (!isRunning(this.about)) return true;
    for await (const { event, data } of api.reportEvents(this.id, signal)) {
      if (event === "progress" && isRunning(data)) this.#put({ ...this.about, ...data });
      else if (!this.#has(event, data)) await load();
      if (!isRunning(this.about)) return true;
    }
    return false;
  }

  /** A new stream tells of the sections that were finished before it. */
  #has(event, { part, chapter, position, section }) {
    if (event !== "section") return false;
    const known = part === "chapter" ? this.about.chapters[chapter]?.sections[position] : this.about[part];
    return known?.markdown === section.markdown;
  }

  #put(about) {
    this.about = about;
    this.problem = null;
    this.notify();
  }
}

export function reportView(signal) {
  const report = new Report(routedId("reports"), signal);
  const title = h("h1", { dir: "auto" }, "Report");
  const exports = exportMenu(["docx", "pdf", "md"], (format) => api.reportExportUrl(report.id, format));
  const remove = iconButton("trash", "Delete the report", () => onDelete().catch(showError));
  const tools = h("div.header-tools", {}, exports, remove);
  const bar = progressBar(report);
  const heading = h("header.report-heading");
  const notices = h("div.report-notices", { role: "status" });
  const facts = h("dl.report-facts");
  const scroller = h("div.report-scroll", { tabindex: 0, role: "group", "aria-label": "Report" });
  const text = reportText(scroller, signal);
  const drawn = new Map();
  let wasRunning = false;

  async function onDelete() {
    const { title, question } = report.about;
    if (!(await confirmDelete(`Delete “${title || question}”?`, "The documents stay."))) return;
    await api.deleteReport(report.id);
    location.hash = REPORTS;
  }

  /** Progress comes often, and must not take away what is focused or unfolded. */
  function redraw(node, ...children) {
    const next = h("div", {}, children);
    if (drawn.get(node) !== next.textContent) {
      drawn.set(node, next.textContent);
      fill(node, [...next.children]);
    }
  }

  function update() {
    const { about } = report;
    tools.hidden = heading.hidden = !about;
    bar.update();
    redraw(notices, stoppedNotice(report));
    if (!about) return;
    setText(title, about.title || about.question);
    setTabTitle(title.textContent);
    scroller.dataset.status = about.status;
    exports.hidden = isRunning(about) || !hasText(about);
    redraw(heading, headingView(about));
    redraw(facts, about.status === "done" && factsView(about.metadata));
    text.show(about);
    if (wasRunning && about.status === "done") announce("The report is complete.");
    wasRunning = isRunning(about);
  }

  report.subscribe(update, signal);
  // A report that was made elsewhere may cite documents that this tab has not heard of.
  library.load();
  text.contents.hidden = true;
  update();
  scroller.append(h("article.report-page", {}, heading, text.contents, text.node, facts));
  const header = viewHeader(title, tools);
  return {
    node: h("div.view.wide-view.report", {}, header, bar.node, notices, scroller),
    shown: () => scroller.focus(),
  };
}

function hasText({ summary, chapters }) {
  return [summary, ...chapters.flatMap(({ sections }) => sections)].some((part) => part?.markdown);
}

function progressBar(report) {
  const activity = h("span.status-text", { dir: "auto" });
  const progress = h("progress", { "aria-label": "Report written" });
  const onclick = () => report.cancel().catch(showError);
  const cancel = h("button.button.small", { onclick }, icon("stop"), "Cancel");
  const node = h("div.status-bar", {}, activity, cancel, progress);

  function update() {
    const { about } = report;
    node.hidden = !about || !isRunning(about);
    if (node.hidden) return;
    setText(activity, `${Math.round(about.progress * 100)}% · ${about.activity || "Waiting for its turn…"}`);
    progress.value = about.progress;
  }
  return { node, update };
}

/** Why nothing is being written, if that needs saying. */
function stoppedNotice(report) {
  const onclick = () => report.retry().catch(showError);
  const retry = (name) => ({ action: h("button.button.small", { onclick }, icon("retry"), name), dir: "auto" });
  const { status, error } = report.about ?? {};
  if (report.problem) return callout("error", report.problem, { dir: "auto" });
  if (status === "failed") return callout("error", error ?? "The report failed.", retry("Try again"));
  return status === "cancelled" && callout("warning", "This report was cancelled.", retry("Resume"));
}

function headingView({ title, question, created_at, columns, status, metadata, warnings }) {
  const sources = new Sources(columns);
  const kind = metadata.written_by === "model" ? "Written by a language model" : "Computed briefing";
  const byline = [day(created_at), ...(status === "done" ? [count(metadata.words, "word"), kind] : [])];
  const documents = columns.map(({ document_id, name }) => h("li", {}, sources.tag(document_id), name));
  const cautions = warnings.map(({ text }) => callout("warning", text, { dir: "auto" }));
  const more = cautions.splice(WARNINGS_SHOWN);
  return [
    h("p.eyebrow", {}, byline.join(" · ")),
    h("h2", { dir: "auto" }, title || question),
    title && title !== question && h("p.report-subtitle", { dir: "auto" }, question),
    documents.length > 0 && h("ul.legend", { "aria-label": "Documents in this report" }, documents),
    cautions,
    more.length > 0 && h("details", {}, h("summary", {}, count(more.length, "more warning")), more),
  ];
}

function factsView(metadata) {
  const { words, sections, citations, perspectives, seconds, compression } = metadata;
  const tokens = metadata.input_tokens + metadata.output_tokens;
  const whole = Math.ceil(seconds);
  const facts = {
    Words: words,
    Sections: sections,
    Citations: citations,
    Time: whole < 120 ? count(whole, "second") : count(Math.round(whole / 60), "minute"),
    Tokens: tokens,
    "Context compressed": tokens && compression && `${Math.round(compression * 100)}%`,
    Perspectives: capitalize(perspectives.join(", ")),
  };
  return Object.entries(facts)
    .filter(([, value]) => value)
    .map(([name, value]) => h("div", {}, h("dt.eyebrow", {}, name), h("dd", {}, value.toLocaleString("en"))));
}

/** The chapters and sections, and the contents that lead to them. */
function reportText(scroller, signal) {
  const node = h("div.report-text");
  const list = h("ul");
  const fold = h("details", { open: true }, h("summary.eyebrow", {}, "Contents"), list);
  const contents = h("nav.report-contents", { "aria-label": "Contents" }, fold);
  const keyOf = ({ key }) => key;
  const showParts = keyedList(node, keyOf, partView);
  const showEntries = keyedList(list, keyOf, (part) => entryView(part, goTo));

  function goTo(item) {
    const part = node.children[[...list.children].indexOf(item)];
    part.focus({ preventScroll: true });
    part.scrollIntoView({ block: "start" });
  }

  function markCurrent() {
    const { top, bottom } = scroller.getBoundingClientRect();
    const isAtEnd = scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 1;
    const line = isAtEnd ? bottom : top + READING_LINE;
    const at = [...node.children].findLastIndex((part) => part.getBoundingClientRect().top < line);
    [...list.children].forEach((item, index) => {
      item.firstChild.ariaCurrent = index === at ? "location" : null;
    });
  }

  function show(about) {
    const parts = partsOf(about);
    showParts(parts);
    showEntries(parts);
    contents.hidden = parts.length < 2;
  }

  scroller.addEventListener("scroll", markCurrent, { passive: true });
  keepPlace(scroller, signal);
  return { node, contents, show };
}

/** The page viewer narrows the text. The citation that opens or closes it stays where it was. */
function keepPlace(scroller, signal) {
  let chip = null;
  let top = 0;
  function remember({ target }) {
    chip = target.closest(".cite") ?? chip;
    top = chip?.getBoundingClientRect().top;
  }
  function restore() {
    if (chip?.isConnected) scroller.scrollTop += chip.getBoundingClientRect().top - top;
  }
  for (const event of ["click", "scroll"]) scroller.addEventListener(event, remember, true);
  viewer.subscribe(restore, signal);
}

/** Every heading in order, each with its own text if it has any. */
function partsOf({ summary, chapters, conclusion, columns, status, metadata }) {
  const sources = new Sources(columns);
  const waiting = isRunning({ status }) ? "To be written" : "Not written";
  const part = (tag, key, section) =>
    section && { tag, key, section, sources, title: section.title, note: section.markdown ? "" : waiting };
  const ofChapter = ({ title, perspective, sections }, at) => [
    { tag: "h2", key: at, title, perspective, note: "" },
    sections.map((section, position) => part("h3", `${at}.${position}`, section)),
  ];
  const cited = chapters.filter((chapter) => chapter.sources.length);
  // These two are written last, and keep their places meanwhile.
  const awaited = (title) => status !== "done" && chapters.length > 0 && { title };
  const whole = summary && !metadata.structured && { ...summary, title: "" };
  return [
    part("h2", "summary", whole || (summary ?? awaited("Executive summary"))),
    chapters.map(ofChapter),
    part("h2", "conclusion", conclusion ?? awaited("Conclusion")),
    cited.length > 0 && { tag: "h2", key: "sources", title: "Sources", cited, sources, note: "" },
  ]
    .flat(Infinity)
    .filter(Boolean);
}

function partView({ tag }) {
  const node = h(`section.report-${tag === "h2" ? "chapter" : "section"}`, { tabindex: -1 });
  let drawn = null;

  function update({ title, perspective, note, section, cited, sources }) {
    // Drawing it again would lose the selection, and the citation that is open.
    const state = JSON.stringify([title, note, section?.markdown, cited?.map((c) => c.sources)]);
    if (state === drawn) return;
    drawn = state;
    node.classList.toggle("unwritten", Boolean(note));
    const paragraphs = section?.paragraphs?.length ? section.paragraphs : [section];
    fill(
      node,
      perspective && !title.toLowerCase().includes(perspective) && h("p.eyebrow", {}, perspective),
      title && h(tag, { dir: "auto" }, title),
      note && h("p.cell-note", {}, note),
      section?.markdown &&
        paragraphs.flatMap((paragraph, at) => [
          paragraphView(paragraph, sources),
          // The charts go with the table, which comes first.
          ...((!at && section.series) || []).map((series) => seriesChart(series, sources)),
        ]),
      cited?.map((chapter) => chapterSources(chapter, sources)),
    );
  }
  return { node, update };
}

function chapterSources({ title, sources: cited }, sources) {
  const item = ({ document_id, name, pages }) =>
    h(
      "li",
      {},
      sources.tag(document_id),
      h("span", { dir: "auto" }, name),
      pages.map((page) => sources.chip({ document_id, page }, { lettered: false })),
    );
  return h("div.report-sources", {}, h("h3", { dir: "auto" }, title), h("ul", {}, cited.map(item)));
}

function entryView({ tag }, goTo) {
  const button = h("button", { dir: "auto", onclick: () => goTo(node) });
  const node = h(tag === "h2" ? "li" : "li.within", {}, button);
  function update({ title, note }) {
    setText(button, title);
    button.classList.toggle("unwritten", Boolean(note));
  }
  return { node, update };
}
