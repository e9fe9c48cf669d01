// Giving a peer its avatar's file. Only the start of the file, which describes the model, leaves the page.

import { ApiError, send } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { fill, h, whenChanged } from "../../lib/dom.js";
import { asBase64, pickFiles } from "../../lib/files.js";
import { number } from "../../lib/format.js";
import { card, field, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

/** @typedef {{ peer: string, title: string, version: string, hips_height_m: number | null, problem: string }} Avatar */
/** @typedef {{ avatars: Avatar[], wanted: string[], peers: { name: string }[] }} Posy */
/** @typedef {{ onStatus: (listener: (status: { posy: Posy }) => void) => void }} Page */

const HEADER_BYTES = 20;
const LENGTH_AT = 12;
const MAX_JSON_BYTES = 8_000_000;
// As base64, this still fits in a request.
const MAX_PACKED_BYTES = 1_400_000;

/** @param {File} file */
async function packedHead(file) {
  const header = await file.slice(0, HEADER_BYTES).arrayBuffer();
  const isModel = header.byteLength === HEADER_BYTES && new TextDecoder().decode(header).startsWith("glTF");
  const length = isModel ? new DataView(header).getUint32(LENGTH_AT, true) : 0;
  // The header alone lets the program say what is wrong.
  const head = file.slice(0, HEADER_BYTES + (length <= MAX_JSON_BYTES ? length : 0));
  return new Response(head.stream().pipeThrough(new CompressionStream("gzip"))).blob();
}

/** @param {string} peer */
async function give(peer) {
  const [file] = await pickFiles(".vrm", Number.POSITIVE_INFINITY);
  if (!file) return;
  const packed = await packedHead(file).catch(() => {
    throw new ApiError(t("posy.avatar.unreadable"));
  });
  if (packed.size > MAX_PACKED_BYTES) throw new ApiError(t("posy.avatar.too_large"));
  await send("give_posy_avatar", { peer, head: await asBase64(packed) });
}

/** @param {Avatar} avatar */
function avatarRow({ peer, title, version, hips_height_m: hips, problem }) {
  const facts = t("posy.avatar.facts", { name: title || t("posy.avatar.untitled"), version, count: number(hips, 2) });
  const state = version ? facts : !problem && t("posy.avatar.reading");
  return h("section.avatar.stack", { "aria-label": peer },
    h(".row", h("h3.mono", peer), h("span.muted", state),
      button(t("posy.avatar.reread"), () => send("reread_posy_avatar", { peer })),
      button(t("posy.avatar.remove"), () => send("remove_posy_avatar", { peer }))),
    problem && notice(problem, "bad"));
}

/** @param {Page} page */
export function avatarsCard(page) {
  const [list, known] = [h(".stack"), h("datalist", { id: "posy-peers" })];
  const peer = h("input", { type: "text", list: "posy-peers", maxlength: 400, autocomplete: "off", "aria-label": t("posy.avatar.peer") });
  const showAvatars = whenChanged((/** @type {Avatar[]} */ avatars) => fill(list, avatars.map(avatarRow)));
  const offer = whenChanged((/** @type {string[]} */ names) => {
    fill(known, names.map((value) => h("option", { value })));
    if (document.activeElement !== peer) peer.value ||= names[0] ?? "";
  });
  page.onStatus(({ posy }) => {
    showAvatars(posy.avatars);
    offer([...new Set([...posy.wanted, ...posy.peers.map(({ name }) => name)])]);
  });
  const choose = button(t("posy.avatar.choose"), () => give(peer.value));
  return card({ title: t("posy.avatar.title"), lead: t("posy.avatar.lead") },
    field(t("posy.avatar.peer"), h(".row.giving", peer, known, choose), t("posy.avatar.help")), list);
}
