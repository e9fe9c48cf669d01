// The links that are broken, each with its fix and the way to it.

import { fixButton } from "../../lib/fix.js";
import { fill, h, whenChanged } from "../../lib/dom.js";
import { notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

const FIXED_IN = {
  device: "devices", profile: "profiles", parameters: "profiles", contacts: "parameters",
  settings: "settings", hotkey: "settings", port: "settings",
};

export function faults() {
  const element = h(".stack.faults");
  const line = ({ link, state, text, fix }) => {
    const view = FIXED_IN[link];
    const way = fix ? fixButton(fix) : view && h("a.button", { href: `#${view}` }, t("overview.open", { name: t(`shell.nav.${view}`) }));
    return notice(text, state === "broken" ? "warn" : "", way);
  };
  const show = whenChanged((checks) => fill(element, checks.map(line)));
  const update = (checks) => {
    // The bar above already says that output is stopped.
    const down = checks.filter(({ state, link }) => ["broken", "waiting"].includes(state) && link !== "latch");
    show(down.filter((check, index) => check.state === "broken" || index === 0));
  };
  return Object.assign(element, { update });
}
