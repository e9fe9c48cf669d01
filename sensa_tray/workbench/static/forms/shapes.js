// The shapes of profiles and settings, as the program describes them, and their words.

import { send } from "../lib/api.js";
import { has, rank, t } from "../lib/text.js";

let described;

export async function shapes() {
  described ??= await send("describe_forms");
  return described;
}

export const fieldOf = (table, key) => table.fields.find((field) => field.key === key);

/** `owner` is a signal's kind, "mapping", "profile" or a table of the settings. */
export function wordsFor(owner, { key, description }) {
  const stem = [`fields.${owner}.${key}`, `fields.any.${key}`].find((each) => has(`${each}.label`));
  if (!stem) return { label: key.replaceAll("_", " "), help: description };
  return { label: t(`${stem}.label`), help: has(`${stem}.help`) ? t(`${stem}.help`) : "" };
}

export const choiceLabel = (key, value) => (has(`choices.${key}.${value}`) ? t(`choices.${key}.${value}`) : String(value));

/** [value, label] pairs, the usual ones first. */
export function choices(key, values) {
  const ordered = values.toSorted((a, b) => rank(`choices.${key}.${a}`) - rank(`choices.${key}.${b}`));
  return ordered.map((value) => [value, choiceLabel(key, value)]);
}

/** "vibrate", or "vibrate@Left toy" for a channel that is aimed at a device. */
export function channelLabel(route) {
  const [channel, ...device] = route.split("@");
  return [choiceLabel("channel", channel), device.join("@")].filter(Boolean).join(" → ");
}

/** The built-in profiles' signals in the user's words, as "Pose: Twist" for "pose.twist". Other names stay. */
export function signalLabel(name) {
  const [whole, part, ...more] = name.split(".");
  if (!has(`overview.signal.${whole}`) || more.length) return name;
  const label = t(`overview.signal.${whole}`);
  if (!part) return label;
  const key = [`explorer.figure.${part}`, `choices.metric.${part}`, `choices.channel.${part}`].find(has);
  return t("overview.signal_part", { signal: label, part: key ? t(key) : part });
}

/** "socket/Name" as "Socket: Name". */
export function partLabel(path) {
  const [kind, id = "*"] = path.split("/");
  if (kind === "*" && id === "*") return t("choices.every_part.any");
  if (id === "*" && has(`choices.every_part.${kind}`)) return t(`choices.every_part.${kind}`);
  return has(`choices.part.${kind}`) ? t(`choices.part.${kind}`, { name: id }) : path;
}
