// Values over time. A null value leaves a gap.

import { paintedCanvas, seriesColour } from "./canvas.js";
import { h, keyedList } from "./dom.js";
import { t } from "./text.js";

const MARGIN = { left: 44, right: 14, top: 10, bottom: 24 };
const PIXELS_PER_TIME_LABEL = 110;
const PIXELS_PER_VALUE_LABEL = 26;
const LONGEST_JOINED_GAP_S = 1.5;

/**
 * `element.show(series, fromS, toS)`; each series is { name, points: [[seconds, value], ...], colour? }.
 * The vertical axis covers `range` and grows to fit. With `stepped`, a value holds until the next.
 * `timeLabel(seconds, digits)` is told how many decimals keep every label exact.
 */
export function plot(label, { range = [0, 1], stepped = false, timeLabel = (s) => t("common.seconds", { count: s }) } = {}) {
  let shown = { series: [], fromS: 0, toS: 1 };
  const canvas = paintedCanvas(label, (context, width, height, colour) => {
    const { series, fromS, toS } = shown;
    const [low, high] = extent(series, range);
    const box = { left: MARGIN.left, right: width - MARGIN.right, top: MARGIN.top, bottom: height - MARGIN.bottom };
    const x = (seconds) => box.left + ((seconds - fromS) / (toS - fromS || 1)) * (box.right - box.left);
    const y = (value) => box.bottom - ((value - low) / (high - low)) * (box.bottom - box.top);
    Object.assign(context, { strokeStyle: colour("--line"), fillStyle: colour("--muted"), textAlign: "right" });
    for (const value of ticks(low, high, Math.min((box.bottom - box.top) / PIXELS_PER_VALUE_LABEL, 4))) {
      context.strokeRect(box.left, Math.round(y(value)) + 0.5, box.right - box.left, 0);
      context.fillText(String(value), box.left - 8, y(value) + 4);
    }
    context.textAlign = "center";
    const times = ticks(fromS, toS, width / PIXELS_PER_TIME_LABEL);
    const digits = Math.max(0, ...times.map((seconds) => String(seconds).split(".")[1]?.length ?? 0));
    for (const seconds of times) context.fillText(timeLabel(seconds, digits), x(seconds), height - 5);
    context.beginPath();
    context.rect(box.left, 0, box.right - box.left, height);
    context.clip();
    for (const each of series) trace(context, runs(each.points, stepped), x, y, y(Math.max(low, 0)), colour(each.colour));
  });
  const legend = h(".legend");
  const showLegend = keyedList(legend, (each) => each.name + each.colour, (each) => {
    const swatch = h("i");
    swatch.style.background = each.colour;
    return h("span", swatch, each.name);
  });
  const show = (series, fromS, toS) => {
    shown = { series: series.map((each, index) => ({ colour: seriesColour(index), ...each })), fromS, toS };
    showLegend(shown.series);
    canvas.redraw();
  };
  return Object.assign(h(".plot", canvas, legend), { show });
}

/** A plot of the last few seconds. `element.add({ name: value })`; `labelOf(name)` words the legend. */
export function livePlot(label, { seconds = 10, labelOf = (name) => name, ...options } = {}) {
  const timeLabel = (s) => (s ? t("common.seconds", { count: s }) : t("common.now"));
  const element = plot(label, { timeLabel, ...options });
  let history = new Map();
  // The page shares a computer with the game, so a plot that is out of sight or level is not painted.
  let inSight = true;
  let lastLevel = null;
  new IntersectionObserver((changes) => (inSight = changes.at(-1).isIntersecting)).observe(element);
  element.add = (values) => {
    const nowS = performance.now() / 1000;
    history = new Map(Object.entries(values).map(([name, value]) => {
      const points = (history.get(name) ?? []).filter(([atS]) => atS > nowS - seconds - 1);
      // Nothing is known of the time during which the page was hidden.
      if (nowS - points.at(-1)?.[0] > LONGEST_JOINED_GAP_S) points.push([nowS, null]);
      return [name, [...points, [nowS, value]]];
    }));
    const isLevel = (points) => points.every(([, value]) => value === points[0][1]) && (points[0][1] === null || points[0][0] < nowS - seconds);
    const level = [...history.values()].every(isLevel) ? JSON.stringify(values) : null;
    if (!inSight || (level && level === lastLevel)) return;
    lastLevel = level;
    const series = [...history].map(([name, points]) => ({ name: labelOf(name), points: points.map(([atS, v]) => [atS - nowS, v]) }));
    element.show(series, -seconds, 0);
  };
  return element;
}

function extent(series, [low, high]) {
  for (const { points } of series) {
    for (const [, value] of points) if (value !== null) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return [low, high > low ? high : low + 1];
}

function ticks(low, high, most) {
  const rough = (high - low) / Math.max(most, 1);
  if (!(rough > 0)) return [];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 2.5, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(10)));
}

function runs(points, stepped) {
  const found = [[]];
  for (const [seconds, value] of points) {
    const run = found.at(-1);
    if (stepped && run.length) run.push([seconds, run.at(-1)[1]]);
    if (value !== null) run.push([seconds, value]);
    else if (run.length) found.push([]);
  }
  return found.filter((run) => run.length);
}

function trace(context, allRuns, x, y, floor, colour) {
  Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: 2, lineJoin: "round" });
  for (const run of allRuns) {
    context.beginPath();
    for (const [seconds, value] of run) context.lineTo(x(seconds), y(value));
    context.globalAlpha = 1;
    context.stroke();
    context.lineTo(x(run.at(-1)[0]), floor);
    context.lineTo(x(run[0][0]), floor);
    context.globalAlpha = 0.08;
    context.fill();
  }
}
