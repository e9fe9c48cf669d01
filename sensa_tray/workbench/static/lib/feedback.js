// Toasts and dialogs. Neither covers or disables the bar that holds Stop, and Esc stays the stop key.

import { ApiError } from "./api.js";
import { h, setText } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./text.js";
import { showRefused } from "./validity.js";

const TOAST_MS = 5000;
const ERROR_TOAST_MS = 15000;
const MAX_TOASTS = 3;

export const toasts = h(".toasts", { role: "status" });

/** `tone` is "good" or "bad". */
export function toast(text, tone = "good") {
  const close = h("button.quiet.square", { "aria-label": t("common.close"), onclick: () => note.remove() }, icon("close"));
  const note = h(`.toast.${tone}`, icon(tone === "bad" ? "warning" : "check"), h("span", text), close);
  for (const older of [...toasts.children]) if (older.textContent === text) older.remove();
  toasts.append(note);
  if (toasts.children.length > MAX_TOASTS) toasts.firstChild.remove();
  setTimeout(() => note.remove(), tone === "bad" ? ERROR_TOAST_MS : TOAST_MS);
}

/** Runs an action, and shows the program's refusal as a toast. */
export async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    toast(error.message, "bad");
    return undefined;
  }
}

const openDialogs = new Set();

/** For when the view that opened them is left. */
export function closeDialogs() {
  for (const close of [...openDialogs].reverse()) close(false);
}

/**
 * Resolves to true once `accept` has run without an ApiError (which is shown in place), or to false.
 * Without `confirm`, the only button is Close; the promise's `close()` ends the dialog from outside.
 * It stays open if `accept` gives false, or if `mayCancel` does when Cancel is chosen.
 */
export function dialog({ title, body, confirm, danger = false, accept = () => {}, mayCancel = () => true }) {
  const { promise, resolve } = Promise.withResolvers();
  const opener = document.activeElement;
  const behind = [...document.querySelectorAll("main, nav, .veil")].filter((element) => !element.inert);
  const error = h("p.error", { role: "alert" });
  const close = (accepted) => {
    if (!openDialogs.delete(close)) return;
    veil.remove();
    for (const element of behind) element.inert = false;
    (opener?.isConnected ? opener : document.querySelector("main"))?.focus();
    resolve(accepted);
  };
  const submit = async (event) => {
    event.preventDefault();
    if (!confirm || confirmer.ariaBusy || showRefused(form)) return;
    // Not disabled, which would take the keyboard's place away. Cancel could no longer undo it.
    [confirmer.ariaBusy, cancel.disabled] = ["true", true];
    setText(error, "");
    try {
      if ((await accept()) !== false) close(true);
    } catch (refusal) {
      if (!(refusal instanceof ApiError)) throw refusal;
      if (veil.isConnected) setText(error, refusal.message);
      else toast(refusal.message, "bad");
    } finally {
      [confirmer.ariaBusy, cancel.disabled] = [null, false];
    }
  };
  const cancel = h("button", { type: "button", onclick: async () => (await mayCancel()) && close(false) }, t(confirm ? "common.cancel" : "common.close"));
  const confirmer = confirm && h(`button.${danger ? "danger" : "primary"}`, confirm);
  const form = h("form.dialog", { role: "dialog", "aria-label": title, novalidate: "", onsubmit: submit },
    h("h2", title), body, error, h(".row.end", cancel, confirmer));
  const veil = h(".veil", form);
  for (const element of behind) element.inert = true;
  document.body.append(veil);
  openDialogs.add(close);
  (form.querySelector("input[type=text], input[type=search], textarea") ?? cancel).focus();
  return Object.assign(promise, { close: () => close(false) });
}

/** Asks for a name. `accept(name)` does the work, so that a refusal can be shown at the field. */
export function askName({ title, text, value = "", confirm, accept, otherWay = null }) {
  const input = h("input", { type: "text", value, maxlength: 80, autocomplete: "off" });
  const body = [text && h("p", text), h("label.field", h("span.label", t("common.name")), input), otherWay];
  const asked = dialog({ title, body, confirm, accept: () => accept(input.value.trim()) });
  input.select();
  return asked;
}
