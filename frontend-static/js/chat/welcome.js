// What an empty chat shows: how to begin, and samples or questions to try.

import * as api from "../api.js";
import { pickFiles } from "../library/uploads.js";
import { library } from "../state/library.js";
import { fill, h, setText } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { drawer } from "../ui/layout.js";
import { showError } from "../ui/notices.js";

const FOR_ONE = ["What are the key terms?"];
const FOR_SEVERAL = [
  "What are the key differences?",
  "Compare the financials",
  "Compare the risks",
];

const RANKED_TYPES = ["number", "money", "percent"];

export function welcomeView(chat, signal) {
  if (chat.gridId) return gridWelcome(chat);
  const heading = h("h2");
  const lead = h("p.lead");
  const starters = h("ul.questions.starters", { "aria-label": "Questions to start with" });
  const samples = h("section.samples", { "aria-label": "Samples" });
  const hint = h("span.drop-hint");
  const drop = h(
    "button.drop-target",
    { onclick: pickFiles },
    icon("upload"),
    h("strong", {}, "Drop PDFs, Office files, e-mails, photos, a folder or a ZIP here, or choose them"),
    hint,
  );
  const browse = h(
    "button.button.when-compact",
    { onclick: () => drawer.open(browse) },
    "Choose from your documents",
  );
  let drawnFor = null;

  function update() {
    const usable = chat.documentIds.filter((id) => library.get(id).status !== "failed").length;
    const hasLibrary = library.documents.length > 0;
    browse.hidden = !hasLibrary;
    setText(
      hint,
      hasLibrary
        ? "You can also tick files under Documents"
        : "Memos, reports, contracts, policies",
    );
    if (usable === drawnFor) return;
    drawnFor = usable;
    samples.hidden = usable > 0;
    setText(
      heading,
      ["Put documents side by side.", "What would you like to know?"][usable] ??
        "What shall we compare?",
    );
    setText(lead, leadFor(usable));
    const questions = [[], FOR_ONE][usable] ?? FOR_SEVERAL;
    fill(
      starters,
      questions.map((question) => questionItem(question, () => chat.ask(question))),
    );
  }
  chat.subscribe(update, signal);
  library.subscribe(update, signal);
  update();

  api.listSamples().then((items) => {
    if (!items.length) return;
    const cards = items.map((sample) => sampleCard(sample, chat, samples));
    fill(
      samples,
      h("h3.eyebrow", {}, "Or try it on fictional samples"),
      h("div.sample-cards", {}, cards),
    );
  }, showError);

  return h("div.welcome", {}, heading, lead, starters, drop, browse, samples);
}

function leadFor(usable) {
  if (usable === 0) {
    return "Ask how they differ and get a table. Every difference is computed, and every value opens the page it came from.";
  }
  if (usable === 1) return "Ask about this document, or add a second one to compare them.";
  return `This chat has ${count(usable, "document")}. Name a figure or a clause, or start with one of these.`;
}

function sampleCard({ id, title, description, questions }, chat, section) {
  async function start(question) {
    section.inert = true;
    try {
      chat.select((await library.addSample(id)).map((added) => added.id));
      chat.ask(question);
    } catch (error) {
      showError(error);
    } finally {
      section.inert = false;
    }
  }
  return h(
    "article.sample",
    {},
    h("h4", {}, title),
    h("p", {}, description),
    h(
      "ul.questions",
      {},
      questions.map((question) => questionItem(question, () => start(question))),
    ),
  );
}

function questionItem(question, onclick) {
  return h("li", {}, h("button", { onclick }, h("span", {}, question), icon("arrow")));
}

function gridWelcome(chat) {
  const starters = h("ul.questions.starters", { "aria-label": "Questions to start with" });
  const lead = h(
    "p.lead",
    {},
    "Answers come from its cells as they stand, your corrections included. Other questions go to its documents.",
  );
  const item = (text) => questionItem(text, () => chat.ask(text));
  // The question box says so if the grid is gone.
  api.getGrid(chat.gridId).then(
    ({ columns }) => fill(starters, questionsFor(columns).map(item)),
    () => starters.remove(),
  );
  return h("div.welcome", {}, h("h2", {}, "Ask the grid"), lead, starters);
}

function questionsFor(columns) {
  const named = (...types) =>
    columns.find(({ type, name }) => types.includes(type) && !name.endsWith("?"))?.name;
  const ask = (name, wording) => name && wording(name.replace(/\b[A-Z](?=[a-z])/g, (c) => c.toLowerCase()));
  return [
    columns.some(({ standard }) => standard) && "Which deviate from the playbook?",
    ask(named("duration"), (name) => `Which has the longest ${name}?`),
    ask(named(...RANKED_TYPES), (name) => `Which has the highest ${name}?`),
    ask(named("choice", "choices", "yes_no"), (name) => `How many per ${name}?`),
    "What is still unsure?",
    "What is not stated?",
  ]
    .filter(Boolean)
    .slice(0, 4);
}
