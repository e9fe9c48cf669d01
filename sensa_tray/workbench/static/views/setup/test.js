// Step 2: a gentle test of each device, and help if it did not move.

import { ApiError, send } from "../../lib/api.js";
import { button, segmented } from "../../lib/controls.js";
import { fill, h, setAttributes, setText } from "../../lib/dom.js";
import { askName } from "../../lib/feedback.js";
import { badge, card, field, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { showState } from "../devices/device.js";
import { deviceCards, devicesToSetUp, isNoted, note } from "./progress.js";

/** @import { Device, Page } from "./types.js" */

/** @type {[RegExp, string[]][]} */
const HELP = [
  [/^ble:/, ["charged", "other_app", "closer"]],
  [/^tcode:\w+:\/\//, ["power", "network"]],
  [/^tcode:/, ["power", "cable", "other_player"]],
  [/^buttplug:/, ["charged", "intiface"]],
  [/^/, ["virtual"]],
];

/**
 * @param {Page} page
 * @returns {import("./view.js").Step}
 */
export function testStep(page) {
  const servers = page.status.devices.filter((device) => device.is_server && !isNoted("earlier", device));
  return {
    body: [
      ...servers.map(({ name }) =>
        notice(t("setup.test.server", { name }), "", button(t("devices.connect"), () => send("connect_device", { name })))),
      // By spec, since a board takes its model's name during the test.
      deviceCards(page, (device) => testCard(device, page), (device) => device.spec),
    ],
    onward() {
      const ready = devicesToSetUp(page.status).every((device) => isNoted("moved", device));
      return { label: t(ready ? "setup.next" : "setup.test.skip"), ready };
    },
  };
}

/**
 * @param {Device} first
 * @param {Page} page
 */
function testCard(first, page) {
  let device = first;
  const [state, outcome, linkLoss] = [badge(), h(".stack", { role: "status" }), h(".stack")];
  const help = () => h(".advice", h("h3", t("setup.test.try_this")),
    h("ul", HELP.find(([kind]) => kind.test(device.spec))?.[1].map((key) => h("li", t(`setup.help.${key}`)))),
    h("a.button", { href: "/static/manual/", target: "_blank" }, t("setup.manual")));
  const answered = (/** @type {boolean} */ moved) => {
    note("moved", device, moved);
    fill(outcome, moved ? notice(t("setup.test.works"), "good") : help());
    fill(linkLoss, moved && device.offers_stop_on_link_loss && linkLossOffer(() => device.name));
  };
  const answers = segmented(t("setup.test.moved"), [[true, t("setup.test.yes")], [false, t("setup.test.no")]], null, answered);
  const question = field(t("setup.test.moved"), answers);
  question.hidden = true;

  const test = button(t("devices.test"), async () => {
    question.hidden = true;
    note("moved", device, false);
    fill(linkLoss);
    fill(outcome, notice(t("setup.test.running")));
    try {
      await send("run_device_test", { name: device.name });
      await send("name_after_model", { name: device.name });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // One that is connected was stopped, or has nothing to test, and the message says which.
      fill(outcome, notice(error.message, "warn"), device.state !== "connected" && !page.status.stopped && help());
      return;
    }
    fill(outcome);
    answers.set(null);
    question.hidden = false;
  }, { icon: "play", look: "primary" });
  const rename = button(t("common.rename"), () => askName({
    title: t("devices.rename_title", { name: device.name }), text: "", value: device.name, confirm: t("common.rename"),
    accept: (/** @type {string} */ newName) => send("rename_device", { name: device.name, new_name: newName }),
  }), { icon: "edit", look: "quiet" });

  const element = card({ title: device.name, actions: [state, rename, test] }, question, outcome, linkLoss);
  if (isNoted("moved", device)) answered(true);
  element.update = (/** @type {Device} */ latest) => {
    device = latest;
    setText(element.querySelector("h2"), device.name);
    setAttributes(element, { "aria-label": device.name });
    showState(state, device);
    test.disabled = page.status.stopped;
  };
  return element;
}

/** @param {() => string} name */
function linkLossOffer(name) {
  const element = h(".stack", { role: "status" });
  const turnOn = button(t("setup.test.link_loss_on"), async () => {
    const { text } = await send("set_stop_on_link_loss", { name: name(), stops: true });
    fill(element, notice(text, "good"));
  });
  return fill(element, notice(t("setup.test.link_loss"), "", turnOn));
}
