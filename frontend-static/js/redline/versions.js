// Offering the redline of two documents that look like versions of one.

import { Sources } from "../answer/citations.js";
import * as api from "../api.js";
import { ApiError } from "../http.js";
import { library } from "../state/library.js";
import { Store } from "../store.js";
import { fill, h, setText } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { showError } from "../ui/notices.js";
import { openRedline } from "./redline.js";

/** Uploads that turned out to look like another version of a document. */
class VersionOffers extends Store {
  #waiting = new Set();
  #isChecking = false;
  #seenPairs = new Set();
  #offers = [];

  constructor() {
    super();
    library.added.subscribe(({ id }) => {
      this.#waiting.add(id);
      this.#check();
    });
    library.subscribe(() => {
      if (this.#offers.length) this.notify();
      this.#check();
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
  async #check() {
    const next = () => [...this.#waiting].findLast((id) => library.get(id)?.status !== "queued");
    if (this.#isChecking) return;
    this.#isChecking = true;
    for (let id; !isReading() && (id = next()); ) {
      this.#waiting.delete(id);
      const [other] = await this.#versionsOf(id);
      const pair = [id, other?.document_id].sort().join();
      if (!other || this.#seenPairs.has(pair)) continue;
      this.#seenPairs.add(pair);
      this.#offers = [...this.#offers, { id, other }];
      this.notify();
    }
    this.#isChecking = false;
  }

  async #versionsOf(id) {
    if (!library.get(id) || library.get(id).status === "failed") return [];
    try {
      return await api.listVersions(id);
    } catch (error) {
      // Nobody asked for the offer, so nobody is told that it could not be made.
      if (error instanceof ApiError) return [];
      throw error;
    }
  }
}

/** Reading comes first, except for scans, which may take minutes. */
function isReading() {
  const isNext = ({ status, progress }) => status === "queued" && !progress;
  return library.uploads.some(({ error }) => !error) || library.documents.some(isNext);
}

const versionOffers = new VersionOffers();

/** `other` is one of the versions of the document `id`. */
export function redlineButton(id, other) {
  const ids = other.is_earlier ? [other.document_id, id] : [id, other.document_id];

  async function onclick() {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    try {
      const redline = await api.getRedline(...ids);
      if (redline.changes.length) openRedline(redline, new Sources([redline.before, redline.after]));
      else button.replaceWith(h("p.version-same", { role: "status" }, "Their text is the same."));
    } catch (error) {
      showError(error);
    } finally {
      button.ariaBusy = null;
    }
  }

  const button = h("button.button.small.version-open", { onclick }, "See what changed");
  return button;
}

/** Shows one offer at a time, however many files were dropped. */
export function versionOffersView() {
  const node = h("aside.version-offers", { "aria-label": "Versions", "aria-live": "polite" });
  const more = h("button.text-button", {
    onclick: () => versionOffers.dismiss(versionOffers.offers),
  });
  let shown;

  versionOffers.subscribe(() => {
    const { offers } = versionOffers;
    more.hidden = offers.length < 2;
    setText(more, `Dismiss all ${offers.length}`);
    if (offers[0] === shown) return;
    shown = offers[0];
    fill(node, shown && offerBar(shown, more));
  });
  return node;
}

function offerBar(offer, more) {
  const { id, other } = offer;
  const { name } = library.get(id);
  const named = (name) => h("b", {}, h("bdi", {}, name));
  return h(
    "div.version-offer",
    {},
    h("p", {}, named(name), " looks like another version of ", named(other.name), "."),
    redlineButton(id, other),
    more,
    iconButton("close", "Dismiss this offer", () => versionOffers.dismiss([offer])),
  );
}
