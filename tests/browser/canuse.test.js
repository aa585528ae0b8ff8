// Looking up a construct, and what its page says.
import assert from "node:assert/strict";
import { test } from "node:test";
import { searchSite } from "./search-catalog.js";
import { build, linked, open } from "./support.js";

const site = searchSite();

/** The names that are shown for a text, and what is said to have no known issue. */
async function lookUp(page, text) {
  await page.fill("#c", text);
  const names = await page.locator("tbody th:visible code").allInnerTexts();
  const [unknown] = await page.locator("#nothing:visible").allInnerTexts();
  return { names, unknown: unknown?.replace(/^None known: .* is about /, "") };
}

test("the answer is the construct that was asked for, or none known", async (t) => {
  const page = await open(t, site, "canuse.html");
  const cases = [
    ["reduc", ["reduction"]],
    ["to", ["to"]],
    ["lastprivate(a)", ["lastprivate"]],
    ["map(delete: rho)", ["delete", "map"]],
    ["omp target update", ["target update"]],
    ["!$omp target teams distribute parallel do", ["target teams distribute parallel for"]],
    ["!$omp end target", ["target"]],
    ["!$OMP ENDTARGET", ["target"]],
    ["end target teams", ["target teams"]],
    ["!$acc end kernels", [], "OpenACC “kernels”."],
    ["firstprivate(a)", [], "“firstprivate”."],
    ["acc update", [], "OpenACC “update”."],
    ["taskloop", [], "“taskloop”."],
    ["#pragma omp scope nowait", ["scope"], "OpenMP “nowait”."],
  ];
  for (const [text, names, unknown] of cases) {
    assert.deepEqual(await lookUp(page, text), { names, unknown }, text);
  }
});

test("either spelling of a directive shows the rows of both", async (t) => {
  const page = await open(t, build("examples/llvm-host"), "canuse.html");
  const both = ["do", "for"].map((word) => `target teams distribute parallel ${word}`);
  for (const name of both) {
    for (const text of [name, `!$omp ${name}`, `directive.${name.replaceAll(" ", "_")}`]) {
      assert.deepEqual((await lookUp(page, text)).names, both, text);
    }
  }
  assert.deepEqual(await lookUp(page, "do"), await lookUp(page, "for"));
});

test("a construct that programs only use reads as fine only where one is correct", async (t) => {
  const page = await open(t, site, "canuse.html");
  const cells = (name) => page.locator(`tr[data-name="${name}"] > td > .aside`).allInnerTexts();
  assert.deepEqual(await cells("directive.target_exit_data"), [
    "none known",
    "none known (not run)",
  ]);
  assert.deepEqual(await cells("directive.target_parallel"), [
    "none known",
    "none known (not run)",
  ]);
  assert.equal((await cells("clause.map.present")).at(-1), "none known (not run)");
  assert.equal((await cells("directive.barrier"))[0], "none known (no correct run)");
});

test("an address goes to the construct", async (t) => {
  const page = await open(t, site, "canuse.html");
  await page.goto(`${site.url}canuse.html?c=clause.map.delete`, { waitUntil: "commit" });
  await page.waitForURL(/constructs\/clause\.delete\.html$/);
  assert.deepEqual(await linked(page, "#about a"), ["delete"]);
});

test("a release that fails another way does not read like one that works", async (t) => {
  const page = await open(t, site, "constructs/directive.scope.html");
  const cells = await page.locator("tbody tr > td:first-of-type").allInnerTexts();
  assert.match(cells[0], /^1 issue/);
  assert.match(cells[1], /^1 fails another way/);
  assert.match(cells[2], /^none known\s+1 tested/);
  assert.match(cells[3], /^none known\s+not run/);
});

test("the index shows other failures and unsupported tests too", async (t) => {
  const page = await open(t, site, "canuse.html");
  const row = (name) => page.innerText(`tr[data-name="${name}"] > td:first-of-type`);
  assert.match(await row("directive.scope"), /fails another way\s+in 1\.11/);
  assert.match(await row("clause.map.present"), /^unsupported\s+in 1\.9$/);
  assert.doesNotMatch(await row("clause.lastprivate"), /another way|unsupported/);
});

test("a construct's page lists apart the issues whose programs only use it", async (t) => {
  const page = await open(t, site, "constructs/directive.target_exit_data.html");
  assert.deepEqual(await linked(page, "#about a"), []);
  assert.deepEqual(await linked(page, "#using a"), ["delete"]);
});
