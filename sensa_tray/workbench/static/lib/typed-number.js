// A number as people type it: with a decimal comma, in full-width digits, or with the field's unit.

import { tidy } from "./format.js";
import { t } from "./text.js";

const NUMBER_AND_UNIT = /^([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?)\s*(.*)$/;
// One thousand in some countries, and one in others.
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/**
 * For each unit that a field can have, what may follow a number, and its worth. A share is 0 to 1.
 * @type {Record<string, Record<string, number>>}
 */
const UNITS = {
  share: { "%": 0.01 },
  "%": { "%": 1 },
  s: { s: 1, sec: 1, "\u79d2": 1, ms: 0.001, min: 60 },
  ms: { ms: 1, s: 1000, sec: 1000, "\u79d2": 1000 },
  m: { m: 1, cm: 0.01, mm: 0.001 },
  hz: { hz: 1 },
  px: { px: 1 },
  degrees: { "°": 1, deg: 1 },
};

/**
 * The value, or the reason why the text is refused. Empty text is null where that is allowed.
 * @param {string} text
 * @param {{ unit?: string, min?: number, max?: number, whole?: boolean, optional?: boolean }} rules
 * @returns {{ value?: number | null, reason?: string }}
 */
export function readNumber(text, { unit = "", min = -Infinity, max = Infinity, whole = false, optional = false } = {}) {
  const plain = text.normalize("NFKC").replace("\u2212", "-").replace("\u3002", ".").trim().toLowerCase();
  if (!plain && optional) return { value: null };
  const [, digits = "", suffix = ""] = NUMBER_AND_UNIT.exec(plain) ?? [];
  const worth = suffix ? UNITS[unit]?.[suffix] : 1;
  const value = tidy(Number(digits.replace(",", ".")) * worth);
  if (!digits || !Number.isFinite(value)) return { reason: t(whole ? "common.not_a_whole_number" : "common.not_a_number") };
  if (AMBIGUOUS.test(digits)) return { reason: t("common.ambiguous_number", { whole: digits.replace(",", ""), part: digits.replace(",", ".") }) };
  /** @param {number} limit */
  const asTyped = (limit) => ({ limit: `${tidy(limit / worth)}${plain.slice(digits.length)}`, value: plain });
  if (value < min) return { reason: t("config.at_least", asTyped(min)) };
  if (value > max) return { reason: t("config.at_most", asTyped(max)) };
  if (whole && !Number.isInteger(value)) return { reason: t("config.not_whole", { value: plain }) };
  return { value };
}
