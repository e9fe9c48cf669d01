// What is wrong with the settings file, or waits in it, and the ways to go on.

import { send } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { fill, h, whenChanged } from "../../lib/dom.js";
import { dialog } from "../../lib/feedback.js";
import { notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

/** @typedef {{ waiting: string[], cut_short: boolean, can_restore: boolean, missing: boolean, revision: string }} SettingsEdit */

/**
 * It asks first, since it can make a running device stronger or drop every limit.
 * @param {SettingsEdit} edit
 */
function confirmer({ missing, revision }) {
  const title = t(missing ? "desktop.device.afresh" : "desktop.device.apply");
  const body = h("p", t(missing ? "desktop.device.afresh_now" : "settings.apply_text"));
  const accept = () => send("confirm_settings", { revision });
  return button(title, () => dialog({ title, body, confirm: title, danger: true, accept }));
}

/** @param {{ onStatus: (listener: (status: { faults: Record<string, string>, settings_edit: SettingsEdit }) => void) => void }} page */
export function fileEdits(page) {
  const element = h(".stack");
  const show = whenChanged((/** @type {[string, SettingsEdit]} */ [text, edit]) => {
    element.hidden = !text;
    fill(element, text && notice(text, "warn",
      edit.can_restore && button(t("desktop.device.restore"), () => send("restore_settings")),
      (edit.missing || edit.cut_short || edit.waiting.length > 0) && confirmer(edit)));
  });
  page.onStatus((status) => show([status.faults.settings, status.settings_edit]));
  return element;
}
