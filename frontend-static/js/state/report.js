// One report, kept up to date while it is written.

import * as api from "../api.js";
import { Store } from "./store.js";

const RECONNECT_MS = 3000;

export const isUnderWay = ({ status }) => status === "queued" || status === "running";

export class Report extends Store {
  /** The report as the server gives it. Null until it has come. */
  about = null;
  /** Why the report cannot be followed just now, if it cannot. */
  problem = null;
  #signal;
  #following = null;

  /** Follows the report until `signal` is aborted. */
  constructor(id, signal) {
    super();
    this.id = id;
    this.#signal = signal;
    this.#follow();
  }

  async cancel() {
    await api.cancelReport(this.id).finally(() => this.#follow());
  }

  async retry() {
    await api.retryReport(this.id).finally(() => this.#follow());
  }

  async #follow() {
    this.#following?.abort();
    this.#following = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#following.signal]);
    while (!signal.aborted && !(await this.#read(signal))) {
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
    }
  }

  /** Resolves to false if the stream broke off, and is worth another try. */
  async #read(signal) {
    const load = async () => this.#keep(await api.getReport(this.id, signal));
    try {
      await load();
      if (!isUnderWay(this.about)) return true;
      for await (const { event, data } of api.followReport(this.id, signal)) {
        if (event === "progress" && isUnderWay(data)) this.#keep({ ...this.about, ...data });
        else if (!this.#has(event, data)) await load();
        if (!isUnderWay(this.about)) return true;
      }
    } catch (error) {
      if (signal.aborted) return true;
      if (error instanceof api.ApiError) return this.#fail(error.message, error.status === 404);
    }
    return this.#fail("The connection to the server broke off. Trying again…", false);
  }

  /** A new stream tells of the sections that were finished before it. */
  #has(event, { part, chapter, position, section }) {
    if (event !== "section") return false;
    const known = part === "chapter" ? this.about.chapters[chapter]?.sections[position] : this.about[part];
    return known?.markdown === section.markdown;
  }

  #keep(about) {
    this.about = about;
    this.problem = null;
    this.notify();
  }

  #fail(problem, isFinal) {
    this.problem = problem;
    this.notify();
    return isFinal;
  }
}
