// Typed text that cannot be used stays in its field, with the reason, and blocks the save.

/**
 * Asks the input's field to show its reason. Outside a field, the browser shows it.
 * @param {HTMLInputElement} input
 */
function announce(input) {
  input.ariaInvalid = input.validity.valid ? null : "true";
  const unshown = input.dispatchEvent(new Event("validity", { bubbles: true, cancelable: true }));
  if (unshown) input.reportValidity();
}

/**
 * Judges the text at every key, but shows a new reason only when the typing ends.
 * @param {HTMLInputElement} input
 * @param {(text: string) => string | undefined} reasonFor
 */
export function validate(input, reasonFor) {
  input.addEventListener("input", () => {
    input.setCustomValidity(reasonFor(input.value) ?? "");
    if (input.ariaInvalid) announce(input);
  });
  input.addEventListener("change", () => announce(input));
}

/**
 * For when the text has been replaced by a value that is in use.
 * @param {HTMLInputElement} input
 */
export function clearRefusal(input) {
  input.setCustomValidity("");
  if (input.ariaInvalid) announce(input);
}

/**
 * Goes to the first refused text within `scope`, and says whether there was one.
 * @param {Element} scope
 */
export function showRefused(scope) {
  const input = scope.querySelector("input:invalid:not([type=range])");
  if (!(input instanceof HTMLInputElement)) return false;
  input.focus();
  announce(input);
  return true;
}
