// Toasts and dialogs. Neither covers or disables the bar that holds Stop, and Esc stays the stop key.

import { ApiError } from "./api.js";
import { h, setText } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./text.js";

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

/**
 * Resolves to true once `accept` has run without an ApiError (which is shown in place), or to false.
 * Without `confirm`, the only button is Close; the promise's `close()` ends the dialog from outside.
 */
export function dialog({ title, body, confirm, danger = false, accept = () => {} }) {
  const { promise, resolve } = Promise.withResolvers();
  const opener = document.activeElement;
  const behind = [...document.querySelectorAll("main, nav, .veil")].filter((element) => !element.inert);
  const error = h("p.error", { role: "alert" });
  const close = (accepted) => {
    veil.remove();
    for (const element of behind) element.inert = false;
    opener?.focus();
    resolve(accepted);
  };
  const submit = async (event) => {
    event.preventDefault();
    if (!confirm || confirmer.disabled) return;
    confirmer.disabled = true;
    try {
      await accept();
      close(true);
    } catch (refusal) {
      if (!(refusal instanceof ApiError)) throw refusal;
      setText(error, refusal.message);
    } finally {
      confirmer.disabled = false;
    }
  };
  const cancel = h("button", { type: "button", onclick: () => close(false) }, t(confirm ? "common.cancel" : "common.close"));
  const confirmer = confirm && h(`button.${danger ? "danger" : "primary"}`, confirm);
  const form = h("form.dialog", { role: "dialog", "aria-label": title, novalidate: "", onsubmit: submit },
    h("h2", title), body, error, h(".row.end", cancel, confirmer));
  const veil = h(".veil", form);
  for (const element of behind) element.inert = true;
  document.body.append(veil);
  (form.querySelector("input[type=text]") ?? cancel).focus();
  return Object.assign(promise, { close: () => close(false) });
}

/** Asks for a name. `accept(name)` does the work, so that a refusal can be shown at the field. */
export function askName({ title, text, value = "", confirm, accept }) {
  const input = h("input", { type: "text", value, maxlength: 80, autocomplete: "off" });
  const body = [text && h("p", text), h("label.field", h("span.label", t("common.name")), input)];
  const asked = dialog({ title, body, confirm, accept: () => accept(input.value.trim()) });
  input.select();
  return asked;
}
