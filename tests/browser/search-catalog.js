// A small invented catalog for the tests of the search and of can-I-use.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { build } from "./support.js";

const PASS = "RUN_OK rc=0\ncheck=pass";
const WRONG = "RUN_OK rc=0\ncheck=fail";

/** @param {string} directives */
const inC = (directives) =>
  `int main(void) {\n  int sum = 0, v[8];\n${directives}\n  puts("check=pass");\n}\n`;

/** @param {string} directives */
const inFortran = (directives) =>
  `program p\n  real :: bins(8)\n${directives}\n  print *, 'check=pass'\nend program\n`;

/**
 * What Clang prints for an error at a word of a directive.
 * @param {string} message
 * @param {string} line
 * @param {string} word
 */
export const clangError = (message, line, word, file = "repro.c") =>
  `${file}:3:9: error: ${message}\n    3 | ${line}\n      | ${" ".repeat(line.indexOf(word))}^\n` +
  "1 error generated.\n";

/** A backtrace through some functions. */
export const backtrace = (...functions) =>
  [
    "PLEASE submit a bug report and include the crash backtrace.",
    "Stack dump:",
    ...["llvm::sys::PrintStackTrace", ...functions, "clang::ParseAST", "cc1_main"].map(
      (name, at) => ` #${at} 0x00007f529aaa52${at}1 ${name}(int) (/usr/lib/libLLVM.so+0xea5291)`,
    ),
    "clang: error: unable to execute command: Segmentation fault",
  ].join("\n");

const refused = (output) => `COMPILE_FAIL rc=1\n${output}`;
const SCOPE = "#pragma omp scope reduction(+: sum)";
const ITERATOR = "#pragma omp target update from(iterator(k = 0:8): v[k])";

/** Each issue's front matter, its program, and what each release printed on the target t1. */
const ISSUES = {
  scope: {
    keys: `title = "Refused if it is nested"
      outcome = "rejected"
      affected = ["a1"]
      constructs = ["dir:scope", "clause:reduction"]`,
    c: inC(`#pragma omp target parallel\n${SCOPE}`),
    runs: {
      a1: refused(clangError("expected an OpenMP directive", SCOPE, "scope")),
      a2: refused(clangError("cannot compile this scope with FE outlining yet", SCOPE, "#")),
      a3: PASS,
    },
  },
  iterator: {
    keys: `title = "Fails to compile"
      outcome = "rejected"
      constructs = ["dir:target update", "clause:from", "clause:iterator"]`,
    c: inC(`${ITERATOR}\n#pragma omp barrier`),
    runs: { a1: refused(clangError("call to undeclared function 'iterator'", ITERATOR, "iter")) },
  },
  delete: {
    keys: `title = "An array stays on the device"
      outcome = "wrong_answer"
      constructs = ["clause:delete"]
      workaround = "Use \`release\` <b>twice</b>."
      reports = [
        { family = "a", id = "CAST-38211" },
        { family = "b", url = "https://example.org/bugzilla/show_bug.cgi?id=118342" },
      ]`,
    c: inC("#pragma omp target exit data map(delete: v)"),
    runs: { a1: WRONG, a2: PASS },
  },
  lastprivate: {
    keys: `title = "A value is lost"
      outcome = "wrong_answer"
      constructs = ["dir:target teams distribute parallel for", "clause:lastprivate"]
      reports = [{ family = "a", url = "https://example.org/acc/acc/issues/4711" }]`,
    c: inC("#pragma omp target teams distribute parallel for lastprivate(sum)"),
    runs: { a2: WRONG },
  },
  conditional: {
    keys: `title = "Stale data"\noutcome = "crash"`,
    c: inC("#pragma omp target update to(v) if(sum)"),
    runs: { a1: "RUN_FAIL rc=134 signal=6\nMemory access fault by GPU node-4 on address 0x7f00." },
  },
  tile: {
    keys: `title = "The compiler crashes"\noutcome = "ice"`,
    c: inC("#pragma omp tile sizes(2)"),
    runs: { a1: refused(backtrace("llvm::ValueEnumerator::run", "llvm::BitcodeWriter::write")) },
  },
  library: {
    keys: `title = "A function does not link"\noutcome = "rejected"`,
    c: inC("#pragma omp target map(sum)\n  sum = erfc(1.0);"),
    runs: { a1: refused("ld.lld: error: undefined symbol: erfc\n>>> referenced by repro.o") },
  },
  array: {
    keys: `title = "An array is refused"\noutcome = "rejected"`,
    f90: inFortran("!$omp target teams reduction(+: bins)"),
    runs: {
      a1: refused("repro.f90:3:9:\n\nError: Array ‘bins’ is not permitted in reduction at (1)"),
    },
  },
  "array-twin": {
    keys: `title = "Its twin"\noutcome = "rejected"\nsame_as = "array"`,
    f90: inFortran("!$omp target simd safelen(4) reduction(+: bins)"),
    runs: {
      a2: refused(
        "ftn-7032 ftn: ERROR P, File = repro.f90, Line = 3\n" +
          "  Unsupported OpenMP construct Array reduction -- bins",
      ),
    },
  },
};

const SUPPORT = [
  {
    feature: "clause.map.present",
    id: "present-1",
    model: "omp",
    cells: { "a1|t1": { state: "unsupported" }, "a2|t1": { state: "correct" } },
  },
];

/** Builds the catalog. */
export function searchSite() {
  const folder = mkdtempSync(join(tmpdir(), "offtarget-search-"));
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  const asLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
  cpSync("tests/fixtures/catalog.toml", join(folder, "catalog.toml"));
  write("support/tests.jsonl", asLines(SUPPORT));
  for (const [id, { keys, c, f90, runs }] of Object.entries(ISSUES)) {
    write(`issues/${id}/issue.md`, `+++\n${keys}\n+++\n`);
    write(`issues/${id}/repro.${c ? "c" : "f90"}`, c ?? f90);
    const row = ([tc, obs]) => ({ case: id, tc, machine: "granite", mode: 1, obs });
    write(`rows/${id}.jsonl`, asLines(Object.entries(runs).map(row)));
  }
  try {
    return build(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * Puts a text in the search box, and gives the pages that are then listed and those folded away.
 * @param {import("playwright-core").Page} page
 * @param {string} text
 */
export async function ask(page, text) {
  await page.evaluate(() => window.offtargetLoadSearch().then(() => {}));
  await page.fill("#q", text);
  const weak = page.locator("#weak:visible:not([open]) > summary");
  if ((await weak.count()) > 0) {
    await weak.click();
    // They are drawn on the `toggle` event, which comes after the click.
    await page.locator("#weak li").first().waitFor();
  }
  const pagesOf = (list) =>
    page
      .locator(`${list} > li > div > a`)
      .evaluateAll((links) => links.map((link) => link.pathname.match(/([^/]+)\.html$/)[1]));
  return { strong: await pagesOf("#issues"), weak: await pagesOf("#weak:visible ol") };
}
