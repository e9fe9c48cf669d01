// One recording, run through a profile by the program, as plots and as files.

import { channelLabel, signalLabel } from "../../forms/shapes.js";
import { ApiError, send } from "../../lib/api.js";
import { seriesColour } from "../../lib/canvas.js";
import { button, select, slider, toggle } from "../../lib/controls.js";
import { fill, h, keyedList, setText, whenChanged } from "../../lib/dom.js";
import { download } from "../../lib/files.js";
import { clamp, percent } from "../../lib/format.js";
import { empty, field, meter, notice } from "../../lib/panels.js";
import { plot } from "../../lib/plot.js";
import { profileOptions, t } from "../../lib/text.js";
import { clock } from "./format.js";

const ASK_MS = 30;
// A finished replay is asked for too: that keeps it in memory, and shows an edit to its profile.
const RENEW_MS = 600;
const SHORTEST_SPAN_S = 0.5;

export function replayPanel(page) {
  const session = crypto.randomUUID();
  const choice = { name: null, profile: page.status.profile, activate: true };
  const stretch = { zoom: 1, start: 0 };
  let [settled, askedMs, durationS] = ["", 0, 0];
  const [title, actions, profiles, messages, exports] = [h("h2"), h(".row"), h("div"), h(".stack"), h(".exports")];
  const progress = meter(t("recordings.replaying"));
  const [channels, signals] = ["channels", "signals"].map((kind) => plot(t(`recordings.${kind}`), { stepped: true, timeLabel: clock }));
  const pan = field(t("recordings.position"), slider(t("recordings.position"), 0, { max: 100, step: 0.1, onInput: (share) => (stretch.start = clamp(share / 100)) }));
  const zoom = (factor) => (stretch.zoom = clamp(stretch.zoom * factor, 1, Math.max(durationS / SHORTEST_SPAN_S, 1)));
  const results = h(".stack.results",
    h(".row", h("h3.grow", t("recordings.channels")),
      button(t("recordings.zoom_out"), () => zoom(0.5), { icon: "minus", iconOnly: true }),
      button(t("recordings.zoom_in"), () => zoom(2), { icon: "plus", iconOnly: true })),
    channels, pan, h("h3", t("recordings.signals")), signals, h("h3", t("recordings.export")), exports);
  const body = h(".stack",
    h("header.row", h(".grow", title), actions),
    h(".choices", field(t("recordings.profile"), profiles), toggle(t("recordings.activate"), choice.activate, (on) => (choice.activate = on))),
    progress, messages, results);
  const waiting = empty("recordings", t("recordings.live"), t("recordings.finish_first"));

  const showMessages = whenChanged((found) => fill(messages, found.filter(([text]) => text).map(([text, tone]) => notice(text, tone))));
  const showExports = keyedList(exports, ([name, index]) => name + index, ([channel, index]) => {
    const save = (format) => async () => {
      const text = await send("export_channel", { session, channel, format });
      download(`${choice.name}.${channel}.${format}`, text);
    };
    const swatch = h("i");
    swatch.style.background = seriesColour(index);
    return h(".row", { role: "group", "aria-label": channelLabel(channel) }, swatch, h("span.grow", channelLabel(channel)),
      button("CSV", save("csv"), { icon: "download" }), button("funscript", save("funscript"), { icon: "download" }));
  });
  const showProfiles = whenChanged((names) =>
    fill(profiles, select(t("recordings.profile"), profileOptions(names), choice.profile, (name) => (choice.profile = name))));

  async function draw(state) {
    durationS = state.duration_s;
    const spanS = durationS / stretch.zoom;
    const fromS = stretch.start * (durationS - spanS);
    const found = await send("plot_replay", { session, from_s: fromS, to_s: fromS + spanS });
    channels.show(Object.entries(found.channels).map(([name, points]) => ({ name: channelLabel(name), points })), fromS, fromS + spanS);
    signals.show(Object.entries(found.signals).map(([name, points]) => ({ name: signalLabel(name), points })), fromS, fromS + spanS);
    showExports(Object.keys(found.channels).map((name, index) => [name, index]).filter(([name]) => !(name in state.unused)));
    showMessages([
      [state.problem, "bad"],
      ...Object.entries(state.unused).map(([name, reason]) => [t("recordings.unused", { name: channelLabel(name), reason: reason || t("common.no_value") }), ""]),
      [state.signals_left_out && t("recordings.left_out", { count: state.signals_left_out }), ""],
    ]);
    [results.hidden, pan.hidden] = [!Object.keys(found.channels).length, stretch.zoom === 1];
  }

  let drawn = "";
  async function ask() {
    const wanted = JSON.stringify([choice, stretch]);
    if (!choice.name || (wanted === settled && performance.now() - askedMs < RENEW_MS)) return;
    askedMs = performance.now();
    try {
      const state = await send("replay_recording", { session, ...choice });
      progress.hidden = state.done;
      progress.set(state.share, percent(state.share));
      if (!state.done) {
        [results.hidden, settled] = [true, ""];
        drawn = "";
        return;
      }
      if (drawn !== wanted + JSON.stringify(state)) await draw(state);
      drawn = wanted + JSON.stringify(state);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      showMessages([[error.message, "bad"]]);
      [results.hidden, progress.hidden, drawn] = [true, true, ""];
    }
    settled = wanted;
  }

  page.onStatus((status) => showProfiles([...new Set([...status.profiles, status.profile])]));
  page.every(ASK_MS, ask);
  const element = h("section.card", { "aria-label": t("recordings.replay") }, body, waiting);
  element.choose = (name, buttons) => {
    if (name !== choice.name) {
      [choice.name, stretch.zoom, results.hidden, progress.hidden] = [name, 1, true, true];
      showMessages([]);
    }
    [body.hidden, waiting.hidden] = [!name, Boolean(name)];
    setText(title, name ?? "");
    fill(actions, buttons);
  };
  body.hidden = true;
  return element;
}
