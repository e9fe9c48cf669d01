// Step 4: how far, how fast and how strong each device may go, and its feel.

import { savedControls } from "../../forms/saved.js";
import { send } from "../../lib/api.js";
import { button, segmented } from "../../lib/controls.js";
import { h, setText } from "../../lib/dom.js";
import { attempt } from "../../lib/feedback.js";
import { feelPicker } from "../../lib/feel-picker.js";
import { card, disclosure, field, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { limits } from "../devices/feature.js";
import { deviceCards, isNoted, note } from "./progress.js";

/** @import { Device, Feature, Page } from "./types.js" */

const PRESETS = ["careful", "normal", "full"];

/**
 * @param {Page} page
 * @returns {import("./view.js").Step}
 */
export function limitsStep(page) {
  const make = (/** @type {Device} */ device) => (device.features.length ? limitsCard(device, page) : unknownCard(device));
  return { body: [deviceCards(page, make, ({ name, features }) => `${name} ${features.length}`)] };
}

/** @param {Device} device */
function unknownCard({ name }) {
  const connect = button(t("devices.connect"), async () => {
    await send("connect_device", { name });
    await send("name_after_model", { name });
  });
  return card(name, notice(t("devices.unknown_features"), "", connect));
}

/**
 * A device that was paired before keeps its feel, and so does one whose feel was chosen.
 * @param {Device} device
 */
async function suggestFeel(device) {
  if (isNoted("earlier", device) || isNoted("suggested", device)) return;
  note("suggested", device);
  const { name } = device;
  if (device.feel?.name === "direct") await send("set_feel", { name, kind: "level", feel: "natural" });
  if (device.stroke_feel?.name === "direct") await send("set_feel", { name, kind: "position", feel: "follow" });
}

/**
 * @param {Device} first
 * @param {Page} page
 */
function limitsCard(first, page) {
  const { name } = first;
  const isStroker = Boolean(first.preset);
  attempt(() => suggestFeel(first));

  const saved = savedControls();
  const options = PRESETS.map((each) => [each, t(`devices.preset.${each}`)]);
  const presets = saved.add((/** @type {Device} */ device) => device.preset,
    (/** @type {string} */ preset) => send("limit_device", { name, preset }),
    (/** @type {Function} */ change) => segmented(t("devices.preset"), options, null, change));
  const presetHelp = h("p.muted");

  // What thrusts is listed although it follows nothing yet, so that it can be limited first.
  const shown = first.features.filter((each) => (each.kind === "level" ? each.channel || each.thrusts : each.channel === "stroke"));
  const bounds = new Map(shown.map((feature) => [feature.name, limits(name, feature, page)]));
  const groups = shown.map((/** @type {Feature} */ feature) =>
    h(".range", { role: "group", "aria-label": feature.label }, shown.length > 1 && h("h3", feature.label), bounds.get(feature.name)));

  const kind = isStroker ? "position" : "level";
  const picker = feelPicker({ name, kind });
  const feel = disclosure(h("span"), h("p.help", t(`setup.limits.suggested.${kind}`)), picker);
  const element = card(name,
    isStroker ? [field(t("devices.preset"), presets), presetHelp, disclosure(t("setup.limits.by_hand"), groups)] : groups, feel);
  element.update = (/** @type {Device} */ device) => {
    saved.update(device);
    if (device.preset) setText(presetHelp, t(`setup.limits.${device.preset}`));
    for (const feature of device.features) bounds.get(feature.name)?.update(feature);
    const current = isStroker ? device.stroke_feel : device.feel;
    feel.hidden = !current;
    if (current) setText(feel.querySelector("summary span"), t("setup.limits.feel", { name: t(`devices.feel.${current.name}`) }));
    picker.update(feel.open ? current : null);
  };
  return element;
}
