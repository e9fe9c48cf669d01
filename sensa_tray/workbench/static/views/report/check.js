// The hardware check: each feature, the stop and a lost link, and what the user saw of each.

import { ApiError, send } from "../../lib/api.js";
import { button, chip, segmented } from "../../lib/controls.js";
import { fill, h, keyedList } from "../../lib/dom.js";
import { card, field, heading, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { mayRunSteadily, runSteadily } from "./steady.js";

/**
 * @import { Device, Feature } from "../setup/types.js"
 * @import { Page } from "./steady.js"
 * @typedef {{ page: Page, isOffBody: boolean, isBusy: boolean }} Check
 */

const FEATURE_OUTCOMES = ["as_described", "nothing", "other_motor", "too_strong", "kept_running"];
const STOP_OUTCOMES = ["stopped", "late", "kept_running", "nothing"];

/**
 * @param {HTMLElement} root
 * @param {Page} page
 */
export function mountCheck(root, page) {
  const check = { page, isOffBody: false, isBusy: false };
  const cards = h(".stack", { hidden: true });
  const none = notice(t("report.check.no_device"), "", h("a.button", { href: "#setup" }, t("shell.nav.setup")));
  const confirm = chip(t("report.check.off_body"), false, (/** @type {boolean} */ isOff) => {
    check.isOffBody = isOff;
    cards.hidden = !isOff;
  });
  fill(root,
    heading(t("report.check.title"), t("report.check.lead"), h("a.button", { href: "#report" }, t("desktop.menu.report"))),
    notice(t("report.check.prepare"), "warn"), h(".row", confirm), none, cards);
  const show = keyedList(cards,
    (/** @type {Device} */ device) => JSON.stringify([device.name, device.features.map((each) => [each.name, each.channel])]),
    (/** @type {Device} */ device) => deviceCard(check, device));
  page.onStatus((status) => {
    const devices = status.devices.filter((device) => device.state !== "disabled");
    none.hidden = devices.length > 0;
    show(devices);
    for (const start of cards.querySelectorAll(".trial > button")) start.disabled = check.isBusy || status.stopped;
  });
}

/**
 * @param {Check} check
 * @param {Device} device
 */
function deviceCard(check, { name, features }) {
  const steady = features.find(mayRunSteadily);
  const connect = button(t("devices.connect"), () => send("connect_device", { name }));
  return card({ title: name, actions: features.length ? null : connect },
    features.map((feature) => feature.channel
      ? trial(check, name, feature, "feature")
      : h(".stack", h("h3", feature.label), h("p.muted", t("report.check.unassigned")))),
    steady && [trial(check, name, steady, "stop"), trial(check, name, steady, "link_loss")]);
}

/**
 * @param {Check} check
 * @param {string} name
 * @param {Feature} feature
 * @param {"feature" | "stop" | "link_loss"} step
 */
function trial(check, name, feature, step) {
  const { page } = check;
  const result = h(".stack", { role: "status" });
  const run = async () => {
    if (step === "feature") {
      await send("run_device_test", { name, feature: feature.name });
      return null;
    }
    const seen = page.status.stop_id;
    await send("connect_device", { name });
    return (await runSteadily(page, name, feature, () => check.isOffBody && !page.signal.aborted, seen))[step];
  };
  const ask = (/** @type {boolean | null} */ noticed) => {
    const saved = h(".stack");
    const options = (step === "feature" ? FEATURE_OUTCOMES : STOP_OUTCOMES).map((each) => [each, t(`report.outcome.${each}`)]);
    const answers = segmented(t("report.check.question"), options, null, async (/** @type {string} */ outcome) => {
      fill(saved, outcome === "kept_running" && notice(t("report.check.switch_off"), "bad"));
      await send("answer_check", { name, step, feature: feature.name, outcome, noticed });
      saved.append(notice(t("report.check.saved"), "good"));
    });
    fill(result, noticed === false && notice(t("report.check.unnoticed"), "warn"), field(t("report.check.question"), answers), saved);
  };
  const start = button(t("report.check.start"), async () => {
    if (check.isBusy) return;
    check.isBusy = true;
    fill(result, notice(t("report.check.running")));
    try {
      ask(await run());
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      fill(result, notice(error.message, "warn"));
    } finally {
      check.isBusy = false;
    }
  }, { icon: "play" });
  const [title, text] = step === "feature"
    ? [feature.label, t(`report.check.${feature.kind}`)]
    : [t(`report.check.${step}.title`), t(`report.check.${step}.text`)];
  return h(".stack.trial", { role: "group", "aria-label": title }, h("h3", title), h("p.muted", text), start, result);
}
