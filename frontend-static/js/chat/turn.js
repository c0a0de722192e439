// A question and its answer. A live answer and a saved one are drawn from the same events.

import { seriesChart } from "../answer/charts.js";
import { Sources } from "../answer/citations.js";
import { comparisonTable, evidenceView } from "../answer/comparison.js";
import { paragraphView, renderMarkdown } from "../answer/prose.js";
import * as api from "../api.js";
import { startGrid } from "../grid/form.js";
import { languageModel } from "../language-model.js";
import { redlineBar } from "../redline/redline.js";
import { LANGUAGE_MODEL, MEMORY } from "../routes.js";
import { library } from "../state/library.js";
import { fill, h, setText } from "../ui/dom.js";
import { TABLE_FORMATS, exportMenu } from "../ui/export-menu.js";
import { count } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { announce, callout, toast } from "../ui/notices.js";

const COPIED_MS = 2000;

const OPERATIONS = {
  read: "Look it up",
  compare: "Compare side by side",
  judge: "Say yes or no",
  select: "Go through every document",
  series: "Show it over the years",
  explain: "Explain",
  list: "List",
  summarize: "Summarize",
};

const WEAK_ANSWER_CODES = ["unsure", "not_understood"];

export function turnView(turn, chat) {
  const heading = h("div.answer-heading");
  const planSlot = h("div");
  const body = h("div.answer-body");
  const progress = h("p.progress", {}, "Reading the documents…");
  const appendix = h("div.appendix");
  const footer = h("footer.answer-footer");
  const answer = h("div.answer", {}, planSlot, heading, body, progress, appendix, footer);
  const repeats = repeatsView();
  let sources = new Sources([]);
  let compared = false;
  let drawn = 0;
  let status = null;

  const draw = new Map(
    Object.entries({
      route({ mode, columns = [], plan, grid_id }) {
        const askAs = (operation) => chat.answering || chat.ask(turn.question, operation);
        fill(planSlot, planView(plan, askAs, Boolean(grid_id)));
        sources = new Sources(columns);
        compared = mode === "comparison" && ["compare", "redline", undefined].includes(plan?.operation);
        if (compared) heading.append(h("span.badge", {}, icon("columns"), "Document comparison"));
      },
      progress: ({ text }) => setText(progress, text),
      warning({ code, text }) {
        const action = code === "too_many_documents" && gridOffer(turn);
        body.append(callout("warning", text, { action, role: "note" }));
      },
      memory: (outcome) => body.append(rememberedView(outcome)),
      comparison(comparison) {
        sources = new Sources(comparison.columns);
        if (comparison.rows.length) body.append(comparisonTable(comparison, sources));
        appendix.prepend(...evidenceView(comparison, sources));
        setText(progress, "Writing…");
      },
      series: (series) => body.append(seriesChart(series, sources) ?? ""),
      selection: () => chat.gridId || body.append(h("div", {}, gridOffer(turn))),
      redline: (redline) => body.append(redlineBar(redline, sources)),
      paragraph(paragraph) {
        body.append(paragraphView(paragraph, sources));
        if (!compared) fill(heading, sources.legend());
        setText(progress, "Writing…");
      },
      skipped(decision) {
        repeats.add(decision, sources);
        appendix.append(repeats.node);
      },
      error: ({ detail }) => body.append(callout("error", detail, { role: "note" })),
    }),
  );

  function update() {
    for (const { event, data } of turn.events.slice(drawn)) draw.get(event)?.(data);
    drawn = turn.events.length;
    if (turn.status === status) return;
    if (status === "answering") announce(outcome(turn));
    status = turn.status;
    answer.dataset.status = status;
    answer.ariaBusy = String(status === "answering");
    progress.hidden = status !== "answering";
    if (status === "done") body.append(modelHint(turn.events) ?? "");
    if (status !== "answering") fill(footer, actions(turn, chat));
  }

  return {
    node: h("article.turn", {}, h("h2.question", { dir: "auto" }, turn.question), answer),
    update,
  };
}

function outcome({ status, events }) {
  if (status === "done") return "The answer is complete.";
  return status === "stopped"
    ? "Stopped."
    : `The answer failed. ${events.at(-1)?.data.detail ?? ""}`;
}

function repeatsView() {
  const summary = h("summary");
  const list = h("ul");
  return {
    node: h("details.fold.repeats", {}, summary, list),
    add({ text, reason, citations = [] }, sources) {
      const prose = h("div.prose", {}, renderMarkdown(text, sources.forMarks(citations)));
      list.append(h("li", {}, prose, h("p.prose-note", {}, reason)));
      summary.textContent = `${count(list.children.length, "repeated paragraph")} hidden`;
    },
  };
}

function actions({ question, status, events }, chat) {
  const markdownOf = (name) =>
    events.filter(({ event }) => event === name).map(({ data }) => data.markdown);
  const markdown = markdownOf("done")[0] ?? markdownOf("paragraph").join("\n\n");
  const again = () => chat.answering || chat.ask(question);
  return [
    status === "stopped" && h("span.mark", {}, "Stopped"),
    markdown && copyButton(markdown),
    answerExports(chat.id, events),
    status !== "done" && h("button.text-button", { onclick: again }, icon("retry"), "Ask again"),
  ];
}

function copyButton(markdown) {
  const rest = () => fill(button, icon("copy"), "Copy answer");
  const button = h("button.text-button", {
    async onclick() {
      try {
        await navigator.clipboard.writeText(markdown);
      } catch {
        toast(
          "The browser allows copying only on localhost or HTTPS, with permission. Select the text instead.",
        );
        return;
      }
      fill(button, icon("check"), "Copied");
      announce("Copied.");
      setTimeout(rest, COPIED_MS);
    },
  });
  return rest();
}

/** The menus that save a finished answer, and its table, as files. */
function answerExports(chatId, events) {
  const id = eventData(events, "done")?.message_id;
  if (!id || !eventData(events, "route")?.document_ids?.length) return null;
  return [
    exportMenu(["docx", "md"], (format) => api.answerExportUrl(chatId, id, format), "Export answer"),
    eventData(events, "comparison")?.rows.length > 0 &&
      exportMenu(TABLE_FORMATS, (format) => api.tableExportUrl(chatId, id, format), "Export table"),
  ];
}

/**
 * What a question was taken for. `askAs(operation)` has it answered as something else. Answers of
 * earlier releases have no plan.
 */
function planView(plan, askAs, isFromGrid = false) {
  if (!plan || (!plan.text && plan.operation !== "decline")) return null;
  const choices = Object.entries(OPERATIONS)
    .filter(([operation]) => isFromGrid || operation !== plan.operation)
    .map(([operation, name]) =>
      h("button.button.small", { type: "button", onclick: () => askAs(operation) }, name),
    );
  return h(
    "details.plan",
    {},
    h("summary", {}, h("span", { dir: "auto" }, plan.text), " ", h("span.plan-link", {}, "Not what you meant?")),
    h("div.plan-choices", {}, isFromGrid && h("span", {}, "From the documents instead:"), choices),
  );
}

/** What a question added to memory. */
function rememberedView({ stored, skipped, superseded }) {
  const lines = [
    ...stored.map(({ text }) => memoryLine("Remembered", text)),
    ...superseded.map(({ text }) => memoryLine("Replaced", text)),
    ...skipped.map(({ text, memory_id }) => memoryLine(memory_id ? "Already known" : "Not kept", text)),
  ];
  const link = h("a", { href: MEMORY }, "Manage memory");
  return h("div.callout.remembered", { role: "note" }, icon("bookmark"), h("ul", {}, lines), link);
}

function memoryLine(label, text) {
  return h("li", {}, h("strong", {}, `${label}: `), h("bdi", {}, text));
}

/** A chat compares a few documents. This button takes its question to a grid of them all. */
function gridOffer({ events }) {
  const { aspects: asked, attached } = eventData(events, "route");
  if (!attached) return null;

  function onclick() {
    // The answer's rows also say what a broad question, or one with no aspect, came to.
    const rows = eventData(events, "comparison")?.rows.filter(({ related }) => !related) ?? [];
    const aspects = rows.length ? rows.map(({ aspect }) => aspect) : asked;
    const documentIds = attached.filter((id) => library.get(id));
    if (aspects.length) startGrid(documentIds, aspects, button);
    else toast("This answer has no table yet to take aspects from. Name some under Grids.");
  }

  const label = `Compare all ${attached.length} in a grid`;
  const button = h("button.button.small.grid-offer", { onclick }, icon("grid"), label);
  return button;
}

/** For under a weak answer, while there is no model. Only an administrator's page knows that. */
function modelHint(events) {
  const isWeak = events.some(({ event, data }) => event === "warning" && WEAK_ANSWER_CODES.includes(data.code));
  if (!isWeak || languageModel.inUse?.source !== null) return null;
  const link = h("a", { href: LANGUAGE_MODEL }, "Set one up");
  return h("p.model-hint", {}, "A language model may do better here. ", link);
}

function eventData(events, name) {
  return events.find(({ event }) => event === name)?.data;
}
