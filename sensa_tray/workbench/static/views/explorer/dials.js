// Exact control of the target and of the scene's sizes.

import { button, slider, toggle } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { clamp } from "../../lib/format.js";
import { card, field } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

export function dialsCard(setup) {
  const { scene } = setup;
  const [low, high] = scene.limits;
  const axes = ["x", "y", "z"].map((name, axis) => slider(t(`explorer.axis.${name}`), setup.place[axis], {
    min: low[axis], max: high[axis], unit: "m", step: scene.group === "tracker" ? 0.005 : 0.001,
    onInput: (value) => setup.moveTo(setup.place.with(axis, value)),
  }));
  const dials = scene.dials.map(({ name, kind, low: min, high: max, step }) => {
    const label = t(`explorer.dial.${name}`);
    const set = (value) => (setup.settings[name] = clamp(Number(value), min, max));
    if (kind === "switch") return toggle(label, false, set);
    const dial = slider(label, setup.settings[name], { min, max, step, onInput: set, onChange: () => dial.set(setup.settings[name]) });
    return field(label, dial);
  });
  const reset = button(t("explorer.reset_place"), () => setup.moveTo(scene.place), { icon: "undo", iconOnly: true, look: "quiet" });
  const element = card({ title: t("explorer.target"), lead: t(`explorer.scene.${scene.name}.target`), actions: reset },
    h(".dials", axes.map((each, axis) => h(".axis", h("b", { "aria-hidden": "true" }, "XYZ"[axis]), each)), dials));
  let shown;
  element.show = () => {
    if (shown !== setup.place) axes.forEach((each, axis) => each.set(setup.place[axis]));
    shown = setup.place;
  };
  return element;
}
