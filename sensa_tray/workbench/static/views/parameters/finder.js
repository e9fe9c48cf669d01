// "Touch it now": lists what moves, and makes a mapping of it.

import { choiceLabel, partLabel } from "../../forms/shapes.js";
import { send, sendNow } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { h, keyedList, setText } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { card } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { mapParameter } from "../profiles/links.js";
import { titleOf } from "./glossary.js";

const PERIOD_MS = 150;

export function finder(page) {
  let session = null;
  const [list, waiting] = [h(".movements"), h("p.listening", t("parameters.listening"))];
  const showList = keyedList(list, (found) => found.parameter, (found) => movement(found, page));
  // The program goes on listening while the page is hidden, so it must be told when to end.
  const end = () => session && sendNow("end_search", { session }).catch(() => {});
  page.onLeave(end);
  const listen = (on) => {
    end();
    session = on ? crypto.randomUUID() : null;
    element.hidden = !on;
    waiting.hidden = false;
    showList([]);
  };
  const actions = [
    button(t("parameters.again"), () => listen(true), { icon: "undo" }),
    button(t("common.close"), () => listen(false), { icon: "close", iconOnly: true, look: "quiet" }),
  ];
  const element = card({ title: t("parameters.touch"), lead: t("parameters.touch_lead"), actions }, waiting, list);
  element.classList.add("finder");
  listen(page.query.has("touch"));
  page.every(PERIOD_MS, async () => {
    const asked = session;
    const found = asked && await send("find_movement", { session: asked });
    if (!asked || asked !== session) return;
    waiting.hidden = found.length > 0;
    showList(found);
  });
  return Object.assign(element, { start: () => listen(true) });
}

function movement(first, page) {
  let latest = first;
  const [title, detail] = first.part
    ? [partLabel(first.part), choiceLabel("features", first.feature)]
    : [first.parameter, titleOf(first.parameter)];
  const range = h("small");
  const map = button(t("parameters.map"), () => mapParameter(page, first.parameter, [latest.low, latest.high]), { icon: "profiles" });
  const element = h(".movement", h(".grow", h("strong", title), range), map);
  element.update = (found, index) => {
    latest = found;
    const span = `${number(found.low, 2)}${t("parameters.to")}${number(found.high, 2)}`;
    setText(range, [detail, span, found.restless && t("parameters.restless")].filter(Boolean).join(" · "));
    map.classList.toggle("primary", index === 0);
  };
  return element;
}
