// Comparing two releases, and looking up a construct.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build, linked, open, varied } from "./support.js";

const MALLOC = "malloc--afar-device-malloc-in-kernel-corrupts-records";
const group = (page, id) => linked(page, `#${id} li a`);

test("Clang 16 to 19 breaks one program and mends others", async (t) => {
  const page = await open(t, build("examples/llvm-host"), "compare.html?from=clang16&to=clang19");
  assert.ok((await group(page, "newly")).includes("loop-bind-teams-reduction"));
  const fixed = await group(page, "fixed");
  assert.ok(fixed.includes("teams-loop-reduction") && fixed.includes("target-thread-limit"));
});

test("a cell that was not run is never called fixed, and a change of recipe is named", async (t) => {
  const page = await open(t, build("."), "compare.html?from=cce20&to=cce21&tg=mi300a-u");
  assert.ok((await group(page, "fixed")).includes(MALLOC));
  assert.match(await page.innerText("#recipe"), /ROCm 6\.4\.3 → 7\.2\.0/);
  await page.selectOption("[name=tg]", "mi250x");
  assert.deepEqual([(await group(page, "fixed")).includes(MALLOC), (await group(page, "unsure")).includes(MALLOC)], [false, true]);
  await page.goBack();
  assert.ok((await group(page, "fixed")).includes(MALLOC));
});

test("can-I-use filters as one types, and an address goes to the construct", async (t) => {
  const site = build(varied());
  const page = await open(t, site, "canuse.html");
  await page.fill("#c", "reduc");
  assert.deepEqual(await page.locator("tbody th:visible").allInnerTexts(), ["reduction"]);
  await page.fill("#c", "taskloop");
  assert.match(await page.locator("#nothing:visible").innerText(), /^None known/);
  await page.goto(`${site.url}canuse.html?c=clause.map.delete`, { waitUntil: "commit" });
  await page.waitForURL(/constructs\/clause\.map\.delete\.html$/);
  assert.deepEqual(await linked(page, ".mentions a"), ["mended"]);
});
