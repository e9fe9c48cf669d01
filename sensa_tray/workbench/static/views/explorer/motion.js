// The target's path: choosing one, drawing one, and saving it as a recording.

import { send } from "../../lib/api.js";
import { button, segmented, slider, stepper } from "../../lib/controls.js";
import { h, setAttributes, setText, whenChanged } from "../../lib/dom.js";
import { dialog, toast } from "../../lib/feedback.js";
import { clamp } from "../../lib/format.js";
import { card, field } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { MAX_DRAWN_S } from "./setup.js";

const PATHS = ["still", "stroke", "tap", "pass", "circle", "drawn"];
const EXPORT_S = { min: 1, max: 120 };

export function motionCard(setup, showStage) {
  const draw = () => {
    setup.startDrawing();
    showStage();
  };
  const choose = (path) => {
    if (path === "drawn" && setup.drawn.length < 2) draw();
    else Object.assign(setup, { path, drawing: false });
  };
  const paths = segmented(t("explorer.path.label"), PATHS.map((path) => [path, t(`explorer.path.${path}`)]), setup.path, choose);
  const dial = (key, name, range) => {
    const onInput = (value) => (setup[key] = clamp(value, range.min, range.max));
    const control = slider(t(name), setup[key], { ...range, onInput, onChange: () => control.set(setup[key]) });
    return field(t(name), control);
  };
  const sizes = h(".pair",
    dial("travel", "explorer.travel", { min: 0, max: setup.scene.group === "tracker" ? 3 : 0.4, step: 0.005 }),
    dial("periodS", "explorer.period", { min: 0.25, max: 10, step: 0.05 }));
  const pencil = button("…", () => (setup.drawing && setup.drawn.length > 1 ? setup.endDrawing() : draw()), { icon: "edit" });
  const advice = h("p.help.grow");
  const drawing = h(".row", advice, pencil);
  const save = button(t("explorer.export"), () => exportDialog(setup), { icon: "download" });
  const element = card({ title: t("explorer.path.label"), lead: t("explorer.path.lead"), actions: save }, paths, sizes, drawing);
  const show = whenChanged(([path, isDrawing]) => {
    paths.set(isDrawing ? "drawn" : path);
    sizes.hidden = path === "still" || path === "drawn";
    drawing.hidden = !isDrawing && path !== "drawn";
    setAttributes(save, { disabled: isDrawing });
    setText(pencil.lastChild, t(isDrawing ? "explorer.draw_done" : "explorer.draw_again"));
    setText(advice, t(isDrawing ? "explorer.drawing" : "explorer.drawn", { count: MAX_DRAWN_S }));
  });
  element.classList.add("later");
  element.show = () => show([setup.path, setup.drawing]);
  element.show();
  return element;
}

function exportDialog(setup) {
  let seconds = setup.path === "drawn" ? Math.ceil(setup.drawn.at(-1)[0]) + 1 : 10;
  const name = h("input", { type: "text", value: t(`explorer.scene.${setup.scene.name}.name`), maxlength: 80, autocomplete: "off" });
  const length = stepper(t("explorer.seconds"), seconds, (value) => length.set((seconds = clamp(value, EXPORT_S.min, EXPORT_S.max)), true), { ...EXPORT_S, unit: "s" });
  const accept = async () => {
    await send("export_scene", { arrangement: setup.arrangement(), name: name.value.trim(), seconds });
    toast(t("explorer.exported", { name: name.value.trim() }));
  };
  const body = [h("label.field", h("span.label", t("common.name")), name), field(t("explorer.seconds"), length)];
  const asked = dialog({ title: t("explorer.export"), body, confirm: t("common.save"), accept });
  name.select();
  return asked;
}
