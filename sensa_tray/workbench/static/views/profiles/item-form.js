// What the three forms share: fields bound to an item of the draft, and its warnings.

import { formField } from "../../forms/inputs.js";
import { button } from "../../lib/controls.js";
import { fill, h, whenChanged } from "../../lib/dom.js";
import { notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

export function itemForm({ draft, preview }, item, owner, table) {
  const fields = new Map();
  const shapeOf = (key) => table.fields.find((shape) => shape.key === key);
  const get = (key) => item.values[key] ?? shapeOf(key).default;
  const warnings = h(".stack");
  const showWarnings = whenChanged((texts) => fill(warnings, texts.map(({ message, needsSpatial }) =>
    notice(needsSpatial ? t("profiles.needs_spatial") : message, "warn",
      needsSpatial && button(t("fields.profile.allow_spatial.label"), () => (draft.values.allow_spatial = true))))));

  /** Besides the hints of `formField`, `after` is called when the value has changed. */
  const field = (key, hints = {}) => {
    const change = (value) => {
      draft.set(item, shapeOf(key), value);
      hints.after?.();
    };
    return fields.set(key, formField(owner, shapeOf(key), get(key), change, hints)).get(key);
  };
  return {
    fields, warnings, get, field,
    set(key, value) {
      draft.set(item, shapeOf(key), value);
      fields.get(key)?.set?.(value);
    },
    /** A field for every key that has none yet, so that no key is out of reach. */
    rest: (hints = {}, left = []) =>
      table.fields.filter(({ key }) => !fields.has(key) && !left.includes(key)).map(({ key }) => field(key, hints[key])),
    refreshWarnings: () => showWarnings(preview.warnings.filter((each) => each.item === item).map(({ item: _, ...said }) => said)),
  };
}
