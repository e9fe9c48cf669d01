// Asking the program again and again, without ever crowding it.

import { ApiError } from "./api.js";

const RETRY_MS = 1000;
const MAX_REST_MS = 1000;

export const pause = (ms) => new Promise((wake) => setTimeout(wake, ms));

/**
 * Runs `action` until `signal` aborts: one call at a time, none while the page is hidden, and with a
 * rest at least as long as the call took. A refused or unanswered call is tried again a second later.
 * `periodMs` is a number, or a function that gives one.
 */
export async function repeat(periodMs, action, signal) {
  while (!signal?.aborted) {
    const started = performance.now();
    try {
      if (!document.hidden) await action();
    } catch (error) {
      if (!(error instanceof ApiError)) reportError(error);
      await pause(RETRY_MS);
    }
    const tookMs = performance.now() - started;
    const wantedMs = typeof periodMs === "function" ? periodMs() : periodMs;
    await pause(Math.max(wantedMs - tookMs, Math.min(tookMs, MAX_REST_MS)));
  }
}
