// Ways into the editor.

import { send } from "../../lib/api.js";
import { openDraft } from "./draft.js";

export function editProfile(name) {
  location.hash = `profiles?${new URLSearchParams({ name })}`;
}

/** Opens the profile that the address names, or the one in use, with one more mapping. It is not saved yet. */
export async function mapParameter(page, parameter, seen = null) {
  const profile = page.query.get("profile") ?? page.status.profile;
  const [suggestion, draft] = await Promise.all([send("suggest_signal", { parameter, seen }), openDraft(profile)]);
  if (!draft.problem) {
    const signal = draft.addSignal(suggestion.name, suggestion.signal);
    draft.addMapping({ signal: signal.name, channel: "vibrate", ...suggestion.mapping });
  }
  editProfile(profile);
}
