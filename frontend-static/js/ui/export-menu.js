// A button that opens a list of file formats, and saves the one chosen.

import { fetchFile } from "../http.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { announce, showError } from "./notices.js";

const FORMATS = {
  xlsx: "Excel workbook",
  csv: "CSV",
  docx: "Word document",
  pdf: "PDF",
  md: "Markdown",
  json: "JSON",
};

export const TABLE_FORMATS = ["xlsx", "csv", "md", "json"];

// The browser has long begun to save the file by then.
const KEEP_FILE_MS = 60_000;
const GAP = 4;

/**
 * `exportMenu(TABLE_FORMATS, (format) => url, "Export table")`.
 * `urlOf` may also give `{url, body}`, which is sent as a POST.
 */
export function exportMenu(formats, urlOf, label = "Export", sign = "download") {
  const items = formats.map((format) =>
    h(
      "button",
      { type: "button", role: "menuitem", onclick: () => save(format) },
      FORMATS[format],
      h("span.export-extension", { "aria-hidden": "true" }, `.${format}`),
    ),
  );
  const menu = h("div.export-list", { popover: true, role: "menu", "aria-label": label }, items);
  const button = h(
    "button.text-button",
    { type: "button", "aria-haspopup": "menu" },
    icon(sign),
    label,
  );
  button.popoverTargetElement = menu;

  menu.addEventListener("beforetoggle", ({ newState }) => {
    if (newState === "open") requestAnimationFrame(() => (place(menu, button), items[0].focus()));
  });
  menu.addEventListener("keydown", (event) => {
    if (event.key === "Tab") menu.hidePopover();
    const at = items.indexOf(document.activeElement);
    const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 };
    if (!(event.key in next)) return;
    event.preventDefault();
    items.at(next[event.key]).focus();
  });

  async function save(format) {
    menu.hidePopover();
    button.ariaBusy = "true";
    try {
      const request = urlOf(format);
      saveFile(await fetchFile(request.url ?? request, request.body));
    } catch (error) {
      showError(error);
    } finally {
      button.ariaBusy = null;
    }
  }

  return h("span.export-menu", {}, button, menu);
}

/** Under the button if there is room, else above it, and never off the side. */
function place(menu, button) {
  const { top, bottom, left } = button.getBoundingClientRect();
  const fitsBelow = bottom + menu.offsetHeight + 2 * GAP <= innerHeight;
  menu.style.top = `${fitsBelow ? bottom + GAP : top - GAP - menu.offsetHeight}px`;
  menu.style.left = `${Math.min(left, innerWidth - menu.offsetWidth - 2 * GAP)}px`;
}

export function saveFile(file) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
  announce(`Saved ${file.name}.`);
}
