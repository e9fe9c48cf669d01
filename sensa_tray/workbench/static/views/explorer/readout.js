// What the game would send, and what the decoder makes of it.

import { paintedCanvas } from "../../lib/canvas.js";
import { h, keyedList, setText } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { badge, card, meter } from "../../lib/panels.js";
import { livePlot } from "../../lib/plot.js";
import { t } from "../../lib/text.js";
import { leafColour } from "./paint.js";

const PLOT_S = 6;
const TILE_MARGIN = 2;
// The tile changes with every frame, and so much flicker is unpleasant to look at.
const TILE_REDRAW_MS = 500;
const TILE_SHADES = { 0: "#fff", 1: "#000", "-": "#888" };

export function valueCard(scene) {
  const named = scene.figures.map((name) => t(`explorer.figure.${name}`));
  const isPosition = scene.group === "tracker" && !named.length;
  const names = named.length ? named : isPosition ? ["X", "Y", "Z"] : [t("explorer.level")];
  const [state, note, advice] = [badge(), h("p.help.note"), h("p.hint", { role: "status" })];
  const figures = names.map((name) => h("output", { "aria-label": name, "aria-live": "off" }));
  const plot = livePlot(t("explorer.value"), { seconds: PLOT_S });
  const element = card({ title: t("explorer.value"), actions: state },
    h(".figures", figures.map((figure, index) => h("div", names.length > 1 && h("span.help", names[index]), figure))), note, advice, plot);
  element.classList.add("usable");
  element.show = ({ value, reason, hint, truth, error }) => {
    setText(advice, hint);
    const resting = value && !isPosition && !value[0];
    state.set(t(value ? (resting ? "explorer.resting" : "explorer.valid") : "explorer.invalid"), value ? (resting ? "" : "good") : "bad");
    figures.forEach((figure, index) => setText(figure, number(value?.[index], named.length && index > 2 ? 1 : undefined)));
    if (!value) setText(note, t("explorer.because", { reason }));
    else if (named.length) setText(note, reason ? t("explorer.depth_alone", { reason }) : t("explorer.figure_units"));
    else if (isPosition) setText(note, t("explorer.error", { count: number(1000 * error, 2) }));
    else setText(note, truth.length ? t("explorer.truth", { count: number(truth[0]) }) : t("explorer.level_note"));
    // Angles would flatten the other lines.
    plot.add(Object.fromEntries(names.slice(0, 3).map((name, index) => [name, value?.[index] ?? null])));
  };
  return element;
}

export function rawCard() {
  let [shapes, rows, tileMs] = [[], [], -Infinity];
  const [prefix, list] = [h("p.mono.muted"), h(".readings")];
  const tile = paintedCanvas(t("explorer.tile"), (context, width) => paintTile(context, width, rows));
  const showRows = keyedList(list, ([leaf]) => leaf, ([leaf]) => {
    const colour = leafColour(shapes, leaf);
    const row = meter(leaf, `var(${colour ?? "--muted"})`);
    row.classList.toggle("plain", !colour);
    row.update = ([, value]) => row.set(Number(value), typeof value === "boolean" || Number.isInteger(value) ? String(value) : number(value, 4));
    return row;
  });
  const element = card({ title: t("explorer.raw") }, prefix, h(".raw", list, tile));
  element.classList.add("later");
  element.show = (view) => {
    ({ shapes, tile: rows } = view);
    setText(prefix, `${view.prefix}/`);
    showRows(view.raw);
    tile.hidden = !rows.length;
    if (tile.hidden || performance.now() - tileMs < TILE_REDRAW_MS) return;
    tileMs = performance.now();
    tile.redraw();
  };
  return element;
}

function paintTile(context, width, rows) {
  const size = Math.floor(width / (rows.length + 2 * TILE_MARGIN));
  const start = Math.floor((width - size * rows.length) / 2);
  rows.forEach((row, y) => [...row].forEach((shade, x) => {
    context.fillStyle = TILE_SHADES[shade];
    context.fillRect(start + x * size, start + y * size, size, size);
  }));
}
