import { card, heading } from "../../lib/panels.js";
import { livePlot } from "../../lib/plot.js";
import { t } from "../../lib/text.js";

export function mount(root, page) {
  const channels = livePlot(t("shell.nav.overview"));
  root.append(heading(t("shell.nav.overview"), ""), card(t("shell.nav.overview"), channels));
  page.onStatus((status) => channels.add(status.channels));
}
