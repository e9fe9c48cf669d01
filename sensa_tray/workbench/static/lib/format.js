// Numbers as people read them.

import { t } from "./text.js";

const ABSENT = "–";

export function number(value, digits = 3) {
  if (value === null || value === undefined) return ABSENT;
  return Math.abs(value) >= 1e7 ? value.toExponential(2) : value.toFixed(digits);
}

export function percent(share) {
  return share === null || share === undefined ? ABSENT : `${Math.round(share * 100)}%`;
}

export function duration(seconds) {
  if (seconds < 60) return t("common.seconds", { count: seconds.toFixed(seconds < 10 ? 1 : 0) });
  if (seconds < 3600) return t("common.minutes", { count: Math.floor(seconds / 60) });
  return t("common.hours", { count: Math.floor(seconds / 3600) });
}

/** Drops the noise of binary fractions: 0.30000000000000004 is 0.3. */
export const tidy = (value) => Number(value.toPrecision(10));

export const clamp = (value, low = 0, high = 1) => Math.min(Math.max(value, low), high);
