// The paired devices.

import { shapes } from "../../forms/shapes.js";
import { send } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { fill, h, keyedList, whenChanged } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { heading, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { invitation } from "../overview/invitation.js";
import { deviceCard } from "./device.js";
import { matchOffers } from "./matching.js";

export async function mount(root, page) {
  const described = await shapes();
  const [list, problems] = [h(".stack"), h(".stack")];
  const showDevices = keyedList(list, (device) => device.name, (device) => deviceCard(device, page, described));
  const showProblems = whenChanged((texts) => fill(problems, texts.map((text) => notice(text, "warn"))));
  const offers = h(".stack");
  const showOffers = whenChanged(([names, devices]) => fill(offers, matchOffers(names, devices)));
  const add = h("a.button.primary", { href: "#setup" }, icon("plus"), t("devices.add"));
  const release = button(t("devices.release"), () => send("release_devices"));
  const connect = button(t("devices.connect"), () => send("connect_devices"));
  root.append(
    heading(t("shell.nav.devices"), t("devices.lead"), connect, release, add),
    problems, offers, invitation(page), list);
  page.onStatus(({ devices, pairing: { problems: texts, unmatched } }) => {
    showDevices(devices);
    showProblems(texts);
    showOffers([unmatched, devices.map(({ name, is_server }) => ({ name, is_server }))]);
    release.hidden = !devices.some((device) => device.connected);
    connect.hidden = !devices.some((device) => device.enabled && !device.connected);
  });
}
