// A made-up body before and after a lossy channel. The program sends, receives and poses it; this only asks and draws.

import { send } from "../../lib/api.js";
import { chip, segmented, slider } from "../../lib/controls.js";
import { h, setText } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { badge, card, field, meter } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { figureStage, partColour } from "./figure.js";
import { modelPicker } from "./model-picker.js";
import { partsTable } from "./parts.js";

const FRAME_MS = 33;
const POSES = ["wave", "walk", "squat", "sit", "kneel", "t_pose"];
const TIERS = ["full", "normal", "minimal"];
const PARTS = ["bones", "legs", "toes", "root", "fingers", "finger_bones", "expressions", "perfect_sync", "extra"];
const TONES = { live: "good", guessing: "warn", stale: "bad" };
const METERS = ["leftIndexCurl", "aa", "jawOpen", "blush"];

export function sceneCard(page) {
  const choice = { session: crypto.randomUUID(), pose: "wave", parts: ["bones", "legs", "toes", "fingers", "expressions"], tier: "full", loss: 0, jitter_ms: 0 };
  const camera = { turn: 25, set: (degrees) => turner.set((camera.turn = ((Math.round(degrees) + 540) % 360) - 180)) };
  const turner = slider(t("posy.turn"), camera.turn, { min: -180, max: 180, step: 5, unit: "degrees", onInput: (degrees) => (camera.turn = degrees) });
  const [sent, arrived] = [side(t("posy.sent"), camera), side(t("posy.arrived"), camera)];
  const facts = Object.fromEntries(["rate", "size", "buffer", "gap"].map((name) => [name, h("dd")]));
  const chips = PARTS.map((part) => chip(t(`posy.part.${part}`), choice.parts.includes(part), (on) => {
    choice.parts = PARTS.filter((each) => (each === part ? on : choice.parts.includes(each)));
  }));
  const table = partsTable("posy.column.delivered");
  const model = modelPicker(page, () => {
    chips[PARTS.indexOf("extra")].set(true);
    choice.parts = PARTS.filter((each) => each === "extra" || choice.parts.includes(each));
  });
  const chooser = (key, values) => field(t(`posy.${key}.label`),
    segmented(t(`posy.${key}.label`), values.map((value) => [value, t(`posy.${key}.${value}`)]), choice[key], (value) => (choice[key] = value)));
  const dial = (label, max, step, onInput, unit) => field(label, slider(label, 0, { max, step, unit, onInput: (value) => onInput(Math.min(Math.max(value, 0), max)) }));

  page.every(FRAME_MS, async () => {
    const asked = { ...choice, ...model.choice };
    const preview = await send("preview_posy", asked);
    table.show(preview.part_rows);
    model.show(preview.arrived);
    sent.show(preview.sent);
    arrived.show(preview.arrived, t("posy.stopped"));
    arrived.state.set(t(`posy.state.${preview.state}`), TONES[preview.state]);
    chips.forEach((each, index) => each.classList.toggle("void", asked.parts.includes(PARTS[index]) && !preview.parts.includes(PARTS[index])));
    setText(facts.rate, t("posy.hertz", { count: number(preview.rate_hz, 0) }));
    setText(facts.size, t("posy.bytes", { count: preview.frame_bytes }));
    setText(facts.buffer, t("posy.milliseconds", { count: preview.buffer_ms }));
    setText(facts.gap, preview.error_m === null ? number(null) : t("posy.centimetres", { count: number(100 * preview.error_m, 0) }));
  });

  return card({ title: t("posy.scene"), lead: t("posy.scene_lead") },
    h(".scene",
      h(".stack",
        h(".pair", sent, arrived),
        h("dl.facts", Object.entries(facts).map(([name, value]) => h("div", h("dt", t(`posy.fact.${name}`)), value)))),
      h(".stack",
        model.chooser,
        chooser("pose", POSES),
        field(t("posy.parts"), h(".row", chips), t("posy.parts_help")),
        chooser("tier", TIERS),
        dial(t("posy.loss"), 100, 5, (share) => (choice.loss = share / 100)),
        dial(t("posy.jitter"), 300, 10, (ms) => (choice.jitter_ms = ms), "ms"),
        field(t("posy.turn"), turner))),
    h(".sending", table.element, model.extras));
}

function side(title, camera) {
  const [stage, state, height] = [figureStage(title, camera), badge(), h("p.help")];
  const meters = METERS.map((name) => meter(name, name.endsWith("Curl") ? partColour("fingers") : "var(--series-4)"));
  const element = h("section.side", { "aria-label": title }, h("header", h("h3", title), state), stage, height, h(".meters", meters));
  element.state = state;
  element.show = (figure, whyNone) => {
    stage.show(figure, figure ? (figure.lines.length ? "" : t("posy.no_body")) : whyNone);
    setText(height, heightText(figure));
    meters.forEach((each, index) => each.set(figure?.values[METERS[index]] ?? null));
  };
  return element;
}

function heightText(figure) {
  const metres = figure?.hips_height_m ?? null;
  if (metres === null) return t("posy.height_none");
  return t(figure.height_estimated ? "posy.height_estimated" : "posy.height", { count: number(metres, 2) });
}
