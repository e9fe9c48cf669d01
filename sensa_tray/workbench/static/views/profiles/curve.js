// The curve, with handles to drag and the live reading on it. The program computes its line.

import { choices } from "../../forms/shapes.js";
import { button, segmented } from "../../lib/controls.js";
import { h, keyedList, setAttributes, svg, whenChanged } from "../../lib/dom.js";
import { clamp, percent } from "../../lib/format.js";
import { t } from "../../lib/text.js";

const [WIDTH, HEIGHT] = [420, 300];
const BOX = { left: 46, right: 396, top: 22, bottom: 262 };
const QUARTERS = [0, 0.25, 0.5, 0.75, 1];
const LEAST_GAP = 0.02;
const MAX_POINTS = 64;
const NUDGES = { ArrowLeft: [-0.01, 0], ArrowRight: [0.01, 0], ArrowUp: [0, 0.01], ArrowDown: [0, -0.01] };

const across = (x) => BOX.left + x * (BOX.right - BOX.left);
const down = (y) => BOX.bottom - y * (BOX.bottom - BOX.top);
const rounded = (value) => Number(value.toFixed(3));

/** `curve` is a name or a list of points. Moving a handle of a named curve makes it a list. */
export function curveEditor(shape, curve, onChange) {
  let samples = [0, 1];
  let chosen = null;
  const sampled = (x) => [x, rounded(samples[Math.round(x * (samples.length - 1))])];
  const points = () => (Array.isArray(curve) ? curve : QUARTERS.map(sampled));
  const change = (next) => {
    curve = next;
    onChange(next);
    showHandles();
  };
  const moveTo = (index, [x, y]) => {
    const all = points();
    const [low, high] = [(all[index - 1]?.[0] ?? -LEAST_GAP) + LEAST_GAP, (all[index + 1]?.[0] ?? 1 + LEAST_GAP) - LEAST_GAP];
    change(all.with(index, [low <= high ? rounded(clamp(x, low, high)) : all[index][0], rounded(clamp(y))]));
  };
  const addPoint = () => {
    const all = points();
    const gaps = all.slice(1).map(([x], index) => x - all[index][0]);
    chosen = gaps.indexOf(Math.max(...gaps)) + 1;
    change(all.toSpliced(chosen, 0, sampled(rounded((all[chosen - 1][0] + all[chosen][0]) / 2))));
  };
  const removePoint = () => {
    const index = chosen;
    chosen = null;
    change(points().toSpliced(index, 1));
  };
  const placeOf = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM().inverse());
    return [(x - BOX.left) / (BOX.right - BOX.left), (BOX.bottom - y) / (BOX.bottom - BOX.top)];
  };

  const handle = (_, index) => {
    const element = svg("g.handle", {
      tabindex: 0, role: "slider", "aria-label": t("profiles.point", { count: index + 1 }),
      onfocus: () => ((chosen = index), showHandles()),
      onpointerdown: (event) => element.setPointerCapture(event.pointerId),
      onpointermove: (event) => element.hasPointerCapture(event.pointerId) && moveTo(index, placeOf(event)),
      onkeydown: (event) => {
        const nudge = NUDGES[event.key];
        if (!nudge) return;
        event.preventDefault();
        moveTo(index, points()[index].map((value, axis) => value + nudge[axis]));
      },
    }, svg("circle.reach", { r: 26 }), svg("circle.knob", { r: 9 }));
    element.update = ([x, y]) => setAttributes(element, {
      transform: `translate(${across(x)} ${down(y)})`, class: index === chosen ? "handle chosen" : "handle",
      "aria-valuenow": Math.round(y * 100), "aria-valuetext": `${percent(x)}, ${percent(y)}`,
    });
    return element;
  };

  const [area, line, guides, dot, handles] = [svg("path.area"), svg("path.line"), svg("path.guides"), svg("circle.live", { r: 7 }), svg("g")];
  const chart = svg("svg.curve", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "aria-label": t("profiles.curve") },
    axes(), area, line, guides, handles, dot);
  const names = choices("curve", shape.options.find((option) => option.values).values);
  const presets = segmented(t("profiles.curve"), names, curve, (name) => ((chosen = null), change(name)));
  const adder = button(t("profiles.add_point"), addPoint, { icon: "plus", look: "quiet" });
  const remover = button(t("profiles.remove_point"), removePoint, { icon: "minus", look: "quiet" });
  const placeHandles = keyedList(handles, (_, index) => index, handle);

  function showHandles() {
    const all = points();
    placeHandles(all);
    presets.set(curve);
    adder.disabled = all.length >= MAX_POINTS;
    remover.disabled = chosen === null || all.length <= 2;
  }
  const showLine = whenChanged((next) => {
    samples = next;
    const path = samples.map((y, index) => `${across(index / (samples.length - 1))} ${down(y)}`).join("L");
    setAttributes(line, { d: `M${path}` });
    setAttributes(area, { d: `M${path}V${BOX.bottom}H${BOX.left}z` });
    showHandles();
  });
  const show = (next, point) => {
    if (next) showLine(next);
    const [x, y] = point ? [across(point[0]), down(point[1])] : [BOX.left, BOX.bottom];
    setAttributes(dot, { cx: x, cy: y, visibility: point ? "visible" : "hidden" });
    setAttributes(guides, { d: `M${x} ${BOX.bottom}V${y}H${BOX.left}` });
  };
  return Object.assign(h(".curve-editor", presets, chart, h(".row.end", adder, remover)), { show });
}

function axes() {
  const lines = QUARTERS.map((at) => `M${BOX.left} ${down(at)}H${BOX.right}M${across(at)} ${BOX.top}V${BOX.bottom}`);
  const labels = [0, 0.5, 1].map((at) => [
    svg("text", { x: BOX.left - 14, y: down(at) + 4, "text-anchor": "end" }, percent(at)),
    svg("text", { x: across(at), y: BOX.bottom + 28, "text-anchor": "middle" }, percent(at)),
  ]);
  return svg("g.axes", svg("path", { d: lines.join("") }), labels);
}
