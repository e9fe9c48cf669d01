// One motor or axis: the channel that it follows, its limits, and a jog to feel them.

import { formField } from "../../forms/inputs.js";
import { savedControls } from "../../forms/saved.js";
import { choiceLabel, choices, fieldOf } from "../../forms/shapes.js";
import { send } from "../../lib/api.js";
import { button, select, slider } from "../../lib/controls.js";
import { h, setText } from "../../lib/dom.js";
import { toast } from "../../lib/feedback.js";
import { feelPicker } from "../../lib/feel-picker.js";
import { tidy } from "../../lib/format.js";
import { icon } from "../../lib/icons.js";
import { disclosure, field, meter, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { endsHere } from "./ends-here.js";
import { jog } from "./jog.js";
import { reactions } from "./reactions.js";

const SPEEDS = { min: 0.1, max: 10, step: 0.1 };
const RARE_LIMITS = ["acceleration", "park", "park_after_s"];

/** The range, the speed of a position, and the jog. */
export function limits(name, first, page) {
  const saved = savedControls();
  const limit = (values) => send("limit_device", { name, feature: first.name, ...values });
  const moveEnd = (values) => send("move_range_end", { name, feature: first.name, ...values });
  const end = (index, label) => {
    const write = (value) => moveEnd({ end: index ? "high" : "low", value: value / 100 });
    const make = (onChange) => slider(label, 0, { max: 100, step: 1, onChange });
    return field(label, saved.add((feature) => tidy(feature.range[index] * 100), write, make));
  };
  const speed = () => field(t("devices.speed"),
    saved.add((feature) => feature.speed, (value) => limit({ speed: value }), (onChange) => slider(t("devices.speed"), 0, { ...SPEEDS, onChange })));
  const jogger = jog(name, first, page);
  const ends = first.kind === "position" ? endsHere(first, moveEnd) : null;
  const element = h(".form.limits",
    end(0, t(`devices.${first.kind}.low`)), end(1, t(`devices.${first.kind}.high`)), jogger, ends, ends && speed());
  element.update = (feature) => {
    saved.update(feature);
    jogger.update(feature);
    ends?.update(feature);
  };
  return element;
}

export function featurePanel(name, first, page, shapes, open) {
  const saved = savedControls();
  const address = { name, feature: first.name };
  const channels = [["none", t("devices.no_channel")], ...choices("channel", shapes.channels[first.kind])];
  const channel = saved.add((feature) => feature.channel ?? "none", (value) => send("assign_feature", { ...address, channel: value }),
    (change) => select(t("devices.channel"), channels, null, change));
  const table = fieldOf(fieldOf(shapes.settings, "devices").item, "features").item;
  const rare = (key) => saved.add((feature) => feature[key], (value) => send("limit_device", { ...address, [key]: value }),
    (change) => formField("feature", fieldOf(table, key), first[key], change));
  const test = button(t("devices.test_feature"), async () => toast(await send("run_device_test", address)), { icon: "play" });
  const [output, follows, bounds, reactsTo] = [meter(t("devices.output")), h("small"), limits(name, first, page), reactions(name, first.name, page)];
  const feel = feelPicker({ name, kind: first.kind, feature: first.name });
  const ownFeel = disclosure(t("devices.feel_own"), feel);
  const element = h("details.feature", { open },
    h("summary", icon("down"), h(".grow", h("strong", first.label), follows), output),
    h(".stack",
      first.thrusts && notice(t("devices.thrusts"), "warn"),
      field(t("devices.channel"), h(".row", channel, test)), bounds, reactsTo, ownFeel,
      first.kind === "position" && h(".form", RARE_LIMITS.map(rare))));
  element.update = (feature) => {
    const followed = feature.channel ? t("devices.follows", { name: choiceLabel("channel", feature.channel) }) : t("devices.follows_nothing");
    setText(follows, `${feature.name} · ${followed}`);
    output.set(feature.output);
    test.disabled = !feature.channel || page.status.stopped;
    saved.update(feature);
    bounds.update(feature);
    feel.update(ownFeel.open ? feature.feel : null);
    reactsTo.update(feature.reacts_to);
  };
  return element;
}
