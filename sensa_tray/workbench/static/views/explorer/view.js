// The explorer. The program moves the target, works out the parameters and decodes them; the page asks and draws.

import { send } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { fill, h, setAttributes } from "../../lib/dom.js";
import { card, heading } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { dialsCard } from "./dials.js";
import { motionCard } from "./motion.js";
import { playBar } from "./play.js";
import { rawCard, valueCard } from "./readout.js";
import { Setup } from "./setup.js";
import { stages } from "./stages.js";

const FRAME_MS = 33;
const COVERAGE_MS = 100;

function sceneButton(scene, choose) {
  const element = button(t(`explorer.scene.${scene.name}.title`), () => choose(scene));
  element.ariaLabel = t(`explorer.scene.${scene.name}.name`);
  return element;
}

export async function mount(root, page) {
  const scenes = await send("list_scenes");
  const session = crypto.randomUUID();
  const body = h(".stack");
  const first = scenes.find((scene) => scene.name === page.query.get("scene")) ?? scenes[0];
  let setup = new Setup(first);
  let parts, stage;

  const buttons = new Map(scenes.map((scene) => [scene, sceneButton(scene, choose)]));
  const groups = [...Map.groupBy(scenes, (scene) => scene.group)].map(([group, members]) =>
    h(".group", { role: "group", "aria-label": t(`explorer.group.${group}`) },
      h("span.help", t(`explorer.group.${group}`)), h(".segmented", members.map((scene) => buttons.get(scene)))));
  const play = playBar(page, session, () => setup);

  function choose(scene) {
    setup = new Setup(scene);
    stage = stages(setup);
    const [value, dials, motion, raw] = [valueCard(scene), dialsCard(setup), motionCard(setup, stage.reveal), rawCard()];
    parts = [stage, value, dials, motion, raw, play];
    for (const [each, element] of buttons) setAttributes(element, { "aria-pressed": each === scene });
    const words = { title: t(`explorer.scene.${scene.name}.name`), lead: t(`explorer.scene.${scene.name}.about`) };
    fill(body, h(".columns", h(".stack", card(words, stage), motion), h(".stack", value, dials, raw)));
    history.replaceState(null, "", `#explorer?scene=${scene.name}`);
  }

  if (page.signal.aborted) return;
  choose(first);
  fill(root, heading(t("shell.nav.explorer"), t("explorer.lead"), play.starter), play, h(".picker", groups), body);
  page.every(FRAME_MS, async () => {
    const asked = setup;
    const view = await send("view_scene", { session, arrangement: asked.arrangement() });
    if (asked === setup) for (const part of parts) part.show(view);
  });
  page.every(COVERAGE_MS, () => stage.survey());
}
