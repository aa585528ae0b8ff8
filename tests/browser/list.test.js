// The issue list: filters, sorts, the answers to a search, export and old addresses.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { siteOf, visit } from "./answers-catalog.js";
import { build, host, linked, listed, open, search, varied } from "./support.js";

const sample = build(varied());
const small = siteOf([
  { id: "mended", results: { a1: "S", a2: "P", b1: "S" } },
  { id: "gone", results: { a1: ".S", a3: "S", a4: "P" } },
  { id: "pair", results: { a1: "S", a2: "P", a3: "S" } },
  { id: "twin", results: { a2: "S" }, lang: "f90", outcome: "rejected", sameAs: "pair" },
  { id: "unrun", results: {} },
]);
const count = (page, name, value) =>
  page.locator(`label:has([name=${name}][value='${value}']) small`).innerText();

async function exported(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#export")]);
  const text = readFileSync(await download.path(), "utf8");
  return text.trim().split(/\r?\n/);
}

const hosts = { "file://": sample, "a sub-path": await host(varied()) };
for (const [where, site] of Object.entries(hosts)) {
  test(`filters count, stand in the address and follow Back, from ${where}`, async (t) => {
    const page = await open(t, site, "index.html");
    assert.deepEqual(await listed(page), ["race"]);
    assert.equal(await count(page, "st", "fixed"), "1");
    assert.equal(await count(page, "stages", "compile"), "0");
    await page.click("#widen");
    await page.check("[name=stages][value=compile]");
    assert.deepEqual(await listed(page), ["mended"]);
    assert.equal(await count(page, "stages", "run"), "2");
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
    "con=clause.delete": ["mended"],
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

test("filters hold together for one program, in the release that is chosen", async (t) => {
  const page = await open(t, small, "index.html");
  const cases = {
    "": ["mended", "pair", "unrun"],
    "vers=a1": ["gone", "mended", "pair"],
    "vers=a1&st=open": ["pair"],
    "vers=a1&langs=f90": [],
    "vers=a2&langs=c": [],
    "vers=a2&stages=run": [],
    "vers=a2&kinds=unsupported": ["pair"],
    "vers=a1&reg=1": [],
    "vers=a3&reg=1": ["pair"],
  };
  for (const [query, wanted] of Object.entries(cases)) {
    await visit(page, query);
    assert.deepEqual((await listed(page)).sort(), wanted, query);
  }
  await visit(page, "vers=a2");
  assert.deepEqual(await linked(page, "#issues .hit a"), ["twin"]);
});

test("legality is that of the program, and not of its group's head", async (t) => {
  const site = siteOf([
    { id: "head", results: { a1: "S" }, legality: "confirmed" },
    { id: "member", results: { a1: "S" }, lang: "f90", sameAs: "head", legality: "refuted" },
  ]);
  const page = await open(t, site, "index.html?langs=f90&legal=refuted");
  assert.deepEqual(await listed(page), ["head"]);
  await visit(page, "langs=f90&legal=confirmed");
  assert.deepEqual(await listed(page), []);
});

test("'Recently fixed' puts first the fixes of the chosen compiler", async (t) => {
  const page = await open(t, small, "index.html?fam=a");
  await page.selectOption("[name=sort]", "fixed");
  assert.deepEqual(await listed(page), ["gone", "mended", "pair"]);
  assert.match(await page.innerText("#issues"), /Fixed in 3\.0, not confirmed on One copy/);
});

test("a catalog with nothing open is not hidden by default", async (t) => {
  const page = await open(t, siteOf([{ id: "gone", results: { a1: "S", a2: "P" } }]), "index.html");
  assert.deepEqual(await listed(page), ["gone"]);
  assert.ok(await page.locator("#nothing").isHidden());
});

test("active filters show beside a closed panel, and each can be removed", async (t) => {
  const narrow = { viewport: { width: 360, height: 800 } };
  const page = await open(t, small, "index.html?vers=a2&langs=c", narrow);
  assert.ok(await page.locator("[name=langs]").first().isHidden());
  assert.deepEqual(await page.locator("#active button:visible").allInnerTexts(), ["C", "Acc 1.11"]);
  await page.locator("#active button").first().click();
  assert.deepEqual(await listed(page), ["pair"]);
});

test("Back returns to the row that was opened, past the first part of the list", async (t) => {
  const many = Array.from({ length: 520 }, (_, at) => ({ id: `n${at}`, results: { a1: "S" } }));
  const page = await open(t, siteOf(many), "index.html");
  await page.click("#more");
  const link = page.locator("#issues > li > div > a").nth(170);
  const title = await link.textContent();
  await link.click();
  await page.waitForURL(/issues\//);
  await page.goBack();
  const focused = page.locator("#issues a:focus");
  assert.equal(await focused.textContent(), title);
  const { y } = await focused.boundingBox();
  assert.ok(y >= 0 && y < 900, `the row is at ${y}`);
});

test("the list works by keyboard alone, and a link skips the filters", async (t) => {
  const page = await open(t, sample, "index.html");
  await page.keyboard.press("/");
  await page.keyboard.type("refused");
  await page.locator("#count", { hasText: "1 of 2" }).waitFor();
  for (const key of ["Tab", "Enter", "Tab"]) await page.keyboard.press(key);
  assert.equal(await page.locator("#results :focus").count(), 1);
  for (const key of ["/", "Tab", "Tab", "Tab", "Space"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => location.search), "?langs=c&q=refused");
});

test("a match that a filter hides is offered, and is never called unknown", async (t) => {
  const page = await open(t, sample, "index.html?vers=2.0");
  assert.deepEqual(await search(page, "a.c:9:4: error: incorrect map type for this directive"), []);
  assert.ok(await page.locator("#nothing").isHidden());
  assert.match(await page.innerText("#widen"), /^1 match is hidden by your filters/);
  await page.click("#widen");
  assert.deepEqual(await listed(page), ["mended"]);
});

test("with no true match the answer is 'none known', and loose ones are folded", async (t) => {
  const page = await open(t, sample, "index.html");
  const fault = "starting\nMemory access fault by GPU node-2 on address 0x1000\n";
  assert.deepEqual(await search(page, fault), []);
  assert.match(await page.innerText("#nothing"), /^None known/);
  assert.equal(await page.innerText("#count"), "0 of 2 issues");
  assert.equal(await page.locator("#weak li:visible").count(), 0);
  await page.click("#weak summary");
  await page.locator("#weak li").waitFor();
  assert.deepEqual(await linked(page, "#weak li > div > a"), ["race"]);
});

test("a link to a long paste finds what the paste found", async (t) => {
  const page = await open(t, sample, "index.html");
  const noise = "cc -Werror=format -O2 -c error_handling.c\n".repeat(80);
  const log = `${noise}a.c:9:4: error: incorrect map type for this directive\n${noise}`;
  assert.deepEqual(await search(page, log), ["mended"]);
  const other = await open(t, sample, page.url().slice(sample.url.length));
  await other.locator("#count", { hasText: " of " }).waitFor();
  assert.deepEqual(await listed(other), ["mended"]);
});

test("the export has the rows shown, and no formula", async (t) => {
  const lines = await exported(await open(t, sample, "index.html"));
  assert.equal(lines.length, 2);
  assert.match(lines[0], /^id,title,kind,phase,/);
  assert.match(lines[1], /^race,"?'=A /);
});

test("the export has the status that is on screen", async (t) => {
  const page = await open(t, small, "index.html");
  const lineOf = async (id) => (await exported(page)).find((line) => line.startsWith(`${id},`));
  assert.match(await lineOf("mended"), /,open,,/);
  await visit(page, "vers=a1");
  assert.match(await lineOf("mended"), /,fixed,1\.11,/);
});

test("the addresses of the former site still work", async (t) => {
  const own = build(".");
  const page = await open(t, own, "index.html");
  const checked = () => page.locator("[name=vers]:checked + span").allInnerTexts();
  await page.goto(`${own.url}issues.html?fam=cce&vers=21.0.3`, { waitUntil: "commit" });
  await page.waitForURL(/index\.html\?fam=cce&vers=21\.0\.3$/);
  assert.deepEqual(await checked(), ["CCE 21.0.3"]);
  assert.ok((await listed(page)).includes("cce-c-map-delete-refcount"));
  await page.goto(`${own.url}index.html?fam=gcc&vers=16.2 AMD`);
  assert.deepEqual(await checked(), ["GCC 16.2.0 (AMD)"]);
  const other = await open(t, build("tests/fixtures/checkout"), "index.html?fam=b&vers=7.1 AMD");
  assert.equal(await other.locator("[name=vers]:checked + span").innerText(), "Bcc 7.1.0");
});
