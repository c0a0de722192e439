// The field that says what a grid asks: its columns, and the lists and playbooks to take them from.

import * as api from "../api.js";
import { fetchFile } from "../http.js";
import { confirmAction, confirmDelete, promptText } from "../ui/dialog.js";
import { NOT_BLANK, fill, h } from "../ui/dom.js";
import { saveFile } from "../ui/export-menu.js";
import { count } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";
import { announce, showError, toast, whileDisabled } from "../ui/notices.js";

// Each type's name, and an example of a standard for it.
const TYPES = {
  "": ["Automatic", "at most 2 years"],
  text: ["Text", "Delaware or New York"],
  number: ["Number", "at least 10"],
  money: ["Money", "at most $5,000"],
  percent: ["Percent", "under 3%"],
  date: ["Date", "before 2030"],
  duration: ["Duration", "at most 2 years"],
  yes_no: ["Yes or no", "yes"],
  choice: ["One choice", "one or more of the choices"],
  choices: ["Several choices", "one or more of the choices"],
  clause: ["Clause", "stated"],
  formula: ["Formula", "under 100"],
};

/**
 * `initial` are the columns to start with, and `documentIds()` gives those to suggest columns from.
 * `value()` gives `{was, aspect}` for each: the name that it started with, and what the API takes.
 */
export function columnsField(initial, documentIds) {
  const list = h("ol.grid-columns");
  const lines = h("textarea.field", {
    "aria-label": "Aspects, one a line",
    placeholder: "Add columns, one a line, such as\nRent\nCan the tenant sublet?",
    dir: "auto",
    onkeydown: (event) => event.key === "Enter" && !event.isComposing && (event.preventDefault(), add([])),
  });
  let rows = [];

  function show(next) {
    rows = next;
    fill(list, rows.map(({ node }) => node));
  }

  function row(column, was) {
    const made = columnRow(column, {
      onRemove: () => (show(rows.filter((own) => own !== made)), lines.focus()),
      onMove(step, button) {
        const to = Math.min(Math.max(rows.indexOf(made) + step, 0), rows.length - 1);
        show(rows.filter((own) => own !== made).toSpliced(to, 0, made));
        button.focus();
        announce(`Column ${to + 1} of ${rows.length}.`);
      },
    });
    return Object.assign(made, { was });
  }

  /** What is typed becomes rows first. A column that is there takes a playbook's standard. */
  function add(columns) {
    const typed = lines.value.split("\n").map((name) => ({ name: name.trim() }));
    lines.value = "";
    const next = [...rows];
    for (const column of [...typed.filter(({ name }) => name), ...columns]) {
      const known = next.find((own) => nameKey(own.name()) === nameKey(column.name));
      if (known) known.complete(column);
      else next.push(row(column));
    }
    show(next);
  }

  function value() {
    add([]);
    return rows.map((own) => ({ was: own.was, aspect: own.aspect() }));
  }

  async function suggest() {
    if (!documentIds().length) return toast("Choose some documents first, to take columns from.");
    const columns = await api.suggestColumns(documentIds());
    add(columns);
    if (columns.length) announce(`${count(columns.length, "column")} suggested.`);
    else toast("These documents state too little in common to suggest a column. Type your own.");
  }

  show(initial.map((column) => row(column, column.name)));
  const aspects = () => value().map(({ aspect }) => aspect);
  const lists = listTools(add, aspects);
  const node = h(
    "fieldset.columns-field",
    {},
    h("legend.eyebrow", {}, "Columns"),
    h("div.field-tools", {}, lists.select, tool(suggest, "zoom", "Suggest")),
    list,
    lines,
    h("div.field-tools", {}, lists.buttons),
  );
  return { node, value, aspects, reveal: (name) => rows.find(({ was }) => was === name)?.reveal() };
}

function tool(act, name, label) {
  async function onclick() {
    button.ariaBusy = "true";
    await whileDisabled(button, act);
    button.ariaBusy = null;
  }
  const button = h("button.text-button", { type: "button", onclick }, icon(name), label);
  return button;
}

function listTools(add, aspects) {
  const onchange = () => (add(picked()?.columns ?? []), showButtons());
  const select = h("select.field", { "aria-label": "Add a list of aspects", onchange });
  const file = h("input", {
    type: "file",
    accept: ".json,application/json",
    hidden: true,
    "aria-label": "Playbook file",
    onchange: () => importFile(file.files[0]).catch(showError),
  });
  const exportList = tool(async () => saveFile(await fetchFile(api.listExportUrl(select.value))), "download", "Export list");
  const forget = tool(deleteList, "trash", "Delete list");
  let lists = [];

  const picked = () => lists.find(({ id }) => id === select.value);

  function showButtons() {
    exportList.hidden = !picked();
    forget.hidden = picked()?.starter ?? true;
  }

  async function load(pickedId = "") {
    lists = await api.listAspectLists();
    const group = (label, starter) => {
      const members = lists.filter((list) => list.starter === starter);
      const options = members.map(({ id, name }) => h("option", { value: id }, name));
      return options.length > 0 && h("optgroup", { label }, options);
    };
    const prompt = new Option("Add a list or playbook…", "");
    fill(select, prompt, group("Yours", false), group("Starters", true));
    select.value = pickedId;
    showButtons();
  }

  async function save(name, columns) {
    const isTaken = lists.some((list) => !list.starter && list.name === name);
    const consequence = "You have a list of that name. Grids that use it stay as they are.";
    if (isTaken && !(await confirmAction(`Replace “${name}”?`, consequence, "Replace"))) return null;
    const saved = await api.saveAspectList(name, columns);
    await load(saved.id);
    announce(`Saved “${saved.name}”.`);
    return saved;
  }

  async function saveList() {
    const own = picked()?.starter === false ? picked().name : "";
    if (!aspects().length) return toast("Add some columns first.");
    const name = await promptText("Save these columns", "Name of the list", own);
    if (name) await save(name, aspects());
  }

  async function importFile(upload) {
    const content = await new Response(upload).json().catch(() => null);
    file.value = "";
    if (!Array.isArray(content?.aspects))
      return toast(`“${upload.name}” is no playbook. Export a list to see what one looks like.`);
    const saved = await save(content.name ?? upload.name.replace(/\.json$/i, ""), content.aspects);
    if (saved) add(saved.columns);
  }

  async function deleteList() {
    const { id, name } = picked();
    if (!(await confirmDelete(`Delete the list “${name}”?`, "Grids that use it stay."))) return;
    await api.deleteAspectList(id);
    await load();
  }

  showButtons();
  load().catch(showError);
  const importList = tool(async () => file.click(), "upload", "Import");
  return { select, buttons: [tool(saveList, "bookmark", "Save as a list"), importList, exportList, forget, file] };
}

const nameKey = (name) => name.trim().toLowerCase().replace(/\s+/g, " ");

/** One column: its name and type, and behind a button its question and standard. */
function columnRow(column, { onMove, onRemove }) {
  const input = (attributes) => h("input.field", { dir: "auto", maxlength: 500, ...attributes });
  const options = Object.entries(TYPES).map(([value, [name]]) => new Option(name, value));
  const fields = {
    name: input({ "aria-label": "Column name", ...NOT_BLANK }),
    type: h("select.field", { "aria-label": "Type", onchange: () => adapt(true) }, options),
    question: h("textarea.field", { dir: "auto", maxlength: 2000, placeholder: "If empty, the name is asked" }),
    choices: h("textarea.field", { dir: "auto", placeholder: "One a line" }),
    formula: input({ placeholder: "{Price} / {Units}" }),
    standard: input(),
    fallback: input(),
  };
  const labels = {
    question: h("label.wide", {}, "Question or instructions", fields.question),
    choices: h("label.wide", {}, "Choices", fields.choices),
    formula: h("label.wide", {}, "Formula", fields.formula),
    standard: h("label", {}, "Standard", fields.standard),
    fallback: h("label", {}, "Fallback", fields.fallback),
  };
  const details = h("div.column-details", { hidden: true }, Object.values(labels));
  const summary = h("p.cell-note", { dir: "auto" });
  const more = iconButton("edit", "Question and standard", () => setOpen(details.hidden));
  const mover = (label, step) => {
    const button = iconButton("send", label, () => onMove(step, button));
    button.classList.toggle("down", step > 0);
    return button;
  };

  function setOpen(isOpen) {
    details.hidden = !isOpen;
    more.ariaExpanded = String(isOpen);
    const { question, formula, standard } = aspect();
    summary.textContent = [formula ?? question, standard && `Standard: ${standard}`].filter(Boolean).join(" · ");
    summary.hidden = isOpen || !summary.textContent;
  }

  function adapt(isByUser) {
    const type = fields.type.value;
    labels.choices.hidden = !type.startsWith("choice");
    labels.formula.hidden = type !== "formula";
    labels.question.hidden = type === "formula";
    fields.standard.placeholder = TYPES[type][1];
    setOpen(!details.hidden || (isByUser && !(labels.choices.hidden && labels.formula.hidden)));
  }

  /** A bare name, or only the fields that are filled in and belong to its type. */
  function aspect() {
    const shown = Object.entries(fields).filter(([key, { value }]) => value.trim() && !labels[key]?.hidden);
    const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);
    const own = Object.fromEntries(shown.map(([key, { value }]) => [key, key === "choices" ? lines(value) : value.trim()]));
    return shown.length > 1 ? own : (own.name ?? "");
  }

  /** Fills in what is still empty. */
  function complete(other) {
    for (const [key, field] of Object.entries(fields))
      field.value ||= (key === "choices" ? other.choices?.join("\n") : other[key]) ?? "";
    adapt(false);
  }

  function reveal() {
    setOpen(true);
    (labels.question.hidden ? fields.formula : fields.question).focus();
  }

  complete(column);
  const buttons = [more, mover("Move earlier", -1), mover("Move later", 1), iconButton("close", "Remove the column", onRemove)];
  const node = h("li", {}, h("div.column-line", {}, fields.name, fields.type, h("span", {}, buttons)), summary, details);
  return { node, name: () => fields.name.value, aspect, complete, reveal };
}
