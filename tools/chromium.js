// Starts Chromium for the browser tests and the benchmark: the one that CHROMIUM names, or else the
// one on PATH.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export function launch() {
  const find = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? find() });
}
