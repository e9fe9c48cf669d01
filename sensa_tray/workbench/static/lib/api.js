// The control API: commands out, snapshots in.

import { t, worded } from "./text.js";

const TOKEN = new URLSearchParams(location.search).get("token");
const STATUS_TIMEOUT_MS = 5000;
// A browser opens six connections to one server. Slow commands must leave one free for Stop.
const MAX_COMMANDS_AT_ONCE = 3;
// These say which stop the page had shown when the user asked, and a newer one refuses them.
const STARTS = ["resume", "activate", "run_device_test", "jog_device", "identify_device", "play_scene"];
const UNQUEUED = ["resume", "activate", "deactivate", "end_scene"];
let stopId = 0;

/**
 * `message` is translated. `key` names the field at fault, as in "mappings[2].curve", and `fault` is the
 * message without the file and key, for showing at that field.
 */
export class ApiError extends Error {
  offline = false;

  constructor(text, key = "", fault = text) {
    super(text);
    this.key = key;
    this.fault = fault;
  }
}

async function request(path, options) {
  let response, body;
  try {
    response = await fetch(`${path}?messages=data`, { headers: { Authorization: `Bearer ${TOKEN}` }, ...options });
    body = JSON.parse(await response.text(), worded);
  } catch {
    throw Object.assign(new ApiError(t("shell.offline")), { offline: true });
  }
  if (!response.ok) throw new ApiError(body.error, body.key, body.fault);
  return body;
}

/** Skips the queue, and is sent even while the page closes. For stops and small farewells. */
export const sendNow = (command, fields = {}) => post(command, fields, { keepalive: true });

async function post(command, fields, options) {
  const body = JSON.stringify({ command, ...fields });
  return (await request("/api/command", { method: "POST", body, ...options })).result;
}

/** await send("use_profile", { name }) gives the command's result, or throws an ApiError. */
export function send(command, fields = {}) {
  if (STARTS.includes(command)) fields = { ...fields, seen: stopId };
  if (UNQUEUED.includes(command)) return sendNow(command, fields);
  // The connections are shared by all windows, so the places are locks that they share too.
  return new Promise((resolve, reject) => {
    const others = new AbortController();
    for (let place = 0; place < MAX_COMMANDS_AT_ONCE; place += 1) {
      navigator.locks.request(`command ${place}`, { signal: others.signal }, () => {
        if (others.signal.aborted) return undefined;
        others.abort();
        return post(command, fields).then(resolve, reject);
      }).catch(() => {});
    }
  });
}

export async function fetchStatus() {
  const status = await request("/api/status", { signal: AbortSignal.timeout(STATUS_TIMEOUT_MS) });
  stopId = status.stop_id;
  return status;
}
