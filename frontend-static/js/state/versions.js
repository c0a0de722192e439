// Uploads that turned out to look like another version of a document.

import * as api from "../api.js";
import { library } from "./library.js";
import { Store } from "./store.js";

class VersionOffers extends Store {
  #waiting = new Set();
  #isLooking = false;
  #seenPairs = new Set();
  #offers = [];

  constructor() {
    super();
    library.added.subscribe(({ id }) => {
      this.#waiting.add(id);
      this.#look();
    });
    library.subscribe(() => {
      if (this.#offers.length) this.notify();
      this.#look();
    });
  }

  /** `{id, other}` for each, oldest first, while both documents exist. */
  get offers() {
    return this.#offers.filter(({ id, other }) => library.get(id) && library.get(other.document_id));
  }

  dismiss(offers) {
    this.#offers = this.#offers.filter((offer) => !offers.includes(offer));
    this.notify();
  }

  /** One at a time, and the newest first, so that of two drafts the second names the first. */
  async #look() {
    const next = () => [...this.#waiting].findLast((id) => library.get(id)?.status !== "queued");
    if (this.#isLooking) return;
    this.#isLooking = true;
    for (let id; !isReading() && (id = next()); ) {
      this.#waiting.delete(id);
      const [other] = await this.#versionsOf(id);
      const pair = [id, other?.document_id].sort().join();
      if (!other || this.#seenPairs.has(pair)) continue;
      this.#seenPairs.add(pair);
      this.#offers = [...this.#offers, { id, other }];
      this.notify();
    }
    this.#isLooking = false;
  }

  async #versionsOf(id) {
    if (!library.get(id) || library.get(id).status === "failed") return [];
    try {
      return await api.listVersions(id);
    } catch (error) {
      // Nobody asked for the offer, so nobody is told that it could not be made.
      if (error instanceof api.ApiError) return [];
      throw error;
    }
  }
}

/** Reading comes first, except for scans, which may take minutes. */
function isReading() {
  const isNext = ({ status, progress }) => status === "queued" && !progress;
  return library.uploads.some(({ error }) => !error) || library.documents.some(isNext);
}

export const versionOffers = new VersionOffers();
