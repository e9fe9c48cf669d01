// One profile: its outline on the left, and the chosen item's form on the right.

import { shapes } from "../../forms/shapes.js";
import { send } from "../../lib/api.js";
import { button } from "../../lib/controls.js";
import { fill, h, setText, whenChanged } from "../../lib/dom.js";
import { toast } from "../../lib/feedback.js";
import { icon } from "../../lib/icons.js";
import { badge, notice } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { showRefused } from "../../lib/validity.js";
import { drafts, openDraft, openIfThere } from "./draft.js";
import { mappingForm } from "./mapping-form.js";
import { outline } from "./outline.js";
import { Preview } from "./preview.js";
import { profileForm } from "./profile-form.js";
import { editAsText, followFile, save } from "./saving.js";
import { signalForm } from "./signal-form.js";

const PREVIEW_MS = 66;
const FILE_CHECK_MS = 1500;

export async function mountEditor(root, page, name) {
  const [draft, described] = await Promise.all([openDraft(name), shapes()]);
  const preview = new Preview(draft);
  const [detail, messages, state] = [h(".stack.detail"), h(".stack"), badge()];
  let form;
  // A field hands over its text when it is left, so Save must be within reach before that.
  let typing = false;
  detail.addEventListener("input", (event) => ((typing = event.target.type === "text"), refresh()));
  detail.addEventListener("focusout", () => (typing = false));
  const holdsText = () => typing || Boolean(detail.querySelector("input[aria-invalid]"));
  window.addEventListener("beforeunload", (event) => holdsText() && event.preventDefault(), { signal: page.signal });

  /** What the forms share. `rebuild` is for a change that alters which fields there are. */
  const editor = {
    draft, preview, page, shapes: described,
    changedElsewhere: false,
    fileGone: false,
    /** Whether a new form would lose what is being typed, picked in a dialog or saved. */
    isBusy: () => holdsText() || Boolean(detail.closest("[inert]")),
    showRefused() {
      const found = showRefused(detail);
      if (found) toast(t("profiles.fix_first"), "bad");
      return found;
    },
    /** An edit made during a save would be replaced by what was saved. */
    whileLocked(action) {
      workspace.inert = true;
      return action().finally(() => (workspace.inert = false));
    },
    rebuild() {
      const focused = detail.contains(document.activeElement) && document.activeElement.ariaLabel;
      const item = draft.selected;
      form = (item === draft ? profileForm : draft.signals.includes(item) ? signalForm : mappingForm)(editor, item);
      fill(detail, form.element);
      if (focused) [...detail.querySelectorAll("[aria-label]")].findLast((each) => each.ariaLabel === focused)?.focus();
      refresh();
    },
    select(item) {
      if (editor.showRefused()) return;
      draft.selected = item;
      editor.rebuild();
    },
    load(opened) {
      draft.load(opened);
      typing = false;
      editor.changedElsewhere = editor.fileGone = false;
      preview.forget();
      editor.rebuild();
    },
  };

  const revert = async () => {
    const opened = await openIfThere(name);
    if (opened) return editor.load(opened);
    drafts.delete(name);
    location.hash = "profiles";
  };
  const discard = button(t("profiles.discard"), revert, { icon: "undo" });
  const saver = button(t("common.save"), () => save(editor), { icon: "check", look: "primary" });
  const use = button(t("profiles.use_this"), () => send("use_profile", { name }), { icon: "play" });
  const [side, hint] = [outline(editor), h("p.muted")];
  const workspace = h(".workspace", side, detail);
  const touch = h("a.button.primary", { href: `#parameters?touch&${new URLSearchParams({ profile: name })}` }, icon("target"), t("parameters.touch"));
  const start = notice(t("profiles.no_mappings"), "accent", touch);
  root.append(
    h("header.heading.editing",
      h("div", h(".row", h("h1", h("a", { href: "#profiles" }, t("shell.nav.profiles")), h("span.muted", " / "), name), state), hint),
      h(".row", use, discard, saver)),
    messages, start, workspace);

  const showMessages = whenChanged(([problem, elsewhere, gone, fault]) => fill(messages,
    problem && notice(problem, "bad", button(t("profiles.edit_text"), () => editAsText(editor))),
    gone && notice(t("profiles.file_gone"), "warn"),
    elsewhere && !gone && notice(t("profiles.changed_elsewhere"), "warn", button(t("profiles.load_theirs"), revert)),
    fault && notice(fault, "bad", button(t("profiles.show"), () => editor.select(preview.error?.item ?? draft)))));

  function refresh() {
    const { dirty, selected } = draft;
    const { error } = preview;
    const inUse = page.status.profile === name;
    const atField = error?.item === selected && form.fields.has(error.field);
    for (const [key, field] of form.fields) field.fail(atField && key === error.field ? error.message : "");
    showMessages([draft.problem, editor.changedElsewhere, editor.fileGone, error && !atField && error.message]);
    if (dirty) state.set(t("profiles.unsaved"), "warn");
    else state.set(inUse ? t("profiles.in_use") : "", "good");
    setText(hint, t(dirty || !inUse ? "profiles.preview_only" : "profiles.edits_are_previewed"));
    discard.disabled = saver.disabled = !dirty && !holdsText() && !editor.fileGone;
    start.hidden = draft.mappings.length > 0 || Boolean(draft.problem);
    use.hidden = inUse;
    use.disabled = dirty || Boolean(draft.problem);
    workspace.hidden = Boolean(draft.problem);
    side.refresh();
    form.refresh();
  }

  await preview.check();
  editor.rebuild();
  if (draft.asText && !page.signal.aborted) editAsText(editor);
  page.every(PREVIEW_MS, () => preview.advance().then(refresh));
  page.every(FILE_CHECK_MS, () => followFile(editor));
}
