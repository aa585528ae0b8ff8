// Clean builds of inputs that are extreme in one way each.
import { appendFileSync, cpSync, readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { cleanBuild } from "./commands.js";
import { write } from "./files.js";
import { race, shown, table } from "./timing.js";

/** @typedef {Record<string, string | Buffer>} Files */

/** A line of rows for the starter catalog. */
function row(/** @type {object} */ fields) {
  const cell = { tc: "clang16", machine: "debian12", mode: 0 };
  return `${JSON.stringify({ case: "x", ...cell, obs: "COMPILE_FAIL\nerror: no", ...fields })}\n`;
}

const issueFile = (keys = "") => `+++\noutcome = "ice"\n${keys}\n+++\n`;

/**
 * A text of `count` lines, each made from its number.
 * @type {(count: number, line: (number: number) => string) => string}
 */
const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");

/**
 * A file with one row, whose compiler printed such a text.
 * @type {(count: number, line: (number: number) => string) => Files}
 */
const log = (count, line) => ({
  "rows/x.jsonl": row({ obs: `COMPILE_FAIL\n${lines(count, line)}` }),
});

/**
 * The files of 999 issues, which make a thousand with the issue `x`.
 * @param {string} keys what each has in its issue.md
 */
function manyIssues(keys) {
  /** @type {Files} */
  const files = { "rows/many.jsonl": lines(999, (n) => row({ case: `m${n}` }).trim()) };
  for (let n = 0; n < 999; n++) {
    files[`issues/m${n}/issue.md`] = issueFile(keys);
    files[`issues/m${n}/repro.c`] = "int x;\n";
  }
  return files;
}

/** @returns {Record<string, Files>} for each extreme, what it adds to the starter catalog */
const additions = () => ({
  "A source line of 1 MB": { "issues/x/repro.c": 'f("s", 1); /* c */ '.repeat(55_000) },
  "100,000 lines, and a wholly different control": {
    "issues/x/issue.md": issueFile('[[controls]]\nfile = "controls/c.c"\nchange = "all"'),
    "issues/x/repro.c": lines(100_000, (n) => `int a${n};`),
    "issues/x/controls/c.c": lines(100_000, (n) => `int b${n};`),
  },
  "A log of 10 MB, with the error last": log(250_000, (n) =>
    n < 249_999 ? `x.c:${n}:1: warning: unused variable 'v${n}'` : "x.c:1:1: error: no",
  ),
  "A log of 10 MB, all paths and hosts": log(
    200_000,
    (n) => `nid${100_000 + n}: /home/u${n % 50}ser/d${n}/x.c: not found`,
  ),
  "A gzip of 1 MB that holds 1 GB": {
    "rows/big.jsonl.gz": Buffer.concat(
      Array(1000).fill(gzipSync(row({ compile_log: " ".repeat(1 << 20) }))),
    ),
  },
  "1,000 issues, each alone": manyIssues(""),
  "The same as one `same_as` group": manyIssues('same_as = "x"'),
});

/** Copies a catalog, and gives each of its toolchains nine later releases that have not run. */
function withMoreToolchains(/** @type {string} */ catalog, /** @type {string} */ copy) {
  cpSync(catalog, copy, { recursive: true });
  const config = join(copy, "catalog.toml");
  const tables = readFileSync(config, "utf8").split(/^(?=\[\[)/m);
  for (const toolchain of tables.filter((text) => text.startsWith("[[toolchains]]"))) {
    // A `[table]` that follows is left out, since it may stand only once.
    const [keys] = toolchain.split(/^\[\w/m);
    for (let n = 1; n < 10; n++) {
      const later = keys.replace(/^(id|version) = "(.*)"/gm, `$1 = "$2.${n}"`);
      appendFileSync(config, `\n${later}`);
    }
  }
  return copy;
}

function megabytes(/** @type {string} */ folder) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const files = paths.map((path) => statSync(join(folder, path))).filter((it) => it.isFile());
  return `${(files.reduce((sum, file) => sum + file.size, 0) / 1e6).toFixed(1)} MB`;
}

/**
 * @param {string} scratch
 * @param {import("./commands.js").Workload} workload
 * @param {string} withMoreRows its checkout, with each run made ten times
 */
export function extremes(scratch, { issues, catalog }, withMoreRows) {
  /** @type {Record<string, string>} */
  const catalogs = {
    "The starter catalog": "starter",
    [`${issues} issues`]: catalog,
    "The same with ten times the rows": withMoreRows,
    "The same with ten times the toolchains": withMoreToolchains(catalog, join(scratch, "wide")),
  };
  const issue = {
    "issues/x/issue.md": issueFile(),
    "issues/x/repro.c": "int x;\n",
    "rows/x.jsonl": row({}),
  };
  for (const [number, [name, files]] of Object.entries(additions()).entries()) {
    catalogs[name] = join(scratch, `extreme${number}`);
    cpSync("starter", catalogs[name], { recursive: true });
    write(catalogs[name], { ...issue, ...files });
  }
  const site = join(scratch, "site");
  const rows = Object.entries(catalogs).map(([name, folder]) => {
    const { build } = race(3, { build: cleanBuild(folder, site) });
    return [name, shown(build), megabytes(site)];
  });
  table([["Input", "Clean build", "Site"], ...rows]);
}
