// Things that show and arrange. Layout classes (row, stack, grid, muted, mono) are in styles/panels.css.

import { h, setAttributes, setText } from "./dom.js";
import { clamp, percent } from "./format.js";
import { icon } from "./icons.js";

export const heading = (title, lead, ...actions) =>
  h("header.heading", h("div", h("h1", title), h("p.muted", lead)), h(".row", actions));

/** card("Title", ...children), or card({ title, lead, actions }, ...children). */
export function card(head, ...children) {
  const { title, lead, actions } = typeof head === "string" ? { title: head } : head;
  return h("section.card", { "aria-label": title },
    h("header", h("div", h("h2", title), lead && h("p.muted", lead)), actions && h(".row", actions)), children);
}

/** A label, a control and its help. `element.fail(text)` shows an error there; empty text clears it. */
export function field(label, control, help) {
  const error = h("p.error", { role: "alert" });
  const element = h(".field", label && h("span.label", label), control, error, help && h("p.help", help));
  let fault = "";
  const show = () => {
    const text = element.querySelector("input[aria-invalid]")?.validationMessage || fault;
    // The program's faults continue a key's name, which here is the label above.
    setText(error, text.charAt(0).toUpperCase() + text.slice(1));
    element.classList.toggle("invalid", Boolean(text));
  };
  element.fail = (text) => {
    fault = text;
    show();
  };
  element.addEventListener("validity", (event) => {
    event.preventDefault();
    event.stopPropagation();
    show();
  });
  return element;
}

/** Tones are "good", "warn", "bad", "accent" and "". */
export function badge(text = "", tone = "") {
  const element = h("span");
  element.set = (nextText, nextTone = "") => {
    setText(element, nextText);
    setAttributes(element, { class: `badge ${nextTone}` });
  };
  element.set(text, tone);
  return element;
}

export function notice(text, tone = "", ...actions) {
  const name = { good: "check", warn: "warning", bad: "warning" }[tone] ?? "info";
  return h(`.notice.${tone}`, icon(name), h("p", text), actions);
}

export const empty = (iconName, title, text, ...actions) =>
  h(".empty", icon(iconName), h("h2", title), h("p.muted", text), h(".row", actions));

export const disclosure = (title, ...children) => h("details", h("summary", icon("down"), title), h(".stack", children));

/** A labelled bar. `element.set(share, text)` takes 0 to 1, or null for no value. */
export function meter(label, colour = "var(--accent)") {
  const [bar, shown] = [h(".bar"), h("span.value")];
  const element = h(".meter", { role: "meter", "aria-label": label, "aria-valuemax": 1 }, h("span.name", label), shown, h(".track", bar));
  bar.style.background = colour;
  element.set = (share, text = percent(share)) => {
    bar.style.transform = `scaleX(${clamp(share ?? 0)})`;
    setText(shown, text);
    setAttributes(element, { "aria-valuenow": clamp(share ?? 0).toFixed(2), "aria-valuetext": text });
  };
  element.set(null);
  return element;
}
