// Makes the place to which a stroker was jogged an end of its range. A jog stays within the range, so this only narrows it.

import { ApiError } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { field } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

/** @typedef {{ range: number[], output: number | null }} Position */

const SHORTEST = 0.05;

/**
 * @param {Position} first
 * @param {(move: { end: string, value: number, shortest: number }) => Promise<unknown>} save
 */
export function endsHere(first, save) {
  let latest = first;
  /** @param {"top" | "bottom"} end */
  const setter = (end) =>
    button(t(`devices.${end}_here`), async () => {
      const [low, high] = latest.range;
      if (latest.output === null) throw new ApiError(t("devices.jog_first"));
      // Outwards to a whole percent, so that the stroker is not left outside its new range.
      const percent = (end === "top" ? Math.ceil : Math.floor)(Math.round(latest.output * 1e6) / 1e4);
      const value = Math.min(high, Math.max(low, percent / 100));
      await save({ end: end === "top" ? "high" : "low", value, shortest: SHORTEST });
    });
  const element = field("", h(".row", setter("bottom"), setter("top")), t("devices.ends_here_help"));
  return Object.assign(element, { update: (/** @type {Position} */ feature) => (latest = feature) });
}
