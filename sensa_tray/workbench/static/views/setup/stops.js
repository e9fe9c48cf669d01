// The ways to stop from inside VR, each as it is set just now.

import { send } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { fill, h, whenChanged } from "../../lib/dom.js";
import { card } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

/** @import { Page, Status } from "./types.js" */

/** @type {(key: string, text: string, action?: HTMLElement | false) => HTMLElement} */
const way = (key, text, action = false) =>
  h(".candidate", { role: "group", "aria-label": t(`setup.stops.${key}.title`) }, h("h3", t(`setup.stops.${key}.title`)), h("p", text), h(".row", action));

/** @param {string[][]} paths */
const switchOn = (...paths) => button(t("setup.stops.switch_on"), () => send("change_settings", { changes: paths.map((path) => [path, true]) }));

/** @param {Status} status */
function controllerState({ steamvr, settings }) {
  const { enabled, stop_on_hold, stop_on_clicks } = settings.steamvr;
  if (!enabled || !(stop_on_hold || stop_on_clicks)) return "off";
  if (steamvr.link !== "connected") return "absent";
  if (!["untested", "ready"].includes(steamvr.controller_stop)) return steamvr.controller_stop;
  return stop_on_hold ? "hold" : "clicks";
}

/** @param {string} state */
function controllers(state) {
  if (state === "off") return way("controllers", t("setup.stops.off"), switchOn(["steamvr", "enabled"], ["steamvr", "stop_on_hold"]));
  return way("controllers", ["absent", "hold", "clicks"].includes(state) ? t(`setup.stops.controllers.${state}`) : t(`steamvr.stop.${state}`));
}

/** @param {Page} page */
export function stopsCard(page) {
  const ways = h(".grid");
  const openRemote = async () => void window.open(await send("remote_url"), "_blank", "noopener");
  const show = whenChanged((/** @type {[boolean, string, string]} */ [mutes, controller, parameter]) => fill(ways,
    way("mute", t(mutes ? "setup.stops.mute.text" : "setup.stops.off"), !mutes && switchOn(["vrchat", "stop_on_mute"])),
    controllers(controller),
    way("remote", t("setup.stops.remote.text"), button(t("setup.stops.remote.open"), openRemote)),
    way("menu", t("setup.stops.menu.text", { parameter }))));
  page.onStatus((status) => show([status.settings.vrchat.stop_on_mute, controllerState(status), status.settings.avatar_menu.stop]));
  return card({ title: t("setup.stops.title"), lead: t("setup.stops.lead") }, ways);
}
