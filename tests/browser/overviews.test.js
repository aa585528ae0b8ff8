// Comparing two releases, the page of one, and the changes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { siteOf, visit } from "./answers-catalog.js";
import { build, linked, open, varied } from "./support.js";

const MALLOC = "malloc--afar-device-malloc-in-kernel-corrupts-records";
const group = (page, id) => linked(page, `#${id} li a`);
const small = siteOf([
  { id: "race", results: { a1: "R", a2: "P", a3: "M" } },
  { id: "broken", results: { a1: "P", a2: "O", b1: "O" } },
  { id: "head", results: { a1: "P", a2: "P", a3: "P" } },
  { id: "member", results: { a1: ".S", a2: "S", a3: "P" }, sameAs: "head" },
]);

test("Clang 16 to 19 breaks one program and mends others, by the same recipe", async (t) => {
  const page = await open(t, build("examples/llvm-host"), "compare.html?from=clang16&to=clang19");
  assert.ok((await group(page, "newly")).includes("loop-bind-teams-reduction"));
  const fixed = await group(page, "fixed");
  assert.ok(fixed.includes("teams-loop-reduction") && fixed.includes("target-thread-limit"));
  assert.equal(await page.innerText("#recipe"), "");
});

test("a cell that was not run is never called fixed, and a changed recipe is named", async (t) => {
  const page = await open(t, build("."), "compare.html?from=cce20&to=cce21&tg=mi300a-u");
  assert.ok((await group(page, "fixed")).includes(MALLOC));
  assert.match(await page.innerText("#recipe"), /ROCm 6\.4\.3 → 7\.2\.0/);
  await page.selectOption("[name=tg]", "mi250x");
  assert.ok(!(await group(page, "fixed")).includes(MALLOC));
  assert.ok((await group(page, "unsure")).includes(MALLOC));
  await page.goBack();
  assert.ok((await group(page, "fixed")).includes(MALLOC));
  await visit(page, "from=cce21_4&to=cce19");
  assert.match(await page.innerText("#recipe"), /ROCm 7\.2\.0 → 6\.4\.3/);
  await visit(page, "from=nvhpc&to=nvhpc269");
  assert.equal(await page.innerText("#recipe"), "");
});

test("a race is not now correct until the passes are enough", async (t) => {
  const page = await open(t, small, "compare.html?from=a1&to=a2&tg=t1");
  assert.deepEqual(await group(page, "unsure"), ["race", "member"]);
  assert.match(await page.innerText("#unsure li"), /intermittent → correct, in too few runs/);
  await visit(page, "from=a1&to=a3&tg=t1");
  assert.ok((await group(page, "fixed")).includes("race"));
});

test("a program that starts to fail another way has a group of its own", async (t) => {
  const page = await open(t, small, "compare.html?from=a1&to=a2");
  assert.deepEqual(await group(page, "otherwise"), ["broken"]);
  await page.goto(`${small.url}compilers/a2.html`);
  assert.deepEqual(await linked(page, "#newly-otherwise ~ ul a"), ["broken"]);
  await page.goto(`${small.url}compilers/b1.html`);
  assert.match(await page.innerText(".lead"), /^0 known issues, but 1 program fails another way/);
  assert.deepEqual(await linked(page, "#otherwise ~ ul a"), ["broken"]);
});

test("a group's entry links the member that changed, and a fix keeps its caveat", async (t) => {
  const page = await open(t, small, "compare.html?from=a2&to=a3");
  assert.deepEqual(await group(page, "fixed"), ["member"]);
  assert.match(await page.innerText("#fixed li"), /not confirmed on One copy.*The head one/);
  await page.goto(`${small.url}compilers/a3.html`);
  assert.deepEqual(await linked(page, "#fixed ~ ul a"), ["member", "race"]);
  for (const path of ["compilers/a3.html", "compilers/a2.html", "changes.html"]) {
    await page.goto(small.url + path);
    const entries = await page.locator("li:has(a[href$='member.html'])").allInnerTexts();
    assert.match(entries.join(), /not confirmed on One copy/, path);
  }
});

test("an unknown release or GPU, and a GPU that a compiler lacks, are said to be so", async (t) => {
  const page = await open(t, small, "compare.html");
  const cases = {
    "from=a1&to=a9": "This catalog has no release “a9”.",
    "from=a1&to=a2&tg=t7": "This catalog has no GPU “t7”.",
    "from=a1&to=b1&tg=t3": "Acc 1.9 does not target Two.",
  };
  for (const [query, wanted] of Object.entries(cases)) {
    await visit(page, query);
    assert.equal(await page.innerText("#totals"), wanted);
    assert.ok(await page.locator("#groups").isHidden());
  }
  await page.selectOption("[name=tg]", "t1");
  assert.ok(await page.locator("#groups").isVisible());
});

test("the changes stand under the days of their runs, and a feed has the same", async (t) => {
  const site = build(varied());
  const page = await open(t, site, "changes.html");
  assert.deepEqual(await page.locator("h2").allInnerTexts(), ["2026-08-01", "2026-07-01"]);
  const titles = await page.evaluate((xml) => {
    const feed = new DOMParser().parseFromString(xml, "text/xml");
    return [...feed.querySelectorAll("entry > title")].map((title) => title.textContent);
  }, site.read("atom.xml"));
  assert.equal(titles.length, await page.locator(".events li").count());
  assert.ok(titles.includes("Fixed in Acc 1.11: map(delete:) is refused"), String(titles));
});
