// The paired devices, and adding more.

import { shapes } from "../../forms/shapes.js";
import { send } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { fill, h, keyedList, whenChanged } from "../../lib/dom.js";
import { card, heading, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { deviceCard } from "./device.js";
import { matchOffers } from "./matching.js";
import { pairingPanel } from "./pairing.js";

export async function mount(root, page) {
  const described = await shapes();
  const [list, problems] = [h(".stack"), h(".stack")];
  const showDevices = keyedList(list, (device) => device.name, (device) => deviceCard(device, page, described));
  const showProblems = whenChanged((texts) => fill(problems, texts.map((text) => notice(text, "warn"))));
  const offers = h(".stack");
  const showOffers = whenChanged(([names, devices]) => fill(offers, matchOffers(names, devices)));
  const pairing = pairingPanel(page);
  const adding = card({ title: t("devices.add"), lead: t("devices.add_lead") }, pairing);
  const add = () => {
    adding.hidden = !adding.hidden;
  };
  const release = button(t("devices.release"), () => send("release_devices"));
  const connect = button(t("devices.connect"), () => send("connect_devices"));
  adding.hidden = page.status.devices.length > 0 && !page.query.has("add");
  root.append(
    heading(t("shell.nav.devices"), t("devices.lead"), connect, release, button(t("devices.add"), add, { icon: "plus", look: "primary" })),
    problems, offers, adding, list);
  page.onStatus(({ devices, pairing: { problems: texts, unmatched } }) => {
    showDevices(devices);
    showProblems(texts);
    showOffers([unmatched, devices.map(({ name, is_server }) => ({ name, is_server }))]);
    release.hidden = !devices.some((device) => device.connected);
    connect.hidden = !devices.some((device) => device.enabled && !device.connected);
  });
}
