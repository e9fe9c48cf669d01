// The catalogue, in the browser's language.

import { preference } from "./preferences.js";

const LANGUAGES = ["en", "zh"];
const PLACEHOLDER = /\{(\w+)\}/g;
// Placeholders that hold a name given by a person, which is never translated.
const VERBATIM = /^(name|path|key)/;
const MAX_SAID_LENGTH = 600;
const MAX_REMEMBERED = 500;

const wanted = [preference("language"), ...navigator.languages].map((tag) => tag.slice(0, 2));
export const language = wanted.find((code) => LANGUAGES.includes(code)) ?? "en";

const catalogue = new Map(Object.entries(await (await fetch("/static/catalogue.json")).json()));
const column = LANGUAGES.indexOf(language);

export const has = (key) => catalogue.has(key);

const keys = [...catalogue.keys()];

/** Where a text stands in the catalogue; last if it is not there. */
export const rank = (key) => (has(key) ? keys.indexOf(key) : keys.length);

/** t("common.seconds", { count: 3 }) */
export function t(key, values = {}) {
  if (!has(key)) console.error(`The catalogue has no text ${key}.`);
  return (catalogue.get(key)?.[column] ?? key).replace(PLACEHOLDER, (whole, name) => values[name] ?? whole);
}

// The wordiest first, so that a short pattern cannot claim a sentence that a longer one knows.
const patterns = [...catalogue]
  .filter(([key]) => column > 0 && key.split(".").includes("said"))
  .map(([key, [english]]) => ({ key, weight: english.replace(PLACEHOLDER, "").length, shape: shapeOf(english) }))
  .sort((a, b) => b.weight - a.weight);
const remembered = new Map();

function shapeOf(english) {
  const escaped = english.replace(/[.*+?^$()|[\]\\]/g, "\\$&");
  // A placeholder stays within one sentence; several sentences are translated one by one.
  return new RegExp(`^${escaped.replace(PLACEHOLDER, "(?<$1>(?:(?!\\. [A-Z]).)*?)")}$`, "s");
}

/** A sentence from the program, translated by the catalogue's "said" entries, or else as it came. */
export function say(text) {
  if (!text || !patterns.length || text.length > MAX_SAID_LENGTH) return text ?? "";
  if (remembered.size > MAX_REMEMBERED) remembered.clear();
  if (!remembered.has(text)) remembered.set(text, translated(text) ?? inPieces(text));
  return remembered.get(text);
}

function translated(text) {
  for (const { key, shape } of patterns) {
    const match = shape.exec(text);
    if (!match) continue;
    const parts = Object.entries(match.groups ?? {});
    return t(key, Object.fromEntries(parts.map(([name, part]) => [name, VERBATIM.test(name) ? part : say(part)])));
  }
  return null;
}

function inPieces(text) {
  const sentences = text.split(/(?<=[.?]) (?=[A-Z])/);
  if (sentences.length > 1) return sentences.map(say).join(" ").replaceAll("。 ", "。");
  const clauses = text.split("; ");
  if (clauses.length > 1) return clauses.map(say).join("; ");
  // A device's name or a key, then the fault.
  const [, subject, rest] = /^(.+?): (.+)$/s.exec(text) ?? [];
  return rest ? `${subject}: ${say(rest)}` : text;
}
