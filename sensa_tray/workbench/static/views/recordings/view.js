// Recordings: making them, keeping them, and replaying one against any profile.

import { send } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { fill, h, keyedList, setAttributes, setText, whenChanged } from "../../lib/dom.js";
import { askName, dialog } from "../../lib/feedback.js";
import { badge, card, empty, heading, notice } from "../../lib/panels.js";
import { language, t } from "../../lib/text.js";
import { clock, size } from "./format.js";
import { replayPanel } from "./replay.js";

const REFRESH_MS = 500;

export async function mount(root, page) {
  let [chosen, running] = [null, false];
  const [list, folder] = [h(".takes"), h("p.mono.muted")];
  const replay = replayPanel(page);
  const recorder = button(t("recordings.record"), () => (running ? finish() : send("start_recording").then(refresh)), { icon: "recordings" });
  const elapsed = badge("", "bad");
  const nothing = h(".card", empty("recordings", t("recordings.empty_title"), t("recordings.empty_text"), h("a.button", { href: "#explorer" }, t("recordings.to_explorer"))));
  const columns = h(".columns", card(t("recordings.saved"), list), replay);
  const showList = keyedList(list, (take) => take.name, (take) => takeRow(take.name, () => chosen, choose));
  const trouble = h(".stack");
  // Until it is closed here, the status goes on reporting a recording that ended by itself.
  const showTrouble = whenChanged((text) => fill(trouble, text && notice(text, "bad", button(t("common.close"), () => send("end_recording")))));
  let takes = [];

  function choose(name) {
    chosen = name;
    showList(takes);
    replay.choose(name, name && [
      button(t("common.rename"), () => rename(name), { icon: "edit", look: "quiet" }),
      button(t("common.delete"), () => remove(name), { icon: "trash", look: "quiet" }),
    ]);
  }

  async function refresh() {
    const found = await send("list_recordings");
    [takes, running] = [found.recordings, found.elapsed_s !== null];
    const finished = takes.filter((take) => !take.live).map((take) => take.name);
    if (!finished.includes(chosen) && chosen !== (finished[0] ?? null)) choose(finished[0] ?? null);
    showList(takes);
    [nothing.hidden, columns.hidden] = [takes.length > 0, !takes.length];
    setText(folder, found.folder);
    setText(recorder.lastChild, t(running ? "recordings.finish" : "recordings.record"));
    recorder.className = running ? "danger" : "primary";
    elapsed.set(running ? t("recordings.running", { time: clock(found.elapsed_s) }) : "", "bad");
  }

  async function finish() {
    const live = takes.find((take) => take.live);
    await send("end_recording");
    await refresh();
    if (live) choose(live.name);
  }

  function rename(name) {
    const accept = (newName) => send("rename_recording", { name, new_name: newName }).then(refresh).then(() => choose(newName));
    return askName({ title: t("recordings.rename_title", { name }), value: name, confirm: t("common.rename"), accept });
  }

  function remove(name) {
    const accept = () => send("delete_recording", { name }).then(refresh);
    return dialog({ title: t("recordings.delete_title", { name }), body: h("p", t("recordings.delete_text")), confirm: t("common.delete"), danger: true, accept });
  }

  await refresh();
  fill(root, heading(t("shell.nav.recordings"), t("recordings.lead"), elapsed, recorder), trouble, nothing, columns,
    h("div", h("p.help", t("recordings.privacy")), folder));
  page.onStatus((status) => showTrouble(status.faults.recording));
  page.every(REFRESH_MS, refresh);
}

function takeRow(name, chosenName, choose) {
  const [facts, mark] = [h("span.help"), badge()];
  const element = h("button.take", { type: "button", onclick: () => choose(name) }, h("strong", name), mark, facts);
  element.update = (take) => {
    const day = new Date(take.saved_at * 1000).toLocaleDateString(language, { month: "short", day: "numeric" });
    setText(facts, [take.duration_s !== null && clock(take.duration_s), size(take.size_bytes), day].filter(Boolean).join(" · "));
    if (take.live) mark.set(t("recordings.live"), "bad");
    else mark.set(take.simulated ? t("recordings.simulated") : "", "warn");
    setAttributes(element, { disabled: take.live, "aria-pressed": name === chosenName() });
  };
  return element;
}
