// Beside the map: the clusters, or the selection, what is near it and what can be done with it.

import * as api from "../api.js";
import { columnsField } from "../grid/columns-field.js";
import { startGrid } from "../grid/form.js";
import { messageOf } from "../http.js";
import { redlineButton } from "../redline/versions.js";
import { chatRoute } from "../routes.js";
import { chats } from "../state/chats.js";
import { cancelButton, openDialog } from "../ui/dialog.js";
import { fill, h, keyedList, setText } from "../ui/dom.js";
import { capitalize, count, percent } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";
import { whileDisabled } from "../ui/notices.js";
import { viewer } from "../viewer/viewer.js";

const MOST_NAMED = 6;
const MOST_NEAREST = 5;
// Where the edges of a graph begin by default.
const NEAR = 0.3;
// The judge reads each pair that looks alike, which takes too long for a large selection.
const MOST_CHECKED = 20;
// Long enough for the next click of someone who is picking several.
const SETTLE_MS = 200;

// What a chat compares by default. On a server that allows fewer, the answer offers the grid.
const MOST_IN_CHAT = 3;
const QUESTION = "What are the key differences?";

export function panelView(map, signal) {
  const clusters = clusterList(map);
  const heading = h("h2", { role: "status", tabindex: -1 });
  const clear = h("button.text-button", { onclick: () => (map.clear(), heading.focus()) }, "Clear");
  const names = h("ul.map-selected", { "aria-label": "Selected" });
  const actions = h("div.map-actions");
  const findings = h("div.map-findings");
  const header = h("header", {}, heading, clear);
  let drawn = {};

  function update() {
    const ids = [...map.selected];
    clusters.update();
    clear.hidden = !ids.length;
    setText(heading, ids.length ? `${count(ids.length, "document")} selected` : "Clusters");
    const now = { selection: ids.join(), nodes: map.nodes };
    if (now.selection === drawn.selection && now.nodes === drawn.nodes) return;
    if (now.selection !== drawn.selection) showSelection(ids);
    drawn = now;
    const isCurrent = () => drawn === now && !signal.aborted;
    if (ids.length) setTimeout(() => isCurrent() && showFindings(ids, isCurrent), SETTLE_MS);
  }

  function showSelection(ids) {
    const hadFocus = [names, findings].some((part) => part.contains(document.activeElement));
    const rest = ids.length - MOST_NAMED;
    fill(
      names,
      ids.slice(0, MOST_NAMED).map((id) => selectedRow(map, map.nodes.get(id))),
      rest > 0 && h("li.map-note", {}, `and ${rest.toLocaleString("en")} more`),
    );
    fill(actions, ids.length > 0 && actionsFor(ids));
    fill(findings, ids.length > 0 && [h("section"), h("section"), h("section")]);
    if (hadFocus) heading.focus();
  }

  function showFindings(ids, isCurrent) {
    [versions, duplicates, nearest].forEach(async (find, at) => {
      const content = await find(map, ids).catch((error) => h("p.map-note", { role: "alert" }, messageOf(error)));
      if (isCurrent()) fill(findings.children[at], content);
    });
  }

  map.subscribe(update, signal);
  const parts = [header, actions, names, findings, clusters.node];
  return h("aside.map-panel", { "aria-label": "Selection" }, parts);
}

function clusterList(map) {
  const list = h("ul.map-clusters", { "aria-label": "Clusters" });
  const hint = h("p.map-note");
  const title = h("h3.eyebrow", {}, "Clusters");
  const show = keyedList(list, ({ id }) => id, (group) => {
    const button = h("button.map-row", { onclick: () => map.toggle(group.nodes) });
    function update(fresh) {
      if (fresh !== group || !button.firstChild)
        fill(button, rowContent(fresh, fresh.name, fresh.nodes.length, fresh.themes.join(", ")));
      group = fresh;
      button.ariaPressed = String(map.hasAll(group.nodes));
    }
    return { node: h("li", {}, button), update };
  });
  function update() {
    show(map.groups);
    title.hidden = !map.selected.size;
    hint.hidden = !title.hidden;
    const advice = "Select documents, or a whole cluster, to compare them and see what is near.";
    setText(hint, map.nodes.size > 1 ? advice : "Add more documents to see which belong together.");
  }
  return { node: h("section", {}, title, hint, list), update };
}

function rowContent({ hue }, name, figure, note) {
  return [
    h(`span.map-dot.${hue}`),
    h("span.map-name", { dir: "auto", title: name }, name),
    h("span.map-figure", {}, figure),
    note && h("span.map-note", {}, capitalize(note)),
  ];
}

function selectedRow(map, node) {
  const remove = iconButton("close", `Deselect ${node.name}`, () => map.toggle([node]));
  return h("li.map-row", {}, rowContent(node.group, node.name, remove));
}

/** A click on a row adds its document to the selection. */
function documentRow(map, id, score, note, more) {
  const node = map.nodes.get(id);
  if (!node) return null;
  const content = rowContent(node.group, node.name, percent(score), note);
  const select = h("button.map-row", { onclick: () => map.select([node], true) }, content);
  return h("li", {}, select, more);
}

function titled(title, rows) {
  return rows.some(Boolean) && [h("h3.eyebrow", {}, title), h("ul", { "aria-label": title }, rows)];
}

async function versions(map, [id, second, third]) {
  if (third) return null;
  const all = await api.listVersions(id);
  const rows = all
    .filter(({ document_id }) => !second || document_id === second)
    .map((other) => {
      const age = other.is_earlier ? "An earlier" : "A later";
      const note = `${age} version of ${map.nodes.get(id)?.name}`;
      return documentRow(map, other.document_id, other.shared, note, redlineButton(id, other));
    });
  return titled("Versions", rows);
}

async function duplicates(map, ids) {
  if (ids.length > MOST_CHECKED) return null;
  const task = { task_type: "check_duplicate", item_ids: ids };
  const { reports } = await api.runGraphTask(map.graph.id, task);
  const pairs = new Set();
  const rows = reports.flatMap(({ item_id, duplicates }) =>
    duplicates.map(({ duplicate_id, similarity_score, reason }) => {
      const pair = [item_id, duplicate_id].sort().join();
      if (pairs.has(pair)) return null;
      pairs.add(pair);
      const beside = ids.length > 1 ? `Beside ${map.nodes.get(item_id)?.name}. ` : "";
      return documentRow(map, duplicate_id, similarity_score, beside + reason);
    }),
  );
  return titled("Possible duplicates", rows);
}

async function nearest(map, ids) {
  if (ids.length > MOST_CHECKED || ids.length === map.nodes.size) return null;
  const limits = { max_results: MOST_NEAREST, threshold: NEAR };
  const task = { task_type: "find_similar", item_ids: ids, ...limits };
  const { similar } = await api.runGraphTask(map.graph.id, task);
  const rows = similar.map(({ id, score, reason }) => documentRow(map, id, score, reason));
  return titled("Nearest", rows) || h("p.map-note", {}, "No other document is near.");
}

function actionsFor(ids) {
  const action = (selector, name, label, act) => {
    const button = h(selector, { onclick: () => act(ids, button) }, name && icon(name), label);
    return button;
  };
  const chat = action("button.button", null, "Open in a chat", startChat);
  if (ids.length === 1) return [action("button.button.primary", "file", "Read", openInViewer), chat];
  if (ids.length > MOST_IN_CHAT)
    return [action("button.button.primary", "grid", "Compare in a grid", askForAspects), chat];
  const compare = (ids, button) => startChat(ids, button, QUESTION);
  return [action("button.button.primary", "columns", "Compare", compare)];
}

function openInViewer([id], button) {
  viewer.open({ document_id: id, page: 1 }, button);
}

function startChat(ids, button, question) {
  whileDisabled(button, async () => {
    const { id } = await api.createChat(ids);
    await chats.open(id);
    if (question && chats.current.id === id) chats.current.ask(question);
    location.hash = chatRoute(id);
  });
}

function askForAspects(ids) {
  const columns = columnsField([], () => ids);
  const start = h("button.button.primary", {}, "Start the grid");
  const title = `Compare ${count(ids.length, "document")}`;

  async function onsubmit(event) {
    event.preventDefault();
    if (await startGrid(ids, columns.aspects(), start)) dialog.close();
  }

  const fields = h("div.form-fields", {}, columns.node);
  const form = h("form", { onsubmit }, h("h2", {}, title), fields, h("footer", {}, cancelButton(), start));
  const dialog = openDialog("dialog.map-aspects", { "aria-label": title }, form);
}
