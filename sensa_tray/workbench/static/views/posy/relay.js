// The relay in use, who is on it, and the names that each peer offers to a profile.

import { send } from "../../lib/api.js";
import { textInput } from "../../lib/controls.js";
import { fill, h, keyedList, setText, whenChanged } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { badge, card, disclosure, field, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { figureStage } from "./figure.js";
import { partsTable } from "./parts.js";

const PEER_MS = 66;
const TONES = { live: "good", waiting: "warn", silent: "warn", stalled: "bad", malformed: "bad", too_old: "bad", no_avatar: "bad" };

export function relayCard(page) {
  const [state, trouble, list] = [badge(), h(".stack"), h(".stack")];
  const save = (url) => send("change_settings", { changes: [[["posy", "url"], url.trim() || null]] });
  const address = textInput(t("posy.address"), "", save, { placeholder: "ws://HOST:PORT" });
  const showPeers = keyedList(list, (peer) => peer.name, peerRow);
  const showTrouble = whenChanged((text) => fill(trouble, text && notice(text, "warn")));
  const showAddress = whenChanged(address.set);
  page.onStatus(({ posy, settings }) => {
    showAddress(settings.posy.url);
    if (posy.connected) state.set(t("posy.connected", { name: posy.relay }), "good");
    else state.set(t(posy.relay ? "posy.connecting" : "posy.off"), posy.relay ? "warn" : "");
    if (posy.trouble) showTrouble(t("posy.relay_down", { relay: posy.relay, trouble: posy.trouble }));
    else showTrouble(posy.connected && !posy.peers.length ? t("posy.nobody") : "");
    showPeers(posy.peers);
  });
  page.every(PEER_MS, async () => {
    for (const row of [...list.children]) await row.refresh();
  });
  return card({ title: t("posy.relay"), lead: t("posy.relay_lead"), actions: state },
    field(t("posy.address"), address, t("posy.address_help")), trouble, list);
}

function peerRow({ name }) {
  const camera = { turn: 25, set: (degrees) => (camera.turn = degrees) };
  const [state, facts, stage, groups] = [badge(), h("span.muted"), figureStage(name, camera), h(".stack.names")];
  const table = partsTable("posy.column.declared");
  const details = disclosure(t("posy.offers"), h(".detail", stage, groups), table.element);
  const element = h("section.peer", { "aria-label": name }, h(".row", h("h3.mono", name), state, facts), details);
  let unused = false;
  let cells = new Map();
  const showNames = whenChanged(([joints, extraBones, values]) => {
    cells = new Map(values.map((value) => [value, h("b")]));
    const group = (title, names) => names.length > 0 &&
      field(title, h("ul", names.map((each) => h("li.mono", h("span", `${name}/${each}`), names === values && cells.get(each)))));
    fill(groups, group(t("posy.values"), values), group(t("posy.joints"), joints), group(t("posy.extra_bones"), extraBones));
  });
  element.update = (peer) => {
    unused = peer.state === "unused";
    state.set(t(`posy.state.${peer.state}`), TONES[peer.state]);
    const live = { rate: number(peer.rate_hz, 0), delay: number(peer.delay_ms, 0), dropped: peer.dropped };
    setText(facts, peer.state === "live" ? t("posy.peer_facts", live) : peer.parts.join(", "));
  };
  element.refresh = async () => {
    if (!details.open) return;
    const { joints, extra_bones: extraBones, values, figure, part_rows: rows } = await send("inspect_posy_peer", { peer: name });
    table.show(rows);
    showNames([joints, extraBones, values]);
    stage.show(figure, figure ? "" : t(unused ? "posy.not_subscribed" : "posy.stopped"));
    for (const [value, cell] of cells) setText(cell, number(figure?.values[value], 2));
  };
  return element;
}
