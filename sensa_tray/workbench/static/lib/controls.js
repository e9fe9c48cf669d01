// Inputs, all large enough for a VR pointer. Each returns an element; `element.set(value)` shows a
// value from elsewhere without calling `onChange`. An ApiError from a handler becomes a toast.

import { h, setAttributes } from "./dom.js";
import { attempt } from "./feedback.js";
import { clamp, tidy } from "./format.js";
import { icon } from "./icons.js";
import { t } from "./text.js";
import { readNumber } from "./typed-number.js";
import { clearRefusal, validate } from "./validity.js";

const ignoreHeldEnter = (event) => event.repeat && event.key === "Enter" && event.preventDefault();

/** `look` is "primary", "danger" or "quiet". While an async action runs, more clicks are ignored. */
export function button(label, action, { look = "", icon: name = "", iconOnly = false, disabled } = {}) {
  let firstClicked;
  const click = async (event) => {
    // The second half of a double click was not meant for a button that has changed or appeared since the first.
    if (event.detail > 1 && firstClicked !== element.textContent) return;
    firstClicked = element.textContent;
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    await attempt(action).finally(() => (element.ariaBusy = null));
  };
  const element = h(`button.${look}.${iconOnly ? "square" : ""}`,
    { type: "button", onclick: click, onkeydown: ignoreHeldEnter, disabled, "aria-label": iconOnly ? label : undefined },
    name && icon(name), !iconOnly && h("span", label));
  return element;
}

function checkbox(className, role, label, checked, onChange) {
  const input = h("input", { type: "checkbox", role, checked, onchange: () => attempt(() => onChange(input.checked)) });
  return Object.assign(h(`label.${className}`, input, h("span", label)), { set: (value) => (input.checked = value) });
}

export const toggle = (label, checked, onChange) => checkbox("toggle", "switch", label, checked, onChange);

/** One item of a checklist. */
export const chip = (label, checked, onChange) => checkbox("chip", undefined, label, checked, onChange);

/** `options` are [value, label] pairs; values may be of any type. */
export function select(label, options, value, onChange) {
  const element = h("select",
    { "aria-label": label, onchange: () => attempt(() => onChange(options[element.selectedIndex][0])) },
    options.map(([, text]) => h("option", text)));
  element.set = (chosen) => (element.selectedIndex = options.findIndex(([each]) => each === chosen));
  element.set(value);
  return element;
}

/** Like `select`, with every option in view. */
export function segmented(label, options, value, onChange) {
  const choose = (each) => {
    element.set(each);
    return onChange(each);
  };
  const buttons = options.map(([each, text]) => button(text, () => choose(each)));
  const element = h(".segmented", { role: "group", "aria-label": label }, buttons);
  element.set = (chosen) => buttons.forEach((each, i) => setAttributes(each, { "aria-pressed": options[i][0] === chosen }));
  element.set(value);
  return element;
}

/** `onChange` is called when the field is left or Enter is pressed; `onInput` at every key. */
export function textInput(label, value, onChange, { placeholder, onInput, type = "text" } = {}) {
  let known = value;
  // A value that came while the user was typing.
  let waiting = null;
  const element = h("input", {
    type, value, placeholder, "aria-label": label, autocomplete: "off", spellcheck: "false",
    onchange: () => {
      waiting = null;
      attempt(() => onChange?.(element.value));
    },
    onblur: () => {
      if (waiting !== null && document.activeElement !== element) element.set(waiting);
    },
    oninput: () => onInput?.(element.value),
  });
  element.set = (text) => {
    const typing = document.activeElement === element && element.value !== known;
    [known, waiting] = [text, typing ? text : null];
    if (!typing) element.value = text;
  };
  return element;
}

/**
 * A number with - and + buttons. With `optional`, an empty field is null, and so is a step below `min`.
 * `unit` is one of those in typed-number.js. Text that is refused never reaches `onChange`.
 */
export function stepper(label, value, onChange, { min = -Infinity, max = Infinity, step = 1, optional = false, placeholder, unit, whole } = {}) {
  const read = (text) => readNumber(text, { unit, min, max, whole, optional });
  let current = value;
  const commit = (next) => {
    element.set(next, true);
    return onChange(next);
  };
  const typed = (text) => {
    const found = read(text);
    return found.reason ? undefined : commit(found.value);
  };
  const nudge = (direction) => {
    current = read(input.value).value ?? current;
    // A pointer has no other way to empty the field.
    if (optional && direction < 0 && (current ?? min) <= min) return commit(null);
    const from = current ?? (Number.isFinite(min) ? min - step : 0);
    return commit(clamp(tidy(from + direction * step), min, max));
  };
  const input = textInput(label, value ?? "", typed, { placeholder });
  validate(input, (text) => read(text).reason);
  setAttributes(input, {
    inputmode: "decimal",
    onkeydown: (event) => {
      const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      attempt(() => nudge(direction));
    },
  });
  const side = (key, name, direction) =>
    h("button.square", { type: "button", tabindex: -1, "aria-label": t(key, { name: label }), onclick: () => attempt(() => nudge(direction)) }, icon(name));
  const element = h(".stepper", side("common.less", "minus", -1), input, side("common.more", "plus", 1));
  element.set = (next, evenWhileTyping = false) => {
    const typing = document.activeElement === input && input.value !== String(current ?? "");
    const staysRefused = !input.validity.valid && next === current;
    if ((typing || staysRefused) && !evenWhileTyping) return;
    current = next;
    input.value = next ?? "";
    clearRefusal(input);
  };
  return element;
}

/** A track and a stepper. `onInput` follows a drag; `onChange` comes at its end. Both come for a step. */
export function slider(label, value, { min = 0, max = 1, step = 0.01, unit = max === 100 ? "%" : "", onInput, onChange } = {}) {
  let dragging = false;
  const paint = () => track.style.setProperty("--share", clamp((track.valueAsNumber - min) / (max - min)));
  const track = h("input", {
    type: "range", min, max, step, value, "aria-label": label,
    oninput: () => {
      dragging = true;
      paint();
      exact.set(track.valueAsNumber, true);
      attempt(() => onInput?.(track.valueAsNumber));
    },
    onchange: () => {
      dragging = false;
      attempt(() => onChange?.(track.valueAsNumber));
    },
    onpointerup: () => (dragging = false),
  });
  const stepped = async (next) => {
    track.value = next;
    paint();
    await onInput?.(next);
    await onChange?.(next);
  };
  const exact = stepper(t("common.exact", { name: label }), value, stepped, { min, max, step, unit });
  const element = h(".slider", track, exact);
  element.set = (next) => {
    if (dragging) return;
    track.value = next;
    exact.set(tidy(next));
    paint();
  };
  paint();
  return element;
}
