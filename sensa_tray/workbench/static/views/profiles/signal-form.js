// One signal, of any kind.

import { namesLike, parameterNames, partPaths } from "../../forms/offers.js";
import { choices, fieldOf, partLabel } from "../../forms/shapes.js";
import { button, select, textInput } from "../../lib/controls.js";
import { h, setText } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { card, field } from "../../lib/panels.js";
import { livePlot } from "../../lib/plot.js";
import { has, t } from "../../lib/text.js";
import { validate } from "../../lib/validity.js";
import { itemForm } from "./item-form.js";

const optionalText = (key) => (has(key) ? t(key) : "");

// What a signal held under each other kind or operation, for when that is chosen again.
const setAside = new WeakMap();
const asideOf = (signal) => setAside.get(signal) ?? setAside.set(signal, { kinds: {}, keys: {} }).get(signal);

export function signalForm(editor, signal) {
  const { draft, preview, shapes } = editor;
  const kinds = fieldOf(shapes.profile, "signals").item.options;
  const table = kinds.find((each) => each.tag === signal.values.kind);
  const form = itemForm(editor, signal, table.tag, table);

  const changeKind = (tag) => {
    const needed = kinds.find((each) => each.tag === tag).fields.filter((shape) => shape.required);
    const first = ({ key, values }) => [key, values ? choices(key, values)[0][0] : ""];
    const earlier = Object.assign(asideOf(signal).kinds, { [table.tag]: signal.values });
    signal.values = earlier[tag] ?? { kind: tag, ...Object.fromEntries(needed.map(first)) };
    editor.rebuild();
  };
  const options = choices("kind", kinds.map(({ tag }) => tag));
  const kind = field(t("profiles.kind"), select(t("profiles.kind"), options, table.tag, changeKind), optionalText(`choices.kind_help.${table.tag}`));
  const fields = form.rest(hintsFor(editor, signal), unusedKeys(shapes.operations, signal));
  const operation = optionalText(`choices.op_help.${signal.values.op}`);
  if (operation) form.fields.get("op").append(h("p.help", operation));

  const [reading, plot] = [h("p.muted"), livePlot(t("profiles.live"))];
  const remove = button(t("common.remove"), () => (draft.remove(signal), editor.rebuild()), { icon: "trash", look: "quiet" });
  const element = [
    card({ title: t("profiles.signal"), lead: t("profiles.signal_lead"), actions: remove },
      form.warnings, h(".form", nameField(draft, signal), kind, fields)),
    card({ title: t("profiles.live"), actions: reading }, plot),
  ];
  const refresh = () => {
    const values = preview.valuesOf(signal);
    const reason = preview.live?.reasons[signal.name];
    form.refreshWarnings();
    setText(reading, reason ? t("profiles.no_value", { reason }) : Object.values(values).map((value) => number(value)).join(", "));
    plot.add(values);
  };
  return { element, fields: form.fields, refresh };
}

function nameField(draft, signal) {
  const isFree = (name) => name && !draft.signals.some((other) => other !== signal && other.name === name);
  const input = textInput(t("common.name"), signal.name, (typed) => isFree(typed.trim()) && draft.renameSignal(signal, typed.trim()));
  validate(input, (typed) => (isFree(typed.trim()) ? "" : t("profiles.name_taken")));
  return field(t("common.name"), input);
}

/** The keys of other operations, unless the file gives them a value. */
function unusedKeys(operations, { values }) {
  if (values.kind !== "computed") return [];
  return Object.values(operations).flat().filter((key) => !operations[values.op].includes(key) && !(key in values));
}

function hintsFor(editor, signal) {
  const parts = { offers: () => partPaths(editor.page.status), labelOf: partLabel };
  const others = () => {
    const own = Object.keys(editor.preview.valuesOf(signal));
    const names = [...editor.draft.signals.map((each) => each.name), ...editor.preview.readings];
    return names.filter((name) => name !== signal.name && !own.includes(name));
  };
  const changeOperation = () => {
    const { operations } = editor.shapes;
    const [{ values }, { keys }] = [signal, asideOf(signal)];
    for (const key of new Set(Object.values(operations).flat())) {
      const [from, to] = operations[values.op].includes(key) ? [keys, values] : [values, keys];
      if (key in from) to[key] = from[key];
      delete from[key];
    }
    editor.rebuild();
  };
  return {
    parameter: { path: { offers: parameterNames } },
    ogb: { path: { ...parts, replaces: "*" }, exclude: parts },
    track: { path: { offers: namesLike(/^(Sensa\/(?:SPS|Contact|Shader|(?:Point|Handle|Pose)\/v1\/[^/]+)\/[^/]+)\//) } },
    contact: { path: { offers: namesLike(/^(.+?)_(?:Sender|PointSeparation|ProximitySpeed)/) } },
    raycast: { path: { offers: namesLike(/^(.+)_Hit$/) } },
    posy: { path: { offers: namesLike(/^Posy\/([^/]+\/[^/]+)/) } },
    partner: { contact: { offers: () => editor.draft.signals.filter((each) => each.values.kind === "ogb").map((each) => each.name) } },
    computed: { op: { after: changeOperation }, inputs: { offers: others } },
  }[signal.values.kind];
}
