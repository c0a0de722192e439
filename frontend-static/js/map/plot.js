// The map itself. It is drawn in pixels, so dots and names keep their size at any zoom.

import { fill, h, oncePerFrame, svg } from "../ui/dom.js";
import { capitalize } from "../ui/format.js";
import { iconButton } from "../ui/icons.js";
import { Labels } from "./labels.js";

// All ten edges of every document would be a grey web. A selected one shows them all.
const EDGES_AT_REST = 2;
// With more dots in sight, a name could be any of theirs, and the clusters' names say more.
const MOST_DOTS_NAMED = 250;
// So few selected or found documents are all named, even over other dots.
const MOST_PROMINENT = 8;
const BLOT_PX = 12;
const REACH_PX = 16;
const ZOOM_STEP = 1.6;
const DESCRIPTION = "Map of the library. The list has the same documents and clusters.";

const MOST_ZOOM = 40;
// A press that moves less far is a click.
const CLICK_PX = 5;
const WHEEL_PX_TO_DOUBLE = 300;
// A trackpad's pinch arrives as a wheel with the control key, in far smaller steps.
const PINCH_PX_TO_DOUBLE = 60;
const WHEEL_LINE_PX = 20;

const ROUNDS = 24;
// Steps of this angle never repeat a direction.
const GOLDEN_ANGLE = 2.4;

export function plotView(map, signal) {
  const [areas, edges, dots, labels] = ["areas", "edges", "dots", "labels"].map((name) =>
    svg(`g.map-${name}`),
  );
  const surface = svg("svg", { role: "img", "aria-label": DESCRIPTION }, areas, edges, dots, labels);
  const camera = new Camera(surface, { onMove, onClick, onHover });
  const controls = h(
    "div.map-zoom",
    {},
    iconButton("plus", "Zoom in", () => camera.zoom(ZOOM_STEP)),
    iconButton("minus", "Zoom out", () => camera.zoom(1 / ZOOM_STEP)),
    iconButton("fit", "Show the whole map", () => camera.reset()),
  );
  const tip = h("p.map-tip", { hidden: true, dir: "auto" });
  let scene = null;
  let inSight = [];
  let hovered = null;
  const redraw = oncePerFrame(draw);

  function draw() {
    const { width, height } = surface.getBoundingClientRect();
    if (!width || !map.graph) return;
    if (scene?.nodes !== map.nodes || scene.width !== width || scene.height !== height) {
      scene = { ...arrange(map, width, height), covered: boxOf(controls) };
      fill(dots, scene.marks.map(({ circle }) => circle));
    }
    const radius = Math.min(8, scene.radius * camera.scale ** 0.35);
    const margin = Math.min(42, (scene.radius * 3.4 + 2) * camera.scale ** 0.8);
    for (const mark of scene.marks) drawDot(mark, radius);
    inSight = scene.marks.filter(({ x, y }) => x > 0 && y > 0 && x < width && y < height);
    const clusters = Map.groupBy(inSight, ({ node }) => node.group);
    for (const group of clusters.keys()) if (!group.id) clusters.delete(group);
    const isCrowded = inSight.length > MOST_DOTS_NAMED;
    fill(areas, [...clusters].map(([group, marks]) => area(group, marks, margin, isCrowded)));
    const own = scene.links.filter(({ ends }) => ends.some(isSelected));
    const strong = scene.links.filter(({ isStrong }) => isStrong);
    fill(edges, lines("path", strong), lines("path.own", own));
    drawLabels(clusters, own, radius, margin);
  }

  function drawDot(mark, radius) {
    const { circle, node, home } = mark;
    mark.x = home.x * camera.scale + camera.x;
    mark.y = home.y * camera.scale + camera.y;
    circle.cx.baseVal.value = mark.x;
    circle.cy.baseVal.value = mark.y;
    circle.r.baseVal.value = radius + (isSelected(mark) ? 1.5 : 0);
    circle.classList.toggle("selected", isSelected(mark));
    circle.classList.toggle("faded", !map.matches(node) && !isSelected(mark));
  }

  function drawLabels(clusters, ownLinks, radius, margin) {
    const placed = new Labels(scene, inSight, radius, scene.covered);
    for (const [group, marks] of clusters) placed.addCluster(group, marks, margin);
    const near = new Set(ownLinks.flatMap(({ ends }) => ends));
    const shown = inSight.filter((mark) => map.matches(mark.node) || isSelected(mark));
    const few = (marks) => (marks.length <= MOST_PROMINENT ? marks : []);
    const prominent = new Set([...few(shown.filter(isSelected)), ...few(map.query ? shown : [])]);
    const others = shown.length <= MOST_DOTS_NAMED ? shown : [];
    for (const mark of new Set([...prominent, ...others.filter((one) => near.has(one)), ...others]))
      placed.addDocument(mark.node, mark, prominent.has(mark));
    fill(labels, placed.nodes);
  }

  const isSelected = ({ node }) => map.selected.has(node.id);

  /** A dot is small, so a pointer near it will do. */
  function markAt(target, point) {
    if (target.dataset.id) return inSight.find(({ node }) => node.id === target.dataset.id);
    const near = point ? inSight.filter((mark) => distance(mark, point) < REACH_PX) : [];
    return near.sort((a, b) => distance(a, point) - distance(b, point))[0];
  }

  function onMove() {
    onHover(surface, null);
    redraw();
  }

  function onClick(target, point) {
    const group = map.groups.find(({ id }) => id === target.dataset.cluster);
    const mark = markAt(target, point);
    if (group || mark) map.toggle(group?.nodes ?? [mark.node]);
  }

  function onHover(target, point) {
    const mark = target.dataset.cluster ? undefined : markAt(target, point);
    if (mark === hovered) return;
    hovered = mark;
    surface.classList.toggle("pointing", Boolean(mark));
    tip.hidden = !mark;
    if (!mark) return;
    fill(tip, mark.node.name, mark.node.kind && h("p.map-note", {}, capitalize(mark.node.kind)));
    const { width, height } = boxOf(tip);
    tip.style.left = `${Math.max(0, Math.min(mark.x - width / 2, scene.width - width))}px`;
    tip.style.top = `${Math.max(0, mark.y - height - REACH_PX)}px`;
  }

  const resizing = new ResizeObserver(redraw);
  const node = h("div.map-plot", {}, surface, controls, tip);
  resizing.observe(node);
  signal.addEventListener("abort", () => resizing.disconnect());
  document.fonts.addEventListener("loadingdone", redraw, { signal });
  map.subscribe(redraw, signal);
  return node;
}

function boxOf({ offsetLeft, offsetTop, offsetWidth, offsetHeight }) {
  return { x: offsetLeft, y: offsetTop, width: offsetWidth, height: offsetHeight };
}

/** Where everything is when the whole map is in sight. */
function arrange({ nodes, graph }, width, height) {
  const radius = Math.max(2.2, Math.min(7, Math.sqrt((width * height) / nodes.size) / 10));
  // A few documents keep to the middle, where the eye can take them in together.
  const reach = Math.min(1, 0.35 + nodes.size / 25);
  const size = { x: (width - Math.min(200, width / 4)) * reach, y: (height - 130) * reach };
  const marks = [...nodes.values()].map((node) => ({
    node,
    home: { x: width / 2 + (node.x - 0.5) * size.x, y: height / 2 + (node.y - 0.5) * size.y },
    circle: svg(`circle.${node.group.hue}`),
  }));
  spread(marks.map(({ home }) => home), radius * (nodes.size < 100 ? 4.4 : 2.6));
  return { nodes, width, height, radius, marks, links: linksBetween(marks, graph.edges) };
}

function linksBetween(marks, edges) {
  const byId = new Map(marks.map((mark) => [mark.node.id, mark]));
  const counts = new Map();
  const countAt = (mark) => counts.set(mark, (counts.get(mark) ?? 0) + 1).get(mark);
  return edges
    .toSorted((a, b) => b.similarity_score - a.similarity_score)
    .map(({ source_id, target_id }) => [byId.get(source_id), byId.get(target_id)])
    .filter((ends) => ends.every(Boolean))
    .map((ends) => ({ ends, isStrong: Math.min(...ends.map(countAt)) <= EDGES_AT_REST }));
}

const at = ({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`;

function lines(selector, links) {
  return svg(selector, { d: links.map(({ ends }) => `M${at(ends[0])}L${at(ends[1])}`).join("") });
}

/** One stroke of round blots, so that it is no darker where they overlap. */
function area(group, marks, margin, isCrowded) {
  // Blots that lie almost on top of each other add nothing, and are slow to paint.
  const square = ({ home }) => [home.x, home.y].map((side) => Math.round(side / BLOT_PX)).join();
  const apart = new Map(marks.map((mark) => [isCrowded ? square(mark) : mark, mark]));
  const d = [...apart.values()].map((mark) => `M${at(mark)}h0`).join("");
  return svg(`path.${group.hue}`, { d, "stroke-width": 2 * margin });
}

/**
 * Pans and zooms with a mouse, a trackpad or fingers. A point of the whole map, as it fits
 * `surface`, is drawn at `scale * point + offset`.
 */
class Camera {
  scale = 1;
  x = 0;
  y = 0;
  #surface;
  #onMove;
  #pointers = new Map();
  #press = null;

  /** `onClick(target, point)` and `onHover(target, point)` get pixels inside `surface`. */
  constructor(surface, { onMove, onClick, onHover }) {
    this.#surface = surface;
    this.#onMove = onMove;
    const on = (type, listener) => surface.addEventListener(type, listener, { passive: false });
    on("wheel", (event) => this.#wheel(event));
    on("pointerdown", (event) => event.button === 0 && this.#down(event));
    on("pointermove", (event) =>
      this.#pointers.has(event.pointerId)
        ? this.#drag(event)
        : onHover(event.target, this.#point(event)),
    );
    on("pointerleave", () => onHover(surface, null));
    on("pointerup", () => this.#press && onClick(this.#press.target, this.#press.point));
    on("lostpointercapture", ({ pointerId }) => {
      this.#pointers.delete(pointerId);
      this.#press = null;
    });
  }

  zoom(factor, about = this.#middle()) {
    const scale = Math.min(MOST_ZOOM, Math.max(1, this.scale * factor));
    const ratio = scale / this.scale;
    this.scale = scale;
    this.#moveTo(about.x - (about.x - this.x) * ratio, about.y - (about.y - this.y) * ratio);
  }

  reset() {
    this.scale = 1;
    this.#moveTo(0, 0);
  }

  /** The map can be pushed halfway out of sight, but never lost. */
  #moveTo(x, y) {
    const middle = this.#middle();
    const held = (offset, half) => Math.min(half, Math.max(half - 2 * half * this.scale, offset));
    this.x = held(x, middle.x);
    this.y = held(y, middle.y);
    this.#onMove();
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? WHEEL_LINE_PX : 1);
    const toDouble = event.ctrlKey ? PINCH_PX_TO_DOUBLE : WHEEL_PX_TO_DOUBLE;
    this.zoom(2 ** (-pixels / toDouble), this.#point(event));
  }

  #down(event) {
    const point = this.#point(event);
    this.#press = this.#pointers.size ? null : { target: event.target, point };
    this.#pointers.set(event.pointerId, point);
    this.#surface.setPointerCapture(event.pointerId);
  }

  #drag(event) {
    const [was, now] = [this.#pointers.get(event.pointerId), this.#point(event)];
    if (this.#press && distance(this.#press.point, now) < CLICK_PX) return;
    this.#press = null;
    const other = [...this.#pointers.values()].find((point) => point !== was);
    this.#pointers.set(event.pointerId, now);
    const part = 1 / this.#pointers.size;
    this.#moveTo(this.x + (now.x - was.x) * part, this.y + (now.y - was.y) * part);
    if (!other) return;
    const between = { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 };
    this.zoom(distance(now, other) / Math.max(1, distance(was, other)), between);
  }

  #point({ clientX, clientY }) {
    const { left, top } = this.#surface.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  #middle() {
    return { x: this.#surface.clientWidth / 2, y: this.#surface.clientHeight / 2 };
  }
}

function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** Pushes apart the `{x, y}` that are nearer than `gap`. Copies of a document share one spot. */
function spread(points, gap) {
  points.forEach((point, at) => {
    point.x += Math.cos(at * GOLDEN_ANGLE) * gap * 0.05;
    point.y += Math.sin(at * GOLDEN_ANGLE) * gap * 0.05;
  });
  for (let round = 0; round < ROUNDS; round++) {
    const sorted = points.toSorted((a, b) => a.x - b.x);
    sorted.forEach((point, at) => {
      for (let next = at + 1; sorted[next]?.x - point.x < gap; next++)
        pushApart(point, sorted[next], gap);
    });
  }
}

function pushApart(a, b, gap) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const apart = Math.sqrt(dx * dx + dy * dy);
  if (!apart || apart >= gap) return;
  const push = (gap - apart) / apart / 2;
  a.x -= dx * push;
  a.y -= dy * push;
  b.x += dx * push;
  b.y += dy * push;
}
