// Posy: the relay and its peers, and a scene that shows what a connection does to a pose.

import { fill } from "../../lib/dom.js";
import { heading } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { avatarsCard } from "./avatars.js";
import { relayCard } from "./relay.js";
import { sceneCard } from "./scene.js";

export function mount(root, page) {
  fill(root, heading(t("posy.title"), t("posy.lead")), sceneCard(page), avatarsCard(page), relayCard(page));
}
