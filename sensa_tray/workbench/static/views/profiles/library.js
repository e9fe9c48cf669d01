// The list of profiles, and what can be done to a whole file.

import { ApiError, send } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { h, keyedList } from "../../lib/dom.js";
import { askName, dialog, toast } from "../../lib/feedback.js";
import { asBase64, download, pickFiles } from "../../lib/files.js";
import { badge, card, disclosure, heading, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { matchOffers } from "../devices/matching.js";
import { drafts } from "./draft.js";
import { editProfile } from "./links.js";

const REFRESH_MS = 400;
const MAX_UPLOAD_BYTES = 1_000_000;

export async function mountLibrary(root, page) {
  const list = h(".grid.library");
  const keyOf = (summary) => JSON.stringify([summary, summary.name === page.status.profile]);
  const cardOf = (summary) => profileCard(summary, summary.name === page.status.profile, refresh);
  const strays = h(".grid.library");
  const showStrays = keyedList(strays, (name) => name, strayCard);
  const special = h(".grid.library");
  const [showList, showSpecial] = [list, special].map((each) => keyedList(each, keyOf, cardOf));
  // The order does not follow Use, so that no card moves from under the pointer.
  const first = page.status.profile;
  const rank = ({ name, built_in: builtIn }) => (name === first ? 0 : 1 + builtIn);
  const isFolded = (summary) => summary.group === "special" && rank(summary) === 2;
  const refresh = async () => {
    const summaries = (await send("list_profiles")).sort((a, b) => rank(a) - rank(b));
    const withoutFile = [...drafts.keys()].filter((name) => drafts.get(name).unsaved && !summaries.some((each) => each.name === name));
    strays.hidden = !withoutFile.length;
    showStrays(withoutFile);
    showList(summaries.filter((summary) => !isFolded(summary)));
    showSpecial(summaries.filter(isFolded));
  };
  root.append(
    heading(t("shell.nav.profiles"), t("profiles.lead"),
      button(t("profiles.import"), () => upload(page).then(refresh), { icon: "upload" }),
      button(t("profiles.new"), () => create(""), { icon: "plus", look: "primary" })),
    strays, list,
    disclosure(t("desktop.menu.special_profiles"), special));
  await refresh();
  page.every(REFRESH_MS, refresh);
}

function profileCard({ name, title, description, problem, built_in: builtIn, hides_built_in: hides }, inUse, refresh) {
  const small = (key, iconName, action) => button(t(key), () => action(name).then(refresh), { icon: iconName, look: "quiet" });
  const marks = [
    inUse && badge(t("profiles.in_use"), "good"),
    drafts.get(name)?.unsaved && badge(t("profiles.unsaved"), "warn"),
    builtIn && badge(t("profiles.built_in")),
    hides && badge(t("profiles.customised"), "accent"),
  ];
  const element = card({ title, lead: title === name ? "" : name, actions: marks },
    problem ? notice(problem, "bad") : h("p.muted.grow", description || t("profiles.no_description")),
    h(".row",
      button(t("profiles.use"), () => send("use_profile", { name }), { icon: "play", disabled: inUse || Boolean(problem) }),
      button(t("profiles.edit"), () => editProfile(name), { icon: "edit" })),
    h(".row.file-actions",
      small("profiles.copy", "copy", create), small("profiles.export", "download", exportFile),
      !builtIn && [small("common.rename", null, rename), small("common.delete", null, remove)]));
  element.classList.toggle("in-use", inUse);
  return element;
}

/** A draft whose file was renamed or removed elsewhere. */
function strayCard(name) {
  return card({ title: name, actions: badge(t("profiles.unsaved"), "warn") },
    notice(t("profiles.file_gone"), "warn"),
    h(".row", button(t("profiles.edit"), () => editProfile(name), { icon: "edit" })));
}

function create(original) {
  return askName({
    title: original ? t("profiles.copy_title", { name: original }) : t("profiles.new"),
    value: original ? t("profiles.copy_name", { name: original }) : t("profiles.new_name"),
    confirm: t("profiles.create"),
    accept: (name) => send("create_profile", { name, copy_of: original }).then(() => editProfile(name)),
  });
}

function rename(name) {
  const accept = async (newName) => {
    await send("rename_profile", { name, new_name: newName });
    const draft = drafts.get(name);
    drafts.delete(name);
    if (draft) drafts.set(newName, Object.assign(draft, { name: newName }));
  };
  return askName({ title: t("profiles.rename_title", { name }), value: name, confirm: t("common.rename"), accept });
}

function remove(name) {
  const accept = () => send("delete_profile", { name }).then(() => drafts.delete(name));
  const body = h("p", t("profiles.delete_text", { name }));
  return dialog({ title: t("profiles.delete_title", { name }), body, confirm: t("common.delete"), danger: true, accept });
}

async function exportFile(name) {
  download(`${name}.toml`, (await send("open_profile", { name })).text);
}

async function upload(page) {
  const files = await pickFiles(".toml,.json,.txt", MAX_UPLOAD_BYTES);
  if (!files.length) return;
  const history = files.find((each) => /^backendData.*\.json$/i.test(each.name));
  const [file, ...others] = files.filter((each) => each !== history);
  if (!file || others.length) throw new ApiError(t("profiles.import_choice"));
  const fields = { file_name: file.name, content: await asBase64(file) };
  const { profile, done, skipped } = history && !/\.toml$/i.test(file.name)
    ? await send("import_upload", { ...fields, history: await asBase64(history) })
    : await send("upload_profile", fields);
  const title = t("profiles.imported", { name: profile });
  const offers = matchOffers(await send("list_unmatched", { profile }), page.status.devices, profile);
  if (!done.length && !skipped.length && !offers.length) toast(title);
  else dialog({ title, body: [done.map((text) => notice(text, "good")), skipped.map((text) => notice(text, "warn")), offers] });
}
