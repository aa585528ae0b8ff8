// Finding an issue by words, or by a pasted error.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build, moreCatalogs, open, search, varied } from "./support.js";

const sample = build(varied());
const BEFORE = `make[1]: Entering directory '/work/solver/build'
[ 12%] Building C object src/CMakeFiles/solver.dir/grid.c.o
cc -O2 -fopenmp -I../include -c /work/solver/src/grid.c -o grid.o
[ 25%] Building C object src/CMakeFiles/solver.dir/flux.c.o
/work/solver/src/grid.c:10:7: warning: unused variable 'tmp' [-Wunused-variable]`;
const AFTER = `make[2]: *** [src/CMakeFiles/solver.dir/build.make:76: flux.o] Error 1
make[2]: *** Waiting for unfinished jobs....
make[1]: *** [CMakeFiles/Makefile2:98: all] Error 2
make[1]: Leaving directory '/work/solver/build'
make: *** [Makefile:91: all] Error 2`;

/** A message as it would look on another machine. */
const elsewhere = (message) =>
  message
    .replace(/(<\w+>\/)?[\w./-]+\.(c|f90)\b/g, "/work/solver/src/flux.$2")
    .replace(/<\w+>/g, "/work/solver")
    .replace(/0x[0-9a-f]+/g, "0x14d2b8e00000")
    .replace(/(?<=:|line |Line = )\d+/g, (number) => String(Number(number) + 311));

for (const catalog of [".", "examples/llvm-host", ...moreCatalogs]) {
  test(`each diagnostic, pasted from a build log, puts its issue first: ${catalog}`, async (t) => {
    const site = build(catalog);
    /** The defects that print each message, its numbers aside. */
    const printers = new Map();
    for (const { page } of JSON.parse(site.read("data/issues.json")).issues) {
      const { messages, defect } = JSON.parse(site.read(`data/issues/${page}.json`));
      for (const { message } of messages.filter((each) => each.outcome !== "RUN_OK" && each.message)) {
        const key = elsewhere(message).replace(/\d+/g, "");
        const known = printers.get(key) ?? { message, pages: [] };
        printers.set(key, { ...known, pages: [...known.pages, defect.replaceAll("/", "--")] });
      }
    }
    const page = await open(t, site, "index.html");
    const missed = [];
    for (const { message, pages } of printers.values()) {
      const [first] = await search(page, [BEFORE, elsewhere(message), AFTER].join("\n"));
      if (!pages.includes(first)) missed.push(`${first} and not ${pages}, for: ${message}`);
    }
    assert.deepEqual(missed, []);
    assert.ok(printers.size > 3);
    assert.deepEqual(await search(page, `${BEFORE}\n${AFTER}`), []);
  });
}

test("short OpenMP words, clauses, codes and tickets are found", async (t) => {
  const page = await open(t, sample, "index.html");
  const cases = { if: ["race"], "map(delete:)": ["mended"], "BCC-S-0034": ["race"], "acc-4471": ["race"], zebra: [] };
  for (const [query, wanted] of Object.entries(cases)) assert.deepEqual(await search(page, query), wanted, query);
});

test("a match shows its line, and says when it is weak, another failure or a member's", async (t) => {
  const page = await open(t, sample, "index.html");
  const cases = [
    ["libacc: descriptor table lookup failed for an unmapped reduction item", /its reproducer twin:\s*libacc/],
    ["Memory access fault by GPU node-9 on address 0x1234", /^Weak match/],
    ["BCC-S-0034-Syntax error at or near identifier foo (a.c: 88)", /fails another way/],
  ];
  for (const [pasted, note] of cases) {
    assert.deepEqual(await search(page, pasted), ["race"]);
    assert.match(await page.locator("p.hit").innerText(), note);
  }
});
