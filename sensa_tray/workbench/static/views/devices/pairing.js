// Scanning, and pairing what was found or typed.

import { send } from "../../lib/api.js";
import { button, textInput } from "../../lib/controls.js";
import { fill, h, keyedList, setText, whenChanged } from "../../lib/dom.js";
import { dialog, toast } from "../../lib/feedback.js";
import { badge, disclosure, field, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";

async function pair(spec) {
  const { name, warning } = await send("pair_device", { spec });
  toast(t("devices.paired_as", { name }));
  return warning;
}

export function pairingPanel(page) {
  const [found, notes, progress] = [h(".found"), h(".stack"), h("progress", { max: 1, "aria-label": t("devices.scanning") })];
  const scan = button(t("devices.scan"), () => send(page.status.pairing.scanning ? "stop_scan" : "scan_devices"), { icon: "search", look: "primary" });
  const showFound = keyedList(found, (device) => JSON.stringify(device), foundDevice);
  const showNotes = whenChanged((texts) => fill(notes, texts.map((text) => notice(text))));
  page.onStatus(({ pairing }) => {
    const fruitless = pairing.progress === 1 && !pairing.found.length;
    setText(scan.lastChild, t(pairing.scanning ? "devices.end_scan" : "devices.scan"));
    progress.hidden = !pairing.scanning;
    progress.value = pairing.progress;
    showFound(pairing.found);
    showNotes([...(fruitless ? [t("devices.none_found")] : []), ...pairing.notes]);
  });
  const practise = button(t("devices.virtual"), () => pair("virtual"), { look: "quiet" });
  return h(".stack.pairing", h(".row", scan, practise, progress), found, notes, byAddress());
}

function foundDevice({ spec, name, detail, warning, paired }) {
  const confirm = () => dialog({ title: name, body: notice(warning, "warn"), confirm: t("devices.pair"), accept: () => pair(spec) });
  const action = paired ? badge(t("devices.paired"), "good") : button(t("devices.pair"), () => (warning ? confirm() : pair(spec)), { icon: "plus" });
  return h(".candidate", h(".grow", h("strong", name), h("small", [detail, spec].filter(Boolean).join(" · "))), action);
}

function byAddress() {
  const input = textInput(t("devices.address"), "", null, { placeholder: "tcode:COM3" });
  const submit = async () => {
    element.fail("");
    const warning = await pair(input.value.trim()).then((text) => ((input.value = ""), text), (error) => element.fail(error.message));
    if (warning) dialog({ title: t("devices.paired"), body: notice(warning, "warn") });
  };
  const pairer = button(t("devices.pair"), submit, { icon: "plus" });
  input.addEventListener("keydown", (event) => event.key === "Enter" && pairer.click());
  const element = field("", h(".row.joined", input, pairer), t("devices.address_help"));
  return disclosure(t("devices.by_address"), element);
}
