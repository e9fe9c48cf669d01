// Ways into the editor.

import { send } from "../../lib/api.js";
import { openDraft } from "./draft.js";

export function editProfile(name) {
  location.hash = `profiles?${new URLSearchParams({ name })}`;
}

/** Opens the profile with one more mapping, which drives nothing until it is saved. */
export async function mapParameter(profile, parameter, keys = {}) {
  const [suggestion, draft] = await Promise.all([send("suggest_signal", { parameter }), openDraft(profile)]);
  if (!draft.problem) {
    const signal = draft.addSignal(suggestion.name, suggestion.signal);
    const plain = suggestion.signal.kind === "parameter";
    draft.addMapping({ signal: signal.name, channel: "vibrate", ...suggestion.mapping, ...(plain ? keys : {}) });
  }
  editProfile(profile);
}
