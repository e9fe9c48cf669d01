// Between a draft and its file.

import { send } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { askName, dialog, toast } from "../../lib/feedback.js";
import { t } from "../../lib/text.js";
import { drafts, openIfThere } from "./draft.js";
import { editProfile } from "./links.js";

const CHANGED_ELSEWHERE = "base";

export async function save(editor) {
  const { draft, preview } = editor;
  if (editor.showRefused()) return;
  try {
    await editor.whileLocked(async () => {
      await preview.check();
      if (!preview.error) editor.load(await send("save_profile", { name: draft.name, base: draft.base, edit: draft.body }));
    });
  } catch (error) {
    if (error.key !== CHANGED_ELSEWHERE) throw error;
    editor.changedElsewhere = true;
    await saveAsCopy(editor, draft.base, draft.body);
    return;
  }
  if (preview.error) {
    editor.select(preview.error.item);
    document.querySelector(".field.invalid")?.scrollIntoView({ block: "center" });
    toast(t("profiles.fix_first"), "bad");
  } else toast(t("common.saved"));
}

function saveAsCopy(editor, base, edit, otherWay) {
  const { draft } = editor;
  return askName({
    title: t("profiles.conflict_title"),
    text: t("profiles.conflict_text"),
    value: t("profiles.copy_name", { name: draft.name }),
    confirm: t("profiles.save_copy"),
    otherWay,
    accept: async (name) => {
      const saved = await send("save_profile", { name, base, edit, as_new: true });
      // The draft's own name is free once its file has gone.
      if (name === draft.name) editor.load(saved);
      else drafts.delete(draft.name);
      editProfile(name);
    },
  });
}

/** Takes an edit that was made elsewhere, unless that would lose one made here. */
export async function followFile(editor) {
  const { draft } = editor;
  const { base } = draft;
  const opened = await openIfThere(draft.name);
  if (draft.base !== base) return;
  editor.fileGone = !opened;
  if (!opened || opened.text === base) editor.changedElsewhere = false;
  else if (draft.dirty || editor.isBusy()) editor.changedElsewhere = true;
  else editor.load(opened);
}

/** The text is kept with the draft, so that leaving the view loses none of it. */
export function editAsText(editor) {
  const { draft } = editor;
  const { name } = draft;
  const { base, text } = draft.asText ?? { base: draft.base, text: draft.base };
  const keep = () => (draft.asText = area.value === base ? null : { base, text: area.value });
  const area = h("textarea.mono", { value: text, rows: 16, wrap: "off", spellcheck: "false", "aria-label": t("profiles.edit_text"), oninput: keep });
  area.setSelectionRange(0, 0);
  const saveOver = async (known) => editor.load(await send("save_profile", { name, base: known, edit: area.value }));

  async function settleConflict() {
    const theirs = await openIfThere(name);
    let replaced = false;
    const replace = async () => {
      await saveOver(theirs.text);
      replaced = true;
      asked.close();
    };
    const asked = saveAsCopy(editor, base, area.value, theirs && button(t("profiles.replace_theirs"), replace));
    return (await asked) || replaced;
  }

  async function accept() {
    try {
      await saveOver(base);
    } catch (error) {
      if (error.key !== CHANGED_ELSEWHERE) throw error;
      if (!(await settleConflict())) return false;
    }
    draft.asText = null;
    return true;
  }

  const mayCancel = () => !draft.asText || dialog({
    title: t("profiles.discard_title"), confirm: t("profiles.discard"), danger: true, accept: () => (draft.asText = null),
  });
  return dialog({ title: `${name}.toml`, body: area, confirm: t("common.save"), accept, mayCancel });
}
