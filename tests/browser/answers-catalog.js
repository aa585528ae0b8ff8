// Small catalogs in shorthand, over the compilers of tests/fixtures/catalog.toml.
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, varied } from "./support.js";

/** The targets, in the order of the letters in `results`. */
export const TARGETS = [
  { id: "t1", machine: "granite", mode: 1 },
  { id: "t2", machine: "granite", mode: 0 },
  { id: "t3", machine: "basalt", mode: 0 },
];

/** The runs behind each letter: how many show the symptom, pass, and fail another way. */
export const RUNS = {
  ".": { symptom: 0, pass: 0, other: 0 },
  S: { symptom: 1, pass: 0, other: 0 },
  P: { symptom: 0, pass: 1, other: 0 },
  O: { symptom: 0, pass: 0, other: 1 },
  /** Intermittent, and a rare race. */
  I: { symptom: 1, pass: 1, other: 0 },
  R: { symptom: 1, pass: 7, other: 0 },
  /** A few passes, enough after `I`; and many, enough after `R`. */
  F: { symptom: 0, pass: 4, other: 0 },
  M: { symptom: 0, pass: 18, other: 0 },
};

const WRONG = "RUN_OK rc=0\nbad= 1 check=fail\n";
const REFUSED = "COMPILE_FAIL rc=1\nrepro.c:3:20: error: this clause is not known here\n";
const OUTPUTS = {
  wrong_answer: { symptom: WRONG, pass: "RUN_OK rc=0\nbad= 0 check=pass\n", other: REFUSED },
  rejected: { symptom: REFUSED, pass: "RUN_OK rc=0\nbad= 0 check=pass\n", other: WRONG },
};

const PROGRAMS = {
  c: (clause) => `int main(void) {\n  int n = 0;\n#pragma omp target ${clause}(n)\n  n = 1;\n}\n`,
  f90: (clause) => `program p\n!$omp target ${clause}(n)\nn = 1\n!$omp end target\nend\n`,
};

/**
 * @typedef {object} Invented
 * @property {string} id
 * @property {Record<string, string>} results for a toolchain, a letter of `RUNS` for each target
 * @property {"wrong_answer" | "rejected"} [outcome]
 * @property {"c" | "f90"} [lang]
 * @property {string} [clause] the one that its program uses
 * @property {string} [sameAs]
 * @property {string} [legality]
 */

/**
 * Builds the site of some issues.
 * @param {Invented[]} issues
 */
export function siteOf(issues) {
  const catalog = varied();
  for (const folder of ["issues", "rows", "support"]) {
    rmSync(join(catalog, folder), { recursive: true });
  }
  mkdirSync(join(catalog, "rows"));
  for (const issue of issues) {
    const { id, outcome = "wrong_answer", lang = "c", clause = "private", sameAs } = issue;
    const folder = join(catalog, "issues", id);
    const keys = [`title = "The ${id} one"`, `outcome = "${outcome}"`];
    keys.push(`expected = "bad= 0"`, `constructs = ["clause:${clause}"]`);
    if (sameAs) keys.push(`same_as = "${sameAs}"`);
    if (issue.legality) keys.push(`legality.verdict = "${issue.legality}"`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "issue.md"), `+++\n${keys.join("\n")}\n+++\n`);
    writeFileSync(join(folder, `repro.${lang}`), PROGRAMS[lang](clause));
    appendFileSync(join(catalog, "rows", "all.jsonl"), rowsOf(issue));
  }
  return build(catalog);
}

/** @param {Invented} issue */
function rowsOf({ id, results, outcome = "wrong_answer" }) {
  let rows = "";
  for (const [tc, letters] of Object.entries(results)) {
    for (const [at, letter] of [...letters].entries()) {
      const { machine, mode } = TARGETS[at];
      for (const [kind, count] of Object.entries(RUNS[letter])) {
        const row = { case: id, tc, machine, mode, obs: OUTPUTS[outcome][kind] };
        rows += `${JSON.stringify(row)}\n`.repeat(count);
      }
    }
  }
  return rows;
}

/** Goes to another address of the open page as Back would, which is far quicker than loading it. */
export const visit = (page, query) =>
  page.evaluate((search) => {
    history.replaceState(null, "", `?${search}`);
    dispatchEvent(new PopStateEvent("popstate"));
  }, String(query));
