// The "Reacts to" checklist of a device, or of one of its features.

import { partPaths } from "../../forms/offers.js";
import { savedControls } from "../../forms/saved.js";
import { partLabel } from "../../forms/shapes.js";
import { send } from "../../lib/api.js";
import { chip, segmented } from "../../lib/controls.js";
import { h, keyedList, whenChanged } from "../../lib/dom.js";
import { field } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

const EVERYTHING = { parts: ["*"], own: null, others: true };

export function reactions(name, feature, page) {
  const saved = savedControls();
  const write = (choice) => send("set_reactions", { name, feature, reacts_to: choice });
  // The status shows what the profile makes of an open choice, which ticking a part must leave open.
  const isOwnOpen = () => {
    const device = page.status.settings.devices[name];
    const reach = (feature ? device?.features[feature] : device)?.reacts_to;
    return Boolean(reach) && reach.own === undefined;
  };
  const list = saved.add((choice) => choice, write, (change) => checklist(feature, page, change, isOwnOpen));
  const showParts = whenChanged(list.redraw);
  const update = (choice) => {
    saved.update(choice);
    showParts(page.status.game.avatar.parts);
  };
  return Object.assign(field(t("devices.reacts_to"), list), { update });
}

function checklist(feature, page, onChange, isOwnOpen) {
  let choice = null;
  let ownChosen = false;
  const change = (next) => {
    element.set(next);
    return onChange(next && !ownChosen && isOwnOpen() ? { ...next, own: null } : next);
  };
  const tick = (path, on) => {
    // "Every part" and single parts exclude each other.
    const kept = choice.parts.filter((each) => each !== path && (!on || (each !== "*" && path !== "*")));
    return change({ ...choice, parts: on ? [...kept, path] : kept });
  };
  const modes = [[false, t(feature ? "devices.as_device" : "devices.as_profile")], [true, t("devices.chosen_parts")]];
  const mode = segmented(t("devices.reacts_to"), modes, false, (own) => change(own ? (choice ?? EVERYTHING) : null));
  const parts = h(".row", { role: "group", "aria-label": t("devices.parts") });
  const showParts = keyedList(parts, (path) => path, (path) => {
    const box = chip(partLabel(path), false, (on) => tick(path, on));
    return Object.assign(box, { update: () => box.set(Boolean(choice?.parts.includes(path))) });
  });
  const whose = ["others", "own"].map((key) => [key, chip(t(`devices.${key}`), false, (on) => {
    ownChosen = true;
    return change({ ...choice, [key]: on });
  })]);
  const details = h(".choices",
    h("span.help", t("devices.parts")), parts,
    h("span.help", t("devices.whose")), h(".row", whose.map(([, box]) => box)),
    h("p.help", t("devices.reacts_help")));
  const element = h(".reactions", mode, details);
  element.redraw = () => {
    mode.set(Boolean(choice));
    details.hidden = !choice;
    showParts(choice ? [...new Set([...partPaths(page.status), ...choice.parts])] : []);
    for (const [key, box] of whose) box.set(Boolean(choice?.[key]));
  };
  element.set = (next) => {
    choice = next;
    element.redraw();
  };
  return element;
}
