// The issue list: filters, sorts, export and old addresses.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { build, host, listed, open, search, varied } from "./support.js";

const own = build(".");
const sample = build(varied());

for (const [where, site] of [["file://", sample], ["a sub-path", await host(varied())]]) {
  test(`filters count, stand in the address and follow Back, from ${where}`, async (t) => {
    const page = await open(t, site, "index.html");
    const count = (name, value) => page.locator(`label:has([name=${name}][value='${value}']) small`).innerText();
    assert.deepEqual(await listed(page), ["race"]);
    assert.deepEqual([await count("st", "fixed"), await count("stages", "compile")], ["1", "0"]);
    await page.click("#widen");
    await page.check("[name=stages][value=compile]");
    assert.deepEqual([await listed(page), await count("tg", "t2")], [["mended"], "0"]);
    assert.equal(await page.evaluate(() => location.search), "?st=all&stages=compile");
    await page.reload();
    assert.deepEqual(await listed(page), ["mended"]);
    await page.goBack();
    assert.deepEqual(await listed(page), ["race", "mended"]);
    assert.deepEqual(await search(page, "incorrect map type"), ["mended"]);
  });
}

test("each parameter of the address narrows the list", async (t) => {
  const page = await open(t, sample, "index.html");
  const cases = {
    "fam=b": [],
    "fam=nothing&sort=nothing": ["race", "mended"],
    "vers=1.9": ["mended"],
    "vers=Acc 2.0,1.9": ["race", "mended"],
    "vers=2.0&tg=t1": [],
    "kinds=unsupported": ["mended"],
    "legal=contested": ["race"],
    "langs=f90": ["race"],
    "models=acc": [],
    "reg=1": ["race"],
    "unreported=1": ["mended"],
    "sort=fixed": ["mended", "race"],
    "q=ACC-4471": ["race"],
  };
  for (const [query, wanted] of Object.entries(cases)) {
    await page.goto(`${sample.url}index.html?st=open,fixed&${query}`);
    await page.locator("#count", { hasText: " of " }).waitFor();
    assert.deepEqual(await listed(page), wanted, query);
  }
});

test("the list works by keyboard alone", async (t) => {
  const page = await open(t, sample, "index.html");
  await page.keyboard.press("/");
  await page.keyboard.type("map");
  await page.locator("#count", { hasText: "2 of 2" }).waitFor();
  for (const key of ["Tab", "Tab", "Tab", "Space"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => location.search), "?fam=b&q=map");
  assert.ok(await page.locator("#nothing").isVisible());
});

test("the export has the rows shown, and no formula", async (t) => {
  const page = await open(t, sample, "index.html");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#export")]);
  const lines = readFileSync(await download.path(), "utf8").trim().split(/\r?\n/);
  assert.equal(lines.length, 2);
  assert.match(lines[0], /^id,title,kind,phase,/);
  assert.match(lines[1], /^race,"?'=A /);
});

test("the addresses of the former site still work", async (t) => {
  const checkout = build("tests/fixtures/checkout");
  const page = await open(t, own, "index.html");
  const checked = () => page.locator("[name=vers]:checked + span").allInnerTexts();
  await page.goto(`${own.url}issues.html?fam=cce&vers=21.0.3`, { waitUntil: "commit" });
  await page.waitForURL(/index\.html\?fam=cce&vers=21\.0\.3$/);
  assert.deepEqual(await checked(), ["CCE 21.0.3"]);
  assert.ok((await listed(page)).includes("cce-c-map-delete-refcount"));
  await page.goto(`${own.url}index.html?fam=gcc&vers=16.2 AMD`);
  assert.deepEqual(await checked(), ["GCC 16.2.0 (AMD)"]);
  const other = await open(t, checkout, "index.html?fam=b&vers=7.1 AMD");
  assert.equal(await other.locator("[name=vers]:checked + span").innerText(), "Bcc 7.1.0");
});
