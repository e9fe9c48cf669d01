// Text that can be typed or, for a pointer without a keyboard, picked.

import { button, textInput } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { dialog } from "../lib/feedback.js";
import { t } from "../lib/text.js";

const MAX_OFFERED = 60;

/** Resolves to one of `names`, or to undefined. */
async function pick(title, names, labelOf) {
  let picked;
  const list = h(".offers");
  const offer = (name) => button(labelOf(name), () => {
    picked = name;
    shown.close();
  });
  const narrow = (text) => {
    const words = text.toLowerCase().split(" ");
    const found = names.filter((name) => words.every((word) => `${name} ${labelOf(name)}`.toLowerCase().includes(word)));
    const more = found.length > MAX_OFFERED && h("p.muted", t("common.more_found", { count: found.length - MAX_OFFERED }));
    fill(list, found.slice(0, MAX_OFFERED).map(offer), more, !found.length && h("p.muted", t("common.nothing_to_pick")));
  };
  narrow("");
  const search = textInput(t("common.search"), "", null, { type: "search", placeholder: t("common.search"), onInput: narrow });
  const shown = dialog({ title, body: [search, list] });
  await shown;
  return picked;
}

function picker(label, { offers, labelOf = String }, onPick) {
  const choose = async () => {
    const picked = await pick(label, [...new Set(await offers())], labelOf);
    if (picked !== undefined) await onPick(picked);
  };
  return offers && button(t("common.choose"), choose);
}

export function pickableText(label, value, onChange, hints) {
  const input = textInput(label, value, onChange);
  const element = h(".row.joined", input, picker(label, hints, (picked) => {
    input.value = picked;
    return onChange(picked);
  }));
  return Object.assign(element, { set: input.set });
}

/** An ordered list. `parse` turns typed text into an item; `hints.replaces` is an item that a new one ousts. */
export function listInput(label, values, onChange, parse, hints) {
  const { labelOf = String, replaces } = hints;
  const tokens = h(".row");
  let items;
  const change = (next) => {
    element.set(next);
    return onChange(next);
  };
  const add = (item) => change([...items.filter((each) => each !== replaces), item]);
  const token = (item, index) => {
    const remove = () => {
      input.focus();
      return change(items.toSpliced(index, 1));
    };
    const name = t("common.remove_item", { name: labelOf(item) });
    return h("span.token", labelOf(item), button(name, remove, { icon: "close", iconOnly: true, look: "quiet" }));
  };
  const typed = (text) => {
    input.value = "";
    return text.trim() && add(parse(text.trim()));
  };
  const input = textInput(label, "", typed, { placeholder: t("common.type_to_add") });
  // The tokens come last, so that adding one moves nothing from under the pointer.
  const element = h(".list-input", h(".row.joined", input, picker(label, hints, add)), tokens);
  element.set = (next) => {
    items = next;
    fill(tokens, items.map(token));
  };
  element.set(values);
  return element;
}
