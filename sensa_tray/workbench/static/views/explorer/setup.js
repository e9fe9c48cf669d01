// What the user has chosen for one scene.

import { clamp } from "../../lib/format.js";

export const MAX_DRAWN_S = 30;
const WAYPOINT_GAP_S = 1 / 30;

export class Setup {
  path = "still";
  periodS = 2;
  drawn = [];
  // While true, a drag is taken down as a path.
  drawing = false;
  #drawnFromMs = null;

  constructor(scene) {
    this.scene = scene;
    this.place = [...scene.place];
    this.travel = scene.travel;
    this.settings = Object.fromEntries(scene.dials.map((dial) => [dial.name, dial.default]));
  }

  arrangement() {
    const { place, settings, path, travel } = this;
    return { scene: this.scene.name, place, settings, path, travel, period_s: this.periodS, drawn: path === "drawn" ? this.drawn : [] };
  }

  /** To a tenth of a millimetre. */
  moveTo(place) {
    const [low, high] = this.scene.limits;
    this.place = place.map((value, axis) => Number(clamp(value, low[axis], high[axis]).toFixed(4)));
    if (this.path === "drawn") this.path = "still";
    if (this.drawing) this.#takeDown();
  }

  startDrawing() {
    Object.assign(this, { path: "still", drawing: true, drawn: [] });
    this.#drawnFromMs = null;
  }

  /** What was drawn starts to repeat. */
  endDrawing() {
    if (!this.drawing || this.drawn.length < 2) return;
    this.drawing = false;
    this.path = "drawn";
  }

  #takeDown() {
    this.#drawnFromMs ??= performance.now();
    const atS = (performance.now() - this.#drawnFromMs) / 1000;
    if (atS > MAX_DRAWN_S) this.endDrawing();
    else if (!(atS - this.drawn.at(-1)?.[0] < WAYPOINT_GAP_S)) this.drawn.push([atS, ...this.place]);
  }
}
