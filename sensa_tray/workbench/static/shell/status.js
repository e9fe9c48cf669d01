// The newest snapshot, for all who listen.

import { fetchStatus } from "../lib/api.js";
import { repeat } from "../lib/repeat.js";

const PERIOD_MS = 66;
// Each request can delay an engine step a little, and the bar alone needs few.
const BAR_ONLY_PERIOD_MS = 200;

const listeners = new Set();
let latest = null;
let viewListeners = 0;

export const currentStatus = () => latest;

export function onStatus(listener, signal) {
  if (signal?.aborted) return;
  listeners.add(listener);
  if (signal) viewListeners += 1;
  signal?.addEventListener("abort", () => {
    listeners.delete(listener);
    viewListeners -= 1;
  });
  if (latest) listener(latest);
}

/** Resolves at the first snapshot. `onLost` is called whenever one does not come. */
export function followStatus(onLost) {
  const first = Promise.withResolvers();
  repeat(() => (viewListeners ? PERIOD_MS : BAR_ONLY_PERIOD_MS), async () => {
    latest = await fetchStatus().catch((error) => {
      onLost();
      throw error;
    });
    first.resolve();
    for (const listener of [...listeners]) if (listeners.has(listener)) listener(latest);
  });
  return first.promise;
}
