// The draft's mappings and signals, each with its live value.

import { channelLabel, choiceLabel } from "../../forms/shapes.js";
import { button } from "../../lib/controls.js";
import { h, keyedList, setAttributes, setText } from "../../lib/dom.js";
import { clamp, number, percent } from "../../lib/format.js";
import { card } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

export function outline(editor) {
  const { draft, preview } = editor;

  const entry = (describe) => (item) => {
    const [title, detail, value, bar] = [h("strong"), h("small"), h("span.value"), h("i")];
    const element = h("button.entry", { type: "button", onclick: () => editor.select(item) }, title, value, detail, bar);
    element.update = () => {
      const [titleText, detailText, valueText = "", share = 0] = describe(item);
      setText(title, titleText);
      setText(detail, detailText);
      setText(value, valueText);
      bar.style.transform = `scaleX(${clamp(share ?? 0)})`;
      const tone = preview.error?.item === item ? "bad" : preview.warnings.some((each) => each.item === item) ? "warn" : "";
      setAttributes(element, { "aria-current": draft.selected === item, class: `entry ${tone}` });
    };
    return element;
  };
  const mappingEntry = entry((mapping) => {
    const { signal, channel, device } = mapping.values;
    const value = preview.stateOf(mapping)?.status.value;
    return [channelLabel(device ? `${channel}@${device}` : channel), t("profiles.follows", { name: signal }), percent(value), value];
  });
  const signalEntry = entry((signal) => {
    const [value] = Object.values(preview.valuesOf(signal));
    return [signal.name, choiceLabel("kind", signal.values.kind), number(value, 2), value];
  });
  const general = entry(() => [t("profiles.general"), t("profiles.general_detail")])(draft);

  const addSignal = () => draft.addSignal("signal", { kind: "ogb" });
  const addMapping = () => {
    const followed = draft.signals.includes(draft.selected) ? draft.selected : (draft.signals[0] ?? addSignal());
    const [reading = followed.name] = Object.keys(preview.valuesOf(followed));
    draft.addMapping({ signal: reading, channel: "vibrate" });
  };
  const group = (title, addLabel, add, make) => {
    const list = h(".entries");
    const adder = button(addLabel, () => editor.showRefused() || (add(), editor.rebuild()), { icon: "plus", iconOnly: true });
    return [card({ title, actions: adder }, list), keyedList(list, (item) => item, make)];
  };
  const [mappings, showMappings] = group(t("profiles.mappings"), t("profiles.add_mapping"), addMapping, mappingEntry);
  const [signals, showSignals] = group(t("profiles.signals"), t("profiles.add_signal"), addSignal, signalEntry);

  const refresh = () => {
    showMappings(draft.mappings);
    showSignals(draft.signals);
    general.update();
  };
  return Object.assign(h(".stack.outline", mappings, signals, h(".card", general)), { refresh });
}
