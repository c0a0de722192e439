// The open cell: where it came from, its other candidates, and the means to correct and tick it.

import { COULD_NOT_TELL, cellView } from "../answer/cell.js";
import { Sources } from "../answer/citations.js";
import * as api from "../api.js";
import { fill, h } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { onePane } from "../ui/layout.js";
import { announce, showError } from "../ui/notices.js";
import { viewer } from "../viewer/viewer.js";
import { standardText, standingMark } from "./table.js";

/** A grid's documents go by name: hundreds of letters would tell nobody anything. */
class NamedSources extends Sources {
  tag() {
    return null;
  }
}

export function inspectorView(grid, { onClose, onNext, teaching }, signal) {
  const node = h("section.inspector", { hidden: true, "aria-label": "Cell" });
  /** What is typed and not yet saved, by cell. It is there again when the cell is. */
  const drafts = new Map();
  let place = null;
  let opener = null;
  let drawn = null;

  async function open(target, cellNode) {
    [place, opener] = [target, cellNode];
    drawn = stateOf(target);
    const entry = await api.getGridCell(grid.id, target.documentId, target.aspect);
    if (place !== target || signal.aborted) return;
    draw(entry);
    teaching.open(target);
    showPage(entry);
    cellNode.focus();
  }

  function close() {
    place = null;
    node.hidden = true;
    teaching.close();
    viewer.close();
  }

  function showPage({ cell, reading }) {
    const page = reading.searched_pages[0] ?? 1;
    const source = cell.citation ?? reading.citation ?? { document_id: cell.document_id, page };
    // On a narrow screen the page covers the grid, so it waits to be asked for.
    if (!onePane.matches) viewer.open(source, opener);
  }

  function draw({ aspect, cell, reading, reviewed, warning, standing }) {
    const id = cell.document_id;
    const column = grid.column(aspect);
    const { name } = grid.about.documents.find((document) => document.id === id);
    const sources = new NamedSources([{ document_id: id, name, tag: "" }]);
    const view = (one, outlier) => cellView({ ...one, candidates: [] }, { aspect, outlier }, sources);
    const action = (label, changes, ...words) =>
      h("button.button.small", { type: "button", "aria-label": label, onclick: () => changeCell(changes) }, words);

    const key = `${id} ${aspect}`;
    const shown = cell.status === "not_stated" || cell.text === COULD_NOT_TELL ? "" : cell.text;
    const oninput = () => (typed.value === shown ? drafts.delete(key) : drafts.set(key, typed.value));
    const typed = h("input.field", { "aria-label": "Correction", placeholder: "Type the value", maxlength: 2000, dir: "auto", oninput });
    typed.value = drafts.get(key) ?? shown;
    // Whoever types a value and then ticks the cell has reviewed that value, not the old one.
    const review = (isTicked) => changeCell({ ...(drafts.has(key) && { text: typed.value }), reviewed: isTicked });
    const onchange = () => review(tick.checked);
    const tick = h("input", { type: "checkbox", "aria-label": "Reviewed", checked: reviewed, onchange });
    const onsubmit = (event) => (event.preventDefault(), shown && !drafts.has(key) ? review(true) : changeCell({ text: typed.value }));

    /** Resolves to whether it was saved. */
    async function changeCell(changes) {
      const draft = drafts.get(key);
      drafts.delete(key);
      try {
        await grid.changeCell(id, aspect, changes);
        return true;
      } catch (error) {
        if (draft !== undefined && !drafts.has(key)) drafts.set(key, draft);
        tick.checked = reviewed;
        showError(error);
        return false;
      }
    }

    const candidates = reading.candidates.map((candidate, position) =>
      h(
        "li",
        {},
        view({ ...candidate, status: "found" }),
        action(`Use ${candidate.text}`, { candidate: position }, "Use"),
      ),
    );
    const options = optionsFor(column, cell, reading).map(([label, text]) => action(`Set to ${text}`, { text }, label));
    const notes = [column.question, cell.origin === "edited" && comparedAs(cell), warning, ...(grid.summary(aspect)?.notes ?? [])];

    fill(
      node,
      h(
        "header",
        {},
        h("h2", { dir: "auto" }, `${name} · ${aspect}`),
        h("label", {}, tick, "Reviewed"),
        h("button.button.small", { onclick: async () => (await review(true)) && onNext() }, "Tick and next"),
        iconButton("close", "Close the cell", () => (close(), onClose())),
      ),
      h(
        "div",
        {},
        view(cell, grid.isOutlier(id, aspect)),
        standing && h("p.cell-note", {}, standingMark(standing), " ", standardText(column)),
        notes.map((note) => note && h("p.cell-note", { dir: "auto" }, note)),
      ),
      h(
        "div",
        {},
        h("form", { onsubmit }, typed, h("button.button", {}, "Correct")),
        options.length > 0 && h("div.cell-options", {}, options),
        ["edited", "taught"].includes(cell.origin) && [
          h("h3.eyebrow", {}, "Read as"),
          h("ul", {}, h("li", {}, view(reading), action("Undo", { undo: true }, icon("retry"), "Undo"))),
        ],
        candidates.length > 0 && [h("h3.eyebrow", {}, "Candidates"), h("ul", {}, candidates)],
      ),
    );
    node.hidden = false;
  }

  function redraw(entry) {
    const focused = document.activeElement;
    const wasInside = node.contains(focused);
    draw(entry);
    if (!wasInside) return;
    const sameInput = [...node.querySelectorAll("input")].find((i) => i.ariaLabel === focused.ariaLabel);
    (sameInput ?? node.querySelector("form button")).focus();
    announce(`Saved: ${entry.cell.text}`);
  }

  /** What must change for the open cell to be drawn again. */
  function stateOf({ documentId, aspect }) {
    const { cell, reviewed, standing } = grid.entry(documentId, aspect) ?? {};
    return cell && JSON.stringify([cell.text, cell.status, cell.origin, reviewed, standing]);
  }

  grid.subscribe(async (changed) => {
    if (!place) return;
    const [open, state] = [place, stateOf(place)];
    const { documents, aspects } = grid.about;
    const document = documents.find(({ id }) => id === open.documentId);
    if (!aspects.includes(open.aspect) || (document?.status ?? "deleted") === "deleted") return close();
    const isOwn = changed && changed === grid.entry(open.documentId, open.aspect);
    if (!isOwn && (!state || state === drawn)) return;
    drawn = state;
    const entry = isOwn ? changed : await api.getGridCell(grid.id, open.documentId, open.aspect).catch(showError);
    if (entry && place === open && drawn === state) redraw(entry);
  }, signal);

  return { node, open, close };
}

/** The label and the text of each answer that one click can give. Of several choices, it toggles one. */
function optionsFor({ type, choices }, cell, reading) {
  if (type === "yes_no" || reading.answer) return ["Yes", "No", "Not stated"].map((text) => [text, text]);
  if (type !== "choices") return choices.map((text) => [text, text]);
  const has = (choice) => cell.text.split("; ").includes(choice);
  const toggled = (choice) => choices.filter((own) => has(own) !== (own === choice)).join("; ");
  return choices.map((choice) => [`${has(choice) ? "−" : "+"} ${choice}`, toggled(choice) || "Not stated"]);
}

/** How a correction will count, so that a slip shows at once. */
function comparedAs({ status, value, unit, per }) {
  if (status === "not_stated") return "Marked by hand as not stated.";
  if (value === null) return "Compared as text.";
  if (unit === "date") return `Compared as the date ${value}.`;
  const number = value.toLocaleString("en", { maximumFractionDigits: 10 });
  const units = value !== 1 && ["day", "week", "month", "year"].includes(unit) ? `${unit}s` : unit;
  const words = [number, units, per && `per ${per}`].filter(Boolean).join(" ");
  return `Compared as ${words.replace(" %", "%")}.`;
}
