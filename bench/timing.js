// Times commands, and prints tables.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";

export const binary = process.env.OFFTARGET_SITE ?? "target/release/offtarget-site";

/** @typedef {{command: string[], clean?: string, status?: number}} Job `clean` is a folder to remove before each run */
/** @typedef {{ms: number, mib: number}} Cost */

export const median = (/** @type {number[]} */ values) =>
  values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Wall time, and peak resident memory as GNU time reports it.
 * @param {Job} job
 * @returns {Cost}
 */
export function once({ command, clean, status = 0 }) {
  if (clean) rmSync(clean, { recursive: true, force: true });
  const start = performance.now();
  const run = spawnSync("/usr/bin/time", ["-f", "%M", ...command], {
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ms = performance.now() - start;
  if (run.status !== status) throw new Error(`${command.join(" ")}: ${run.error ?? run.stderr}`);
  return { ms, mib: Number(run.stderr.trim().split("\n").at(-1)) / 1024 };
}

/**
 * The median cost of each job. They take turns, so that a noisy spell falls on all alike.
 * @template {string} Name
 * @param {number} rounds
 * @param {Record<Name, Job>} jobs
 */
export function race(rounds, jobs) {
  const runs = Array.from({ length: rounds }, () => Object.values(jobs).map(once));
  const costs = Object.keys(jobs).map((name, at) => [name, typical(runs.map((run) => run[at]))]);
  return /** @type {Record<Name, Cost>} */ (Object.fromEntries(costs));
}

/** The median time and the median memory of some runs. */
export const typical = (/** @type {Cost[]} */ runs) => ({
  ms: median(runs.map((run) => run.ms)),
  mib: median(runs.map((run) => run.mib)),
});

export const shown = (/** @type {Cost} */ { ms, mib }) =>
  `${Math.round(ms)} ms, ${Math.round(mib)} MiB`;

/** @param {string[][]} rows the first is the heading */
export function table([heading, ...rows]) {
  console.log(
    `\n${[heading, heading.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`,
  );
}
