// The control for a value of any shape.

import { chip, segmented, select, slider, stepper, toggle } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { field } from "../lib/panels.js";
import { t } from "../lib/text.js";
import { readNumber } from "../lib/typed-number.js";
import { listInput, pickableText } from "./list-input.js";
import { choiceLabel, choices, wordsFor } from "./shapes.js";

const MAX_SEGMENTS = 3;
const STEPS = [[/_ms$/, 10], [/_s$/, 0.5], [/_hz$|speed/, 0.5]];

/**
 * A labelled field for one key. `hints` may hold `options` ([value, label] pairs that replace free text),
 * `offers` (a function that gives names to pick from) and `labelOf` (how such a name is shown).
 */
export function formField(owner, shape, value, onChange, hints = {}) {
  const { label, help } = wordsFor(owner, shape);
  const control = inputFor(shape, label, value, onChange, hints);
  const element = field(shape.type !== "bool" && label, control, help);
  element.classList.toggle("wide", control.matches(".list-input, .checklist, .pair"));
  element.dataset.key = shape.key;
  return Object.assign(element, { set: control.set });
}

function inputFor(shape, label, value, onChange, hints) {
  if (hints.options) return closedList(shape, label, value, onChange, hints.options);
  switch (shape.type) {
    case "bool":
      return toggle(label, value, onChange);
    case "number":
      return numberInput(shape, label, value, onChange);
    case "choice":
      return choiceInput(shape, label, value, onChange);
    case "tuple":
      return tupleInput(shape, label, value, onChange);
    case "list":
      if (shape.item.type === "choice") return checklist(shape, label, value ?? [], onChange);
      return listInput(label, value ?? [], onChange, parserFor(shape.item), hints);
    case "either":
      return oneOrMany(label, value, onChange, hints);
    default:
      return pickableText(label, value ?? "", (text) => onChange(text || (shape.optional ? null : "")), hints);
  }
}

function closedList(shape, label, value, onChange, options) {
  const gone = value && !options.some(([each]) => each === value) ? [[value, value]] : [];
  const none = shape.optional && !options.some(([each]) => each === null) ? [[null, t("common.none")]] : [];
  return select(label, [...none, ...options, ...gone], value ?? null, onChange);
}

function numberInput({ key, min, max, whole, optional }, label, value, onChange) {
  if (min === 0 && max === 1 && !optional) return slider(label, value, { onChange, unit: "share" });
  const step = whole ? 1 : (STEPS.find(([ending]) => ending.test(key))?.[1] ?? 0.05);
  const unit = min === 0 && max === 1 ? "share" : /_(ms|s|hz|m|px)$/.exec(key)?.[1];
  return stepper(label, value, onChange, { min, max, step, unit, whole, optional, placeholder: optional ? t("common.unset") : "" });
}

function choiceInput(shape, label, value, onChange) {
  const options = choices(shape.key, shape.values);
  if (options.length <= MAX_SEGMENTS && !shape.optional) return segmented(label, options, value, onChange);
  return closedList(shape, label, value, onChange, options);
}

function tupleInput(shape, label, value, onChange) {
  let items = value ?? shape.items.map(() => 0);
  const parts = shape.items.map((item, index) => {
    const name = choiceLabel(shape.key, index);
    const control = inputFor({ key: shape.key, ...item }, `${label}, ${name}`, items[index], (next) => onChange((items = items.with(index, next))), {});
    return Object.assign(h("div", h("span.help", name), control), { set: control.set });
  });
  const set = (next) => (items = next).forEach((each, index) => parts[index].set(each));
  return Object.assign(h(".pair", parts), { set });
}

function checklist(shape, label, values, onChange) {
  const all = choices(shape.key, shape.item.values).map(([each]) => each);
  const changed = () => onChange(all.filter((_, index) => chips[index].control.checked));
  const chips = all.map((each) => chip(choiceLabel(shape.key, each), values.includes(each), changed));
  const set = (next) => chips.forEach((each, index) => each.set(next.includes(all[index])));
  return Object.assign(h(".row.checklist", { role: "group", "aria-label": label }, chips), { set });
}

/** One text, or a list of them. */
function oneOrMany(label, value, onChange, hints) {
  const listed = (given) => [given ?? []].flat().filter(Boolean);
  const element = listInput(label, listed(value), (items) => onChange(items.length === 1 ? items[0] : items), String, hints);
  const { set } = element;
  return Object.assign(element, { set: (next) => set(listed(next)) });
}

function parserFor(item) {
  const takesNumbers = [item, ...(item.options ?? [])].some((each) => each.type === "number");
  return (text) => (takesNumbers ? (readNumber(text).value ?? text) : text);
}
