// Building and updating elements.

const SVG = "http://www.w3.org/2000/svg";
/** The attributes of a field that needs more than spaces. */
export const NOT_BLANK = { required: true, pattern: ".*\\S.*" };

const SIGNED = /([+−](?:[A-Z]{3} |[A-Z]{0,2}\p{Sc})?\d(?:[\d,.]*\d)?[%KMBT]?)/u;

/**
 * Makes an element: `h("a.link", {href, onclick}, "text", node)`.
 * Strings become text nodes, never markup. Null, undefined, false and "" children are left out.
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, attributes, children);
}

/** The same as `h`, for the elements of a drawing. */
export function svg(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG, tag), classes, attributes, children);
}

function build(node, classes, attributes, children) {
  if (classes.length) node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    // An option without its empty value would take its text for one.
    else if (isPresent(value) || (name === "value" && value === ""))
      node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, ...children);
}

/** Replaces the children of `node`, by the rules of `h`. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return node;
}

/**
 * Gives a function that makes `parent` show a list of items. `makeRow(item)` returns
 * `{node, update(item)}`, and a row lasts as long as its key, so focus and typing survive.
 */
export function keyedList(parent, keyOf, makeRow) {
  let rows = new Map();
  return (items) => {
    const before = rows;
    rows = new Map(items.map((item) => [keyOf(item), before.get(keyOf(item)) ?? makeRow(item)]));
    for (const [key, row] of before) if (!rows.has(key)) row.node.remove();
    items.forEach((item, index) => {
      const row = rows.get(keyOf(item));
      row.update(item);
      if (parent.children[index] !== row.node)
        parent.insertBefore(row.node, parent.children[index] ?? null);
    });
  };
}

/** Text in which a sign stays with its figure: a line may otherwise break between "−" and "$5M". */
export function withSigns(text) {
  return text.split(SIGNED).map((part, index) => (index % 2 ? h("span.signed", {}, part) : part));
}

/** Sets text only if it differs, so that a selection in it is not lost. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Gives a function that runs `draw` at the next frame, however often it is called until then. */
export function oncePerFrame(draw) {
  let frame = null;
  return () => (frame ??= requestAnimationFrame(() => ((frame = null), draw())));
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false && value !== "";
}
