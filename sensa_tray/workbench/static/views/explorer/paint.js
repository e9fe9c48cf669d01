// Draws the shapes that the program sends.

import { along, dot } from "./camera.js";

const AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
const RING_POINTS = 72;
const RECEIVER_COLOURS = ["--series-1", "--series-4", "--series-3", "--series-5"];
const GATE_COLOUR = "--series-3";
export const ROLE_COLOURS = { receiver: RECEIVER_COLOURS[0], gate: GATE_COLOUR, body: "--series-7", target: "--series-2", reach: "--series-2" };

/** The colour of the receiver or gate that sets a parameter; undefined if none does. */
export function leafColour(shapes, leaf) {
  const index = shapes.filter((shape) => shape.role === "receiver").findIndex((shape) => shape.leaves.includes(leaf));
  return RECEIVER_COLOURS[index] ?? (shapes.some((shape) => shape.leaves.includes(leaf)) ? GATE_COLOUR : undefined);
}

/** `picture` has the scene, the program's newest view, the target's place, and how to show them. */
export function paintScene(context, colour, eye, { scene, view, place, drawn, coverage, flat, small }) {
  const pen = new Pen(context, colour, eye);
  if (!flat) pen.floor(scene);
  if (coverage) pen.coverage(coverage, scene.group === "tracker");
  pen.compass(small);
  if (!view) return;
  const having = (...roles) => view.shapes.filter((shape) => roles.includes(shape.role));
  const colourOf = (shape) => leafColour(view.shapes, shape.leaves[0]) ?? ROLE_COLOURS[shape.role] ?? "--text";
  if (!flat) for (const shape of having("body", "target")) pen.shadow(shape, scene.floor);
  if (!flat) pen.line([view.position, [view.position[0], scene.floor, view.position[2]]], "--muted", { alpha: 0.6, dash: [2, 4] });
  const receivers = having("receiver", "gate");
  for (const shape of receivers) pen.field(shape, colourOf(shape), flat, receivers.length > 2);
  for (const shape of having("reach")) pen.outline(shape, colourOf(shape));
  // Bodies are glass, so a target inside or behind one is still seen.
  for (const shape of having("target")) pen.solid(shape, colourOf(shape));
  for (const shape of having("body")) pen.glass(shape, colourOf(shape));
  for (const shape of having("anchor")) {
    if (scene.group === "tracker") pen.line([shape.low, view.position], colourOf(shape), { alpha: 0.8 });
    pen.anchor(shape.low, colourOf(shape), small ? "" : shape.leaves[0]);
  }
  pen.line(drawn ?? view.trail, "--text", { alpha: 0.75, width: 1.5, dash: [1, 5] });
  pen.handle(place, small);
}

class Pen {
  constructor(context, colour, eye) {
    Object.assign(this, { context, colour, eye });
  }

  line(points, name, { alpha = 1, width = 1, dash = [] } = {}) {
    this.context.beginPath();
    this.#trace(points);
    this.#stroke(name, alpha, width, dash);
  }

  floor({ centre, floor, extent }) {
    const { context, eye } = this;
    const cell = extent > 1 ? 0.5 : 0.05;
    const count = Math.ceil((1.8 * extent) / cell);
    const middle = [0, floor, Math.round(centre[2] / cell) * cell];
    context.beginPath();
    for (const [one, other] of [[AXES[0], AXES[2]], [AXES[2], AXES[0]]]) {
      for (let i = -count; i <= count; i += 1) {
        const half = Math.sqrt(count ** 2 - i ** 2) * cell;
        this.#trace([-half, half].map((end) => along(along(middle, one, i * cell), other, end)));
      }
    }
    const { x, y } = eye.project(middle);
    const fade = context.createRadialGradient(x, y, 0, x, y, count * cell * eye.scale);
    fade.addColorStop(0.2, this.colour("--edge"));
    fade.addColorStop(1, `${this.colour("--edge")}00`);
    Object.assign(context, { strokeStyle: fade, globalAlpha: 0.7 }).stroke();
  }

  /** A dot wherever a position is valid; or, for a level, a dot that grows with it. */
  coverage({ corner, across, down, values }, onlyValidity) {
    const pitch = Math.hypot(...across) * this.eye.scale;
    values.forEach((row, r) => row.forEach((value, c) => {
      if (!value) return;
      const level = onlyValidity ? 0.12 : value;
      this.#disc(this.eye.project(along(along(corner, down, r), across, c)), 0.6 + 0.4 * pitch * Math.sqrt(level));
      this.#fill("--accent", 0.5);
    }));
  }

  compass(small) {
    const { context, eye } = this;
    const size = small ? 14 : 24;
    // As far into the corner as its arms allow.
    const room = (direction) => 12 + (size + 9) * Math.max(0, ...direction.map((part) => -part));
    const [x, y] = [room(eye.right), eye.height - room(eye.up)];
    Object.assign(context, { textAlign: "center", textBaseline: "middle" });
    AXES.forEach((axis, index) => {
      const [dx, dy] = [dot(axis, eye.right), -dot(axis, eye.up)];
      if (Math.hypot(dx, dy) < 0.2) return;
      context.beginPath();
      context.moveTo(x, y);
      context.lineTo(x + dx * size, y + dy * size);
      this.#stroke("--muted", 1, 1.5);
      context.fillStyle = this.colour("--muted");
      context.fillText("XYZ"[index], x + dx * (size + 9), y + dy * (size + 9));
    });
  }

  shadow(shape, floor) {
    const ends = [shape.low, shape.high].map(([x, , z]) => [x, floor, z]);
    const corners = ring([0, 0, 0], shape.radius, AXES[0], AXES[2]).map((offset) => along(ends[offset[2] > 0 ? 1 : 0], offset, 1));
    this.context.beginPath();
    this.#trace(corners);
    this.#fill(shape.role === "target" ? ROLE_COLOURS.target : "--muted", 0.14);
  }

  field(shape, name, flat, crowded) {
    if (!shape.radius) {
      this.#box(shape, name);
      return;
    }
    this.#silhouette(shape);
    this.#fill(name, crowded ? 0.035 : 0.07);
    this.#stroke(name, 0.9, 1.5, shape.role === "gate" ? [7, 4] : []);
    if (flat || shape.role === "gate") return;
    const rings = crowded ? [[0, 2]] : [[0, 2], [0, 1], [1, 2]];
    for (const [one, other] of rings) {
      const points = ring(shape.low, shape.radius, AXES[one], AXES[other]);
      const middle = this.eye.project(shape.low).depth;
      this.line(points, name, { alpha: 0.16 });
      this.context.beginPath();
      points.slice(1).forEach((point, i) => this.eye.project(point).depth < middle && this.#trace([points[i], point]));
      this.#stroke(name, 0.4, 1);
    }
  }

  outline(shape, name) {
    this.#silhouette(shape);
    this.#stroke(name, 0.75, 1.25, [4, 5]);
  }

  /** Narrower and lighter layers, shifted towards the light, make it look round. */
  solid(shape, name) {
    this.#silhouette(shape);
    this.#fill(name, 1);
    this.context.fillStyle = "#fff";
    for (let layer = 1; layer <= 8; layer += 1) {
      this.#silhouette(shape, 1 - layer / 9, layer / 22);
      this.context.globalAlpha = 0.065;
      this.context.fill();
    }
  }

  glass(shape, name) {
    this.#silhouette(shape);
    this.#fill(name, 0.22);
    this.#stroke(name, 0.9, 1.5);
    for (const share of [0.75, 0.5, 0.25]) {
      this.#silhouette(shape, share, (1 - share) * 0.45);
      this.context.fillStyle = "#fff";
      this.context.globalAlpha = 0.06;
      this.context.fill();
    }
  }

  anchor(point, name, label) {
    const at = this.eye.project(point);
    this.#disc(at, 4);
    this.#stroke("--inset", 1, 3);
    this.#fill(name, 1);
    if (label) this.context.fillText(label, at.x, at.y - 13);
  }

  handle(point, small) {
    const at = this.eye.project(point);
    this.#disc(at, small ? 9 : 17);
    this.#fill("--text", 0.08);
    this.#stroke("--inset", 0.6, 4.5);
    this.#stroke("--text", 1, 2);
    this.#disc(at, 2);
    this.#fill("--text", 1);
  }

  #box({ low, high }, name) {
    for (const [axis, one, other] of [[0, 1, 2], [1, 2, 0], [2, 0, 1]]) {
      for (const side of [low, high]) {
        const face = [[low, low], [low, high], [high, high], [high, low], [low, low]]
          .map(([a, b]) => Object.assign([], { [axis]: side[axis], [one]: a[one], [other]: b[other] }));
        const facing = (side === low ? -1 : 1) * this.eye.away[axis] < 0;
        this.line(face, name, { alpha: facing ? 0.9 : 0.2, width: 1.5 });
        if (facing) this.#fill(name, 0.07);
      }
    }
  }

  #silhouette({ low, high, radius }, share = 1, shift = 0) {
    const [from, to] = [low, high].map(this.eye.project);
    const size = Math.max(radius * this.eye.scale, 2);
    const square = Math.atan2(to.y - from.y, to.x - from.x) + Math.PI / 2;
    this.context.beginPath();
    this.context.arc(from.x - size * shift * 0.6, from.y - size * shift, size * share, square, square + Math.PI);
    this.context.arc(to.x - size * shift * 0.6, to.y - size * shift, size * share, square + Math.PI, square + 2 * Math.PI);
    this.context.closePath();
  }

  #trace(points) {
    points.map(this.eye.project).forEach(({ x, y }, index) => this.context[index ? "lineTo" : "moveTo"](x, y));
  }

  #disc({ x, y }, radius) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
  }

  #fill(name, alpha) {
    Object.assign(this.context, { fillStyle: this.colour(name), globalAlpha: alpha }).fill();
  }

  #stroke(name, alpha, width, dash = []) {
    this.context.setLineDash(dash);
    Object.assign(this.context, { strokeStyle: this.colour(name), globalAlpha: alpha, lineWidth: width, lineCap: "round" }).stroke();
  }
}

function ring(centre, radius, one, other) {
  return Array.from({ length: RING_POINTS + 1 }, (_, i) => {
    const angle = (2 * Math.PI * i) / RING_POINTS;
    return along(along(centre, one, radius * Math.cos(angle)), other, radius * Math.sin(angle));
  });
}
