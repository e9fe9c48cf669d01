// Shows the panel that the program has worded, and sends back the press that came with each button.

/** @typedef {{control: string, device?: string}} Press */
/** @typedef {{label: string, press: Press | null, chosen?: boolean}} Button */
/** @typedef {{label: string, value: string, less: Press | null, more: Press | null, choices: Button[]}} Setting */
/** @typedef {{name: string, detail: string, warns: boolean, settings: Setting[]}} DeviceCard */
/**
 * @typedef {{language: string, state: string, headline: string, reason: string, stop: Button, resume: Button,
 *   pause: Button, settings: Setting[], devices: DeviceCard[]}} Panel
 */
/** @typedef {{panel: Panel, words: {offline: string, less: string, more: string}}} Reply */

const POLL_MS = 400;
const TIMEOUT_MS = 3000;
const REFUSAL_MS = 5000;
const token = new URLSearchParams(location.search).get("token") ?? "";

/** @type {Reply | null} */
let shown = null;
let drawn = "";
let failure = "";
let refusal = { text: "", untilMs: 0 };
// The owner and label of the setting whose choices are open. A choice leaves them open, so that nothing moves.
let choosing = "";
let asked = 0;
// One at a time, so that they keep their order and leave a connection free for Stop.
let presses = Promise.resolve();

class Refusal extends Error {}

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} path
 * @param {Press} [press]
 */
async function request(path, press) {
  const abort = new AbortController();
  // A stop is never given up.
  if (press?.control !== "stop") setTimeout(() => abort.abort(), TIMEOUT_MS);
  const sent = press ? { method: "POST", body: JSON.stringify(press) } : {};
  const response = await fetch(path, { ...sent, headers: { Authorization: `Bearer ${token}` }, signal: abort.signal });
  const body = await response.json();
  if (!response.ok) throw new Refusal(body.error);
  return body;
}

/** @param {unknown} error */
const explain = (error) => (error instanceof Refusal ? error.message : (shown?.words.offline ?? String(error)));

async function refresh() {
  const number = ++asked;
  try {
    const reply = await request("/panel");
    if (number !== asked) return;
    shown = reply;
    failure = "";
  } catch (error) {
    if (number !== asked) return;
    failure = explain(error);
  }
  draw();
}

/** @param {Press} press */
async function deliver(press) {
  try {
    await request("/press", press);
    refusal.untilMs = 0;
  } catch (error) {
    refusal = { text: explain(error), untilMs: performance.now() + REFUSAL_MS };
  }
  await refresh();
}

/** @param {Press} press */
function send(press) {
  if (press.control === "stop" || press.control === "pause") deliver(press);
  else presses = presses.then(() => deliver(press));
}

/**
 * @param {Button} described
 * @param {string} [className]
 * @param {string} [name] What a screen reader says, if not the label.
 */
function button({ label, press, chosen }, className = "", name = "") {
  const made = element("button", className, label);
  made.toggleAttribute("disabled", !press);
  if (name) made.setAttribute("aria-label", name);
  if (chosen) made.setAttribute("aria-pressed", "true");
  made.dataset.key = JSON.stringify([press?.control, press?.device, name || label]);
  made.addEventListener("click", () => press && send(press));
  return made;
}

/**
 * @param {Setting} setting
 * @param {string} owner
 * @param {Reply["words"]} words
 */
function settingParts({ label, value, less, more, choices }, owner, words) {
  const caption = element("p", "label", label);
  if (!choices.length) {
    const down = button({ label: "\u2212", press: less }, "", `${label}: ${words.less}`);
    const up = button({ label: "+", press: more }, "", `${label}: ${words.more}`);
    return [element("div", "", caption, element("div", "steps", down, element("span", "", value), up))];
  }
  const key = JSON.stringify([owner, label]);
  const opener = element("button", "opener", value);
  opener.dataset.key = key;
  opener.setAttribute("aria-label", `${label}: ${value}`);
  opener.setAttribute("aria-expanded", String(choosing === key));
  opener.addEventListener("click", () => {
    choosing = choosing === key ? "" : key;
    draw();
  });
  const open = choosing === key ? [element("div", "choices", ...choices.map((choice) => button(choice)))] : [];
  return [element("div", "", caption, opener), ...open];
}

/** @param {Reply} reply */
function controls({ panel, words }) {
  /** @type {(listed: Setting[], owner: string) => HTMLElement} */
  const settings = (listed, owner) =>
    element("div", "settings", ...listed.flatMap((setting) => settingParts(setting, owner, words)));
  const cards = panel.devices.map((card) => {
    const detail = element("p", card.warns ? "detail warns" : "detail", card.detail);
    return element("section", "", element("h2", "", card.name), detail, settings(card.settings, card.name));
  });
  const pair = element("div", "pair", button(panel.resume, "resume"), button(panel.pause));
  return [pair, settings(panel.settings, ""), ...cards];
}

/**
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

function draw() {
  const warning = failure || (performance.now() < refusal.untilMs ? refusal.text : "");
  // With no answer, the last state may no longer be true.
  setText("headline", failure ? "" : (shown?.panel.headline ?? ""));
  setText("reason", warning || (shown?.panel.reason ?? ""));
  part("reason").className = warning ? "refused" : "";
  part("controls").toggleAttribute("disabled", Boolean(failure));
  const wanted = JSON.stringify([shown, choosing]);
  if (!shown || wanted === drawn) return;
  drawn = wanted;
  document.documentElement.lang = shown.panel.language;
  document.body.dataset.state = shown.panel.state;
  setText("stop", shown.panel.stop.label);
  const focused = document.activeElement?.getAttribute("data-key");
  part("controls").replaceChildren(...controls(shown));
  [...part("controls").querySelectorAll("button")].find((each) => each.dataset.key === focused)?.focus();
}

async function poll() {
  await refresh();
  setTimeout(poll, POLL_MS);
}

// On the way down: a pointer held in the air slides off before it comes up.
part("stop").addEventListener("pointerdown", () => send({ control: "stop" }));
part("stop").addEventListener("click", (event) => event.detail === 0 && send({ control: "stop" }));
poll();
