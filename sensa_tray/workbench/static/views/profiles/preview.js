// Keeps the program's preview in step with a draft, and holds what it says of each item.

import { ApiError, send } from "../../lib/api.js";

// Each check rewires the preview, so a drag is followed at this pace.
const CHECK_EVERY_MS = 120;

export class Preview {
  /** { item, field, message }, while the draft is not valid. */
  error = null;
  warnings = [];
  readings = [];
  live = null;
  #draft;
  #session = crypto.randomUUID();
  #checked = { json: "", atMs: 0 };
  // The last valid draft's mappings, in its order, and their curves.
  #mappings = [];
  #curves = [];

  constructor(draft) {
    this.#draft = draft;
  }

  async advance() {
    const changed = this.#draft.json !== this.#checked.json;
    if (changed && performance.now() - this.#checked.atMs > CHECK_EVERY_MS) await this.check();
    this.live = await send("read_preview", { session: this.#session });
    if (!this.live && !this.error) this.#checked.json = "";
  }

  async check() {
    const draft = this.#draft;
    const { json } = draft;
    const mappings = [...draft.mappings];
    try {
      const checked = await send("preview_draft", { session: this.#session, draft: JSON.parse(json) });
      [this.#mappings, this.#curves, this.readings, this.error] = [mappings, checked.curves, checked.readings, null];
      // The editor has words of its own for a profile with no mappings.
      this.warnings = checked.warnings.filter(({ key }) => key !== "mappings")
        .map(({ key, text, needs_spatial }) => ({ ...draft.locate(key), message: text, needsSpatial: needs_spatial }));
    } catch (error) {
      if (!(error instanceof ApiError) || error.offline) throw error;
      this.error = { ...draft.locate(error.key), message: error.message };
    }
    this.#checked = { json, atMs: performance.now() };
  }

  /** After a save, when the same content has new items. */
  forget() {
    this.#checked = { json: "", atMs: 0 };
  }

  curveOf(mapping) {
    return this.#curves[this.#mappings.indexOf(mapping)];
  }

  stateOf(mapping) {
    return this.live?.mappings[this.#mappings.indexOf(mapping)];
  }

  /** A signal's numbers by their names: one, or several for a vector. */
  valuesOf({ name }) {
    const all = Object.entries(this.live?.signals ?? {});
    const own = all.filter(([each]) => each === name);
    return Object.fromEntries(own.length ? own : all.filter(([each]) => each.startsWith(`${name}.`)));
  }
}
