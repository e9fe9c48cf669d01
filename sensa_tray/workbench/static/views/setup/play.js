// Step 5: the game, a real reaction from each device, and the stops.

import { partLabel } from "../../forms/shapes.js";
import { send } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { fill, h, whenChanged } from "../../lib/dom.js";
import { fixButton } from "../../lib/fix.js";
import { badge, card, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { gameState } from "./game.js";
import { deviceCards, devicesToSetUp } from "./progress.js";
import { stopsCard } from "./stops.js";

/** @import { Device, Finding, Page } from "./types.js" */

/**
 * @param {Page} page
 * @returns {import("./view.js").Step}
 */
export function playStep(page) {
  // Only a reaction from now on says anything of the choices that were just made.
  /** @type {Map<string, number>} */
  const countsBefore = new Map();
  const hasReacted = (/** @type {Device} */ { spec, reaction_count: count }) => {
    countsBefore.set(spec, Math.min(count, countsBefore.get(spec) ?? count));
    return count !== countsBefore.get(spec);
  };
  const allReacted = () => {
    const reacted = devicesToSetUp(page.status).map(hasReacted);
    return reacted.length > 0 && reacted.every(Boolean);
  };

  const verdict = h(".stack", { role: "status" });
  const resume = () => button(t("shell.resume"), () => send("resume"), { icon: "play", look: "primary" });
  const showVerdict = whenChanged((/** @type {[string, string]} */ [state, reason]) => fill(verdict,
    notice(state === "stopped" ? t("shell.stopped_by", { reason }) : t(`setup.play.${state}`),
      state === "done" ? "good" : "", ["stopped", "paused"].includes(state) && resume())));
  page.onStatus(({ stopped, stop_reason, paused }) => {
    const state = allReacted() ? "done" : "touch";
    showVerdict(stopped ? ["stopped", stop_reason] : paused.length ? ["paused", ""] : [state, ""]);
  });
  const rows = deviceCards(page, (device) => deviceRow(device, page, hasReacted));
  return {
    body: [gameState(page), card(t("setup.play.try"), verdict, rows), stopsCard(page)],
    onward: () => ({ label: t(allReacted() ? "setup.play.finish" : "setup.play.later"), ready: allReacted() }),
  };
}

/**
 * @param {Device} first
 * @param {Page} page
 * @param {(device: Device) => boolean} hasReacted
 */
function deviceRow({ name, reacts_to }, page, hasReacted) {
  const [mark, why] = [badge(), h(".stack")];
  const parts = (reacts_to?.parts ?? ["*"]).map(partLabel).join(", ");
  const element = h(".candidate", { role: "group", "aria-label": name }, h(".row", h("strong", name), h("small.grow", parts), mark), why);
  const showWhy = whenChanged((/** @type {Finding | null} */ finding) =>
    fill(why, finding && notice(finding.text, "warn", finding.fix && fixButton(finding.fix))));
  element.update = (/** @type {Device} */ device) => {
    const { stopped, paused, hearing } = page.status;
    const reacted = hasReacted(device);
    mark.set(t(reacted ? "setup.play.reacted" : "setup.play.not_yet"), reacted ? "good" : "");
    // What holds every device back is said once, above.
    showWhy(stopped || paused.length || !hearing ? null : device.obstacle);
  };
  return element;
}
