// The readings at 0% and 100%: typed, captured as they are now, or taken from a whole movement.

import { button, stepper } from "../../lib/controls.js";
import { h, setText } from "../../lib/dom.js";
import { toast } from "../../lib/feedback.js";
import { number } from "../../lib/format.js";
import { field } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

// Time to put down the pointer and get into place, then to move.
const COUNTDOWN_MS = 3000;
const SWEEP_MS = 5000;
const DIGITS = 4;

const rounded = (value) => Number(value.toFixed(DIGITS));

/** Rounded towards the other end, so that the reading itself gives exactly 0% or 100%. */
function roundedInwards(value, other) {
  const step = Math.sign(other - value) * 10 ** -DIGITS;
  if (Math.abs(other - value) < 10 ** (2 - DIGITS)) return value;
  return (rounded(value) - value) * step < 0 ? rounded(rounded(value) + step) : rounded(value);
}

export function calibration(form) {
  // The reading behind each rounded end. It is rounded again when the other end changes sides.
  const readings = new Map();
  const setEnds = (exact, isReading) => {
    const shown = exact.map((value, index) => (isReading[index] ? roundedInwards(value, exact[1 - index]) : value));
    readings.clear();
    shown.forEach((value, index) => isReading[index] && readings.set(value, exact[index]));
    form.set("input", shown);
  };
  let reading = null;
  let sweep = null;
  const setEnd = (index, value, isReading = false) => {
    const now = form.get("input");
    setEnds(now.map((end) => readings.get(end) ?? end).with(index, value), now.map((end) => readings.has(end)).with(index, isReading));
  };
  const ends = [0, 1].map((index) => {
    const share = `${index * 100}%`;
    const label = t("profiles.reading_at", { share });
    const input = stepper(label, form.get("input")[index], (value) => setEnd(index, value), { step: 0.01 });
    const capture = button(t("profiles.capture", { share }), () => setEnd(index, reading, true), { icon: "target" });
    return { input, capture, row: h("div", h("span.help", label), h(".row.joined.end-point", input, capture)) };
  });
  const toggleSweep = () => (sweep = sweep ? null : { startMs: performance.now() + COUNTDOWN_MS, low: Infinity, high: -Infinity });
  const sweeper = button(t("profiles.sweep"), toggleSweep, { icon: "recordings" });
  const invert = button(t("profiles.invert"), () => form.set("input", form.get("input").toReversed()), { icon: "swap" });
  const now = h("output.reading", { "aria-live": "off", "aria-label": t("profiles.reading_now") });
  const element = field("", [
    h(".row.now", h("span.label.grow", t("profiles.reading_now")), now), ends.map((end) => end.row), h(".row.tools", sweeper, invert),
  ]);
  element.set = (values) => ends.forEach((end, index) => end.input.set(values[index], true));
  element.dataset.key = "input";
  form.fields.set("input", element);

  function advanceSweep(extremes) {
    const sinceMs = performance.now() - sweep.startMs;
    if (sinceMs < 0) return t("profiles.sweep_ready", { count: Math.ceil(-sinceMs / 1000) });
    if (extremes) Object.assign(sweep, { low: Math.min(sweep.low, extremes[0]), high: Math.max(sweep.high, extremes[1]) });
    if (sinceMs < SWEEP_MS) return t("profiles.sweep_move", { count: Math.ceil((SWEEP_MS - sinceMs) / 1000) });
    const found = [sweep.low, sweep.high];
    const [atZero, atFull] = form.get("input");
    if (rounded(found[1]) > rounded(found[0])) setEnds(atZero > atFull ? found.toReversed() : found, [true, true]);
    else toast(t("profiles.sweep_still"), "bad");
    sweep = null;
    return t("profiles.sweep");
  }

  element.show = (state) => {
    reading = state?.status.reading ?? null;
    setText(now, number(reading));
    for (const end of ends) end.capture.disabled = reading === null;
    setText(sweeper.lastChild, sweep ? advanceSweep(state?.extremes) : t("profiles.sweep"));
    sweeper.classList.toggle("primary", Boolean(sweep));
  };
  return element;
}
