// The catalogue, in the browser's language.

import { preference } from "./preferences.js";

const LANGUAGES = ["en", "zh", "ja"];
const PLACEHOLDER = /\{(\w+)\}/g;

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
  return (catalogue.get(key)?.[column] ?? key).replaceAll("\n", language === "en" ? " " : "").replace(PLACEHOLDER, (whole, name) => values[name] ?? whole);
}

const titleCodes = new Map(keys.filter((key) => key.startsWith("profiles.title.")).map((key) => [key.split(".").at(-1).replaceAll("_", "-"), key]));

/** [name, title] for each profile: the user's own, which go by their names, and then the built-in ones. */
export function profileOptions(names) {
  const builtIn = [...titleCodes].filter(([name]) => names.includes(name)).map(([name, code]) => [name, t(code)]);
  return [...names.filter((name) => !titleCodes.has(name)).map((name) => [name, name]), ...builtIn];
}

/** A reviver for JSON: a message from the program, { code, args }, becomes its words. */
export function worded(_key, value) {
  const isMessage = typeof value?.code === "string" && typeof value.args === "object" && has(value.code);
  return isMessage ? t(value.code, value.args) : value;
}
