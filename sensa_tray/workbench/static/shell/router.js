// Shows the view that the address names, as in #profiles?name=default.
//
// A view is a folder under views/ with view.css, which applies only while it is shown, and view.js,
// which exports `mount(root, page)`:
//   page.status             the newest snapshot
//   page.onStatus(fn)       fn(snapshot) now, and about 15 times a second
//   page.every(ms, fn)      repeats an async function while the view is shown (see lib/repeat.js)
//   page.onLeave(fn)        when another view is chosen or the page closes
//   page.onStop(fn)         when the user stops from this page
//   page.signal             aborts on leaving, for addEventListener
//   page.query              the URLSearchParams after the view's name

import { ApiError } from "../lib/api.js";
import { fill, h, setAttributes } from "../lib/dom.js";
import { closeDialogs } from "../lib/feedback.js";
import { icon } from "../lib/icons.js";
import { notice } from "../lib/panels.js";
import { repeat } from "../lib/repeat.js";
import { t } from "../lib/text.js";
import { currentStatus, onStatus } from "./status.js";

const VIEWS = ["overview", "setup", "parameters", "profiles", "devices", "tiles", "explorer", "posy", "recordings", "settings", "report"];

const links = VIEWS.map((name) => h("a", { href: `#${name}` }, icon(name), h("span", t(`shell.nav.${name}`))));
const stylesheets = new Map();
let leaving = new AbortController();

export function navigation() {
  const brand = h(".brand", h("img", { src: "/static/icon.svg", alt: "" }), h("div", h("strong", "Sensa Tray"), h("span", t("shell.workbench"))));
  const help = h("a", { href: "/static/manual/", target: "_blank" }, icon("info"), h("span", t("desktop.menu.help")));
  return h("nav", { "aria-label": t("shell.views") }, brand, links, help);
}

export function startRouting(main) {
  window.addEventListener("hashchange", () => show(main).then(() => main.contains(document.activeElement) || main.focus()));
  window.addEventListener("pagehide", () => leaving.abort());
  window.addEventListener("pageshow", (event) => event.persisted && show(main));
  return show(main);
}

async function show(main) {
  const [asked, query] = location.hash.slice(1).split("?");
  const name = VIEWS.includes(asked) ? asked : VIEWS[0];
  // A field hands over its text when it is left, which Back would skip.
  if (main.contains(document.activeElement)) document.activeElement.blur();
  closeDialogs();
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  links.forEach((link, index) => setAttributes(link, { "aria-current": VIEWS[index] === name ? "page" : null }));
  const root = h(`.view.view-${name}`);
  try {
    const [view] = await Promise.all([import(`../views/${name}/view.js`), stylesheet(name)]);
    if (signal.aborted) return;
    // Views share class names, so only the shown one's styles apply.
    for (const link of document.querySelectorAll("link[data-view]")) link.media = link.dataset.view === name ? "all" : "not all";
    fill(main, root).scrollTo(0, 0);
    await view.mount(root, pageFor(signal, query));
    root.dataset.ready = "";
  } catch (error) {
    if (!signal.aborted) fill(main, fill(root, notice(error instanceof ApiError ? error.message : t("shell.view_failed"), "bad")));
    if (!(error instanceof ApiError)) reportError(error);
  }
}

function pageFor(signal, query) {
  return {
    signal,
    query: new URLSearchParams(query),
    get status() {
      return currentStatus();
    },
    onStatus: (listener) => onStatus(listener, signal),
    every: (periodMs, action) => void repeat(periodMs, action, signal),
    onLeave: (action) => signal.addEventListener("abort", action),
    onStop: (action) => window.addEventListener("stop-requested", action, { signal }),
  };
}

function stylesheet(name) {
  if (!stylesheets.has(name)) {
    stylesheets.set(name, new Promise((done) => {
      document.head.append(h("link", { rel: "stylesheet", media: "not all", "data-view": name, href: `/static/views/${name}/view.css`, onload: done, onerror: done }));
    }));
  }
  return stylesheets.get(name);
}
