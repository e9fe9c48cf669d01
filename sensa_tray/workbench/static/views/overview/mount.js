// Centring and turning the partner's axes. It is shown only while the profile in use follows a partner.

import { send } from "../../lib/api.js";
import { button, select } from "../../lib/controls.js";
import { fill, h, whenChanged } from "../../lib/dom.js";
import { toast } from "../../lib/feedback.js";
import { card } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

/** @typedef {{rotation_deg: number, centre_deg: number[]}} Mount */

const QUARTER_TURNS = [0, 90, 180, 270];

/** @param {Mount} mount */
function controls(mount) {
  const centre = async () => {
    await send("centre_partner");
    toast(t("overview.mount.centred"));
  };
  const turns = [...new Set([...QUARTER_TURNS, mount.rotation_deg])].map((degrees) => [degrees, `${degrees}°`]);
  /** @param {number} degrees */
  const turn = (degrees) => send("turn_mount", { rotation_deg: degrees });
  return card(
    { title: t("overview.mount.title"), lead: t("overview.mount.lead") },
    h(
      ".row",
      button(t("overview.mount.centre"), centre, { look: "primary" }),
      mount.centre_deg.some(Boolean) && button(t("overview.mount.reset"), () => send("reset_centre")),
      h("span.muted", t("overview.mount.rotation")),
      select(t("overview.mount.rotation"), turns, mount.rotation_deg, turn),
    ),
  );
}

export function mountCard() {
  const element = h("div", { hidden: true });
  const show = whenChanged((/** @type {Mount | null} */ mount) => {
    element.hidden = !mount;
    fill(element, mount && controls(mount));
  });
  return Object.assign(element, { refresh: async () => show(await send("show_mount")) });
}
