// This browser's choice of language and theme. Cookies, because the port changes with every run and
// other storage is kept per port.

const YEAR_S = 365 * 24 * 3600;

export function preference(name) {
  return document.cookie.match(new RegExp(`(?:^|; )sensa_${name}=(\\w+)`))?.[1] ?? "auto";
}

export function setPreference(name, value) {
  document.cookie = `sensa_${name}=${value}; max-age=${YEAR_S}; samesite=strict`;
}

export function applyTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const chosen = preference("theme");
  document.documentElement.dataset.theme = chosen === "auto" ? system : chosen;
}
