// An issue page in use.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build, host, open, varied } from "./support.js";

const MALLOC = "malloc--afar-device-malloc-in-kernel-corrupts-records";
const NESTED = "nested--afar-cce-c-update-struct-and-member-rejected";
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
  const { title } = JSON.parse(own.read(`data/issues/${MALLOC}.json`));
  assert.equal(await copied(".report :text('Copy title')"), `[OpenMP] ${title}`);
  assert.match(await copied(".report :text('Copy report')"), /^[^\n]* program below [^]*Steps to/);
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

test("a panel leads back to its cell, with scripts or without", async (t) => {
  for (const javaScriptEnabled of [true, false]) {
    const page = await open(t, sample, "issues/race.html#cell-a2-t2", { javaScriptEnabled });
    await page.locator(".panel:visible :text('Back to its cell')").click();
    assert.equal(await page.locator(":focus").getAttribute("href"), "#cell-a2-t2");
    assert.equal(await page.locator(".panel:visible").count(), 0);
  }
});

test("a click on a line's number links to that line, and one on its text does not", async (t) => {
  const page = await open(t, sample, "issues/race.html");
  await page.locator("#L4").click({ position: { x: 200, y: 8 } });
  assert.equal(new URL(page.url()).hash, "");
  await page.locator("#L4").click({ position: { x: 30, y: 8 } });
  assert.equal(new URL(page.url()).hash, "#L4");
});

const NARROW = { viewport: { width: 360, height: 700 } };

/** Whether a cell lies whole between the matrix's first column and the edge of its box. */
function isClear(element) {
  const cell = element.closest("td");
  const { left, right } = cell.getBoundingClientRect();
  const firstColumn = cell.parentElement.firstElementChild.getBoundingClientRect();
  const box = cell.closest(".scroll").getBoundingClientRect();
  return left >= firstColumn.right - 1 && right <= box.right + 1;
}

test("at 360 px a linked cell is scrolled into view, whether it ran or not", async (t) => {
  const page = await open(t, own, `issues/${MALLOC}.html#cell-afar-mi350x`, NARROW);
  assert.ok(await page.locator(".matrix [aria-current]").evaluate(isClear));

  const unrun = await open(t, own, `issues/${MALLOC}.html#cell-cce19-mi350x`, NARROW);
  assert.ok(await unrun.locator("td:target").evaluate(isClear));
});

test("at 360 px the focused cell is clear of the first column, forward and back", async (t) => {
  const page = await open(t, own, `issues/${MALLOC}.html`, NARROW);
  await page.locator(".matrix td a").first().focus();
  for (const key of ["Tab", "Tab", "Tab", "Shift+Tab", "Shift+Tab", "Shift+Tab"]) {
    await page.keyboard.press(key);
    assert.ok(await page.locator(":focus").evaluate(isClear), key);
  }
});

test("at 360 px a ^ stays under its place", async (t) => {
  const page = await open(t, own, `issues/${NESTED}.html`, NARROW);
  const offsetOfCaret = (pre) => {
    const texts = [];
    const walker = document.createTreeWalker(pre, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) texts.push(walker.currentNode);
    const placeOf = (part) => {
      const node = texts.find((text) => text.data.includes(part));
      const range = new Range();
      range.setStart(node, node.data.indexOf(part));
      range.setEnd(node, node.data.indexOf(part) + 1);
      return range.getBoundingClientRect();
    };
    const place = placeOf("r->a[0:4]");
    const caret = placeOf("^");
    return { across: caret.x - place.x, down: caret.y - place.y };
  };
  for (const box of [".messages pre", "pre.bad"]) {
    const { across, down } = await page.locator(box).first().evaluate(offsetOfCaret);
    assert.ok(Math.abs(across) < 1 && down > 0 && down < 25, `${box}: ${across}, ${down}`);
  }
});

test("print shows every command, and marks changed words in ink", async (t) => {
  const page = await open(t, own, `issues/${NESTED}.html`, { javaScriptEnabled: false });
  const commands = page.locator("details.block pre.command");
  const shown = () =>
    commands.evaluateAll((all) => all.filter((pre) => pre.checkVisibility()).length);
  assert.equal(await shown(), 1);
  await page.emulateMedia({ media: "print" });
  assert.equal(await shown(), await commands.count());
  assert.ok((await commands.count()) > 4);

  const colour = (mark) => getComputedStyle(mark).color;
  assert.equal(await page.locator(".diff del mark").first().evaluate(colour), "rgb(168, 35, 26)");
});
