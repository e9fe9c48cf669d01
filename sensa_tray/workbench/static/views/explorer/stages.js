// The four views of a scene: one large, and three small that can each take its place.

import { button } from "../../lib/controls.js";
import { fill, h, setAttributes, setText, whenChanged } from "../../lib/dom.js";
import { clamp } from "../../lib/format.js";
import { t } from "../../lib/text.js";
import { ANGLES } from "./camera.js";
import { ROLE_COLOURS } from "./paint.js";
import { stage } from "./stage.js";

const KINDS = Object.keys(ANGLES);
const ZOOM_STEP = 1.5;
const ZOOM_RANGE = [ZOOM_STEP ** -5, ZOOM_STEP ** 5];

let enlarged = KINDS[0];

export function stages(setup) {
  const lens = { zoom: 1 };
  const views = KINDS.map((kind) => stage(kind, setup, lens));
  const titles = KINDS.map((kind, index) => views[index].appendChild(button(t(`explorer.view.${kind}`), () => enlarge(kind), { look: "title" })));
  const [legend, hint] = [h(".key"), h("p.help")];
  const zoom = (factor) => (lens.zoom = clamp(lens.zoom * factor, ...ZOOM_RANGE));
  const reset = () => {
    lens.zoom = 1;
    for (const view of views) view.reset();
  };
  const tools = h(".tools",
    button(t("explorer.zoom_out"), () => zoom(1 / ZOOM_STEP), { icon: "minus", iconOnly: true }),
    button(t("explorer.zoom_in"), () => zoom(ZOOM_STEP), { icon: "plus", iconOnly: true }),
    button(t("explorer.reset_view"), reset, { icon: "undo", iconOnly: true }));

  function enlarge(kind) {
    enlarged = kind;
    KINDS.forEach((each, index) => {
      views[index].classList.toggle("large", each === kind);
      setAttributes(titles[index], { "aria-pressed": each === kind });
    });
    setText(hint, t(kind === "orbit" ? "explorer.hint.orbit" : "explorer.hint.flat"));
  }

  const showLegend = whenChanged((roles) => fill(legend,
    roles.map((role) => entry(role, ROLE_COLOURS[role], t(`explorer.role.${role}`))),
    entry("dots", "--accent", t(setup.scene.group === "tracker" ? "explorer.dots.valid" : "explorer.dots.level"))));
  enlarge(enlarged);
  return Object.assign(h(".stack.views", h(".stages", views, tools), legend, hint), {
    show(view) {
      for (const each of views) each.show(view);
      showLegend(Object.keys(ROLE_COLOURS).filter((role) => view.shapes.some((shape) => shape.role === role)));
    },
    reveal() {
      const canvas = views[KINDS.indexOf(enlarged)].firstChild;
      canvas.focus({ preventScroll: true });
      canvas.scrollIntoView({ block: "nearest" });
    },
    async survey() {
      for (const each of views) await each.survey();
    },
  });
}

function entry(look, colour, text) {
  const swatch = h(`i.${look}`);
  swatch.style.color = `var(${colour})`;
  return h("span", swatch, text);
}
