// The icons, and the buttons that are only an icon.

import { h, svg } from "./dom.js";

// Strokes on a 20 by 20 grid.
const PATHS = {
  alert: "M10 3 2.5 16.5h15ZM10 8v4m0 2.2v.1",
  arrow: "M4 10h12m-5-5 5 5-5 5",
  bookmark: "M5 3h10v14l-5-3.5L5 17Z",
  check: "m4 10.5 4 4 8-9",
  chip: "M5.5 5.5h9v9h-9ZM8 2.5v3m4-3v3m-4 9v3m4-3v3M2.5 8h3m-3 4h3m9-4h3m-3 4h3",
  close: "m5 5 10 10M15 5 5 15",
  columns: "M3 4h5.5v12H3Zm8.5 0H17v12h-5.5Z",
  copy: "M7 7h10v10H7Zm6-3V3H3v10h1",
  download: "M10 3v10M6 9l4 4 4-4M3.5 13v4h13v-4",
  edit: "m3.5 16.5 1-4 9-9 3 3-9 9Zm8-11 3 3",
  external: "M11 3.5h5.5V9m0-5.5L9 11M8 5H3.5v11.5H15V12",
  file: "M5 2.5h6.5L15 6v11.5H5Zm6 0v4h4",
  fit: "M3.5 7.5v-4h4m5 0h4v4m0 5v4h-4m-5 0h-4v-4",
  folder: "M2.5 4.5h5l2 2h8v9.5h-15Z",
  "folder-plus": "M2.5 4.5h5l2 2h8v9.5h-15ZM10 9v4.5m-2.25-2.25h4.5",
  "folder-up": "M2.5 4.5h5l2 2h8v9.5h-15ZM10 14V9m-2.25 2.25L10 9l2.25 2.25",
  grid: "M3 4h14v12H3Zm0 4h14M3 12h14M8 4v12",
  left: "m12 4.5-5.5 5.5 5.5 5.5",
  map: "M2.5 5.5v11l5-2 5 2 5-2v-11l-5 2-5-2Zm5-2v11m5-9v11",
  menu: "M3 5.5h14M3 10h14M3 14.5h14",
  minus: "M4 10h12",
  person: "M10 3a3.25 3.25 0 1 0 0 6.5A3.25 3.25 0 0 0 10 3ZM4 17c0-6 12-6 12 0",
  plus: "M10 4v12M4 10h12",
  report: "M4.5 2.5h11v15h-11Zm3 4h5m-5 3.5h5m-5 3.5h3",
  retry: "M4 10a6 6 0 1 0 2-4.5L4 7.5m0-4v4h4",
  right: "m8 4.5 5.5 5.5L8 15.5",
  send: "M10 16V4M5 9l5-5 5 5",
  stop: "M6 6h8v8H6Z",
  trash: "M3.5 5.5h13M8 5.5V3h4v2.5M5 5.5 6 17h8l1-11.5",
  upload: "M10 13V3M6 7l4-4 4 4M3.5 13v4h13v-4",
  zoom: "M9 3.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11Zm4 9.5 4 4M9 7v4M7 9h4",
};

export function icon(name) {
  const attributes = { viewBox: "0 0 20 20", "aria-hidden": "true" };
  return svg(`svg.icon.icon-${name}`, attributes, svg("path", { d: PATHS[name] }));
}

export function iconButton(name, label, onclick) {
  return h(
    "button.icon-button",
    { type: "button", "aria-label": label, title: label, onclick },
    icon(name),
  );
}

export const logo = () => h("img", { src: new URL("../../icon.svg", import.meta.url).pathname, alt: "" });
