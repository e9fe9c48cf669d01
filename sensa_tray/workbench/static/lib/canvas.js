// A canvas that follows its size on the page, the screen's density and the theme.

import { h } from "./dom.js";

const SERIES_COLOURS = 8;

export const seriesColour = (index) => `var(--series-${index % SERIES_COLOURS})`;

/**
 * `paint(context, width, height, colour)` draws in CSS pixels; `colour("--accent")` or
 * `colour("var(--accent)")` gives a theme colour. `canvas.redraw()` asks for one paint at the next frame.
 */
export function paintedCanvas(label, paint) {
  const canvas = h("canvas", { role: "img", "aria-label": label });
  let asked = false;
  const draw = () => {
    asked = false;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width || !height) return;
    const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    const context = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `12px ${style.fontFamily}`;
    paint(context, width, height, (name) => style.getPropertyValue(name.match(/--[\w-]+/)[0]));
  };
  canvas.redraw = () => {
    if (!asked) requestAnimationFrame(draw);
    asked = true;
  };
  new ResizeObserver(canvas.redraw).observe(canvas);
  return canvas;
}

export function redrawAll() {
  for (const canvas of document.querySelectorAll("canvas")) canvas.redraw?.();
}
