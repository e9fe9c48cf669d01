// The parts of the program's status that the set-up reads. See features/devices/api.py.

/**
 * @typedef {import("../../lib/fix.js").Fix} Fix
 * @typedef {import("../../lib/feel-picker.js").FeelStatus} Feel
 * @typedef {{ text: string, fix: Fix | null }} Finding
 * @typedef {{ parts: string[], own: boolean | null, others: boolean }} Reactions
 * @typedef {{ path: string, has_depth: boolean, own: number, others: number }} Part
 * @typedef {{ name: string, label: string, kind: "level" | "position", channel: string | null, thrusts: boolean }} Feature
 * @typedef {{ spec: string, name: string, detail: string, warning: string, likely: boolean, paired: boolean,
 *   signal_dbm: number | null, can_pair: boolean }} Found
 * @typedef {{ name: string, spec: string, state: string, paired: boolean, is_server: boolean, testing: boolean,
 *   preset: string, problem: string, features: Feature[], feel: Feel | null, stroke_feel: Feel | null,
 *   reacts_to: Reactions | null, obstacle: Finding | null, shortened: Finding | null, reaction_count: number,
 *   offers_stop_on_link_loss: boolean }} Device
 * @typedef {{ devices: Device[], hearing: boolean, stopped: boolean, stop_reason: string, paused: string[],
 *   no_display: boolean, faults: Record<string, string>, settings: Record<string, any>,
 *   pairing: { scanning: boolean, progress: number, found: Found[], notes: string[] },
 *   steamvr: { link: string, controller_stop: string } }} Status
 * @typedef {{ status: Status, signal: AbortSignal, query: URLSearchParams,
 *   onStatus: (listener: (status: Status) => void) => void,
 *   every: (periodMs: number, action: () => Promise<unknown>) => void }} Page
 * @typedef {HTMLElement & { update: (device: Device) => void }} DeviceCard
 */

export {};
