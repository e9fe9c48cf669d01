// One device: its state, its switches, what it reacts to, and its features.

import { savedControls } from "../../forms/saved.js";
import { send } from "../../lib/api.js";
import { button, segmented, textInput, toggle } from "../../lib/controls.js";
import { fill, h, keyedList, setText, whenChanged } from "../../lib/dom.js";
import { askName, dialog, toast } from "../../lib/feedback.js";
import { fixButton } from "../../lib/fix.js";
import { feelPicker } from "../../lib/feel-picker.js";
import { badge, card, disclosure, field, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { featurePanel } from "./feature.js";
import { reactions } from "./reactions.js";

const STRENGTHS = [25, 50, 75, 100];
const PRESETS = ["careful", "normal", "full"];
const TONES = { connected: "good", connecting: "accent", held: "warn", retrying: "warn", failed: "bad" };

export const showState = (mark, { state }) => mark.set(t(`devices.state.${state}`), TONES[state]);

export async function runTest(name, feature = "") {
  toast(await send("run_device_test", { name, feature }));
}

export function deviceCard({ name, spec, is_server: isServer }, page, shapes) {
  const saved = savedControls();
  const configure = (key) => (value) => send("configure_device", { name, [key]: value });
  const [state, battery, problem, features, model] = [badge(), badge(), h(".stack"), h(".features"), h("p.muted")];
  const test = button(t("devices.test"), () => runTest(name), { icon: "play" });
  const rename = () => askName({
    title: t("devices.rename_title", { name }), value: name, confirm: t("common.rename"),
    accept: (newName) => send("rename_device", { name, new_name: newName }),
  });
  const forget = () => dialog({
    title: t("devices.forget_title", { name }), body: h("p", t(isServer ? "devices.forget_server_text" : "devices.forget_text")), confirm: t("devices.forget"), danger: true,
    accept: () => send("forget_device", { name }),
  });
  const strengths = STRENGTHS.map((each) => [each, `${each}%`]);
  const switcher = (key, help) =>
    field("", saved.add((device) => device[key], configure(key), (change) => toggle(t(`devices.${key}`), false, change)), help);
  const verdict = h(".stack.verdict");
  const presets = PRESETS.map((each) => [each, t(`devices.preset.${each}`)]);
  const preset = field(t("devices.preset"), saved.add((device) => device.preset, (value) => send("limit_device", { name, preset: value }),
    (change) => segmented(t("devices.preset"), presets, null, change)));
  const strength = field(t("devices.strength"), saved.add((device) => device.strength, configure("strength"),
    (change) => segmented(t("devices.strength"), strengths, null, change)));
  const reactsTo = reactions(name, "", page);
  const unknown = notice(t("devices.unknown_features"), "", button(t("devices.connect"), () => send("connect_device", { name })));
  const [feel, strokeFeel] = [feelPicker({ name, kind: "level" }), feelPicker({ name, kind: "position" })];
  const options = driverOptions(name, page);
  const element = card({ title: name, actions: [battery, state, test] },
    problem, verdict,
    h(".form", preset, strength,
      switcher("enabled", t("devices.enabled_help")), switcher("always_connected", t("devices.always_connected_help"))),
    reactsTo, strokeFeel, feel, unknown, features,
    disclosure(t("devices.more"), options,
      h(".row", button(t("common.rename"), rename, { icon: "edit" }), button(t("devices.forget"), forget, { icon: "trash", look: "danger" }))));
  element.querySelector("header > div").append(model);

  const showProblem = whenChanged((text) => fill(problem, text && notice(text, "warn")));
  const here = (fix) => fix && fix.view !== "devices" && fixButton(fix);
  const showVerdict = whenChanged(([moves, obstacle, shortened]) => fill(verdict,
    moves && notice(t("devices.would_move"), "good"),
    obstacle && notice(t("devices.would_not_move", { text: obstacle.text }), "", here(obstacle.fix)),
    shortened && notice(shortened.text, "", here(shortened.fix))));
  const showFeatures = keyedList(features, (feature) => feature.name, (feature, index) => featurePanel(name, feature, page, shapes, index === 0));
  element.update = (device) => {
    showState(state, device);
    battery.set(device.battery === null ? "" : t("devices.battery", { count: device.battery }), device.battery_low ? "warn" : "");
    setText(model, [device.model, spec].filter(Boolean).join(" · "));
    test.disabled = device.testing || !device.enabled || page.status.stopped;
    unknown.hidden = device.features.length > 0 || device.is_server;
    reactsTo.hidden = strength.hidden = device.is_server;
    showProblem(device.problem);
    showVerdict([device.would_move, device.obstacle, device.shortened]);
    preset.hidden = !device.preset;
    saved.update(device);
    reactsTo.update(device.reacts_to);
    feel.update(device.feel);
    strokeFeel.update(device.stroke_feel);
    showFeatures(device.features);
    options.update();
  };
  return element;
}

/** The driver's own settings, written as "baud=115200 dtr=off". */
function driverOptions(name, page) {
  const current = () => page.status.settings.devices[name]?.options ?? {};
  const input = textInput(t("devices.options"), "", async (text) => {
    const removed = Object.keys(current()).map((key) => [key, ""]);
    const given = text.split(/\s+(?=\w+=)/).filter((pair) => pair.trim()).map((pair) => /^\s*([^=]*)=?(.*)$/.exec(pair).slice(1));
    element.fail("");
    await send("configure_device", { name, options: Object.fromEntries([...removed, ...given]) }).catch((error) => element.fail(error.message));
  });
  const element = field(t("devices.options"), input, t("devices.options_help"));
  const show = whenChanged((options) => input.set(Object.entries(options).map((pair) => pair.join("=")).join(" ")));
  return Object.assign(element, { update: () => show(current()) });
}
