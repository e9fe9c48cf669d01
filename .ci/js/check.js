// Lints and type-checks every JavaScript file that exempt.txt does not list.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
process.chdir(join(here, "..", ".."));

const exempt = new Set(readFileSync(join(here, "exempt.txt"), "utf8").split(/\r?\n/));
const listing = ["ls-files", "--cached", "--others", "--exclude-standard", "*.js", "*.mjs"];
const files = execFileSync("git", listing, { encoding: "utf8" })
  .split("\n")
  .filter((file) => file && !exempt.has(file) && existsSync(file));

/**
 * @param {string} tool
 * @param {string[]} words
 */
const run = (tool, words) => spawnSync(join(here, "node_modules", ".bin", tool), [...words, ...files], { encoding: "utf8" });

const lint = run("biome", ["lint", "--error-on-warnings", "--config-path=.biome.json"]);
const types = run("tsc", [
  ...["--noEmit", "--allowJs", "--checkJs", "--strict", "--skipLibCheck", "--pretty", "false"],
  ...["--target", "esnext", "--module", "preserve", "--typeRoots", join(here, "node_modules", "@types")],
]);
if (lint.error || types.error) throw lint.error ?? types.error;

// tsc also reports on the exempt files that a checked one imports. Indented lines go on with the one above.
const faults = types.stdout.split(/\n(?! )/).filter((fault) => fault && !exempt.has(fault.split("(")[0]));
console.log([lint.stdout + lint.stderr, ...faults].join("\n").trim());
process.exit(lint.status || faults.length ? 1 : 0);
