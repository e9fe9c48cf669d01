// A profile's unsaved edits. They last until the page closes, whichever view is shown.

import { ApiError, send } from "../../lib/api.js";

export const drafts = new Map();

window.addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => draft.unsaved)) event.preventDefault();
});

export async function openDraft(name) {
  const opened = await (drafts.get(name)?.unsaved ? openIfThere(name) : send("open_profile", { name }));
  const known = drafts.get(name);
  if (!known) drafts.set(name, new Draft(opened));
  else if (opened && !known.dirty) known.load(opened);
  return drafts.get(name);
}

/** Null if the file was renamed or removed, or cannot be read. */
export async function openIfThere(name) {
  try {
    return await send("open_profile", { name });
  } catch (error) {
    if (!(error instanceof ApiError) || error.offline) throw error;
    return null;
  }
}

/** Its items are { name, values, was } for signals and { values, was } for mappings; it is an item itself. */
class Draft {
  /** { base, text }, while "Edit as text" holds changes. */
  asText = null;

  constructor(opened) {
    this.load(opened);
  }

  load({ name, text, draft, problem }) {
    const place = this.selected ? this.items.indexOf(this.selected) : 1;
    Object.assign(this, { name, base: text, problem }, draft ?? { values: {}, signals: [], mappings: [] });
    this.savedJson = this.json;
    this.selected = this.items[place] ?? this;
  }

  get items() {
    return [this, ...this.mappings, ...this.signals];
  }

  get body() {
    return { values: this.values, signals: this.signals, mappings: this.mappings };
  }

  get json() {
    return JSON.stringify(this.body);
  }

  get dirty() {
    return this.json !== this.savedJson;
  }

  get unsaved() {
    return this.dirty || this.asText !== null;
  }

  /** A default is left out, as in the file. */
  set(item, shape, value) {
    if (value === null || JSON.stringify(value) === JSON.stringify(shape.default)) delete item.values[shape.key];
    else item.values[shape.key] = value;
  }

  addSignal(wanted, values) {
    let name = wanted;
    for (let number = 2; this.signals.some((signal) => signal.name === name); number++) name = `${wanted}_${number}`;
    this.signals.push((this.selected = { name, values, was: null }));
    return this.selected;
  }

  addMapping(values) {
    this.mappings.push((this.selected = { values, was: null }));
  }

  remove(item) {
    const list = this.signals.includes(item) ? this.signals : this.mappings;
    const place = list.indexOf(item);
    list.splice(place, 1);
    this.selected = list[place] ?? list.at(-1) ?? this;
  }

  move(mapping, places) {
    const from = this.mappings.indexOf(mapping);
    this.mappings.splice(from + places, 0, ...this.mappings.splice(from, 1));
  }

  /** All that reads the signal, or a part of it such as "tip.x", follows the new name. */
  renameSignal(signal, name) {
    const names = new Set(this.signals.map((each) => each.name));
    const followed = (used) => {
      const isPart = typeof used === "string" && !names.has(used) && used.startsWith(`${signal.name}.`);
      return used === signal.name || isPart ? name + used.slice(signal.name.length) : used;
    };
    for (const { values } of this.mappings) for (const key of ["signal", "gate"]) values[key] &&= followed(values[key]);
    for (const { values } of this.signals) values.inputs &&= values.inputs.map(followed);
    for (const { values } of this.signals) values.contact &&= followed(values.contact);
    signal.name = name;
  }

  /** The item and field that a key such as "mappings[2].input[1]" or "signals.pat.path" names. */
  locate(key) {
    const mapping = /^mappings\[(\d+)\]\.?(\w*)/.exec(key);
    if (mapping) return { item: this.mappings[mapping[1] - 1], field: mapping[2] };
    const owners = this.signals.filter(({ name }) => `${key}.`.startsWith(`signals.${name}.`));
    const signal = owners.sort((a, b) => b.name.length - a.name.length)[0];
    const rest = signal ? key.slice(`signals.${signal.name}.`.length) : key;
    return { item: signal ?? this, field: /^\w*/.exec(rest)[0] };
  }
}
