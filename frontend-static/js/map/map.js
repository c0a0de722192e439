// The Map page: which documents are alike, and comparing those that you pick.

import { pickFiles } from "../library/uploads.js";
import { library } from "../state/library.js";
import { h, keyedList, setText } from "../ui/dom.js";
import { capitalize, compareNames, count } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { setTabTitle, viewHeader } from "../ui/layout.js";
import { panelView } from "./panel.js";
import { plotView } from "./plot.js";
import { LibraryMap } from "./state.js";

const TITLE = "Map";

export function mapView(signal) {
  const map = new LibraryMap(signal);
  const plot = plotView(map, signal);
  const list = listView(map, signal);
  const status = h("p.map-status", { role: "status" });
  const warnings = h("p.map-warning", { role: "alert" });
  const goalNote = h("p.map-goal-note", { role: "status" });
  const tools = h("div.map-tools", {}, findField(map), goalField(map, signal), modes(plot, list));
  const body = h("div.map-body", {}, plot, list.node, panelView(map, signal));
  const empty = emptyView();

  function update() {
    const notices = map.graph?.warnings.map(({ text }) => text) ?? [];
    setText(status, statusText(map));
    setText(warnings, map.problem ?? notices.join(" "));
    setText(goalNote, map.graph?.goal_notice?.text ?? "");
    tools.hidden = body.hidden = !map.nodes.size;
    empty.hidden = !map.graph || map.nodes.size > 0 || library.documents.some(isUsable);
  }
  map.subscribe(update, signal);
  update();

  setTabTitle(TITLE);
  const header = viewHeader(h("h1", {}, TITLE), status);
  return { node: h("div.view.wide-view", {}, header, tools, goalNote, warnings, body, empty) };
}

const isUsable = ({ status }) => status !== "failed";

function statusText(map) {
  const { graph, nodes, groups, query } = map;
  if (!graph) return map.problem ? "" : "Loading…";
  const documents = count(nodes.size, "document");
  const clusters = groups.filter(({ id }) => id).length;
  const parts = [
    query ? `${found(map).length.toLocaleString("en")} of ${documents}` : documents,
    !query && clusters > 0 && count(clusters, "cluster"),
    graph.status === "updating" && "Updating…",
  ];
  return parts.filter(Boolean).join(" · ");
}

function found(map) {
  return [...map.nodes.values()].filter((node) => map.matches(node));
}

function findField(map) {
  const field = h("input.field.map-find", {
    type: "search",
    placeholder: "Find by name",
    title: "Enter selects all that are found",
    "aria-label": "Find on the map",
    oninput: () => map.find(field.value),
    onkeydown: ({ key }) => key === "Enter" && map.query && map.select(found(map), true),
  });
  return field;
}

function goalField(map, signal) {
  const field = h("input.field", {
    placeholder: "Goal, such as “by company” or “by industry”",
    "aria-label": "Goal",
    maxlength: 2000,
    oninput: update,
  });
  const apply = h("button.button", {}, "Arrange");
  let saved = "";

  function update() {
    const goal = map.graph?.goal ?? "";
    if (goal !== saved) field.value = saved = goal;
    apply.hidden = field.value.trim() === saved;
  }

  function onsubmit(event) {
    event.preventDefault();
    field.focus();
    map.setGoal(field.value);
  }

  map.subscribe(update, signal);
  return h("form.map-goal", { onsubmit }, field, apply);
}

function modes(plot, list) {
  const buttons = ["Map", "List"].map((name, at) =>
    h("button.text-button", { onclick: () => show(at) }, name),
  );
  function show(mode) {
    [plot, list.node].forEach((node, at) => {
      node.hidden = at !== mode;
      buttons[at].ariaPressed = String(at === mode);
    });
    list.update();
  }
  show(0);
  return h("div.map-modes", { role: "group", "aria-label": "Show as" }, buttons);
}

function emptyView() {
  return h(
    "div.map-empty",
    {},
    icon("map"),
    h("h2", {}, "Nothing to map yet"),
    h("p", {}, "Add documents, and those that are alike gather here in named clusters."),
    h("button.button.primary", { onclick: pickFiles }, icon("upload"), "Add documents"),
  );
}

/** The map as a list by cluster, for the keyboard and for screen readers. */
function listView(map, signal) {
  const node = h("div.map-list", { hidden: true });
  const show = keyedList(node, ({ id }) => id, (group) => groupSection(map, group));

  function update() {
    if (node.hidden) return;
    const found = (nodes) => nodes.filter((one) => map.matches(one));
    const groups = map.groups.map((group) => ({ ...group, nodes: found(group.nodes) }));
    show(groups.filter(({ nodes }) => nodes.length));
  }
  map.subscribe(update, signal);
  return { node, update };
}

function groupSection(map, group) {
  const all = h("input", { type: "checkbox", onchange: () => map.select(group.nodes, all.checked) });
  const name = h("span", { dir: "auto" });
  const about = h("p.map-note");
  const rows = h("ul");
  const show = keyedList(rows, ({ id }) => id, (one) => listRow(map, one));
  const node = h("section", {}, h("h2", {}, h("label", {}, all, name)), about, rows);

  function update(fresh) {
    group = fresh;
    node.className = group.hue;
    setText(name, group.name);
    setText(about, [count(group.nodes.length, "document"), ...group.themes].join(" · "));
    all.checked = map.hasAll(group.nodes);
    all.indeterminate = !all.checked && group.nodes.some(({ id }) => map.selected.has(id));
    show(group.nodes.toSorted((a, b) => compareNames(a.name, b.name)));
  }
  return { node, update };
}

function listRow(map, { id, name }) {
  const box = h("input", { type: "checkbox", onchange: () => map.select([{ id }], box.checked) });
  const about = h("small.map-kind");
  const node = h("li", {}, h("label", {}, box, h("span", { dir: "auto" }, name, about)));

  function update({ kind, group }) {
    box.checked = map.selected.has(id);
    setText(about, kind && !group.id ? capitalize(kind) : "");
  }
  return { node, update };
}
