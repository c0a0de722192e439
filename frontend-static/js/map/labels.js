// The names on the map. Those that matter most are placed first, and none covers another.

import { svg } from "../ui/dom.js";

// The same as in map.css.
const CLUSTER_TYPE = { font: '600 15px "Source Serif", Georgia, serif', height: 20, letters: 48 };
const DOCUMENT_TYPE = { font: "500 11.5px Inter, system-ui, sans-serif", height: 14, letters: 28 };
// Leaves room for three clusters' names side by side.
const MAP_PX_PER_LETTER = 22;
const THEME_LETTERS = 34;
const GAP_PX = 6;

const CELL_PX = 3;

const ruler = document.createElement("canvas").getContext("2d");

export class Labels {
  #dots;
  #texts;
  #width;
  #radius;
  /** The `text` elements of all that found a place. */
  nodes = [];

  /** `dots` are the `{x, y}` in sight, and `covered` is a box that controls lie over. */
  constructor({ width, height }, dots, radius, covered) {
    this.#dots = new Occupancy(width, height);
    this.#texts = new Occupancy(width, height);
    this.#width = width;
    this.#radius = radius;
    this.#texts.take(covered);
    for (const { x, y } of dots)
      this.#dots.take({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius });
  }

  /** Over or under the cluster's `dots` if there is room, else among them. */
  addCluster(group, dots, margin) {
    const { text, width, height } = measure(firstThemes(group.name, this.#width), CLUSTER_TYPE);
    const [xs, ys] = ["x", "y"].map((axis) => dots.map((dot) => dot[axis]).sort((a, b) => a - b));
    const middle = xs[xs.length >> 1] / 2 + xs[(xs.length - 1) >> 1] / 2;
    const x = Math.max(GAP_PX, Math.min(this.#width - width - GAP_PX, middle - width / 2));
    // A stray member should not carry the name away from the rest.
    const strays = Math.floor(ys.length / 12);
    const [above, below] = [ys[strays] - margin - height, ys.at(-1 - strays) + margin];
    const tops = [0, height / 2, height].flatMap((further) => [above - further, below + further]);
    const boxes = tops.map((y) => ({ x, y, width, height }));
    const among = { x, y: ys[ys.length >> 1] - height / 2, width, height };
    const box = this.#free(boxes) ?? this.#clearOfText([among, ...boxes]);
    this.#add(`text.map-cluster.${group.hue}`, text, box, { "data-cluster": group.id });
  }

  /** Beside its dot. One that is `isProminent` may cover other dots. */
  addDocument({ id, label }, { x, y }, isProminent) {
    const { text, width, height } = measure(label, DOCUMENT_TYPE);
    const away = this.#radius + GAP_PX;
    const boxes = [
      [x + away, y - height / 2],
      [x - away - width, y - height / 2],
      [x - width / 2, y + away],
      [x - width / 2, y - away - height],
    ].map(([x, y]) => ({ x, y, width, height }));
    const box = this.#free(boxes) ?? (isProminent && this.#clearOfText(boxes));
    this.#add(`text.map-label${isProminent ? ".prominent" : ""}`, text, box, { "data-id": id });
  }

  #free(boxes) {
    return boxes.find((box) => this.#dots.isFree(box) && this.#texts.isFree(box));
  }

  #clearOfText(boxes) {
    return boxes.find((box) => this.#texts.isFree(box));
  }

  #add(selector, text, box, attributes) {
    if (!box) return;
    this.#texts.take({ ...box, x: box.x - GAP_PX, width: box.width + 2 * GAP_PX });
    const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    this.nodes.push(svg(selector, { ...middle, ...attributes }, text));
  }
}

/** As many of "rent, tenant, premises" as suit a map of this width. A kind and party stay whole. */
function firstThemes(name, width) {
  const letters = Math.min(THEME_LETTERS, width / MAP_PX_PER_LETTER);
  const themes = name.split(", ");
  while (themes.length > 1 && themes.join(", ").length > letters) themes.pop();
  return themes.join(", ");
}

function measure(name, { font, height, letters }) {
  const text = clipped(name, letters);
  if (ruler.font !== font) ruler.font = font;
  return { text, width: ruler.measureText(text).width, height };
}

/** A long name keeps a last word with a digit in it, since that tells versions and years apart. */
function clipped(name, letters) {
  if ([...name].length <= letters) return name;
  const ending = name.match(/ (?=\S*\d)\S{1,10}$/)?.[0] ?? "";
  const start = [...name].slice(0, letters - ending.length).join("");
  return `${start.replace(/ \S{0,10}$/, "")}…${ending}`;
}

/** Which parts of a surface are taken. A box is `{x, y, width, height}` in pixels. */
class Occupancy {
  #columns;
  #rows;
  #taken;

  constructor(width, height) {
    this.#columns = Math.ceil(width / CELL_PX);
    this.#rows = Math.ceil(height / CELL_PX);
    this.#taken = new Uint8Array(this.#columns * this.#rows);
  }

  take(box) {
    const [left, top, right, bottom] = this.#cells(box);
    const [from, to] = [Math.max(0, left), Math.min(this.#columns, right)];
    if (from >= to) return;
    for (let row = Math.max(0, top); row < Math.min(this.#rows, bottom); row++)
      this.#taken.fill(1, row * this.#columns + from, row * this.#columns + to);
  }

  /** A box that reaches past the edge is not free. */
  isFree(box) {
    const [left, top, right, bottom] = this.#cells(box);
    if (left < 0 || top < 0 || right > this.#columns || bottom > this.#rows) return false;
    for (let row = top; row < bottom; row++)
      for (let column = left; column < right; column++)
        if (this.#taken[row * this.#columns + column]) return false;
    return true;
  }

  #cells({ x, y, width, height }) {
    const starts = [x, y].map((side) => Math.floor(side / CELL_PX));
    return [...starts, ...[x + width, y + height].map((side) => Math.ceil(side / CELL_PX))];
  }
}
