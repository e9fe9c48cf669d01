// Whether VRChat is heard and, while it is not, how to switch OSC on.

import { send } from "../../lib/api.js";
import { fill, h, whenChanged } from "../../lib/dom.js";
import { card, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { stageOf } from "../overview/chain.js";

const DIAGNOSE_MS = 500;

/** @param {import("./types.js").Page} page */
export function gameState(page) {
  const element = h(".stack", { role: "status" });
  const show = whenChanged((/** @type {[boolean, string[]]} */ [heard, faults]) => {
    const warnings = faults.map((text) => notice(text, "warn"));
    const steps = h("ol", ["start", "menu", "enable"].map((key) => h("li", t(`setup.game.${key}`))));
    fill(element, heard ? [notice(t("setup.game.heard"), "good"), warnings] : card(t("setup.game.title"), steps, warnings));
  });
  /** @type {string[]} */
  let faults = [];
  page.onStatus((status) => show([status.hearing, faults]));
  page.every(DIAGNOSE_MS, async () => {
    /** @type {{ link: string, state: string, text: string }[]} */
    const checks = await send("diagnose");
    faults = checks.filter(({ link, state }) => stageOf(link) === "game" && state === "broken").map(({ text }) => text);
  });
  return element;
}
