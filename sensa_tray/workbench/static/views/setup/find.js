// Step 1: search once and tick several, or type an address.

import { ApiError, send } from "../../lib/api.js";
import { button, chip, textInput } from "../../lib/controls.js";
import { fill, h, keyedList, setText, whenChanged } from "../../lib/dom.js";
import { attempt } from "../../lib/feedback.js";
import { badge, card, field, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

/** @import { Found, Page } from "./types.js" */

const NEAR_DBM = -55;
const FAR_DBM = -75;

/**
 * @param {Page} page
 * @returns {import("./view.js").Step}
 */
export function findStep(page) {
  /** @type {Set<string>} */
  const ticked = new Set();
  const [found, notes, paired, warnings, importing] = [h(".found"), h(".stack"), h(".stack"), h(".stack"), h(".stack")];
  const progress = h("progress", { max: 1, "aria-label": t("setup.find.searching") });
  const search = button(t("setup.find.search"), () => send(page.status.pairing.scanning ? "stop_scan" : "scan_devices"), { icon: "search" });
  const twins = h("p.help", t("setup.find.twins"));
  const showFound = keyedList(found, (/** @type {Found} */ each) => `${each.spec} ${each.name} ${each.paired}`,
    (/** @type {Found} */ each) => candidate(each, ticked));
  const showNotes = whenChanged((/** @type {string[]} */ texts) => fill(notes, texts.map((text) => notice(text))));
  const showPaired = whenChanged((/** @type {string[]} */ names) =>
    fill(paired, names.length > 0 && notice(t("setup.find.paired", { names: names.join(", ") }), "good")));
  const pairedNames = () => page.status.devices.filter((device) => device.paired).map((device) => device.name);
  const chosen = () => page.status.pairing.found.filter((each) => ticked.has(each.spec) && !each.paired);

  page.onStatus(({ pairing }) => {
    const fruitless = pairing.progress === 1 && !pairing.found.some((each) => each.likely);
    setText(search.lastChild, t(pairing.scanning ? "setup.find.end_search" : "setup.find.search"));
    search.classList.toggle("primary", !pairing.found.length);
    progress.hidden = !pairing.scanning;
    progress.value = pairing.progress;
    twins.hidden = pairing.found.filter(canBuzz).length < 2;
    showFound(pairing.found);
    showNotes([...(fruitless ? [t("setup.find.none")] : []), ...pairing.notes]);
    showPaired(pairedNames());
  });
  attempt(async () => {
    if (page.status.devices.length || !(await send("find_import"))) return;
    fill(importing, notice(t("setup.find.import"), "", h("a.button", { href: "#profiles" }, t("devices.fix.open_profiles"))));
  });

  const practise = button(t("setup.find.virtual"), () => pair("virtual"), { look: "quiet" });
  return {
    body: [
      importing,
      card(t("setup.find.nearby"), h(".row", search, progress), found, twins, notes),
      card({ title: t("setup.find.not_listed"), actions: practise }, byAddress(warnings), warnings),
      paired,
    ],
    onward() {
      const count = chosen().length;
      return { label: count ? t("setup.find.pair", { count }) : t("setup.next"), ready: count + pairedNames().length > 0 };
    },
    async finish() {
      for (const { spec } of chosen()) await pair(spec);
      // A radio that is searching connects slowly.
      await send("stop_scan");
    },
  };
}

/**
 * Pauses first: with the game running, a touch would drive the device before its parts and limits are chosen.
 * @param {string} spec
 * @returns {Promise<{ name: string, warning: string }>}
 */
async function pair(spec) {
  await send("pause");
  return send("pair_device", { spec });
}

/** @param {Found} found */
const canBuzz = ({ spec, can_pair }) => can_pair && (spec.startsWith("ble:") || spec.includes("#"));

/**
 * @param {Found} found
 * @param {Set<string>} ticked
 */
function candidate(found, ticked) {
  const { spec, name, detail, warning, likely, paired, can_pair } = found;
  const box = chip(name, paired || ticked.has(spec), (/** @type {boolean} */ on) => (on ? ticked.add(spec) : ticked.delete(spec)));
  box.querySelector("input").disabled = paired || !can_pair;
  const signal = badge();
  const buzz = canBuzz(found) && button(t("setup.find.buzz"), () => send("identify_device", { spec }));
  const element = h(".candidate", { role: "group", "aria-label": `${name} ${spec}` },
    h(".row", box, h("small.grow", [detail, spec.replace(/^\w+:/, "")].filter(Boolean).join(" · ")),
      !likely && badge(t("setup.find.unsure")), paired && badge(t("setup.find.is_paired"), "good"), signal, buzz),
    warning && notice(warning, "warn"));
  element.update = (/** @type {Found} */ { signal_dbm: dbm }) => {
    if (dbm === null) return;
    const distance = dbm >= NEAR_DBM ? "strong" : dbm > FAR_DBM ? "fair" : "weak";
    signal.set(t(`setup.find.signal.${distance}`, { dbm }), distance === "strong" ? "good" : "");
  };
  return element;
}

/** @param {HTMLElement} warnings */
function byAddress(warnings) {
  const input = textInput(t("setup.find.address"), "", null);
  input.addEventListener("input", () => element.fail(""));
  const add = button(t("common.add"), async () => {
    element.fail("");
    if (!input.value.trim()) return element.fail(t("setup.find.address_empty"));
    try {
      const { name, warning } = await pair(input.value.trim());
      input.value = "";
      if (warning) warnings.append(notice(t("core.about", { name, text: warning }), "warn"));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      element.fail(error.message);
    }
  }, { icon: "plus" });
  input.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && !event.isComposing && add.click());
  const element = field(t("setup.find.address"), h(".row.joined", input, add), t("setup.find.address_help"));
  return element;
}
