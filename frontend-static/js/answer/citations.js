// Citations as things to click, named the way one answer names its documents.

import { library } from "../state/library.js";
import { h } from "../ui/dom.js";
import { viewer } from "../viewer/viewer.js";

// As many as there are --doc-N colours in base.css.
const COLOURS = 5;

export class Sources {
  #columns;
  #cited = new Set();

  /** `columns` are `{document_id, name, tag}`. */
  constructor(columns) {
    this.#columns = columns;
  }

  name(id) {
    return this.#column(id)?.name ?? library.get(id)?.name ?? "Deleted document";
  }

  /** The document's letter, in its colour. */
  tag(id) {
    return h(`span.tag.${this.colour(id)}`, { "aria-hidden": "true" }, this.letter(id));
  }

  colour(id) {
    return `doc-${Math.max(0, this.#columns.indexOf(this.#column(id))) % COLOURS}`;
  }

  /** A button with any content that opens the cited page. */
  link(selector, citation, attributes, ...content) {
    const onclick = () => viewer.open(citation, button, this.tag(citation.document_id));
    const button = h(selector, { type: "button", onclick, ...attributes }, ...content);
    button.classList.add(this.colour(citation.document_id));
    return button;
  }

  /** "A p. 5", or "p. 5" where the document goes without saying. */
  chip(citation, { lettered = true } = {}) {
    const id = citation.document_id;
    const label = `${this.name(id)}, page ${citation.page}${citation.ocr ? ", read by OCR" : ""}`;
    const title = citation.quote ? `${label}: “${citation.quote}”` : label;
    const letter = lettered && h("b", {}, this.letter(id));
    this.#cited.add(id);
    return this.link(
      "button.cite",
      citation,
      { "aria-label": label, title },
      letter,
      pageLabel(citation),
    );
  }

  /**
   * Gives the function that turns each mark of one paragraph into a chip. A mark takes the first
   * unused citation of its document and page; with none, it opens the page without a highlight.
   */
  forMarks(citations) {
    const unused = [...citations];
    return (tag, page) => {
      const id = this.#columns.find((column) => column.tag === tag)?.document_id;
      if (!id) return null;
      const fits = (citation) => citation.document_id === id && citation.page === page;
      const index = unused.findIndex(fits);
      const citation = index < 0 ? citations.findLast(fits) : unused.splice(index, 1)[0];
      return this.chip(citation ?? { document_id: id, page });
    };
  }

  /** Says which letter is which, for the documents cited so far. */
  legend() {
    const cited = this.#columns.filter(({ document_id }) => this.#cited.has(document_id));
    const items = cited.map(({ document_id, name }) => h("li", {}, this.tag(document_id), name));
    return items.length ? h("ul.legend", { "aria-label": "Sources" }, items) : null;
  }

  letter(id) {
    return this.#column(id)?.tag.replace(/^Doc/, "") ?? "?";
  }

  #column(id) {
    return this.#columns.find(({ document_id }) => document_id === id);
  }
}

export function pageLabel({ page, locator }) {
  return locator ?? `p.\u00a0${page}`;
}
