// Files to and from the user's disk.

import { ApiError } from "./api.js";
import { h } from "./dom.js";
import { t } from "./text.js";

const KEEP_DOWNLOAD_MS = 60000;

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}

/** Resolves to the Files that the user chose, which may be none. `accept` is like ".toml,.json". */
export async function pickFiles(accept, maxBytes) {
  const files = await new Promise((resolve) => {
    const input = h("input", { type: "file", accept, multiple: true, onchange: () => resolve([...input.files]), oncancel: () => resolve([]) });
    input.click();
  });
  const large = files.find((file) => file.size > maxBytes);
  if (large) throw new ApiError(t("common.too_large", { name: large.name, limit: maxBytes.toLocaleString() }));
  return files;
}

/** The bytes as they are, for a command's `bytes` field, so that the program decides the encoding. */
export function asBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new ApiError(reader.error.message));
    reader.readAsDataURL(file);
  });
}
