// One grid: its cells as they stream in, the changes made to it, and its rows filtered and sorted.

import * as api from "../api.js";
import { ApiError } from "../http.js";
import { library } from "../state/library.js";
import { StreamedStore } from "../store.js";

const POLL_MS = 2500;

/** What rows can be narrowed to. A row stays if one of its cells passes. */
export const FILTERS = {
  all: { name: "All rows", passes: () => true },
  outliers: {
    name: "Outliers",
    passes: ({ cell, aspect }, grid) => grid.isOutlier(cell.document_id, aspect),
  },
  unsure: { name: "Could not tell", passes: ({ cell }) => cell.status === "unsure" },
  absent: { name: "Not stated", passes: ({ cell }) => cell.status === "not_stated" },
  edited: { name: "Edited", passes: ({ cell }) => cell.origin === "edited" },
  deviates: { name: "Deviates", passes: ({ standing }) => standing === "deviates" },
  issues: { name: "Does not meet", passes: ({ standing }) => standing && standing !== "meets" },
  unreviewed: { name: "Not reviewed", passes: ({ reviewed }) => !reviewed },
};

export class Grid extends StreamedStore {
  /** The server's description: title, documents, aspects and progress. Null until it has come. */
  about = null;
  #cells = new Map();
  #summaries = new Map();
  #cellChanges = Promise.resolve();
  #isPolling = false;

  /** Streams the grid until `signal` is aborted. */
  constructor(id, signal) {
    super(signal);
    this.id = id;
    // A document that is deleted or retried changes the grid, even one that is done.
    let seen = "";
    library.subscribe(() => {
      const states = this.about?.documents.map(({ id }) => stateOf(library.get(id))).join();
      if (states && states !== seen && this.#disagreesWithLibrary()) this.connect();
      seen = states;
    }, signal);
    this.connect();
    const timer = setInterval(() => this.#poll(), POLL_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    addEventListener("visibilitychange", () => this.#poll(), { signal });
  }

  column(aspect) {
    return this.about.columns.find(({ name }) => name === aspect);
  }

  entries(documentId) {
    return [...(this.#cells.get(documentId)?.values() ?? [])];
  }

  get standards() {
    return this.about.columns.filter(({ standard }) => standard).length;
  }

  /** `{aspect, cell, reviewed, warning, standing}`, or undefined for a cell that has not been read. */
  entry(documentId, aspect) {
    return this.#cells.get(documentId)?.get(aspect);
  }

  summary(aspect) {
    return this.#summaries.get(aspect);
  }

  isOutlier(documentId, aspect) {
    return this.summary(aspect)?.spread?.outliers.includes(documentId) ?? false;
  }

  get reviewedCount() {
    let reviewed = 0;
    for (const row of this.#cells.values()) for (const entry of row.values()) reviewed += entry.reviewed;
    return reviewed;
  }

  async change(changes) {
    await api.changeGrid(this.id, changes);
    this.connect();
  }

  async retry() {
    await api.retryGrid(this.id);
    this.connect();
  }

  /** Changes go one after another, so that an older summary never replaces a newer one. */
  changeCell(documentId, aspect, changes) {
    const send = async () => {
      const entry = await api.changeGridCell(this.id, documentId, aspect, changes);
      this.#put([entry], [entry.summary]);
      const isOnlyChange = entry.version === this.about.version + 1 && !this.about.columns.some(({ formula }) => formula);
      if (isOnlyChange) this.about.version = entry.version;
      else if (this.about.status === "done") this.connect();
      this.notify(entry);
    };
    this.#cellChanges = this.#cellChanges.then(send, send);
    return this.#cellChanges;
  }

  /** Its stream ends when it is read, but another tab, person or folder may change it after. */
  async #poll() {
    if (document.hidden || this.#isPolling || this.problem || this.about?.status !== "done") return;
    this.#isPolling = true;
    const now = await api.getGrid(this.id).catch((error) => ({ isGone: error.status === 404 }));
    this.#isPolling = false;
    if (now.isGone || now.version > this.about.version) this.connect();
  }

  #disagreesWithLibrary() {
    return this.about.documents.some(
      (document) => stateOf(document) !== stateOf(library.get(document.id)),
    );
  }

  async read(signal) {
    for await (const { event, data } of api.gridEvents(this.id, signal)) {
      if (event === "done") return true;
      if (event === "error") throw new ApiError(data.detail, data.code === "grid_not_found" ? 404 : 0);
      if (data.is_whole) for (const known of [this.#cells, this.#summaries]) known.clear();
      this.about = data.grid;
      this.problem = null;
      this.#put(data.cells, data.summaries);
      this.notify();
    }
    return false;
  }

  #put(entries, summaries) {
    for (const entry of entries) {
      const id = entry.cell.document_id;
      if (!this.#cells.has(id)) this.#cells.set(id, new Map());
      this.#cells.get(id).set(entry.aspect, entry);
    }
    for (const summary of summaries) this.#summaries.set(summary.aspect, summary);
  }
}

function stateOf(document) {
  const status = document?.status ?? "deleted";
  return status === "failed" || status === "deleted" ? status : "usable";
}

const alphabet = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/**
 * `filter` is `{words, show, aspect}`, and `sort` is null or `{aspect, descending}`. The row that is
 * being worked on, `keptId`, stays when a tick or a correction takes it out of the filter.
 */
export function shownRows(grid, filter, sort, keptId) {
  const { documents } = grid.about;
  const ordered = sort ? sorted(grid, sort) : documents;
  const words = filter.words.trim().toLowerCase();
  if (!words && filter.show === "all") return ordered;
  const aspects = filter.aspect ? [filter.aspect] : grid.about.aspects;
  return ordered.filter(({ id, name }) => {
    const isNamed = !words || (!filter.aspect && name.toLowerCase().includes(words));
    if (id === keptId || (isNamed && filter.show === "all")) return true;
    return aspects.some((aspect) => {
      const entry = grid.entry(id, aspect);
      if (!entry || !FILTERS[filter.show].passes(entry, grid)) return false;
      return isNamed || entry.cell.text.toLowerCase().includes(words);
    });
  });
}

/** Values that compare come first, then texts, then doubts and gaps, whichever the direction. */
function sorted(grid, { aspect, descending }) {
  const magnitudes = grid.summary(aspect)?.magnitudes ?? [];
  const keyed = grid.about.documents.map((document, at) => {
    if (aspect === null) return { document, rank: 0, number: 0, text: document.name };
    const { status, text = "" } = grid.entry(document.id, aspect)?.cell ?? {};
    const number = magnitudes[at] ?? null;
    const rank = number === null ? ({ found: 1, unsure: 2, not_stated: 3 }[status] ?? 4) : 0;
    return { document, rank, number: number ?? 0, text };
  });
  const direction = descending ? -1 : 1;
  keyed.sort(
    (a, b) =>
      a.rank - b.rank || direction * (a.number - b.number || alphabet.compare(a.text, b.text)),
  );
  return keyed.map(({ document }) => document);
}
