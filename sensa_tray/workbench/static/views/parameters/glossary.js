// What a known name means.

import { h } from "../../lib/dom.js";
import { disclosure } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

const listed = await (await fetch("/static/glossary.json")).json();
const entries = listed.map((entry) => ({ ...entry, shape: new RegExp(entry.pattern), stem: `glossary.${entry.family}.${entry.key}` }));

const entryFor = (name) => entries.find((entry) => entry.shape.test(name));

export function titleOf(name) {
  const entry = entryFor(name);
  return entry ? t(`${entry.stem}.title`) : "";
}

export function explanationOf(name) {
  const entry = entryFor(name);
  return entry ? explanation(entry) : h("p.muted", t("parameters.unknown"));
}

function explanation({ family, stem, unit, range }) {
  const facts = [
    ["unit", t(`glossary.unit.${unit}`)],
    ["range", range === "any" ? t("parameters.any") : range.replaceAll(" to ", t("parameters.to"))],
    ["use", t(`${stem}.use`)],
    ["family", t(`glossary.${family}.title`)],
    ["reference", t(`glossary.${family}.source`)],
  ];
  return [h("p", t(`${stem}.what`)), h("dl", facts.map(([key, text]) => [h("dt", t(`parameters.${key}`)), h("dd", text)]))];
}

/** Every family and its names, for reading without an avatar. */
export function reference() {
  return [...Map.groupBy(entries, (entry) => entry.family)].map(([family, members]) =>
    disclosure(t(`glossary.${family}.title`), h("p.muted", t(`glossary.${family}.about`)), members.map((entry) =>
      h(".known", h("h3", t(`${entry.stem}.title`)), h("p.mono.muted", entry.names), explanation(entry)))));
}
