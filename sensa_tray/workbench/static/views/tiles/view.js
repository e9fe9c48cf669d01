// The screen tiles that carry shader tracking: finding them, and how well each is read.

import { send } from "../../lib/api.js";
import { button, stepper } from "../../lib/controls.js";
import { fill, h, keyedList, setText, whenChanged } from "../../lib/dom.js";
import { dialog } from "../../lib/feedback.js";
import { number } from "../../lib/format.js";
import { badge, card, empty, field, heading, meter, notice } from "../../lib/panels.js";
import { livePlot } from "../../lib/plot.js";
import { t } from "../../lib/text.js";

const TONES = { live: "good", starting: "accent", no_target: "warn", frozen: "bad", unreadable: "bad", no_screen: "bad" };
const FULL_RATE_HZ = 60;
const LEAST_SIDE_PX = 196;
const SIDES = ["left", "top", "width", "height"];

export function mount(root, page) {
  const [list, messages] = [h(".grid.tiles"), h(".stack")];
  const find = button(t("tiles.find"), () => send("find_tiles"), { icon: "search", look: "primary" });
  const nothing = h(".card", empty("tiles", t("tiles.empty_title"), t("tiles.empty_text")));
  const showTiles = keyedList(list, (tile) => JSON.stringify([tile.producer, tile.region, tile.saved]), tileCard);
  const showMessages = whenChanged((found) => fill(messages, found.map(([text, tone]) => notice(text, tone))));
  root.append(
    heading(t("shell.nav.tiles"), t("tiles.lead"), button(t("tiles.register"), () => register(), { icon: "plus" }), find),
    messages, nothing, list);
  page.onStatus(({ tiles: status }) => {
    find.disabled = status.searching;
    setText(find.lastChild, t(status.searching ? "tiles.searching" : "tiles.find"));
    nothing.hidden = status.tiles.length > 0;
    showTiles(status.tiles);
    showMessages([
      ...[status.capture_error, ...status.file_errors].map((text) => [text, "bad"]),
      ...status.unregistered.map((producer) => [t("tiles.unregistered", { producer }), "warn"]),
      [status.last_search, ""],
    ].filter(([text]) => text));
  });
}

function tileCard({ producer, region, saved }) {
  const [state, advice] = [badge(), h("p.muted")];
  const [rate, repaired] = [meter(t("tiles.rate")), meter(t("tiles.repaired"), "var(--warn)")];
  const plot = livePlot(t("tiles.rate"), { range: [0, FULL_RATE_HZ], labelOf: () => t("tiles.rate") });
  const [left, top, width, height] = region;
  const lead = t(saved ? "tiles.place" : "tiles.place_unsaved", { left, top, width, height });
  const element = card({ title: t("tiles.producer_number", { producer }), lead, actions: state },
    advice, rate, repaired, plot,
    h(".row",
      button(t("tiles.move"), () => register(producer, region), { icon: "edit" }),
      button(t("tiles.forget"), () => send("forget_tile", { producer }), { icon: "trash", look: "quiet" })));
  element.update = (tile) => {
    state.set(t(`tiles.state.${tile.state}`), TONES[tile.state]);
    setText(advice, t(`tiles.advice.${tile.off_screen ? "off_screen" : tile.state}`));
    rate.set(tile.rate_hz / FULL_RATE_HZ, `${number(tile.rate_hz, 0)} Hz`);
    repaired.set(tile.repaired);
    plot.add({ rate: tile.rate_hz });
  };
  return element;
}

function register(producer = 1, given = [0, 0, LEAST_SIDE_PX, LEAST_SIDE_PX]) {
  const region = [...given];
  const whole = (label, value, onChange, unit) => field(label, stepper(label, value, onChange, { whole: true, unit }));
  const body = [
    h("p.muted", t("tiles.register_text")),
    whole(t("tiles.producer"), producer, (next) => (producer = next)),
    h(".grid.region", SIDES.map((side, index) => whole(t(`tiles.${side}`), region[index], (next) => (region[index] = next), "px"))),
  ];
  return dialog({ title: t("tiles.register"), body, confirm: t("common.save"), accept: () => send("register_tile", { producer, region }) });
}
