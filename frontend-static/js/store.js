// What all state is built on: subscriptions, streams of events, and the tab's storage.

import { ApiError, sleep } from "./http.js";

const RECONNECT_MS = 3000;
const DISCONNECTED = "The connection to the server broke off. Trying again…";
const TAB_KEYS = { selectedDocuments: "chosen-documents", shownFolder: "shown-folder" };

/** State that tells its subscribers when it has changed. */
export class Store {
  #listeners = new Set();

  /** Calls `listener` after each change, until `signal` is aborted. */
  subscribe(listener, signal) {
    this.#listeners.add(listener);
    signal?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  notify(detail) {
    for (const listener of [...this.#listeners]) listener(detail);
  }
}

/**
 * State that a stream of events keeps up to date. A subclass has `read(signal)`, which resolves
 * to true once there is no more to wait for.
 */
export class StreamedStore extends Store {
  /** Why the stream cannot be read just now, if it cannot. */
  problem = null;
  #signal;
  #connection = null;

  /** It disconnects for good when `signal` is aborted. */
  constructor(signal) {
    super();
    this.#signal = signal;
  }

  /** Starts afresh, and again whenever the stream breaks off. */
  async connect() {
    this.#connection?.abort();
    this.#connection = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#connection.signal]);
    while (!signal.aborted && !(await this.#attempt(signal))) {
      await sleep(RECONNECT_MS);
    }
  }

  /** Resolves to false if it should be tried again. */
  async #attempt(signal) {
    try {
      if (await this.read(signal)) return true;
    } catch (error) {
      if (signal.aborted) return true;
      if (error instanceof ApiError) return this.#fail(error.message, error.status === 404);
    }
    return this.#fail(DISCONNECTED, false);
  }

  #fail(problem, isFinal) {
    this.problem = problem;
    this.notify();
    return isFinal;
  }
}

/** Text that this tab keeps through a reload, by the names in TAB_KEYS. */
export const tabStorage = {
  get: (name) => storage()?.getItem(TAB_KEYS[name]) ?? null,
  set(name, value) {
    if (value) storage()?.setItem(TAB_KEYS[name], value);
    else storage()?.removeItem(TAB_KEYS[name]);
  },
  clear() {
    for (const key of Object.values(TAB_KEYS)) storage()?.removeItem(key);
  },
};

/** Null in a browser that is set to keep nothing for a site. */
function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}
