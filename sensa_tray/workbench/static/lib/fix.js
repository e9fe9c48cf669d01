// The click that a check offers.

import { send } from "./api.js";
import { button } from "./controls.js";
import { h } from "./dom.js";

/** @typedef {{ label: string, command: { command: string } | null, view: string }} Fix */

/** @param {Fix} fix */
export function fixButton({ label, command, view }) {
  if (!command) return h("a.button", { href: `#${view}` }, label);
  const { command: name, ...fields } = command;
  return button(label, () => send(name, fields));
}
