// Picks the feel of a device or of one feature, with its sliders, its switches and a preview.

import { savedControls } from "../forms/saved.js";
import { send } from "./api.js";
import { button, segmented, slider, toggle } from "./controls.js";
import { fill, h, setText, whenChanged } from "./dom.js";
import { disclosure, field } from "./panels.js";
import { plot } from "./plot.js";
import { t } from "./text.js";

/**
 * @typedef {{ name: string, fits: string[], sliders: Record<string, number>, sleep: boolean, idle: number,
 *   ease_frozen: boolean, is_own: boolean }} FeelStatus
 */

/**
 * Changes are saved at once. Give `update` the `feel` or `stroke_feel` of each status; null hides it.
 * @param {{ name: string, kind: "level" | "position", feature?: string }} target
 * @returns {HTMLElement & { update: (feel: FeelStatus | null) => void }}
 */
export function feelPicker({ name, kind, feature = "" }) {
  /** @param {object} values */
  const save = (values) => send("set_feel", { name, feature, kind, ...values });
  const title = t(`devices.feel_title.${kind}`);
  const [choice, sliders, switches, help] = [h("div"), h(".form"), h(".form"), h("p.muted")];
  const chart = plot(t("devices.feel_preview"));
  const reset = button(t("devices.feel_as_device"), () => save({ reset: true }));
  const element = h(".stack.feel", choice, help, chart, sliders, disclosure(t("devices.feel_more"), switches), h(".row", reset));
  let saved = savedControls();
  /** @type {FeelStatus} */
  let latest;
  let asked = 0;

  /** @param {Record<string, number>} dragged Sliders that are not saved yet. */
  const draw = async (dragged = {}) => {
    const mine = ++asked;
    const { name: feel, sleep, idle, ease_frozen } = latest;
    /** @type {{ step_s: number, lines: Record<string, (number | null)[]> }} */
    const { step_s, lines } = await send("preview_feel", { feel, kind, sliders: { ...latest.sliders, ...dragged }, sleep, idle, ease_frozen });
    if (mine !== asked) return;
    const series = Object.entries(lines).map(([line, values]) => ({
      name: line === "contact" ? t("devices.feel_contact") : t(`choices.channel.${line}`),
      points: values.map((value, index) => [index * step_s, value]),
    }));
    chart.show(series, 0, lines.contact.length * step_s);
  };

  /**
   * @param {string} key
   * @param {(feel: FeelStatus) => number} read
   * @param {(share: number) => object} values
   */
  const percent = (key, read, values) => {
    const label = t(`devices.slider.${key}`);
    const onInput = (/** @type {number} */ value) => key in latest.sliders && draw({ [key]: value / 100 });
    return field(label, saved.add(
      (/** @type {FeelStatus} */ feel) => Math.round(read(feel) * 100),
      (/** @type {number} */ value) => save(values(value / 100)),
      (/** @type {Function} */ onChange) => slider(label, 0, /** @type {object} */ ({ max: 100, step: 1, onInput, onChange }))));
  };

  /** @param {"sleep" | "ease_frozen"} key */
  const switcher = (key) => field("", saved.add(
    (/** @type {FeelStatus} */ feel) => feel[key],
    (/** @type {boolean} */ value) => save({ [key]: value }),
    (/** @type {Function} */ change) => toggle(t(`devices.slider.${key}`), false, change)));

  const build = whenChanged(() => {
    saved = savedControls();
    const options = latest.fits.map((each) => [each, t(`devices.feel.${each}`)]);
    fill(choice, field(title, saved.add(
      (/** @type {FeelStatus} */ feel) => feel.name,
      (/** @type {string} */ feel) => save({ feel }),
      (/** @type {Function} */ change) => segmented(title, options, null, change))));
    setText(help, t(`devices.feel_help.${latest.name}`));
    fill(sliders, Object.keys(latest.sliders).map((key) =>
      percent(key, (feel) => feel.sliders[key], (share) => ({ sliders: { [key]: share } }))));
    fill(switches, switcher("sleep"),
      (kind === "level" || latest.name === "auto") && switcher("ease_frozen"),
      kind === "level" && percent("idle", (feel) => feel.idle, (idle) => ({ idle })));
  });
  const redraw = whenChanged(() => draw());

  /** @param {FeelStatus | null} feel */
  const update = (feel) => {
    element.hidden = !feel;
    if (!feel) return;
    latest = feel;
    build([feel.name, feel.fits]);
    saved.update(feel);
    reset.hidden = !feature || !feel.is_own;
    chart.hidden = feel.name === "direct";
    if (!chart.hidden) redraw(feel);
  };
  return Object.assign(element, { update });
}
