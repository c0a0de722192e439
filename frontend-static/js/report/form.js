// Starting a report, and the reports that are saved.

import * as api from "../api.js";
import { documentsField } from "../library/documents-field.js";
import { REPORTS, reportRoute } from "../routes.js";
import { library } from "../state/library.js";
import { fill, h } from "../ui/dom.js";
import { count, day } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { columnView, savedList } from "../ui/layout.js";
import { showError, toast, whileDisabled } from "../ui/notices.js";

const TITLE = "Reports";
const FOLDER_NOTE = "The report is on the documents that the folder holds now.";
const STATUSES = { queued: "Waiting", running: "Being written", failed: "Failed", cancelled: "Cancelled" };

/** What a chat hands to the form. */
let proposal = null;

/** The link in a chat that opens the form with the chat's documents and its question. */
export function reportOffer(chat) {
  function onclick() {
    const question = chat.draft.trim() || chat.turns.at(-1)?.question;
    proposal = { question, documents: chat.documentIds.map((id) => library.get(id)) };
  }
  return h("a.text-button.report-offer", { href: REPORTS, onclick }, icon("report"), "Write a report");
}

export function reportsView(signal) {
  const documents = documentsField(proposal?.documents ?? [], signal, FOLDER_NOTE);
  const question = h("textarea.field", {
    "aria-label": "Question",
    placeholder: "A broad one, such as\nWhich of these properties is the better investment?",
    required: true,
    dir: "auto",
  });
  question.value = proposal?.question ?? "";
  const start = h("button.button.primary", {}, "Write the report");
  const saved = h("section.report-list", { "aria-label": "Saved reports" });
  const isProposed = proposal !== null;
  proposal = null;

  function onsubmit(event) {
    event.preventDefault();
    if (!documents.value().length) return toast("Tick at least one document for the report.");
    whileDisabled(start, async () => {
      const report = await api.createReport(question.value, documents.value(), documents.folderId());
      location.hash = reportRoute(report.id);
    });
  }

  function showSaved(reports) {
    fill(saved, savedList("Saved reports", reports.map(savedReport)));
  }

  api.listReports().then(showSaved, showError);
  const asking = h("fieldset.report-question", {}, h("legend.eyebrow", {}, "Question"), question);
  const body = h(
    "div.view-body",
    {},
    h("h2.question", {}, "New report"),
    h("p.view-note", {}, "A long, cited answer in chapters. You can leave the page while it is written."),
    h("form", { onsubmit }, h("div.form-fields", {}, asking, documents.node), start),
    saved,
  );
  return {
    node: columnView(TITLE, body),
    shown: () => isProposed && question.focus(),
  };
}

function savedReport({ id, title, question, document_ids, status, created_at }) {
  const facts = [count(document_ids.length, "document"), day(created_at), STATUSES[status]];
  return { href: reportRoute(id), name: title || question, facts };
}
