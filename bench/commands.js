// Each command on small and large catalogs, beside Hugo; then rows ten times over, and extreme inputs.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { write } from "./content.js";
import { binary, race, shown, table } from "./timing.js";

/** @typedef {{issues: number, catalog: string, checkout: string, hugo: string, site: string, issue: string, family: string}} Workload */

const hugo = process.env.HUGO ?? "hugo";
/** @type {(from: string, to: string) => import("./timing.js").Job} */
export const cleanBuild = (from, to) => ({ command: [binary, "build", from, "-o", to], clean: to });
const ratio = (/** @type {number} */ a, /** @type {number} */ b) =>
  `${(a / b).toFixed(a > 3 * b ? 1 : 2)}×`;

/** @param {Workload[]} workloads */
export function commands(workloads) {
  const results = workloads.map(
    ({ issues, catalog, checkout, hugo: source, site, issue, family }) => {
      const ours = (/** @type {string[]} */ ...words) => ({ command: [binary, ...words] });
      return race(issues > 1000 ? 5 : 9, {
        "Hugo, clean build": {
          command: [hugo, "--quiet", "--source", source, "--destination", `${site}-hugo`],
          clean: `${site}-hugo`,
        },
        "`build`, clean": cleanBuild(catalog, site),
        "`build`, nothing changed": ours("build", catalog, "-o", site),
        "`build` of the checkout, clean": cleanBuild(checkout, `${site}-checkout`),
        "`check`": ours("check", catalog),
        "`diff`, site and catalog": ours("diff", site, catalog),
        "`diff`, two sites": ours("diff", site, `${site}-checkout`),
        "`explain`": ours("explain", issue, "--catalog", catalog),
        "`report`": ours("report", issue, "--family", family, "--catalog", catalog),
        "`import`": { ...ours("import", checkout, `${site}-import`), clean: `${site}-import` },
      });
    },
  );
  const costs = results.map((result) => Object.values(result));
  table([
    ["", ...workloads.map(({ issues }) => `${issues} issues`)],
    ...Object.keys(results[0]).map((name, row) => [
      name,
      ...costs.map((column) => shown(column[row])),
    ]),
    ["Hugo's time over ours", ...costs.map(([theirs, clean]) => ratio(theirs.ms, clean.ms))],
    ["Our memory over Hugo's", ...costs.map(([theirs, clean]) => ratio(clean.mib, theirs.mib))],
    [
      "Checkout over catalog",
      ...costs.map(([, clean, , checkout]) => ratio(checkout.ms, clean.ms)),
    ],
    [
      "Time over that of the first column",
      ...costs.map(([, clean]) => ratio(clean.ms, costs[0][1].ms)),
    ],
  ]);
}

/**
 * @param {string} scratch
 * @param {string} checkout
 * @param {string} withMoreRows the same findings, run ten times as often
 */
export function extremes(scratch, checkout, withMoreRows) {
  const row = (/** @type {object} */ fields) =>
    `${JSON.stringify({ case: "x", tc: "clang16", machine: "debian12", mode: 0, obs: "RUN_OK rc=0\n", ...fields })}\n`;
  const lines = (/** @type {string} */ name) =>
    Array.from({ length: 100_000 }, (_, n) => `int ${name}${n};\n`).join("");
  /** @type {(name: string, frontMatter: string, files: Record<string, string | Buffer>) => import("./timing.js").Job} */
  const job = (name, frontMatter, files) => {
    cpSync("starter", join(scratch, name), { recursive: true });
    const issue = `+++\noutcome = "ice"\n${frontMatter}\n+++\n`;
    write(join(scratch, name), {
      "issues/x/issue.md": issue,
      "issues/x/repro.c": "int x;\n",
      "rows/x.jsonl": row({ obs: "COMPILE_FAIL\nno" }),
      ...files,
    });
    return cleanBuild(join(scratch, name), join(scratch, "site"));
  };
  const padded = gzipSync(row({ compile_log: " ".repeat(1 << 20) }));
  const costs = race(5, {
    "The repository's five issues": cleanBuild(".", join(scratch, "site")),
    "The smaller checkout": cleanBuild(checkout, join(scratch, "site")),
    "The same with ten times the rows": cleanBuild(withMoreRows, join(scratch, "site")),
    "A source line of 1 MB": job("line", "", {
      "issues/x/repro.c": 'f("s", 1); /* c */ '.repeat(55_000),
    }),
    "100,000 lines, and a wholly different control": job(
      "long",
      '[[controls]]\nfile = "controls/c.c"\nchange = "all"',
      {
        "issues/x/repro.c": lines("a"),
        "issues/x/controls/c.c": lines("b"),
      },
    ),
    "A compiler log of 10 MB": job("log", "", {
      "rows/x.jsonl": row({
        obs: `COMPILE_FAIL\n${"/tmp/d/x.c:1:1: error: no\n".repeat(400_000)}`,
      }),
    }),
    "A gzip of 1 MB that holds 1 GB": job("bomb", "", {
      "rows/big.jsonl.gz": Buffer.concat(Array(1000).fill(padded)),
    }),
    "A catastrophic pattern, refused": {
      ...job("pattern", "symptom = 'compile:^((?=a)a|a)+$'", {
        "rows/x.jsonl": row({ obs: `COMPILE_FAIL\n${"a".repeat(80)}!` }),
      }),
      status: 1,
    },
  });
  table([
    ["Input", "Clean build"],
    ...Object.entries(costs).map(([name, cost]) => [name, shown(cost)]),
  ]);
}
