import { ApiError } from "../api.js";
import { Store } from "./store.js";

const RECONNECT_MS = 3000;
const BROKE_OFF = "The connection to the server broke off. Trying again…";

/**
 * State that a stream of events keeps up to date. A subclass has `read(signal)`, which resolves
 * to true once there is no more to wait for.
 */
export class Followed extends Store {
  /** Why it cannot be followed just now, if it cannot. */
  problem = null;
  #signal;
  #following = null;

  /** All following ends when `signal` is aborted. */
  constructor(signal) {
    super();
    this.#signal = signal;
  }

  /** Starts afresh, and again whenever the stream breaks off. */
  async follow() {
    this.#following?.abort();
    this.#following = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#following.signal]);
    while (!signal.aborted && !(await this.#attempt(signal))) {
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
    }
  }

  /** Resolves to false if it is worth another try. */
  async #attempt(signal) {
    try {
      if (await this.read(signal)) return true;
    } catch (error) {
      if (signal.aborted) return true;
      if (error instanceof ApiError) return this.#fail(error.message, error.status === 404);
    }
    return this.#fail(BROKE_OFF, false);
  }

  #fail(problem, isFinal) {
    this.problem = problem;
    this.notify();
    return isFinal;
  }
}
