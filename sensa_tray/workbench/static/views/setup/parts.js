// Step 3: the avatar's parts that each device reacts to, ticked or touched.

import { savedControls } from "../../forms/saved.js";
import { partLabel } from "../../forms/shapes.js";
import { ApiError, send } from "../../lib/api.js";
import { button, chip } from "../../lib/controls.js";
import { fill, h, keyedList, setText } from "../../lib/dom.js";
import { attempt } from "../../lib/feedback.js";
import { card, field, notice } from "../../lib/panels.js";
import { pause } from "../../lib/repeat.js";
import { t } from "../../lib/text.js";
import { gameState } from "./game.js";
import { deviceCards } from "./progress.js";

/** @import { Device, Page, Part, Reactions } from "./types.js" */

const POLL_MS = 200;
const LISTEN_MS = 120_000;
// How far a contact must rise to count as the touch.
const TOUCH_RISE = 0.25;
/** @type {Reactions} */
const EVERYTHING = { parts: ["*"], own: null, others: true };

/**
 * `listening` is the one card that waits for a touch.
 * @typedef {{ parts: Part[], listening: AbortController | null }} Avatar
 */

/** @param {Part} part */
const levelOf = (part) => Math.max(part.own, part.others);

/**
 * @param {Page} page
 * @returns {import("./view.js").Step}
 */
export function partsStep(page) {
  /** @type {Avatar} */
  const avatar = { parts: [], listening: null };
  const noParts = notice(t("setup.parts.none"));
  noParts.hidden = true;
  page.every(POLL_MS, async () => {
    avatar.parts = await send("list_avatar_parts");
    noParts.hidden = avatar.parts.length > 0 || !page.status.hearing;
  });
  return { body: [gameState(page), noParts, deviceCards(page, (device) => partsCard(device, page, avatar))] };
}

/**
 * Goes on while the page is hidden, since the user is in the game. Null if no touch came.
 * @param {(part: Part) => boolean} suits
 * @param {AbortSignal} signal
 */
async function nextTouched(suits, signal) {
  /** @type {Map<string, number>} */
  const lowest = new Map();
  for (let isFirst = true; !signal.aborted; isFirst = false) {
    /** @type {Part[]} */
    const parts = await send("list_avatar_parts");
    // A contact that was there from the start, such as a resting hand, is not the touch.
    for (const part of parts) lowest.set(part.path, Math.min(levelOf(part), lowest.get(part.path) ?? (isFirst ? 1 : 0)));
    const touched = parts.find((part) => suits(part) && levelOf(part) - (lowest.get(part.path) ?? 0) >= TOUCH_RISE);
    if (touched && !signal.aborted) return touched;
    await pause(POLL_MS);
  }
  return null;
}

/**
 * @param {Device} first
 * @param {Page} page
 * @param {Avatar} avatar
 */
function partsCard(first, page, avatar) {
  const { name } = first;
  let device = first;
  let choice = EVERYTHING;
  let ownChosen = false;
  const needsDepth = () => Boolean(device.preset) && device.stroke_feel?.name !== "auto";

  // The status shows what the profile makes of an open "own", which choosing a part must leave open.
  const write = (/** @type {Reactions} */ next) => {
    const kept = page.status.settings.devices[name]?.reacts_to;
    const isOpen = !ownChosen && kept && kept.own === undefined;
    return send("set_reactions", { name, reacts_to: isOpen ? { ...next, own: null } : next });
  };
  const saved = savedControls();
  const control = saved.add((/** @type {Device} */ each) => each.reacts_to ?? EVERYTHING, write,
    (/** @type {Function} */ save) => ({ save, set: (/** @type {Reactions} */ value) => (choice = value) }));
  const change = (/** @type {Partial<Reactions>} */ values) => {
    choice = { ...choice, ...values };
    return control.save(choice);
  };

  const parts = h(".row", { role: "group", "aria-label": t("devices.parts") });
  const showParts = keyedList(parts, String, (/** @type {string} */ path) => {
    // "Every part" and single parts exclude each other.
    const box = chip(partLabel(path), false, (/** @type {boolean} */ on) => {
      const kept = choice.parts.filter((each) => each !== path && (!on || (each !== "*" && path !== "*")));
      return change({ parts: on ? [...kept, path] : kept });
    });
    box.update = () => {
      box.set(choice.parts.includes(path));
      box.classList.toggle("touched", avatar.parts.some((part) => part.path === path && levelOf(part) > 0));
    };
    return box;
  });
  const others = chip(t("devices.others"), false, (/** @type {boolean} */ on) => change({ others: on }));
  const own = chip(t("devices.own"), false, (/** @type {boolean} */ on) => {
    ownChosen = true;
    return change({ own: on });
  });

  const outcome = h(".stack", { role: "status" });
  /** @type {AbortController | null} */
  let mine = null;
  const listen = async () => {
    avatar.listening?.abort();
    const listening = new AbortController();
    mine = avatar.listening = listening;
    fill(outcome, notice(t("setup.parts.listening")));
    try {
      const signal = AbortSignal.any([listening.signal, page.signal, AbortSignal.timeout(LISTEN_MS)]);
      const part = await nextTouched((each) => each.has_depth || !needsDepth(), signal);
      if (part) await change({ parts: [part.path] });
      if (mine !== listening) return;
      if (part) fill(outcome, notice(t("setup.parts.chosen", { part: partLabel(part.path) }), "good"));
      else fill(outcome, !listening.signal.aborted && notice(t("setup.parts.no_touch"), "warn"));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      fill(outcome, notice(error.message, "warn"));
    } finally {
      listening.abort();
    }
  };
  const isListening = () => mine !== null && !mine.signal.aborted;
  // Not awaited, so that the same button can cancel.
  const touch = button(t("setup.parts.touch"), () => void (isListening() ? mine?.abort() : attempt(listen)), { icon: "target" });

  const depthOnly = h("p.help", t("setup.parts.depth_only"));
  const nothing = notice(t("devices.why.nothing_chosen"), "warn");
  const element = card({ title: name, actions: touch }, outcome,
    field(t("devices.parts"), [parts, depthOnly]), field(t("devices.whose"), h(".row", others, own)), nothing);
  element.update = (/** @type {Device} */ latest) => {
    device = latest;
    saved.update(device);
    const offered = avatar.parts.filter((part) => part.has_depth || !needsDepth()).map((part) => part.path);
    showParts([...new Set(["*", ...[...offered, ...choice.parts].sort()])]);
    others.set(choice.others);
    own.set(Boolean(choice.own));
    depthOnly.hidden = !needsDepth();
    nothing.hidden = choice.parts.length > 0 && (choice.others || choice.own !== false);
    setText(touch.lastChild, t(isListening() ? "common.cancel" : "setup.parts.touch"));
  };
  return element;
}
