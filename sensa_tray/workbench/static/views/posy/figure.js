// Draws a stick figure that the program has worked out. Only the camera is the page's.

import { paintedCanvas, seriesColour } from "../../lib/canvas.js";
import { h, setText } from "../../lib/dom.js";

const VIEW_HEIGHT_M = 2.3;
const VIEW_WIDTH_M = 1.9;
const FLOOR_RADIUS_M = 0.62;
const HEAD_RADIUS_M = 0.105;
// The camera looks down a little, so that the floor is seen.
const TILT = 0.16;
const DEGREES_PER_PIXEL = 0.6;
const STROKES = { bones: [0, 0.034], legs: [1, 0.04], toes: [2, 0.028], fingers: [3, 0.009], extra: [4, 0.018] };

export const partColour = (part) => seriesColour(STROKES[part][0]);

/** `camera.turn` is in degrees, and dragging calls `camera.set`. `element.show(figure, note)` takes null for none. */
export function figureStage(label, camera) {
  let figure = null;
  const canvas = paintedCanvas(label, (...surface) => paint(figure, camera.turn, ...surface));
  const note = h("p.note");
  canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
  canvas.addEventListener("pointermove", (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) camera.set(camera.turn + event.movementX * DEGREES_PER_PIXEL);
  });
  const element = h(".stage", canvas, note);
  element.show = (next, text = "") => {
    figure = next;
    setText(note, text);
    canvas.redraw();
  };
  return element;
}

function paint(figure, turn, context, width, height, colour) {
  const scale = Math.min(height / VIEW_HEIGHT_M, width / VIEW_WIDTH_M);
  const [sin, cos] = [Math.sin, Math.cos].map((f) => f((turn * Math.PI) / 180));
  const floor = height / 2 + 0.93 * scale;
  // Seen from the front, the figure's right is on our left. An avatar of any height fills the stage.
  const project = (point, size = figure?.size ?? 1) => {
    const [x, y, z] = point.map((metres) => metres / size);
    const near = z * cos + x * sin;
    return { x: width / 2 + (z * sin - x * cos) * scale, y: floor - (y - near * TILT) * scale, near };
  };
  const disc = ({ x, y }, radiusM, flat = 1) => {
    context.beginPath();
    context.ellipse(x, y, radiusM * scale, radiusM * scale * flat, 0, 0, 2 * Math.PI);
  };
  const line = (from, to, widthM, style) => {
    Object.assign(context, { lineWidth: Math.max(widthM * scale, 1), strokeStyle: style, lineCap: "round" });
    context.beginPath();
    context.moveTo(from.x, from.y);
    context.lineTo(to.x, to.y);
    context.stroke();
  };

  context.strokeStyle = colour("--edge");
  for (const share of [1, 0.5]) {
    disc(project([0, 0, 0]), FLOOR_RADIUS_M * share, TILT);
    context.stroke();
  }
  line(project([0, 0, 0]), project([0, 0, FLOOR_RADIUS_M], 1), 0, colour("--edge"));
  if (!figure) return;

  for (const [part, ...ends] of figure.lines) {
    line(...ends.map(([x, , z]) => project([x, 0, z])), STROKES[part][1], colour("--line"));
  }
  const pieces = figure.lines.map(([part, ...ends]) => {
    const [from, to] = ends.map((end) => project(end));
    const draw = () => {
      line(from, to, STROKES[part][1], colour(partColour(part)));
      if (part === "fingers") return;
      context.fillStyle = colour("--inset");
      for (const joint of [from, to]) {
        disc(joint, 0.008);
        context.fill();
      }
    };
    return { near: (from.near + to.near) / 2, draw };
  });
  if (figure.head) {
    const [centre, nose] = figure.head.map((end) => project(end));
    const draw = () => {
      Object.assign(context, { fillStyle: colour("--inset"), strokeStyle: colour(partColour("bones")), lineWidth: 0.026 * scale });
      disc(centre, HEAD_RADIUS_M);
      context.fill();
      context.stroke();
    };
    const drawNose = () => {
      context.fillStyle = colour(partColour("bones"));
      disc(nose, 0.024);
      context.fill();
    };
    // Nudged forward, so that the head covers the neck.
    pieces.push({ near: centre.near + 0.05, draw }, { near: nose.near + 0.05, draw: drawNose });
  }
  for (const piece of pieces.sort((a, b) => a.near - b.near)) piece.draw();
}
