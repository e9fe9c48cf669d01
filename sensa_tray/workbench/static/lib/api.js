// The control API: commands out, snapshots in.

import { say, t } from "./text.js";

const TOKEN = new URLSearchParams(location.search).get("token");
const STATUS_TIMEOUT_MS = 5000;
// A browser opens six connections to one server. Slow commands must leave one free for Stop.
const MAX_COMMANDS_AT_ONCE = 3;

/**
 * `message` is translated. `key` names the field at fault, as in "mappings[2].curve", and `fault` is the
 * message without the file and key, for showing at that field.
 */
export class ApiError extends Error {
  offline = false;

  constructor(text, key = "") {
    super(say(text));
    this.key = key;
    this.fault = key ? say(text.split(`${key}: `).at(-1)) : this.message;
  }
}

async function request(path, options) {
  let response, body;
  try {
    response = await fetch(path, { headers: { Authorization: `Bearer ${TOKEN}` }, ...options });
    body = await response.json();
  } catch {
    throw Object.assign(new ApiError(t("shell.offline")), { offline: true });
  }
  if (!response.ok) throw new ApiError(body.error, body.key);
  return body;
}

/** Skips the queue, and is sent even while the page closes. For stops and small farewells. */
export const sendNow = (command, fields = {}) => post(command, fields, { keepalive: true });

async function post(command, fields, options) {
  const body = JSON.stringify({ command, ...fields });
  return (await request("/api/command", { method: "POST", body, ...options })).result;
}

let running = 0;
const waiting = [];

/** await send("use_profile", { name }) gives the command's result, or throws an ApiError. */
export async function send(command, fields = {}) {
  if (running >= MAX_COMMANDS_AT_ONCE) await new Promise((proceed) => waiting.push(proceed));
  else running += 1;
  try {
    return await post(command, fields);
  } finally {
    if (waiting.length) waiting.shift()();
    else running -= 1;
  }
}

export const fetchStatus = () => request("/api/status", { signal: AbortSignal.timeout(STATUS_TIMEOUT_MS) });
