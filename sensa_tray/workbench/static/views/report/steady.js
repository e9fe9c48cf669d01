// Keeps one feature running gently, so that the user can see a stop or a lost link end it.

import { ApiError, sendNow } from "../../lib/api.js";
import { pause } from "../../lib/repeat.js";

/**
 * @import { Feature, Page as SetupPage } from "../setup/types.js"
 * @typedef {SetupPage & { status: { stop_id: number } }} Page
 */

const RUN_MS = 30000;
const PERIOD_MS = 80;
// Long enough for the status to show why a run was refused.
const SETTLE_MS = 400;
const LEVEL = 0.25;
const SWING = 0.15;
const SWING_MS = 1600;

/** Whatever may thrust, squeeze or pump is never run for long.
 * @param {Feature} feature
 */
export const mayRunSteadily = ({ name, channel, thrusts }) =>
  !thrusts && ["vibrate", "rotate", "stroke"].includes(channel ?? "") && !/^(inflate|pump|constrict|suck)/.test(name);

/**
 * Resolves to what the program saw. Once it has ended, neither Resume nor a new connection starts it again.
 * @param {Page} page
 * @param {string} name
 * @param {Feature} feature
 * @param {() => boolean} isWanted
 * @param {number} seen the `stop_id` when the user asked
 * @returns {Promise<{ stop: boolean, link_loss: boolean }>}
 */
export async function runSteadily(page, name, feature, isWanted, seen) {
  const isConnected = () => page.status.devices.some((device) => device.name === name && device.state === "connected");
  const tell = (/** @type {number | null} */ value) => sendNow("jog_device", { name, feature: feature.name, value, seen, is_test: true });
  await pause(SETTLE_MS);
  const beganMs = performance.now();
  let hasRun = false;
  try {
    while (performance.now() - beganMs < RUN_MS && isWanted() && !document.hidden && isConnected()) {
      const swing = SWING * Math.sin((2 * Math.PI * (performance.now() - beganMs)) / SWING_MS);
      await tell(feature.kind === "level" ? LEVEL : 0.5 + swing);
      hasRun = true;
      await pause(PERIOD_MS);
    }
  } catch (error) {
    if (!(error instanceof ApiError && hasRun)) throw error;
    await pause(SETTLE_MS);
  } finally {
    await tell(null);
  }
  return { stop: page.status.stopped, link_loss: !isConnected() };
}
