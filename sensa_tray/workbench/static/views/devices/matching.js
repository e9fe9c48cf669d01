// Offers to aim at a paired device what a profile aims at a name that is not paired.

import { send } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

/**
 * @param {string[]} unmatched
 * @param {{ name: string, is_server: boolean }[]} devices
 * @param {string} profile Empty for the one in use.
 */
export function matchOffers(unmatched, devices, profile = "") {
  const names = devices.filter((device) => !device.is_server).map((device) => device.name);
  if (!names.length) return [];
  return unmatched.map((wanted) => {
    const choices = names.map((name) =>
      button(t("devices.fix.match", { name, wanted }), async () => {
        await send("match_device", { wanted, name, profile });
        offer.remove();
      }),
    );
    const offer = notice(t("devices.unmatched", { wanted }), "", h(".row", choices));
    return offer;
  });
}
