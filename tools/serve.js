// Starts `offtarget-site serve` on a free port, for the browser tests and the benchmark.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";

/**
 * @param {string} binary
 * @param {string} catalog
 * @returns {Promise<{url: string, stop: () => void, nextBuild: () => Promise<unknown>}>}
 *   `nextBuild` waits for the whole build that follows an edit. Call it before the edit.
 */
export function serve(binary, catalog) {
  const server = spawn(binary, ["serve", catalog, "--port", "0"], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const builds = new EventEmitter();
  const nextBuild = () => once(builds, "built");
  return new Promise((resolve, reject) => {
    server.on("exit", (status) => reject(new Error(`serve ended with status ${status}`)));
    createInterface(server.stderr).on("line", (line) => {
      if (line.startsWith("Built in ")) builds.emit("built");
      if (line.startsWith("Serving ")) {
        const [, url] = line.split(" ");
        resolve({ url, stop: () => server.kill(), nextBuild });
      }
    });
  });
}
