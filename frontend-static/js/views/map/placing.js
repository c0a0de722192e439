// Room on the map: keeping dots apart, and finding free places for labels.

const CELL_PX = 3;
const ROUNDS = 24;
// Steps of this angle never repeat a direction.
const GOLDEN_ANGLE = 2.4;

/** Pushes apart the `{x, y}` that are nearer than `gap`. Copies of a document share one spot. */
export function spread(points, gap) {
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

/** Which parts of a surface are taken. A box is `{x, y, width, height}` in pixels. */
export class Room {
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
