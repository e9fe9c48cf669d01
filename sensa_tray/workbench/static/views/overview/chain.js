// The four stages, live.

import { channelLabel, partLabel, signalLabel } from "../../forms/shapes.js";
import { seriesColour } from "../../lib/canvas.js";
import { h, keyedList, setAttributes, setText } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { icon } from "../../lib/icons.js";
import { badge, meter } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { showState } from "../devices/device.js";

const MAX_SHOWN = 8;
const MAX_FEATURES_SHOWN = 4;
const MAX_PARTS_SHOWN = 6;
const LINKS = {
  game: ["game", "osc", "port", "traffic"],
  signals: ["profile", "contacts", "sps version", "parameters", "avatar config", "other"],
  channels: ["settings", "latch", "pause", "intensity", "activation"],
  devices: ["device"],
};

export const stageOf = (link) => Object.keys(LINKS).find((stage) => LINKS[stage].includes(link));

/** Those that mappings follow come first, if there are too many to show. */
export function shownSignals({ signals, mappings }) {
  const followed = new Set(mappings.map((mapping) => mapping.signal));
  return Object.entries(signals).sort(([a], [b]) => followed.has(b) - followed.has(a)).slice(0, MAX_SHOWN);
}

export const shownChannels = ({ channels }) => Object.entries(channels).slice(0, MAX_SHOWN);

export function chain() {
  const stages = [
    stage("game", "game", "#parameters", gameFacts, (status) => status.hearing),
    stage("signals", "parameters", "#parameters", signalMeters, (status) => Object.values(status.signals).some((value) => value !== null)),
    stage("channels", "profiles", "#profiles", channelMeters, (status) => Object.values(status.channels).some((value) => value !== null)),
    stage("devices", "devices", "#devices", deviceMeters, (status) => status.devices.some((device) => device.connected)),
  ];
  return Object.assign(h(".chain", stages), { update: (status, checks) => stages.forEach((each) => each.update(status, checks)) });
}

function stage(name, iconName, href, makeBody, isLive) {
  const [body, word] = [h(".stack"), h("small")];
  const showBody = makeBody(body);
  const title = t(`overview.${name}`);
  const element = h("section.card.stage", { "aria-label": title }, h("a", { href }, icon(iconName), h("div", h("h2", title), word)), body);
  element.update = (status, checks) => {
    const broken = checks.some((check) => check.state === "broken" && stageOf(check.link) === name);
    const state = broken ? "broken" : isLive(status) ? "live" : "idle";
    setAttributes(element, { "data-state": state });
    setText(word, t(`overview.stage.${state}`));
    showBody(status);
  };
  return element;
}

function gameFacts(body) {
  const [facts, parts] = [h(".stack"), h(".row.parts")];
  body.append(facts, parts);
  const showParts = keyedList(parts, String, (path) => badge(partLabel(path)));
  const show = keyedList(facts, ([key]) => key, ([key]) => {
    const value = h("strong");
    return Object.assign(h(".fact", h("span.muted", t(`overview.${key}`)), value), { update: ([, text]) => setText(value, text) });
  });
  return ({ game: { avatar }, hearing, osc_port: port }) => {
    show([
      ["messages", t(hearing ? "overview.arriving" : "overview.silent")],
      ["port", String(port ?? "")],
      ["avatar", avatar.name],
      ["parts", String(avatar.parts.length || "")],
    ].filter(([, text]) => text));
    showParts(avatar.parts.slice(0, MAX_PARTS_SHOWN));
  };
}

function meters(body, labelOf, update) {
  return keyedList(body, ([name], index) => `${index} ${name}`, ([name], index) => {
    const [bar, note] = [meter(labelOf(name), seriesColour(index)), h("p.help")];
    return Object.assign(h(".field", bar, note), { update: (item) => update(bar, note, item) });
  });
}

function signalMeters(body) {
  const show = meters(body, signalLabel, (bar, _, [, value]) => bar.set(value, number(value, 2)));
  return (status) => show(shownSignals(status));
}

function channelMeters(body) {
  const show = meters(body, channelLabel, (bar, note, [, value, reason]) => {
    bar.set(value);
    setText(note, reason);
  });
  return (status) => show(shownChannels(status).map(([name, value]) => [name, value, status.hearing ? status.reasons[name] : ""]));
}

function deviceMeters(body) {
  const none = h("p.muted", t("overview.no_device"));
  const list = h(".stack");
  let driven;
  body.append(none, list);
  const show = keyedList(list, (device) => device.name, ({ name }) => {
    const [state, features] = [badge(), h(".stack")];
    const showFeatures = keyedList(features, (feature) => feature.name, (first) => {
      const bar = meter(first.label, "var(--good)");
      return Object.assign(bar, { update: (feature) => bar.set(feature.output) });
    });
    const update = (device) => {
      showState(state, device);
      showFeatures(device.features.filter((feature) => driven.has(feature.channel)).slice(0, MAX_FEATURES_SHOWN));
    };
    return Object.assign(h(".stack", h(".fact", h("strong", name), state), features), { update });
  });
  return ({ devices, mappings }) => {
    driven = new Set(mappings.map((mapping) => mapping.channel));
    none.hidden = devices.length > 0;
    show(devices);
  };
}
