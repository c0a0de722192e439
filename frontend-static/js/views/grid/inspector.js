// The open cell: where it came from, its other candidates, and the means to correct and tick it.

import { getGridCell } from "../../api.js";
import { notifyProblem } from "../../state/problems.js";
import { fill, h } from "../../ui/dom.js";
import { icon, iconButton } from "../../ui/icons.js";
import { announce } from "../../ui/notices.js";
import { cellView } from "../cell.js";
import { Sources } from "../citation.js";
import { viewer } from "../viewer.js";

// On a narrower screen the page covers the grid, so it waits to be asked for.
const hasRoomForPage = matchMedia("(min-width: 861px)");

/** A grid's documents go by name: hundreds of letters would tell nobody anything. */
class NamedSources extends Sources {
  tag() {
    return null;
  }
}

export function inspector(grid, { onClose }, signal) {
  const node = h("section.inspector", { hidden: true, "aria-label": "Cell" });
  let place = null;
  let opener = null;

  async function open(chosen, cellNode) {
    [place, opener] = [chosen, cellNode];
    const entry = await getGridCell(grid.id, chosen.documentId, chosen.aspect);
    if (place !== chosen || signal.aborted) return;
    draw(entry);
    showPage(entry);
    cellNode.focus();
  }

  function close() {
    place = null;
    node.hidden = true;
    viewer.close();
  }

  function showPage({ cell, reading }) {
    const page = reading.searched_pages[0] ?? 1;
    const source = cell.citation ?? reading.citation ?? { document_id: cell.document_id, page };
    if (hasRoomForPage.matches) viewer.open(source, opener);
  }

  function draw({ aspect, cell, reading, reviewed, warning }) {
    const id = cell.document_id;
    const { name } = grid.about.documents.find((document) => document.id === id);
    const sources = new NamedSources([{ document_id: id, name, tag: "" }]);
    const view = (one, outlier) => cellView({ ...one, candidates: [] }, { aspect, outlier }, sources);
    const amend = (changes) => grid.amend(id, aspect, changes).catch(notifyProblem);
    const action = (label, changes, ...words) =>
      h("button.button.small", { "aria-label": label, onclick: () => amend(changes) }, words);

    const candidates = reading.candidates.map((candidate, position) =>
      h(
        "li",
        {},
        view({ ...candidate, status: "found" }),
        action(`Use ${candidate.text}`, { candidate: position }, "Use"),
      ),
    );
    const typed = h("input.field", { "aria-label": "Correction", maxlength: 2000, dir: "auto" });
    typed.value = cell.status === "not_stated" ? "" : cell.text;
    const shown = typed.value;
    // Whoever types a value and then ticks the cell has reviewed that value, not the old one.
    const unsaved = () => (typed.value === shown ? {} : { text: typed.value });
    const tick = h("input", {
      type: "checkbox",
      "aria-label": "Reviewed",
      checked: reviewed,
      onchange: () => amend({ ...unsaved(), reviewed: tick.checked }),
    });
    const onsubmit = (event) => (event.preventDefault(), amend({ text: typed.value }));

    fill(
      node,
      h(
        "header",
        {},
        h("h2", { dir: "auto" }, `${name} · ${aspect}`),
        h("label", {}, tick, "Reviewed"),
        iconButton("close", "Close the cell", () => (close(), onClose())),
      ),
      h(
        "div",
        {},
        view(cell, grid.isOutlier(id, aspect)),
        cell.origin === "edited" && h("p.cell-note", {}, understood(cell)),
        [warning, ...(grid.summary(aspect)?.notes ?? [])].map(
          (note) => note && h("p.cell-note", {}, note),
        ),
        h("form", { onsubmit }, typed, h("button.button", {}, "Correct")),
      ),
      h(
        "div",
        {},
        cell.origin === "edited" && [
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
    const twin = [...node.querySelectorAll("input")].find((i) => i.ariaLabel === focused.ariaLabel);
    (twin ?? node.querySelector("form button")).focus();
    announce(`Saved: ${entry.cell.text}`);
  }

  grid.subscribe((amended) => {
    if (!place) return;
    const entry = grid.entry(place.documentId, place.aspect);
    const { documents, aspects } = grid.about;
    const document = documents.find(({ id }) => id === place.documentId);
    if (!aspects.includes(place.aspect) || (document?.status ?? "deleted") === "deleted") close();
    else if (amended && amended === entry) redraw(entry);
  }, signal);

  return { node, open, close };
}

/** How a correction will count, so that a slip shows at once. */
function understood({ status, value, unit, per }) {
  if (status === "not_stated") return "Marked by hand as not stated.";
  if (value === null) return "Compared as text.";
  if (unit === "date") return `Compared as the date ${value}.`;
  const number = value.toLocaleString("en", { maximumFractionDigits: 10 });
  const words = [number, unit, per && `per ${per}`].filter(Boolean).join(" ");
  return `Compared as ${words.replace(" %", "%")}.`;
}
