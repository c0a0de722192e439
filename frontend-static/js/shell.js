// The three panes (sidebar, routed view and viewer), and the pages that an address can name.

import { historyView } from "./chat/history.js";
import { gridsView } from "./grid/form.js";
import { gridView } from "./grid/grid.js";
import { languageModelView } from "./language-model.js";
import { libraryView } from "./library/documents.js";
import { mapView } from "./map/map.js";
import { memoryView } from "./memory.js";
import { reportsView } from "./report/form.js";
import { reportView } from "./report/report.js";
import { reviewView } from "./review.js";
import { GRIDS, LANGUAGE_MODEL, MAP, MEMORY, NEW_CHAT, REPORTS, REVIEW, routedId } from "./routes.js";
import { accountView } from "./sign-in.js";
import { session } from "./state/session.js";
import { h } from "./ui/dom.js";
import { icon, iconButton, logo } from "./ui/icons.js";
import { drawer, onePane, twoPanes } from "./ui/layout.js";
import { viewer } from "./viewer/viewer.js";

const PAGES = [
  { route: GRIDS, name: "Grids", icon: "grid", view: gridsView },
  { route: REPORTS, name: "Reports", icon: "report", view: reportsView },
  { route: MAP, name: "Map", icon: "map", view: mapView },
  { route: MEMORY, name: "Memory", icon: "bookmark", view: memoryView },
  { route: REVIEW, name: "Repetition review", icon: "copy", view: reviewView },
  { route: LANGUAGE_MODEL, name: "Language model", icon: "chip", view: languageModelView },
];

/** The page that the address names, if any. */
export function routedPage() {
  if (routedId("grids")) return { view: gridView };
  if (routedId("reports")) return { view: reportView };
  return PAGES.find(({ route }) => route === location.hash);
}

function pageLinks() {
  const offered = PAGES.filter(({ route }) => route !== LANGUAGE_MODEL || session.is_admin);
  const links = offered.map((page) => h("a", { href: page.route }, icon(page.icon), page.name));
  function update() {
    for (const link of links) link.ariaCurrent = link.hash === location.hash ? "page" : null;
  }
  addEventListener("hashchange", update);
  update();
  return h("nav.page-links", { "aria-label": "More" }, links);
}

export function shell() {
  const main = h("main", { tabindex: -1 });
  const close = iconButton("close", "Close documents and chats", () => drawer.close());
  const sidebar = h(
    "aside.sidebar",
    {
      "aria-label": "Documents and chats",
      onclick: (event) => event.target.closest("a") && drawer.close(),
    },
    h(
      "header.brand",
      {},
      logo(),
      h("span", {}, "Abreast"),
      close,
    ),
    h("a.button.new-chat", { href: NEW_CHAT }, icon("plus"), "New chat"),
    libraryView(),
    historyView(),
    pageLinks(),
    accountView(),
  );
  const toQuestion = () => (main.querySelector("textarea") ?? main).focus();
  const skip = h("button.button.skip", { onclick: toQuestion }, "Skip to the question");
  const scrim = h("div.scrim", { onclick: () => drawer.close() });
  const node = h("div.shell", {}, skip, sidebar, scrim, main, viewer.node);

  function arrange() {
    const compact = onePane.matches || (twoPanes.matches && viewer.isOpen);
    const drawerOpen = compact && drawer.isOpen;
    const opening = drawerOpen && !node.classList.contains("drawer-open");
    node.classList.toggle("compact", compact);
    node.classList.toggle("drawer-open", drawerOpen);
    main.inert = skip.inert = drawerOpen || (onePane.matches && viewer.isOpen);
    viewer.node.inert = drawerOpen;
    if (opening) close.focus();
  }
  for (const query of [onePane, twoPanes]) query.addEventListener("change", arrange);
  for (const pane of [drawer, viewer]) pane.subscribe(arrange);
  viewer.subscribe(() => viewer.isOpen && drawer.close());
  arrange();
  closeViewerOnBack();

  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || document.querySelector("dialog[open]")) return;
    (drawer.isOpen ? drawer : viewer).close();
  });

  let showing = null;
  return {
    node,
    /** Replaces the view. `makeView(signal)` returns `{node, shown?}`; the signal ends its life. */
    show(makeView) {
      showing?.abort();
      showing = new AbortController();
      viewer.close();
      const view = makeView(showing.signal);
      main.replaceChildren(view.node);
      view.shown?.();
    },
  };
}

/** Where the viewer covers the screen it has an entry in the history, for as long as it is open. */
function closeViewerOnBack() {
  let isGoingBack = false;
  function keepInStep() {
    const hasEntry = history.state?.viewer;
    if (isGoingBack) return;
    if (viewer.isOpen && onePane.matches && !hasEntry) history.pushState({ viewer: true }, "");
    if (!viewer.isOpen && hasEntry) {
      isGoingBack = true;
      history.back();
    }
  }
  addEventListener("popstate", () => {
    if (!isGoingBack && !history.state?.viewer) viewer.close();
    isGoingBack = false;
    keepInStep();
  });
  viewer.subscribe(keepInStep);
  onePane.addEventListener("change", keepInStep);
  // The page may have been reloaded with the viewer open.
  keepInStep();
}
