// Pastes each text of SHARED_DIR/cases/search.toml into the search box, and checks what is listed.
// Usage: node .ci/search-cases.js BINARY SHARED_DIR
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "smol-toml";
import { launch } from "../tools/chromium.js";

const [binary, shared] = process.argv.slice(2);
if (!shared) throw new Error("usage: node .ci/search-cases.js BINARY SHARED_DIR");

/** The cases were written for the example catalog of this commit. */
const EXAMPLE = "7e9419a:examples/llvm-host";

/**
 * The pages of the issues that are listed for a text, best first.
 * @param {import("playwright-core").Page} page
 * @param {string} site
 * @param {string} text
 */
async function listed(page, site, text) {
  await page.goto(`${pathToFileURL(site)}/index.html`);
  await page.evaluate(() => window.offtargetLoadSearch().then(() => {}));
  await page.fill("#q", text);
  const links = page.locator("#issues > li > div > a");
  const paths = await links.evaluateAll((all) => all.map((link) => link.pathname));
  return paths.map((path) => basename(path, ".html"));
}

const cases = parse(readFileSync(join(shared, "cases/search.toml"), "utf8")).paste;
const scratch = mkdtempSync(join(tmpdir(), "offtarget-search-"));
const browser = await launch();
let holding = 0;
try {
  const example = join(scratch, "catalog");
  mkdirSync(example);
  execFileSync("tar", ["-x", "-C", example], { input: execFileSync("git", ["archive", EXAMPLE]) });
  const catalogs = { example, published: join(shared, "catalogs/published") };
  for (const [name, catalog] of Object.entries(catalogs)) {
    execFileSync(binary, ["build", catalog, "-o", join(scratch, name)], { stdio: "pipe" });
  }
  const page = await browser.newPage();
  for (const { name, catalog, first, text } of cases) {
    const pages = await listed(page, join(scratch, catalog), text);
    if ((pages[0] ?? "") === first) holding++;
    else console.log(`${name}: expected ${first || "no issue"}, got ${pages.join(", ") || "none"}`);
  }
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true });
}
console.log(`${holding} of ${cases.length} cases hold`);
process.exitCode = cases.length > 0 && holding === cases.length ? 0 : 1;
