// Playing the scene into the live engine. The program ends a play whose page stops asking, so nothing
// here has to work for it to stop.

import { channelLabel } from "../../forms/shapes.js";
import { send, sendNow } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { h, keyedList, setAttributes, setText } from "../../lib/dom.js";
import { toast } from "../../lib/feedback.js";
import { percent } from "../../lib/format.js";
import { badge, meter } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

/** The bar is shown while the scene plays; `bar.starter` is the button that starts it. */
export function playBar(page, session, currentSetup) {
  let playing = false;
  // From the press on, so that leaving before the first answer still ends it.
  let started = false;
  const start = () => {
    started = true;
    return send("play_scene", { session, arrangement: currentSetup().arrangement() });
  };
  const end = () => sendNow("end_scene", { session });
  const suitedProfile = () => {
    const { scene, settings } = currentSetup();
    return settings.own && scene.profile === "default" ? "self-only" : scene.profile;
  };
  // Two buttons: a press meant to end a play that has just ended by itself must not start another.
  const starter = button(t("explorer.play"), start, { icon: "play", look: "primary" });
  const ender = button(t("explorer.end"), end, { icon: "pause" });
  const [sentence, advice, channels] = [h("p.grow"), h("p.help.note"), h(".channels")];
  const suited = button("…", () => send("use_profile", { name: suitedProfile(), remember: false }));
  const bar = h(".playing", { role: "region", "aria-label": t("explorer.simulated"), hidden: true },
    h(".row", badge(t("explorer.simulated"), "warn"), sentence, suited, ender), channels, advice);
  const showChannels = keyedList(channels, ([name]) => name, ([name]) => {
    const row = meter(channelLabel(name), "var(--warn)");
    return Object.assign(row, { update: ([, value]) => row.set(value, value === null ? t("common.no_value") : percent(value)) });
  });

  page.onStatus((status) => {
    const profile = suitedProfile();
    const idle = Object.values(status.channels).every((value) => value === null);
    setAttributes(starter, { disabled: status.stopped || playing });
    setText(sentence, t("explorer.playing", { name: status.profile }));
    showChannels(Object.entries(status.channels));
    const [reason] = Object.values(status.reasons);
    setText(advice, idle && reason ? t("explorer.idle", { reason }) : t("explorer.guarded"));
    suited.hidden = !idle || status.profile === profile;
    setText(suited.lastChild, t("explorer.use_profile", { name: profile }));
  });
  page.onLeave(() => started && end().catch(() => {}));

  bar.show = (view) => {
    if (playing && !view.playing && view.ended_by) toast(t(`explorer.ended.${view.ended_by}`), view.ended_by === "silence" ? "bad" : "good");
    if (playing && !view.playing) started = false;
    bar.hidden = !view.playing;
    if (view.playing && !playing) ender.focus({ preventScroll: true });
    ({ playing } = view);
    bar.parentElement?.classList.toggle("is-playing", playing);
  };
  return Object.assign(bar, { starter });
}
