// The first run: find VRChat, pair, test, set the range, done.

import { button } from "../../lib/controls.js";
import { fill, h, keyedList, setAttributes, setText } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { card, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { runTest } from "../devices/device.js";
import { limits } from "../devices/feature.js";
import { pairingPanel } from "../devices/pairing.js";
import { stageOf } from "./chain.js";

const STEPS = ["game", "pair", "test", "range", "done"];
const USUAL_CHANNELS = ["stroke", "vibrate", "rotate", "thrust"];
// The step that this tab has reached, or "closed". Without one, the guide shows while nothing is paired.
const PROGRESS = "guide";

export function guide(page) {
  let step = sessionStorage.getItem(PROGRESS) ?? (page.status.devices.length ? "closed" : STEPS[0]);
  let tested = false;
  const [body, gameState] = [h(".stack"), h(".stack")];
  const go = (next) => {
    sessionStorage.setItem(PROGRESS, (step = next));
    element.hidden = step === "closed";
    if (element.hidden) return;
    tabs.forEach((tab, index) => setAttributes(tab, { "aria-current": STEPS[index] === step ? "step" : null }));
    fill(body, h("p", t(`overview.guide.${step}.text`)), contents[step], h(".row.end", onward));
    refresh(page.status);
  };
  const tabs = STEPS.map((name, index) =>
    h("button", { type: "button", onclick: () => go(name) }, h("i", h("span", index + 1), icon("check")), t(`overview.guide.${name}.title`)));
  const onward = button(t("overview.guide.next"), () => go(STEPS[STEPS.indexOf(step) + 1] ?? "closed"), { icon: "arrow" });
  const skip = button(t("overview.guide.skip"), () => go("closed"), { look: "quiet" });
  const element = card({ title: t("overview.guide.title"), lead: t("overview.guide.lead"), actions: skip }, h(".steps", tabs), body);
  element.classList.add("guide");

  const [tests, ranges] = [h(".row"), h(".stack")];
  const showTests = keyedList(tests, (name) => name, (name) => button(t("overview.guide.test.run", { name }), () => runTest(name).then(() => (tested = true)), { icon: "play", look: "primary" }));
  const showRanges = keyedList(ranges, ([name, feature]) => `${name}/${feature.name}`, ([name, feature]) => {
    const bounds = limits(name, feature, page);
    const group = h(".stack.range", { role: "group", "aria-label": feature.label }, h("h3", `${name} · ${feature.label}`), bounds);
    return Object.assign(group, { update: ([, latest]) => bounds.update(latest) });
  });
  const next = h(".row", h("a.button", { href: "#parameters?touch" }, icon("target"), t("parameters.touch")), h("a.button", { href: "#profiles" }, icon("profiles"), t("overview.guide.done.shape")));
  const contents = { game: gameState, pair: pairingPanel(page), test: tests, range: ranges, done: next };

  function refresh({ devices, hearing }) {
    if (element.hidden) return;
    // A step that was only skipped gets no tick.
    const passed = { game: hearing, pair: devices.length > 0, test: tested, range: devices.length > 0 && step === "done" };
    tabs.forEach((tab, index) => tab.classList.toggle("passed", Boolean(passed[STEPS[index]])));
    const ready = step === "game" ? hearing : step === "done" || devices.length > 0;
    onward.disabled = !ready && step !== "game";
    onward.classList.toggle("primary", ready);
    setText(onward.lastChild, t(step === "done" ? "overview.guide.finish" : ready || step !== "game" ? "overview.guide.next" : "overview.guide.later"));
    showTests(devices.map((device) => device.name));
    showRanges(devices.flatMap(({ name, features }) => features.filter((each) => USUAL_CHANNELS.includes(each.channel)).map((each) => [name, each])));
  }
  element.showChecks = (checks) => {
    const down = checks.find(({ link, state }) => stageOf(link) === "game" && state !== "ok" && state !== "unknown");
    const heard = page.status.hearing;
    const text = heard ? t("overview.guide.game.heard") : down?.text || t("overview.guide.game.move");
    if (gameState.textContent !== text) fill(gameState, notice(text, heard ? "good" : ""));
  };
  go(step);
  page.onStatus(refresh);
  return element;
}
