// The review queue: the entries of one status, and the filter's statistics.

import * as api from "../api.js";
import { chats } from "./chats.js";
import { notifyProblem } from "./problems.js";
import { Store } from "./store.js";

export class Reviews extends Store {
  #next = null;
  #loads = 0;
  status = "pending";
  /** Null until they have been fetched. */
  items = null;
  statistics = null;

  get hasMore() {
    return Boolean(this.#next);
  }

  async load({ status = this.status, more = false } = {}) {
    const load = ++this.#loads;
    try {
      const [page, statistics] = await Promise.all([
        api.listReviews(status, more ? this.#next : null),
        api.reviewStatistics(),
      ]);
      if (load !== this.#loads) return;
      const items = more ? [...this.items, ...page.items] : page.items;
      Object.assign(this, { status, items, statistics });
      this.#next = page.next;
      this.notify();
    } catch (error) {
      notifyProblem(error);
    }
  }

  async rule(id, status) {
    await api.ruleOnReview(id, status);
    chats.outdate();
    this.items = this.items.filter((item) => item.id !== id);
    this.statistics = await api.reviewStatistics();
    this.notify();
  }

  /** Resolves to `{kept, dropped, pending}`. */
  async resolveClear() {
    const resolved = await api.resolveReviews();
    chats.outdate();
    await this.load();
    return resolved;
  }
}
