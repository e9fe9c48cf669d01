// Ways into the editor.

import { send } from "../../lib/api.js";
import { openDraft } from "./draft.js";

export function editProfile(name) {
  location.hash = `profiles?${new URLSearchParams({ name })}`;
}

/** Opens the profile that the address names, or the one in use, with one more mapping. It is not saved yet. */
export async function mapParameter(page, parameter, keys = {}) {
  const profile = page.query.get("profile") ?? page.status.profile;
  const [suggestion, draft] = await Promise.all([send("suggest_signal", { parameter }), openDraft(profile)]);
  if (!draft.problem) {
    const signal = draft.addSignal(suggestion.name, suggestion.signal);
    const plain = suggestion.signal.kind === "parameter";
    draft.addMapping({ signal: signal.name, channel: "vibrate", ...suggestion.mapping, ...(plain ? keys : {}) });
  }
  editProfile(profile);
}
