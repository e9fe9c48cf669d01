// The avatar that the scene's body takes, and which of its further bones and expressions it sends.

import { ApiError, send } from "../../lib/api.js";
import { chip, select } from "../../lib/controls.js";
import { fill, h, setText, whenChanged } from "../../lib/dom.js";
import { attempt } from "../../lib/feedback.js";
import { number } from "../../lib/format.js";
import { field } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

/** @typedef {import("./avatars.js").Avatar} Avatar */

const MAX_PICKED = 64;

/**
 * @param {import("./avatars.js").Page} page
 * @param {() => void} onPick
 */
export function modelPicker(page, onPick) {
  /** @type {{ avatar: string, extra_bones: string[], extra_values: string[] }} */
  const choice = { avatar: "", extra_bones: [], extra_values: [] };
  const [chooser, offers, paths] = [h("div"), h(".stack"), h(".names")];
  /** @type {Map<string, HTMLElement>} */
  let cells = new Map();
  /** @type {string[]} */
  let seen = [];

  const showPaths = () => {
    cells = new Map(choice.extra_values.map((name) => [name, h("b")]));
    const items = [...choice.extra_bones, ...choice.extra_values].map((name) =>
      h("li.mono", h("span", `${choice.avatar}/${name}`), cells.get(name)),
    );
    fill(paths, items.length > 0 && field(t("posy.avatar.paths"), h("ul", items), ""));
  };

  /**
   * @param {"extra_bones" | "extra_values"} kind
   * @param {string} name
   */
  const offer = (kind, name) => {
    const element = chip(name, false, (/** @type {boolean} */ on) => {
      if (on && choice[kind].length >= MAX_PICKED) {
        element.set(false);
        throw new ApiError(t("posy.avatar.too_many", { limit: MAX_PICKED }));
      }
      choice[kind] = on ? [...choice[kind], name] : choice[kind].filter((each) => each !== name);
      if (on) onPick();
      showPaths();
    });
    return element;
  };

  /** @param {string} peer */
  const use = async (peer) => {
    Object.assign(choice, { avatar: peer, extra_bones: [], extra_values: [] });
    showPaths();
    fill(offers, !peer && h("p.help", t("posy.avatar.no_extras")));
    if (!peer) return;
    /** @type {{ bones: string[], values: string[] }} */
    const { bones, values } = await send("list_posy_extras", { peer });
    if (peer !== choice.avatar) return;
    fill(offers,
      bones.length > 0 && field(t("posy.avatar.bones"), h(".row", bones.map((name) => offer("extra_bones", name))), ""),
      values.length > 0 && field(t("posy.avatar.values"), h(".row", values.map((name) => offer("extra_values", name))), ""));
  };

  const showAvatars = whenChanged((/** @type {Avatar[]} */ avatars) => {
    // A file that was just given is the one that the user wants to see.
    const fresh = avatars.find((avatar) => !seen.includes(JSON.stringify(avatar)));
    const peer = (fresh ?? avatars.find((avatar) => avatar.peer === choice.avatar))?.peer ?? "";
    seen = avatars.map((avatar) => JSON.stringify(avatar));
    const options = [["", t("posy.avatar.stand_in")], ...avatars.map((avatar) => [avatar.peer, avatar.peer])];
    chooser.hidden = !avatars.length;
    fill(chooser, field(t("posy.avatar.body"), select(t("posy.avatar.body"), options, peer, use), ""));
    attempt(() => use(peer));
  });
  page.onStatus(({ posy }) => showAvatars(posy.avatars.filter((avatar) => avatar.version)));

  /** @param {{ values: Record<string, number> } | null} figure */
  const show = (figure) => {
    for (const [name, cell] of cells) setText(cell, number(figure?.values[name], 2));
  };
  return { choice, chooser, extras: h(".stack.extras", offers, paths), show };
}
