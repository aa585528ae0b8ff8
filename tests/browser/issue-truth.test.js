// What an issue page says at a glance agrees with its matrix, and its terms are explained.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build, open, varied } from "./support.js";

const PASS = "RUN_OK rc=0\nsum=4950 check=pass\n";
const WRONG = "RUN_OK rc=0\nsum=17 check=fail\n";
const STALE = { sha: "0123456789ab" };

/** Adds a wrong-answer issue to a catalog. Its rows are on the target `t1`. */
function addIssue(catalog, id, keys, rows) {
  const folder = join(catalog, "issues", id);
  mkdirSync(folder);
  writeFileSync(join(folder, "issue.md"), `+++\noutcome = "wrong_answer"\n${keys}\n+++\n`);
  writeFileSync(join(folder, "repro.c"), readFileSync(join(catalog, "issues/race/repro.c")));
  const line = (row) => JSON.stringify({ case: id, machine: "granite", mode: 1, ...row }) + "\n";
  writeFileSync(join(catalog, "rows", `${id}.jsonl`), rows.map(line).join(""));
}

const catalog = varied();
addIssue(
  catalog,
  "unrun",
  'affected = ["a2"]\n[[controls]]\nid = "low"\nchange = "c"\nopt = "-O0"',
  [
    { tc: "a1", obs: PASS },
    { tc: "a1", variant: "low", obs: "HARNESS_ERROR\n" },
  ],
);
addIssue(catalog, "old-fix", "", [
  { tc: "a1", obs: WRONG },
  { tc: "a2", obs: PASS, ...STALE },
]);
addIssue(catalog, "both", "", [
  { tc: "a1", obs: WRONG },
  { tc: "a2", obs: PASS },
  { tc: "b1", obs: "RUN_OK rc=0\nat /home/ada/work/x.c\nsum=17 check=fail\n" },
]);
const site = build(catalog);

test("no badge disagrees with the matrix", async (t) => {
  const page = await open(t, site, "issues/unrun.html");
  const badges = () => page.locator(".tags .status").allInnerTexts();
  assert.deepEqual(await badges(), ["No verdict yet with Acc 1.11 on GPU One"]);
  assert.match(await page.locator(".control .state").innerText(), /^no result$/);

  await page.goto(`${site.url}issues/old-fix.html`);
  assert.deepEqual(await badges(), ["Fixed in Acc 1.11 (stale)"]);

  await page.goto(`${site.url}issues/race.html`);
  assert.deepEqual(await badges(), [
    "Open",
    "Intermittent in 1 of 2 failing cells",
    "Regression in Acc 1.11",
  ]);
});

test("an intermittent cell is called that, in the matrix and in its panel", async (t) => {
  const page = await open(t, site, "issues/race.html#cell-a2-t1");
  assert.match(await page.locator("td.intermittent").innerText(), /^intermittent\s+1 of 2 runs$/);
  assert.match(await page.locator(".panel:visible h3").innerText(), /: intermittent$/);
});

test("several families get a line each, and one gets a sentence", async (t) => {
  const page = await open(t, site, "issues/both.html");
  const lines = await page.locator(".callout li").allInnerTexts();
  assert.equal(lines.length, 2);
  assert.match(lines[0], /^Acc: fails with Acc 1.9 on One unified; fixed in Acc 1.11/);
  assert.match(lines[1], /^Bcc: fails with Bcc 7.1 \(first\) on One unified/);

  await page.goto(`${site.url}issues/old-fix.html`);
  assert.equal(await page.locator(".callout li").count(), 0);
});

test("each placeholder is explained, and each term leads to its meaning", async (t) => {
  const page = await open(t, site, "issues/both.html");
  const text = await page.locator("main").innerText();
  assert.match(text, /\$BCC is the install directory/);
  assert.match(text, /<dir> stands for a private path/);
  assert.doesNotMatch(text, /<host>/);

  for (const [issue, term] of [
    ["both", "recipe"],
    ["race", "reproducers"],
    ["twin", "reproducer"],
  ]) {
    await page.goto(`${site.url}issues/${issue}.html`);
    await page.getByRole("link", { name: term, exact: true }).click();
    assert.match(await page.locator("dt:target").innerText(), new RegExp(term.slice(0, 6), "i"));
  }
});

test("XNACK is explained only where a column names it", async (t) => {
  const page = await open(t, site, "issues/race.html");
  assert.equal(await page.getByRole("link", { name: "XNACK" }).count(), 0);

  const own = await open(t, build("."), "issues/cce-c-map-delete-refcount.html");
  await own.getByRole("link", { name: "XNACK" }).click();
  assert.match(await own.locator("dt:target").innerText(), /XNACK/);
});

test("the footer gives the newest row's date and the generator's version", async (t) => {
  const page = await open(t, site, "issues/race.html");
  const footer = await page.locator("footer").innerText();
  assert.match(footer, /newest result is from 2026-09-01\. Made by offtarget-site \d+\.\d+\.\d+/);
});
