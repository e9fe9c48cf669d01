// The bar that is always in view: the state, the current problem, activation, Resume and Stop.

import { send, sendNow } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { fill, h, setAttributes, setText, whenChanged } from "../lib/dom.js";
import { toast } from "../lib/feedback.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/text.js";
import { currentStatus, onStatus } from "./status.js";

const ICONS = { waiting: "waiting", running: "overview", stopped: "stop", problem: "warning", offline: "warning" };

function stop() {
  // Views end their jogs and simulations on this event.
  sendNow("stop", { code: "control.by_workbench" }).catch(() => toast(t("shell.stop_failed"), "bad"));
  window.dispatchEvent(new Event("stop-requested"));
}

export function safetyBar() {
  const [mark, title, sentence] = [h(".mark"), h("strong"), h("p")];
  const activation = button(t("shell.activate"), () => send(currentStatus().spatial_active ? "deactivate" : "activate"), { icon: "spatial" });
  const resume = button(t("shell.resume"), () => send("resume"), { icon: "play" });
  // On the press, as a VR pointer can slide off before the release. A click with no detail is a key.
  const stopper = h("button.stop",
    { type: "button", "aria-label": t("shell.stop"), "aria-keyshortcuts": "Escape", onclick: (event) => event.detail || stop() },
    icon("stop"), t("shell.stop"), h("kbd", "Esc"));
  // Resume is kept away from Stop, so that a second, hurried press cannot undo the first.
  const element = h("header.safety", mark, h(".words", { role: "status" }, title, sentence), h(".row", resume, activation, stopper));

  const showState = whenChanged(([state, text]) => {
    element.dataset.state = state;
    fill(mark, icon(ICONS[state]));
    setText(title, t(`shell.state.${state}`));
    setText(sentence, text);
  });
  onStatus((status) => {
    const text = status.stopped ? t("shell.stopped_by", { reason: status.stop_reason }) : status.summary;
    showState([status.state, text]);
    const isResting = status.stopped || status.paused.length > 0;
    // Resume also takes back released devices, and tries again those that wait or have failed.
    const devicesWait = status.pairing.released || status.devices.some(({ state }) => state === "held" || state === "failed");
    setAttributes(resume, { disabled: !isResting && !devicesWait, class: isResting ? "primary" : "" });
    setAttributes(activation, { disabled: status.stopped, "aria-pressed": status.spatial_active });
    setText(activation.lastChild, t(status.spatial_active ? "shell.deactivate" : "shell.activate"));
  });
  // Captured, so that no field or list can swallow it.
  stopOnPress(window, "key", (event) => event.key === "Escape" && !event.repeat, stop);
  stopOnPress(stopper, "pointer", () => true, stop);
  return Object.assign(element, { showOffline: () => showState(["offline", t("shell.offline")]) });
}

/** A browser's own pop-up list takes the press that closes it, so a release that comes alone stops too. */
function stopOnPress(target, device, counts, stop) {
  let isDown = false;
  for (const name of ["pointerleave", "blur"]) target.addEventListener(name, () => (isDown = false));
  target.addEventListener(`${device}down`, (event) => counts(event) && ((isDown = true), stop()), true);
  target.addEventListener(`${device}up`, (event) => {
    if (!counts(event)) return;
    if (!isDown) stop();
    isDown = false;
  }, true);
}
