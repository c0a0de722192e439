// Offering the redline of two documents that look like versions of one.

import { getRedline } from "../api.js";
import { library } from "../state/library.js";
import { notifyProblem } from "../state/problems.js";
import { versionOffers } from "../state/versions.js";
import { fill, h, setText } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { Sources } from "./citation.js";
import { openRedline } from "./redline.js";

/** `other` is one of the versions of the document `id`. */
export function redlineButton(id, other) {
  const ids = other.is_earlier ? [other.document_id, id] : [id, other.document_id];

  async function onclick() {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    try {
      const redline = await getRedline(...ids);
      if (redline.changes.length) openRedline(redline, new Sources([redline.before, redline.after]));
      else button.replaceWith(h("p.version-same", { role: "status" }, "Their text is the same."));
    } catch (error) {
      notifyProblem(error);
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
