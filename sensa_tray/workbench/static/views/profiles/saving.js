// Between a draft and its file.

import { send } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { askName, dialog, toast } from "../../lib/feedback.js";
import { t } from "../../lib/text.js";
import { drafts } from "./draft.js";
import { editProfile } from "./links.js";

const CHANGED_ELSEWHERE = "base";

export async function save(editor) {
  const { draft, preview } = editor;
  await preview.check();
  if (preview.error) {
    editor.select(preview.error.item);
    document.querySelector(".field.invalid")?.scrollIntoView({ block: "center" });
    toast(t("profiles.fix_first"), "bad");
    return;
  }
  try {
    editor.load(await send("save_profile", { name: draft.name, base: draft.base, edit: draft.body }));
    toast(t("common.saved"));
  } catch (error) {
    if (error.key !== CHANGED_ELSEWHERE) throw error;
    editor.changedElsewhere = true;
    await saveAsCopy(draft);
  }
}

function saveAsCopy(draft) {
  return askName({
    title: t("profiles.conflict_title"),
    text: t("profiles.conflict_text"),
    value: t("profiles.copy_name", { name: draft.name }),
    confirm: t("profiles.save_copy"),
    accept: async (name) => {
      await send("save_profile", { name, base: draft.base, edit: draft.body, as_new: true });
      drafts.delete(draft.name);
      editProfile(name);
    },
  });
}

/** Takes an edit that was made elsewhere, unless that would lose one made here. */
export async function followFile(editor) {
  const { draft } = editor;
  const { base } = draft;
  const opened = await send("open_profile", { name: draft.name });
  if (draft.base !== base) return;
  if (opened.text === base) editor.changedElsewhere = false;
  else if (draft.dirty) editor.changedElsewhere = true;
  else editor.load(opened);
}

export function editAsText(editor) {
  const { name, base } = editor.draft;
  const area = h("textarea.mono", { value: base, rows: 16, wrap: "off", spellcheck: "false", "aria-label": t("profiles.edit_text") });
  const accept = async () => editor.load(await send("save_profile", { name, base, edit: area.value }));
  return dialog({ title: `${name}.toml`, body: area, confirm: t("common.save"), accept });
}
