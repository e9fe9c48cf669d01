// The way to the set-up, while no device is paired.

import { h } from "../../lib/dom.js";
import { card } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

/** @param {import("../setup/types.js").Page} page */
export function invitation(page) {
  const start = h("a.button.primary", { href: "#setup" }, t("setup.invite.start"));
  const element = card({ title: t("setup.invite.title"), lead: t("setup.invite.lead"), actions: start });
  page.onStatus(({ devices, faults }) => {
    // Unreadable settings may hold paired devices, and nothing can be paired until they are mended.
    element.hidden = devices.length > 0 || "settings" in faults;
  });
  return element;
}
