// Lengths of time and sizes of files.

/** 75.5 is "1:15", or "1:15.5" with one digit. */
export function clock(seconds, digits = 0) {
  const whole = Number(seconds.toFixed(digits));
  const rest = (whole % 60).toFixed(digits);
  return `${Math.floor(whole / 60)}:${Number(rest) < 10 ? "0" : ""}${rest}`;
}

export const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);
