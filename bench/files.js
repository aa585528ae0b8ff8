// Writes the files of the benchmark's inputs.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * Writes files, and makes the folders that they need.
 * @param {string} folder
 * @param {Record<string, string | Buffer>} files the contents, by their paths in the folder
 */
export function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
