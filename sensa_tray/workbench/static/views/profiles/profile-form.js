// The keys that belong to the profile as a whole.

import { button } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { card } from "../../lib/panels.js";
import { t } from "../../lib/text.js";
import { itemForm } from "./item-form.js";
import { editAsText } from "./saving.js";

export function profileForm(editor, draft) {
  const form = itemForm(editor, draft, "profile", editor.shapes.profile);
  const worn = () => editor.page.status.game.avatar;
  const avatars = {
    offers: () => [worn().id].filter(Boolean),
    labelOf: (id) => (id === worn().id && worn().name ? `${worn().name} (${id})` : id),
  };
  const fields = form.rest({ avatars }, ["format", "signals", "mappings"]);
  const asText = button(t("profiles.edit_text"), () => editAsText(editor), { look: "quiet", icon: "edit" });
  const element = card({ title: t("profiles.general"), actions: asText }, form.warnings, h(".stack", fields));
  const refresh = () => {
    form.refreshWarnings();
    asText.disabled = draft.dirty;
  };
  return { element, fields: form.fields, refresh };
}
