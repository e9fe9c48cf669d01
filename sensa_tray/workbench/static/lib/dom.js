// Building elements. Strings always become text nodes, so other people's names cannot become markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "disabled", "hidden", "open"]);

/** h("button.primary", { onclick }, "Text", child, [more]). The attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElement(tag || "div"), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElementNS(SVG, tag), classes, rest);
}

function dress(element, classes, rest) {
  if (classes.length) element.classList.add(...classes.filter(Boolean));
  if (rest[0]?.constructor === Object) setAttributes(element, rest.shift());
  return fill(element, rest);
}

export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (PROPERTIES.has(name)) element[name] = value;
    else if (value === null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  }
}

/** Replaces the children. Null, false and empty text are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Keeps a parent's children in step with a list, so that focus and drags survive updates.
 * `make(item)` returns an element, whose `update(item)` is called on every pass if it has one.
 */
export function keyedList(parent, keyOf, make) {
  let known = new Map();
  return (items) => {
    const next = new Map(items.map((item, index) => {
      const key = keyOf(item, index);
      const element = known.get(key) ?? make(item, index);
      element.update?.(item, index);
      return [key, element];
    }));
    for (const [key, element] of known) if (!next.has(key)) element.remove();
    [...next.values()].forEach((element, index) => {
      if (parent.children[index] !== element) parent.insertBefore(element, parent.children[index] ?? null);
    });
    known = next;
  };
}

/** Returns a function that calls `action(value)` only when the value, as JSON, differs from the last. */
export function whenChanged(action) {
  let last;
  return (value) => {
    const text = JSON.stringify([value]);
    if (text === last) return;
    last = text;
    action(value);
  };
}
