// Live reload.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { serve } from "../../tools/serve.js";
import { binary, open, varied } from "./support.js";

test("an edit reaches the page, and an error is shown over the last good site", async (t) => {
  const catalog = varied();
  const file = join(catalog, "issues/twin/issue.md");
  const edit = (from, to) => writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
  const server = await serve(binary, catalog);
  t.after(server.stop);
  const page = await open(t, server, "issues/twin.html");
  const overlay = page.locator("#offtarget-errors");

  const built = server.nextBuild();
  edit("The same loss", "Another loss");
  await page.locator("h1", { hasText: "Another loss" }).waitFor();
  // Only a whole build makes a site the last good one.
  await built;
  edit('"crash"', '"<b>crush"');
  assert.match(await overlay.innerText(), /issues\/twin\/issue\.md:3: `<b>crush`/);
  assert.match(await page.innerText("h1"), /Another loss/);
  edit("<b>crush", "crash");
  await overlay.waitFor({ state: "detached" });
});
