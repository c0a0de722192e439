// The library as a graph, and the documents that are selected on it.

import * as api from "../api.js";
import { messageOf } from "../http.js";
import { library } from "../state/library.js";
import { Store } from "../store.js";

const POLL_MS = 1200;
const POLL_AFTER_FAILURE_MS = 5000;
// As many as there are .hue-N colours in base.css.
const HUES = 10;

export class LibraryMap extends Store {
  #signal;
  #timer = null;
  #requests = 0;
  #answered = "";
  /** As the server gives it. Null until then. */
  graph = null;
  /** Why the last request failed. */
  problem = null;
  /** `{id, name, label, kind, x, y, group}` by id. */
  nodes = new Map();
  /** `{id, name, themes, hue, nodes}`: the clusters, largest first, then the documents in none. */
  groups = [];
  /** Ids, in the order in which they were selected. */
  selected = new Set();
  query = "";

  /** Follows the library until `signal` is aborted. */
  constructor(signal) {
    super();
    this.#signal = signal;
    const statuses = () => library.documents.map(({ id, status }) => id + status).join();
    let seen = statuses();
    library.subscribe(() => {
      if (seen !== (seen = statuses())) this.#loadIn(POLL_MS);
    }, signal);
    this.#load(api.getMap());
  }

  setGoal(goal) {
    return this.#load(api.changeMap({ goal }));
  }

  find(query) {
    this.query = query.trim().toLowerCase();
    this.notify();
  }

  matches({ name, label }) {
    const text = `${name} ${label}`.toLowerCase();
    return this.query.split(/\s+/).every((word) => text.includes(word));
  }

  hasAll(nodes) {
    return nodes.every(({ id }) => this.selected.has(id));
  }

  /** Selects them all or, if they all were, none of them. */
  toggle(nodes) {
    this.select(nodes, !this.hasAll(nodes));
  }

  select(nodes, isSelected) {
    for (const { id } of nodes) isSelected ? this.selected.add(id) : this.selected.delete(id);
    this.notify();
  }

  clear() {
    this.selected.clear();
    this.notify();
  }

  #loadIn(pause) {
    this.#timer ??= setTimeout(() => {
      this.#timer = null;
      if (!this.#signal.aborted) this.#load(api.getMap());
    }, pause);
  }

  async #load(request) {
    const number = ++this.#requests;
    try {
      const graph = await request;
      if (number !== this.#requests) return;
      this.problem = null;
      this.#put(graph);
      if (graph.status === "updating") this.#loadIn(POLL_MS);
    } catch (error) {
      this.problem = messageOf(error);
      this.#loadIn(POLL_AFTER_FAILURE_MS);
    }
    this.notify();
  }

  /** `nodes` and `groups` stay the same objects while nothing moves, so views need not redraw. */
  #put(graph) {
    this.graph = graph;
    const answered = JSON.stringify([graph.nodes, graph.clusters, graph.weights]);
    if (answered === this.#answered) return;
    this.#answered = answered;
    const groups = new Map(
      graph.clusters
        .toSorted((a, b) => b.item_ids.length - a.item_ids.length)
        .map((cluster, at) => [cluster.id, groupOf(cluster, `hue-${at % HUES}`)]),
    );
    groups.set(null, { id: null, name: "In no cluster", themes: [], hue: "hue-none" });
    for (const group of groups.values()) group.nodes = [];
    this.nodes = new Map();
    for (const { id, label, kind, cluster_id, x, y } of graph.nodes) {
      const group = groups.get(cluster_id) ?? groups.get(null);
      const name = library.get(id)?.name ?? label;
      const node = { id, name, label: shortName(name), kind, x, y, group };
      this.nodes.set(id, node);
      group.nodes.push(node);
    }
    this.groups = [...groups.values()].filter(({ nodes }) => nodes.length);
    for (const id of this.selected) if (!this.nodes.has(id)) this.selected.delete(id);
  }
}

/** Themes that are in the name need not be said twice. */
function groupOf({ id, name, themes }, hue) {
  const isNew = (theme) => !name.toLowerCase().includes(theme.toLowerCase());
  return { id, name, hue, themes: themes.filter(isNew) };
}

function shortName(name) {
  return name.replace(/(?<=.)\.[a-z][a-z\d]{1,4}$/i, "").replaceAll("_", " ");
}
