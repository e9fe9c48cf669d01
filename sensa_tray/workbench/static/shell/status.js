// The newest snapshot, for all who listen.

import { fetchStatus } from "../lib/api.js";
import { repeat } from "../lib/repeat.js";

const PERIOD_MS = 50;

const listeners = new Set();
let latest = null;

export const currentStatus = () => latest;

export function onStatus(listener, signal) {
  if (signal?.aborted) return;
  listeners.add(listener);
  signal?.addEventListener("abort", () => listeners.delete(listener));
  if (latest) listener(latest);
}

/** Resolves at the first snapshot. `onLost` is called whenever one does not come. */
export function followStatus(onLost) {
  const first = Promise.withResolvers();
  repeat(PERIOD_MS, async () => {
    latest = await fetchStatus().catch((error) => {
      onLost();
      throw error;
    });
    first.resolve();
    for (const listener of [...listeners]) if (listeners.has(listener)) listener(latest);
  });
  return first.promise;
}
