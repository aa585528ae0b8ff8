// Pasting an error, or a whole build log.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, backtrace, clangError, searchSite } from "./search-catalog.js";
import { build, moreCatalogs, open } from "./support.js";

const site = searchSite();
const BEFORE = `make[1]: Entering directory '/work/solver/build'
[ 12%] Building C object src/CMakeFiles/solver.dir/grid.c.o
cc -O2 -fopenmp -Werror=return-type -I../include -c /work/solver/src/grid.c -o grid.o
/work/solver/src/grid.c:10:7: warning: unused variable 'tmp' [-Wunused-variable]
1 warning generated.`;
const AFTER = `make[2]: *** [src/CMakeFiles/solver.dir/build.make:76: flux.o] Error 1
make: *** [Makefile:91: all] Error 2`;

const inLog = (message) => [BEFORE, message, AFTER].join("\n");
const mine = (message, line, word) => clangError(message, line, word, "/work/solver/src/flux.c");
const MY_SCOPE = mine("expected an OpenMP directive", "#pragma omp scope private(rho)", "scope");
const MY_ARRAY = "Error: Array ‘grid%rho’ is not permitted in reduction at (1)";

test("a known error is found under the reader's own names, paths and prefixes", async (t) => {
  const page = await open(t, site, "index.html");
  const eachLine = (text, start) => text.replace(/^/gm, start);
  const cases = [
    ["scope", MY_SCOPE],
    ["scope", eachLine(MY_SCOPE, "2027-01-04T10:11:12.1234567Z ")],
    ["scope", MY_SCOPE.replace("error: ", "\u001b[1;31merror: \u001b[0m").replace(/\n/g, "\r\n")],
    ["scope", "a.c:1:13: error: expected an OpenMP directive\n#pragma omp scope\n            ^"],
    ["iterator", "a.c:9:1: error: call to undeclared function 'iterator'"],
    ["array", MY_ARRAY],
    ["array", eachLine(MY_ARRAY, " 12: ")],
    ["library", "a.c:(.text+0x5): undefined reference to `erfc'"],
    ["tile", backtrace("llvm::ValueEnumerator::run", "llvm::BitcodeWriter::write", "other")],
  ];
  for (const [wanted, message] of cases) {
    assert.deepEqual((await ask(page, message)).strong, [wanted], message);
    assert.deepEqual((await ask(page, inLog(message))).strong, [wanted], message);
  }
  assert.deepEqual((await ask(page, "error: cannot compile this scope")).strong, ["scope"]);
});

test("an ordinary mistake, a warning or boilerplate matches nothing", async (t) => {
  const page = await open(t, site, "index.html");
  const messages = [
    "1 error generated.",
    mine("call to undeclared function 'compute'", "  return compute(3);", "compute"),
    "a.c:(.text+0x5): undefined reference to `eos'",
    "Error: Array ‘rho’ is not permitted in namelist at (1)",
    "a.c:3:1: error: cannot compile this scope",
    "a.c:3:1: warning: cannot compile this scope with FE outlining yet",
    "a.c:3:1: note: undefined symbol: erfc",
    backtrace("clang::Preprocessor::Lex", "clang::Parser::ParseStatement"),
    "ftn-7032 ftn: ERROR MAIN, File = a.f90, Line = 9\n  Unsupported OpenMP construct Calls -- f",
  ];
  for (const message of [...messages, ...messages.map(inLog)]) {
    assert.deepEqual(await ask(page, message), { strong: [], weak: [] }, message);
    assert.match(await page.innerText("#nothing"), /^None known/);
  }
});

test("a message that many mistakes print is weak without the same construct", async (t) => {
  const page = await open(t, site, "index.html");
  const typo = "#pragma omp paralel for reduction(+: x)";
  const cases = [
    ["scope", mine("expected an OpenMP directive", typo, "paralel")],
    ["scope", "a.c:1:13: error: expected an OpenMP directive"],
    ["iterator", mine("call to undeclared function 'iterator'", "  x = iterator(3);", "iterator")],
    ["scope", "a.c:1:1: error: cannot compile this scope with FE outlining yet, or its twin"],
    ["conditional", "Memory access fault by GPU node-9 on address 0x1234."],
    ["tile", backtrace("llvm::ValueEnumerator::run", "llvm::Other::write")],
  ];
  for (const [wanted, message] of cases) {
    assert.deepEqual(await ask(page, message), { strong: [], weak: [wanted] }, message);
    assert.match(await page.innerText("#count"), /^0 of /);
    assert.match(await page.innerText("#weak .hit"), /^Weak match/);
  }
});

test("the reader's caret must point at the construct that ours does", async (t) => {
  const page = await open(t, site, "index.html");
  const message = "call to undeclared function 'iterator'";
  const line = "#pragma omp target update from(iterator(i = 0:n): a[i]) if(iterator(n))";
  assert.deepEqual((await ask(page, mine(message, line, "iterator(i"))).strong, ["iterator"]);
  const elsewhere = await ask(page, mine(message, line, "iterator(n"));
  assert.deepEqual(elsewhere, { strong: [], weak: ["iterator"] });
  const noCaret = `a.c:3:9: error: ${message}\n    3 | ${line}`;
  assert.deepEqual((await ask(page, noCaret)).strong, ["iterator"]);
  const inClause = mine("expected an OpenMP directive", "#pragma omp scope private(a)", "private");
  assert.deepEqual(await ask(page, inClause), { strong: [], weak: ["scope"] });
});

test("gfortran's pointer at a typo does not match the valid clause beside it", async (t) => {
  const page = await open(t, build("examples/llvm-host"), "index.html");
  const line = "!$omp target defaultmap(firstprivate: aggregate) mpa(x)";
  const at = (word) =>
    `a.f90:3:41:\n\n    3 | ${line}\n      | ${" ".repeat(line.indexOf(word))}1\n` +
    "Error: Failed to match clause at (1)";
  assert.equal((await ask(page, at("defaultmap"))).strong.length, 1);
  assert.deepEqual((await ask(page, at("mpa"))).strong, []);
});

test("a message about a directive of the other model is only a loose match", async (t) => {
  const page = await open(t, site, "index.html");
  const about = (line) => mine("cannot compile this scope with FE outlining yet", line, "#");
  assert.deepEqual((await ask(page, about("#pragma omp scope"))).strong, ["scope"]);
  assert.deepEqual(await ask(page, about("#pragma acc loop")), { strong: [], weak: ["scope"] });
});

test("with loose matches, the answer does not deny that an issue prints the error", async (t) => {
  const page = await open(t, site, "index.html");
  await ask(page, "a.c:1:13: error: expected an OpenMP directive");
  assert.match(await page.innerText("#nothing"), /^None known: there are only loose matches/);
  await ask(page, "a.c:1:13: error: unknown type name 'real'");
  assert.match(await page.innerText("#nothing"), /^None known: no issue here prints that error/);
});

test("a match shows its message, and says if it is another failure or a member's", async (t) => {
  const page = await open(t, site, "index.html");
  await ask(page, "a.c:1:1: error: cannot compile this scope with FE outlining yet");
  assert.match(await page.innerText("#issues .hit"), /fails another way:\s+repro\.c:3:9: error/);
  const cray = "ftn-7032 ftn: ERROR STEP, File = m.f90, Line = 88\n";
  await ask(page, `${cray}  Unsupported OpenMP construct Array reduction -- flux`);
  assert.match(await page.getAttribute("#issues .hit a", "href"), /array-twin\.html$/);
});

test("a link to a long log keeps the lines that matched", async (t) => {
  const page = await open(t, site, "index.html");
  const others = Array.from({ length: 90 }, (_, n) => `f${n}.c:1:1: error: unknown type 't${n}'`);
  assert.deepEqual((await ask(page, inLog([...others, MY_SCOPE].join("\n")))).strong, ["scope"]);
  const shared = new URL(page.url()).searchParams.get("q");
  assert.ok(shared.length <= 1500);
  assert.deepEqual((await ask(page, shared)).strong, ["scope"]);
});

/** A message as it would look on another machine. */
const elsewhere = (message) =>
  message
    .replace(/(<\w+>\/)?[\w./-]+\.(c|f90)\b/g, "/work/solver/src/flux.$2")
    .replace(/<\w+>/g, "/work/solver")
    .replace(/0x[0-9a-f]+/g, "0x14d2b8e00000")
    .replace(/(?<=\.c:|\.f90:|line |Line = )\d+/g, (number) => String(Number(number) + 311));

for (const catalog of [".", "examples/llvm-host", ...moreCatalogs]) {
  test(`each real compile error, pasted in a build log, finds its issue: ${catalog}`, async (t) => {
    const real = build(catalog);
    const page = await open(t, real, "index.html");
    const tried = new Set();
    const missed = [];
    for (const issue of JSON.parse(real.read("data/issues.json")).issues) {
      const { cells, defect } = JSON.parse(real.read(`data/issues/${issue.page}.json`));
      for (const { outcome, state, output } of cells) {
        if (outcome !== "COMPILE_FAIL" || !state.startsWith("fails")) continue;
        const message = elsewhere(output);
        if (tried.has(message)) continue;
        tried.add(message);
        const { strong, weak } = await ask(page, inLog(message));
        if (![...strong, ...weak].includes(defect.replaceAll("/", "--"))) missed.push(message);
      }
    }
    assert.deepEqual(missed, []);
    assert.ok(tried.size > 0);
  });
}
