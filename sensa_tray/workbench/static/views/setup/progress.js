// What this tab's set-up is about, kept across its steps and a reload.

import { h, keyedList } from "../../lib/dom.js";

/** @import { Device, DeviceCard, Page, Status } from "./types.js" */

/** @typedef {"earlier" | "moved" | "suggested"} List */

/** @type {(list: List) => string[]} */
const specsIn = (list) => JSON.parse(sessionStorage.getItem(`setup.${list}`) ?? "[]");

/** @type {(list: List, specs: string[]) => void} */
const keep = (list, specs) => sessionStorage.setItem(`setup.${list}`, JSON.stringify(specs));

/** @type {(list: List, device: Device) => boolean} */
export const isNoted = (list, { spec }) => specsIn(list).includes(spec);

/** @type {(list: List, device: Device, noted?: boolean) => void} */
export const note = (list, { spec }, noted = true) => keep(list, [...specsIn(list).filter((each) => each !== spec), ...(noted ? [spec] : [])]);

export const hasBegun = () => sessionStorage.getItem("setup.earlier") !== null;

/** @param {Status} status */
export function begin({ devices }) {
  keep("earlier", devices.filter((device) => device.paired).map((device) => device.spec));
  keep("moved", []);
  keep("suggested", []);
}

/**
 * Those paired since the set-up began or, if there is none, all.
 * @param {Status} status
 */
export function devicesToSetUp(status) {
  const paired = status.devices.filter((device) => device.paired && !device.is_server);
  const added = paired.filter((device) => !isNoted("earlier", device));
  return added.length ? added : paired;
}

/**
 * @param {Page} page
 * @param {(device: Device) => DeviceCard} make
 * @param {(device: Device) => string} keyOf A card is made again when this changes.
 */
export function deviceCards(page, make, keyOf = (device) => device.name) {
  const element = h(".stack");
  const show = keyedList(element, keyOf, make);
  page.onStatus((status) => show(devicesToSetUp(status)));
  return element;
}
