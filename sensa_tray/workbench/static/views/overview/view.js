// The chain from the game to the devices, what is broken in it, and the last ten seconds.

import { channelLabel, signalLabel } from "../../forms/shapes.js";
import { send } from "../../lib/api.js";
import { select } from "../../lib/controls.js";
import { fill, h, whenChanged } from "../../lib/dom.js";
import { card, heading } from "../../lib/panels.js";
import { livePlot } from "../../lib/plot.js";
import { profileOptions, t } from "../../lib/text.js";
import { chain, shownChannels, shownSignals } from "./chain.js";
import { faults } from "./faults.js";
import { invitation } from "./invitation.js";
import { mountCard } from "./mount.js";

const DIAGNOSE_MS = 500;

export function mount(root, page) {
  const [links, broken, firstRun, switcher] = [chain(), faults(), invitation(page), h(".row")];
  const signals = livePlot(t("overview.signals"), { labelOf: signalLabel });
  const channels = livePlot(t("overview.channels"), { labelOf: channelLabel });
  const partner = mountCard();
  page.every(DIAGNOSE_MS, partner.refresh);
  root.append(
    heading(t("shell.nav.overview"), t("overview.lead"), switcher), firstRun, broken, partner, links,
    h(".grid",
      card({ title: t("overview.signal_plot"), lead: t("overview.signals_lead") }, signals),
      card({ title: t("overview.channel_plot"), lead: t("overview.channels_lead") }, channels)));

  const showProfiles = whenChanged(([current, names]) => {
    const use = (name) => send("use_profile", { name }).catch((error) => {
      list.set(current);
      throw error;
    });
    const list = select(t("overview.profile"), profileOptions([...new Set([...names, current])]), current, use);
    fill(switcher, h("span.muted", t("overview.profile")), list);
  });
  let checks = [];
  page.onStatus((status) => {
    showProfiles([status.profile, status.profiles]);
    links.update(status, checks);
    signals.add(Object.fromEntries(shownSignals(status)));
    channels.add(Object.fromEntries(shownChannels(status)));
  });
  page.every(DIAGNOSE_MS, async () => {
    checks = await send("diagnose");
    // The invitation already says what has yet to be done.
    broken.update(firstRun.hidden ? checks : checks.filter(({ state, link }) => state === "broken" && link !== "device"));
  });
}
