// #profiles lists them; #profiles?name=NAME edits one.

import { mountEditor } from "./editor.js";
import { mountLibrary } from "./library.js";

export function mount(root, page) {
  return page.query.has("name") ? mountEditor(root, page, page.query.get("name")) : mountLibrary(root, page);
}
