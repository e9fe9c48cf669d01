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

/** Resolves to a File, or to null if the user chose none. `accept` is like ".toml,.json". */
export async function pickFile(accept, maxBytes) {
  const file = await new Promise((resolve) => {
    const input = h("input", { type: "file", accept, onchange: () => resolve(input.files[0]), oncancel: () => resolve(null) });
    input.click();
  });
  if (file?.size > maxBytes) throw new ApiError(t("common.too_large", { name: file.name, limit: maxBytes.toLocaleString() }));
  return file ?? null;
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
