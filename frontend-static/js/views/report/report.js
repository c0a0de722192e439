// One report: its tools, its progress, and its text as far as it is written.

import { deleteReport, reportExportUrl } from "../../api.js";
import { REPORTS, routedReportId } from "../../routes.js";
import { library } from "../../state/library.js";
import { notifyProblem } from "../../state/problems.js";
import { Report, isUnderWay } from "../../state/report.js";
import { confirmDelete } from "../../ui/dialog.js";
import { fill, h, setText } from "../../ui/dom.js";
import { exportMenu } from "../../ui/export-menu.js";
import { icon, iconButton } from "../../ui/icons.js";
import { announce } from "../../ui/notices.js";
import { capitalize, count, day } from "../../ui/words.js";
import { Sources } from "../citation.js";
import { drawerButton } from "../drawer.js";
import { reportText } from "./text.js";

const WARNINGS_SHOWN = 2;

export function reportView(signal) {
  const report = new Report(routedReportId(), signal);
  const title = h("h1", { dir: "auto" }, "Report");
  const exports = exportMenu(["docx", "pdf", "md"], (format) => reportExportUrl(report.id, format));
  const remove = iconButton("trash", "Delete the report", () => onDelete().catch(notifyProblem));
  const tools = h("div.grid-tools", {}, exports, remove);
  const bar = progressBar(report);
  const opening = h("header.report-opening");
  const notices = h("div.report-notices", { role: "status" });
  const facts = h("dl.report-facts");
  const scroller = h("div.report-scroll", { tabindex: 0, role: "group", "aria-label": "Report" });
  const text = reportText(scroller, signal);
  const drawn = new Map();
  let wasUnderWay = false;

  async function onDelete() {
    const { title, question } = report.about;
    if (!(await confirmDelete(`Delete “${title || question}”?`, "The documents stay."))) return;
    await deleteReport(report.id);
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
    tools.hidden = opening.hidden = !about;
    bar.update();
    redraw(notices, stopView(report));
    if (!about) return;
    setText(title, about.title || about.question);
    document.title = `${title.textContent} · Abreast`;
    scroller.dataset.status = about.status;
    exports.hidden = isUnderWay(about) || !hasText(about);
    redraw(opening, openingView(about));
    redraw(facts, about.status === "done" && factsView(about.metadata));
    text.show(about);
    if (wasUnderWay && about.status === "done") announce("The report is complete.");
    wasUnderWay = isUnderWay(about);
  }

  report.subscribe(update, signal);
  // A report that was made elsewhere may cite documents that this tab has not heard of.
  library.load();
  text.contents.hidden = true;
  update();
  scroller.append(h("article.report-page", {}, opening, text.contents, text.node, facts));
  const header = h("header.view-header", {}, drawerButton(), title, tools);
  return {
    node: h("div.grid.report", {}, header, bar.node, notices, scroller),
    shown: () => scroller.focus(),
  };
}

function hasText({ summary, chapters }) {
  return [summary, ...chapters.flatMap(({ sections }) => sections)].some((part) => part?.markdown);
}

function progressBar(report) {
  const activity = h("span.grid-status", { dir: "auto" });
  const progress = h("progress", { "aria-label": "Report written" });
  const onclick = () => report.cancel().catch(notifyProblem);
  const cancel = h("button.button.small", { onclick }, icon("stop"), "Cancel");
  const node = h("div.grid-bar", {}, activity, cancel, progress);

  function update() {
    const { about } = report;
    node.hidden = !about || !isUnderWay(about);
    if (node.hidden) return;
    setText(activity, `${Math.round(about.progress * 100)}% · ${about.activity || "Waiting for its turn…"}`);
    progress.value = about.progress;
  }
  return { node, update };
}

function callout(kind, text, action) {
  return h(`div.callout.${kind}`, {}, icon("alert"), h("p", { dir: "auto" }, text), action);
}

/** Why nothing is being written, if that needs saying. */
function stopView(report) {
  const onclick = () => report.retry().catch(notifyProblem);
  const retry = (name) => h("button.button.small", { onclick }, icon("retry"), name);
  const { status, error } = report.about ?? {};
  if (report.problem) return callout("error", report.problem);
  if (status === "failed") return callout("error", error ?? "The report failed.", retry("Try again"));
  return status === "cancelled" && callout("warning", "This report was cancelled.", retry("Resume"));
}

function openingView({ title, question, created_at, columns, status, metadata, warnings }) {
  const sources = new Sources(columns);
  const kind = metadata.written_by === "model" ? "Written by a language model" : "Computed briefing";
  const byline = [day(created_at), ...(status === "done" ? [count(metadata.words, "word"), kind] : [])];
  const documents = columns.map(({ document_id, name }) => h("li", {}, sources.tag(document_id), name));
  const cautions = warnings.map(({ text }) => callout("warning", text));
  const more = cautions.splice(WARNINGS_SHOWN);
  return [
    h("p.eyebrow", {}, byline.join(" · ")),
    h("h2", { dir: "auto" }, title || question),
    title && title !== question && h("p.report-asked", { dir: "auto" }, question),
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
