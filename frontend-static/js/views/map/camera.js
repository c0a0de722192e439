// Panning and zooming with a mouse, a trackpad or fingers.

const MOST_ZOOM = 40;
// A press that moves less far is a click.
const CLICK_PX = 5;
const WHEEL_PX_TO_DOUBLE = 300;
// A trackpad's pinch arrives as a wheel with the control key, in far smaller steps.
const PINCH_PX_TO_DOUBLE = 60;
const WHEEL_LINE_PX = 20;

/** A point of the whole map, as it fits `surface`, is drawn at `scale * point + offset`. */
export class Camera {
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

export function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
