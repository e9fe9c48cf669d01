// A slider that drives a feature only while it is held. The program lets go by itself if the page falls silent.

import { send } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { attempt } from "../../lib/feedback.js";
import { field } from "../../lib/panels.js";
import { pause } from "../../lib/repeat.js";
import { t } from "../../lib/text.js";

const PERIOD_MS = 50;
// Long enough to bridge the wait before a held key repeats.
const AFTER_KEY_MS = 700;

export function jog(name, feature, page) {
  const rest = feature.kind === "level" ? 0 : 0.5;
  let heldUntilMs = 0;
  let running = false;
  const tell = (value) => send("jog_device", { name, feature: feature.name, value });
  const show = (value) => {
    track.value = value;
    track.style.setProperty("--share", value);
  };
  const letGo = () => (heldUntilMs = 0);

  async function drive() {
    running = true;
    try {
      while (performance.now() < heldUntilMs && track.isConnected && !track.disabled) {
        await tell(track.valueAsNumber);
        await pause(PERIOD_MS);
      }
    } finally {
      letGo();
      running = false;
      if (feature.kind === "level") show(rest);
      await tell(null);
    }
  }
  const hold = (forMs) => {
    heldUntilMs = performance.now() + forMs;
    // After the press has moved the thumb.
    setTimeout(() => running || attempt(drive));
  };

  const track = h("input.jog", {
    type: "range", min: 0, max: 1, step: 0.01, "aria-label": t("devices.jog"),
    onpointerdown: (event) => event.button === 0 && hold(Infinity),
    onkeydown: (event) => event.key.startsWith("Arrow") && hold(AFTER_KEY_MS),
    oninput: () => show(track.value),
    onblur: letGo,
  });
  for (const type of ["pointerup", "pointercancel", "blur", "visibilitychange"]) {
    window.addEventListener(type, letGo, { signal: page.signal });
  }
  page.onStop(letGo);
  page.onLeave(letGo);
  show(rest);
  const update = ({ channel }) => (track.disabled = !channel || page.status.stopped);
  return Object.assign(field(t("devices.jog"), track, t("devices.jog_help")), { update });
}
