// The table. Only the rows in view exist, here or on the wire, so its size does not matter.

import { h, keyedList, setAttributes, setText } from "../../lib/dom.js";
import { clamp, duration, number } from "../../lib/format.js";
import { t } from "../../lib/text.js";
import { titleOf } from "./glossary.js";

const ROW_PX = 52;
const SPARE_ROWS = 12;
const MAX_ROWS = 200;
const JUST_CHANGED_S = 0.6;
const COLUMNS = ["name", "value", "type", "source", "age"];
const KEY_STEPS = { ArrowDown: 1, ArrowUp: -1 };

export const valueText = ({ type, value }) => (type === "float" ? number(value) : String(value));
const keyOf = ({ source, name }) => `${source}\n${name}`;

export function parameterTable(onChoose) {
  let shown = { first: 0, rows: [], chosen: null };
  const body = h(".rows", { role: "rowgroup" });
  const head = h(".line.head", { role: "row" }, COLUMNS.map((name) => h(`span.${name}`, { role: "columnheader" }, t(`parameters.${name}`))));
  const step = (event) => {
    if (!KEY_STEPS[event.key]) return;
    event.preventDefault();
    const from = shown.rows.findIndex((row) => keyOf(row) === shown.chosen);
    const index = from < 0 ? Math.ceil(element.scrollTop / ROW_PX) - shown.first : from + KEY_STEPS[event.key];
    if (!shown.rows[index]) return;
    choose(shown.rows[index]);
    body.children[index].scrollIntoView({ block: "nearest" });
  };
  const choose = (row) => {
    shown.chosen = keyOf(row);
    onChoose(row);
  };
  const element = h(".parameter-table", { role: "grid", tabindex: 0, "aria-label": t("shell.nav.parameters"), onkeydown: step }, head, body);

  const showRows = keyedList(body, keyOf, (first) => {
    const cell = (name, ...children) => h(`span.${name}`, { role: "gridcell" }, children);
    const [text, bar, type, age] = [h("b"), h("i"), cell("type"), cell("age")];
    const line = h(".line", { role: "row", onclick: () => choose(first) },
      cell("name", h("span.mono", first.name), h("small", titleOf(first.name))), cell("value", text, bar), type, cell("source", first.source), age);
    line.update = (row, index) => {
      line.style.top = `${(shown.first + index) * ROW_PX}px`;
      bar.style.transform = `scaleX(${row.type === "int" ? 0 : clamp(Math.abs(row.value))})`;
      setText(text, valueText(row));
      setText(type, row.type);
      setText(age, row.stale ? t("parameters.stale") : duration(row.age_s));
      const state = row.stale ? "stale" : row.age_s < JUST_CHANGED_S ? "moving" : "";
      setAttributes(line, { class: `line ${state}`, "aria-selected": keyOf(row) === shown.chosen, "aria-rowindex": shown.first + index + 2 });
    };
    return line;
  });

  return Object.assign(element, {
    /** The rows to ask for. */
    window: () => ({
      first: Math.max(Math.floor(element.scrollTop / ROW_PX) - SPARE_ROWS, 0),
      count: Math.min(Math.ceil(element.clientHeight / ROW_PX) + 2 * SPARE_ROWS, MAX_ROWS),
    }),
    show(first, { rows, matching }) {
      shown = { ...shown, first, rows };
      body.style.height = `${matching * ROW_PX}px`;
      setAttributes(element, { "aria-rowcount": matching + 1 });
      showRows(rows);
    },
  });
}
