// The report, shown whole before it is saved. #report?check is the hardware check.

import { send } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { download } from "../../lib/files.js";
import { card, disclosure, heading } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { mountCheck } from "./check.js";

/**
 * @param {HTMLElement} root
 * @param {import("./steady.js").Page} page
 */
export async function mount(root, page) {
  if (page.query.has("check")) {
    mountCheck(root, page);
    return;
  }
  /** @type {{ files: Record<string, string>, archive: string }} */
  const { files, archive } = await send("make_report");
  const bytes = Uint8Array.from(atob(archive), (character) => character.charCodeAt(0));
  const save = button(t("report.save"), () => download("sensa-report.zip", bytes), { icon: "download", look: "primary" });
  fill(root,
    heading(t("report.title"), t("report.lead"), h("a.button", { href: "#report?check" }, t("report.check.title")), save),
    card({ title: t("report.holds"), lead: t("report.private") },
      Object.entries(files).map(([name, text]) => disclosure(name, h("pre.mono", { tabindex: 0 }, text)))));
}
