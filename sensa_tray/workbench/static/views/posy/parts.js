// Which parts of a pose the tracker delivers, the avatar can show, and are transmitted.

import { fill, h, whenChanged } from "../../lib/dom.js";
import { badge } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

/** @typedef {{ part: string, delivered: boolean, showable: boolean | null, transmitted: boolean }} PartRow */

/** @param {boolean | null} answer */
function cell(answer) {
  if (answer) return h("td", badge(t("posy.column.yes"), "good"));
  return h("td", badge(t(answer === null ? "posy.column.unknown" : "posy.column.no")));
}

/** @param {string} sourceTitle The key of the first answer's heading. */
export function partsTable(sourceTitle) {
  const body = h("tbody");
  const titles = ["posy.column.part", sourceTitle, "posy.column.showable", "posy.column.transmitted"];
  const element = h("table.parts", h("thead", h("tr", titles.map((key) => h("th", t(key))))), body);
  const show = whenChanged((/** @type {PartRow[]} */ rows) =>
    fill(body, rows.map((row) => h("tr", h("td", t(`posy.part.${row.part}`)), [row.delivered, row.showable, row.transmitted].map(cell)))),
  );
  return { element, show };
}
