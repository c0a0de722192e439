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
