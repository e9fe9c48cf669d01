// One mapping: what it joins, its calibration and curve, and the rest of its keys.

import { fieldOf } from "../../forms/shapes.js";
import { button } from "../../lib/controls.js";
import { h, setText } from "../../lib/dom.js";
import { percent } from "../../lib/format.js";
import { card, field, meter } from "../../lib/panels.js";
import { livePlot } from "../../lib/plot.js";
import { t } from "../../lib/text.js";
import { calibration } from "./calibration.js";
import { curveEditor } from "./curve.js";
import { itemForm } from "./item-form.js";

export function mappingForm(editor, mapping) {
  const { draft, preview, page } = editor;
  const table = fieldOf(editor.shapes.profile, "mappings").item;
  const form = itemForm(editor, mapping, "mapping", table);
  const names = preview.error ? [...draft.signals.map((signal) => signal.name), ...preview.readings] : preview.readings;
  const signals = { options: [...new Set(names)].map((name) => [name, name]) };

  const curve = curveEditor(fieldOf(table, "curve"), form.get("curve"), (value) => form.set("curve", value));
  form.fields.set("curve", field("", curve));
  const calibrator = calibration(form);
  const [result, reason] = [meter(t("profiles.result")), h("p.help")];
  const plot = livePlot(t("profiles.live"), { labelOf: (name) => t(`profiles.plot.${name}`) });
  const aims = JSON.stringify(targets(page.status));
  const element = [
    card({ title: t("profiles.mapping"), actions: arrangers(editor, mapping) }, form.warnings,
      h(".form.route", form.field("signal", signals), form.field("channel"), form.field("device", { options: targets(page.status) }))),
    card({ title: t("profiles.feel"), lead: t("profiles.feel_lead") },
      h(".feel", form.fields.get("curve"), h(".stack", calibrator, h(".field", result, reason))),
      form.field("output")),
    card(t("profiles.live"), plot),
    card(t("profiles.fine_tuning"), h(".form", form.rest({ gate: signals }))),
  ];
  const refresh = () => {
    // A device's features are known only once it has connected.
    if (aims !== JSON.stringify(targets(page.status)) && !document.activeElement.matches("input") && !editor.isBusy()) return editor.rebuild();
    const state = preview.stateOf(mapping);
    const { value = null, reason: why = "" } = state?.status ?? {};
    form.refreshWarnings();
    curve.show(preview.curveOf(mapping), state?.point);
    calibrator.show(state);
    result.set(value, percent(value));
    setText(reason, why && t("profiles.no_value", { reason: why }));
    plot.add({ result: value, input: state?.point?.[0] ?? null });
  };
  return { element, fields: form.fields, refresh };
}

function targets({ devices }) {
  const named = devices.flatMap(({ name, features }) => [
    [name, name],
    ...features.map((feature) => [`${name}/${feature.name}`, `${name} / ${feature.label}`]),
  ]);
  return [[null, t("profiles.every_device")], ...named];
}

function arrangers(editor, mapping) {
  const { draft } = editor;
  const place = draft.mappings.indexOf(mapping);
  const action = (key, name, change, disabled) =>
    button(t(key), () => (change(), editor.rebuild()), { icon: name, iconOnly: true, look: "quiet", disabled });
  return [
    action("profiles.move_up", "up", () => draft.move(mapping, -1), place === 0),
    action("profiles.move_down", "down", () => draft.move(mapping, 1), place === draft.mappings.length - 1),
    action("profiles.duplicate", "copy", () => draft.addMapping(structuredClone(mapping.values))),
    action("common.remove", "trash", () => draft.remove(mapping)),
  ];
}
