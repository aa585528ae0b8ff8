// An issue page in use.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build, host, open, varied } from "./support.js";

const MALLOC = "malloc--afar-device-malloc-in-kernel-corrupts-records";
const own = await host(".");
const sample = build(varied());

test("each copy button gives the exact text", async (t) => {
  const page = await open(t, own, `issues/${MALLOC}.html`, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const copied = async (button) => {
    await page.locator(button).first().click();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  assert.equal(await copied(".listing [data-copy]"), own.read(`files/${MALLOC}/repro.c`));
  const { commands } = JSON.parse(own.read(`data/issues/${MALLOC}.json`));
  assert.equal(await copied("details[open] .copyable button"), commands[0].text);
  assert.match(await copied(".report [data-copy]"), /^Title: [^]*Steps to reproduce/);
});

test("selecting the program takes no line numbers", async (t) => {
  const page = await open(t, sample, "issues/race.html");
  await page.locator("pre.numbered").selectText();
  assert.equal(
    (await page.evaluate(() => String(getSelection()))).trimEnd(),
    sample.read("files/race/repro.c").trimEnd(),
  );
});

test("the keyboard opens a cell's evidence, and Back closes it", async (t) => {
  const page = await open(t, sample, "issues/race.html");
  await page.keyboard.press("Tab");
  assert.equal(await page.locator(":focus").innerText(), "Skip to content");
  for (
    let presses = 0;
    (await page.locator(":focus").getAttribute("href")) !== "#cell-a2-t1";
    presses++
  ) {
    assert.ok(presses < 40);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  assert.match(
    await page.locator(".panel:visible").innerText(),
    /of 2 runs, 1 with this issue[^]*sum=4011[^]*HSA_XNACK=1/,
  );
  await page.goBack();
  assert.equal(await page.locator(".panel:visible").count(), 0);
});

test("at 360 px the matrix scrolls in its box and keeps its first column", async (t) => {
  const page = await open(t, own, `issues/${MALLOC}.html`, {
    viewport: { width: 360, height: 700 },
  });
  const left = async () => (await page.locator(".matrix tbody th").first().boundingBox()).x;
  const before = await left();
  assert.ok(
    await page
      .locator(".scroll")
      .first()
      .evaluate((box) => (box.scrollBy(200, 0), box.scrollLeft > 100)),
  );
  assert.ok(Math.abs((await left()) - before) < 2);
});

test("a former address forwards, and keeps its fragment", async (t) => {
  const page = await open(t, sample, "index.html");
  await page.goto(`${sample.url}issues/old--race.html#L4`, { waitUntil: "commit" });
  await page.waitForURL(/\/race\.html#L4$/);
  assert.match(await page.locator(":target").innerText(), /^#pragma omp target/);
});
