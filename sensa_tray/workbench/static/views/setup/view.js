// The set-up: five steps, each at an address of its own, as in #setup?step=test.

import { send } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { fill, h, setText, whenChanged } from "../../lib/dom.js";
import { attempt } from "../../lib/feedback.js";
import { notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { showRefused } from "../../lib/validity.js";
import { findStep } from "./find.js";
import { limitsStep } from "./limits.js";
import { partsStep } from "./parts.js";
import { playStep } from "./play.js";
import { begin, devicesToSetUp, hasBegun, isNoted } from "./progress.js";
import { testStep } from "./test.js";

/** @import { Page } from "./types.js" */

/**
 * `finish` runs before the next step, and may refuse. `onward` words the button that leads there.
 * @typedef {{ body: HTMLElement[], finish?: () => Promise<void>, onward?: () => { label: string, ready: boolean } }} Step
 */

/** @type {Record<string, (page: Page) => Step>} */
const STEPS = { find: findStep, test: testStep, parts: partsStep, limits: limitsStep, play: playStep };
const NAMES = Object.keys(STEPS);

/** @param {number} index */
const addressOf = (index) => (NAMES[index] ? `#setup?step=${NAMES[index]}` : "#overview");

/**
 * @param {HTMLElement} root
 * @param {Page} page
 */
export function mount(root, page) {
  if (!page.query.has("step") || !hasBegun()) begin(page.status);
  const index = Math.max(0, NAMES.indexOf(page.query.get("step") ?? ""));
  const name = NAMES[index];
  // So that a reload, or the browser's Back, goes on with the same set-up.
  history.replaceState(null, "", addressOf(index));

  // A Resume after a stop also ends the pause that pairing began.
  const hasNewDevice = devicesToSetUp(page.status).some((device) => !isNoted("earlier", device));
  if (hasNewDevice && name !== "play" && !page.status.paused.length) attempt(() => send("pause"));

  const step = STEPS[name](page);
  const tabs = NAMES.map((each, place) =>
    h("a", { href: addressOf(place), "aria-current": each === name ? "step" : null }, h("i", place + 1), t(`setup.${each}.tab`)));
  const title = h("h1", { tabindex: -1 }, t(`setup.${name}.title`));
  const next = button(t("setup.next"), async () => {
    // A limit that was typed and refused is not in force.
    if (showRefused(root)) return;
    await step.finish?.();
    if (!page.signal.aborted) location.hash = addressOf(index + 1);
  });
  const state = h(".stack");
  root.append(
    h(".steps", { role: "group", "aria-label": t("setup.steps") }, tabs),
    h("header", title, h("p.muted", t(`setup.${name}.lead`))), state, ...step.body,
    h("footer.row", index > 0 && h("a.button", { href: addressOf(index - 1) }, t("setup.back")), h("p.help.grow", t("setup.stop_hint")), next));
  title.focus({ preventScroll: true });

  const showState = whenChanged((/** @type {string} */ key) => fill(state, key && notice(t(key))));
  page.onStatus((status) => {
    const { label, ready } = step.onward?.() ?? { label: t("setup.next"), ready: true };
    setText(next.lastChild, label);
    next.classList.toggle("primary", ready);
    const hasDevice = devicesToSetUp(status).length > 0;
    next.disabled = name === "find" && !ready;
    if (name !== "find" && !hasDevice) showState("setup.no_device");
    else if (name === "play") showState("");
    else showState(status.stopped ? "setup.stopped" : status.paused.length ? "setup.paused" : "");
  });
}
