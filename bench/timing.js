// Times commands, and prints tables.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";

export const binary = process.env.OFFTARGET_SITE ?? "target/release/offtarget-site";

/**
 * @typedef {object} Job
 * @property {string[]} command
 * @property {string} [clean] a folder to remove before each run
 * @property {number} [status] the exit status that it must have; 0 by default
 */
/** @typedef {{ms: number, mib: number}} Cost */

export const median = (/** @type {number[]} */ values) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/**
 * Runs a job, and gives its wall time, and its peak resident memory as GNU time reports it.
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
  const kib = Number(run.stderr.trim().split("\n").at(-1));
  return { ms, mib: kib / 1024 };
}

/**
 * The median cost of each job. They take turns, so that a noisy spell falls on all alike.
 * @param {number} rounds
 * @param {Record<string, Job>} jobs by name
 * @returns {Record<string, Cost>}
 */
export function race(rounds, jobs) {
  const entrants = Object.entries(jobs).map(([name, job]) => {
    return { name, job, runs: /** @type {Cost[]} */ ([]) };
  });
  for (let round = 0; round < rounds; round++) {
    for (const { job, runs } of entrants) runs.push(once(job));
  }
  return Object.fromEntries(entrants.map(({ name, runs }) => [name, typical(runs)]));
}

/** The median time and the median memory of some runs. */
export const typical = (/** @type {Cost[]} */ runs) => ({
  ms: median(runs.map((run) => run.ms)),
  mib: median(runs.map((run) => run.mib)),
});

export const shown = (/** @type {Cost} */ { ms, mib }) =>
  `${Math.round(ms)} ms, ${Math.round(mib)} MiB`;

/**
 * The same record, with each value converted.
 * @template From, To
 * @param {Record<string, From>} record
 * @param {(value: From) => To} convert
 */
export const mapValues = (record, convert) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, convert(value)]));

/**
 * Prints a Markdown table.
 * @param {string[][]} rows the first is the heading
 */
export function table([heading, ...rows]) {
  console.log();
  for (const cells of [heading, heading.map(() => "---"), ...rows]) {
    console.log(`| ${cells.join(" | ")} |`);
  }
}

/**
 * Prints a table with a column for each size of catalog, and a row for each thing measured.
 * @param {string} title
 * @param {{issues: number, figures: Record<string, string>}[]} columns
 */
export function tableBySize(title, columns) {
  const heading = [title, ...columns.map(({ issues }) => `${issues} issues`)];
  const names = Object.keys(columns[0].figures);
  const rows = names.map((name) => [name, ...columns.map(({ figures }) => figures[name])]);
  table([heading, ...rows]);
}
