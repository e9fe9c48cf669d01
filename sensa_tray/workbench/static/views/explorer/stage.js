// One view of the scene, and dragging in it.

import { send } from "../../lib/api.js";
import { paintedCanvas } from "../../lib/canvas.js";
import { h, setAttributes, whenChanged } from "../../lib/dom.js";
import { clamp } from "../../lib/format.js";
import { t } from "../../lib/text.js";
import { ANGLES, along, camera } from "./camera.js";
import { paintScene } from "./paint.js";

const GRAB_PX = 34;
const DEGREES_PER_PX = 0.4;
const KEY_PX = 4;
const KEY_DEGREES = 5;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const DOT_PITCH_PX = { small: 9, large: 15 };
const MAX_DOTS_ACROSS = 63;

/** `lens.zoom` is shared by all views. `kind` is a key of ANGLES. */
export function stage(kind, setup, lens) {
  const { scene } = setup;
  const flat = kind !== "orbit";
  let angles = ANGLES[kind];
  let [view, coverage, surveyed, wanted, drag] = [null, null, "", "", null];
  const isSmall = () => !element.classList.contains("large");
  const eyeNow = () => camera(angles, scene.centre, scene.extent / lens.zoom, canvas.clientWidth, canvas.clientHeight);
  const canvas = paintedCanvas(t(`explorer.view.${kind}`), (context, width, height, colour) => {
    const drawn = setup.drawing ? setup.drawn.map((point) => point.slice(1)) : null;
    const colours = new Map();
    const cached = (name) => colours.get(name) ?? colours.set(name, colour(name)).get(name);
    paintScene(context, cached, eyeNow(), { scene, view, place: setup.place, drawn, coverage, flat, small: isSmall() });
  });
  const element = h(".stage", { "data-view": kind }, canvas);

  function turn(byYaw, byPitch) {
    angles = [angles[0] + byYaw, clamp(angles[1] + byPitch, -89, 89)];
  }

  function press(event) {
    if (event.button) return;
    const handle = eyeNow().project(setup.place);
    const offset = [handle.x - event.offsetX, handle.y - event.offsetY];
    const grabbed = Math.hypot(...offset) <= GRAB_PX;
    // In a plane the target also comes to a press elsewhere, which is easier with a VR pointer.
    drag = { moving: grabbed || flat, offset: grabbed ? offset : [0, 0], last: event };
    canvas.setPointerCapture(event.pointerId);
    follow(event);
  }

  function follow(event) {
    if (!drag) return;
    if (drag.moving) setup.moveTo(eyeNow().unproject(event.offsetX + drag.offset[0], event.offsetY + drag.offset[1], setup.place));
    else turn((event.clientX - drag.last.clientX) * DEGREES_PER_PX, (event.clientY - drag.last.clientY) * DEGREES_PER_PX);
    drag.last = event;
    canvas.redraw();
  }

  function release() {
    if (drag?.moving) setup.endDrawing();
    drag = null;
  }

  function key(event) {
    if (!ARROWS[event.key] || event.altKey) return;
    event.preventDefault();
    const [dx, dy] = ARROWS[event.key].map((way) => way * (event.shiftKey ? 5 : 1));
    const { right, up, scale } = eyeNow();
    if (flat) setup.moveTo(along(along(setup.place, right, (dx * KEY_PX) / scale), up, (-dy * KEY_PX) / scale));
    else turn(dx * KEY_DEGREES, dy * KEY_DEGREES);
    canvas.redraw();
  }

  /** The plane through the target, with a dot on the scene's centre. */
  function grid() {
    const eye = eyeNow();
    const pitch = Math.max(DOT_PITCH_PX[isSmall() ? "small" : "large"], Math.max(eye.width, eye.height) / (MAX_DOTS_ACROSS - 1));
    const [columns, rows] = [eye.width, eye.height].map((size) => 2 * Math.floor(size / pitch / 2) + 1);
    const corner = eye.unproject((eye.width - (columns - 1) * pitch) / 2, (eye.height - (rows - 1) * pitch) / 2, setup.place);
    const step = (direction, way) => along([0, 0, 0], direction, (way * pitch) / eye.scale);
    return { corner, across: step(eye.right, 1), down: step(eye.up, -1), columns, rows };
  }

  setAttributes(canvas, {
    tabindex: 0, role: "application", "aria-description": t(flat ? "explorer.keys.flat" : "explorer.keys.orbit"),
    onpointerdown: press, onpointermove: follow, onlostpointercapture: release, onkeydown: key,
  });
  const redraw = whenChanged(canvas.redraw);
  element.show = (next) => {
    view = next;
    redraw([view.shapes, view.trail, setup.place, setup.drawing, lens.zoom]);
  };
  element.reset = () => {
    angles = ANGLES[kind];
    canvas.redraw();
  };
  // Only once what it depends on has come to rest, as each survey is a thousand readings.
  element.survey = async () => {
    if (!flat || !canvas.clientWidth) return;
    const [asked, before] = [grid(), wanted];
    wanted = JSON.stringify([asked, setup.settings], (_, value) => (typeof value === "number" ? value.toFixed(5) : value));
    if (wanted !== before || wanted === surveyed) return;
    coverage = { ...asked, values: await send("survey_scene", { arrangement: setup.arrangement(), ...asked }) };
    surveyed = before;
    element.dataset.surveyed = "";
    canvas.redraw();
  };
  return element;
}
