// The pages in Chromium, and an edit under `serve`.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { launch } from "../tools/chromium.js";
import { serve } from "../tools/serve.js";
import { binary, median, table } from "./timing.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("./commands.js").Workload} Workload */

const PASTE = `make[1]: Entering directory '/work/app'\n${"cc -O2 -fopenmp -c /work/app/a.c\n".repeat(10)}a.c:7:3: error: 'x' may not appear here`;

const FUNCTION = `void scale(double *a, int n) {
#pragma omp target teams distribute parallel for map(tofrom: a[:n]) collapse(1)
  for (int i = 0; i < n; i++) a[i] *= 2;
}
`;

/** Runs in the page: the time since it began to load, once the next frame has been drawn. */
const afterPaint = () =>
  new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));

/**
 * The time from a change of a control until the next frame has been drawn.
 * @param {Page} page
 * @param {string} selector
 * @param {string} [value] none, to click it
 * @returns {Promise<number>}
 */
const repaint = (page, selector, value) =>
  page.locator(selector).evaluate(async (/** @type {HTMLInputElement} */ control, text) => {
    await new Promise((rested) => setTimeout(rested, 100));
    const start = performance.now();
    if (text === undefined) control.click();
    else
      Object.assign(control, { value: text }).dispatchEvent(new Event("input", { bubbles: true }));
    return new Promise((done) =>
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - start))),
    );
  }, value);

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Promise<number>} measure
 */
async function times(items, measure) {
  const all = [];
  for (const item of items) all.push(await measure(item));
  return `${Math.round(median(all))} ms (worst ${Math.round(Math.max(...all))})`;
}

/**
 * @param {Page} page
 * @param {Workload} workload
 */
async function browse(page, { site, issue }) {
  const opening = (/** @type {string} */ path) =>
    times([1, 2, 3, 4, 5], () =>
      page.goto(`${pathToFileURL(site)}/${path}`).then(() => page.evaluate(afterPaint)),
    );
  const size = (/** @type {string} */ path) => gzipSync(readFileSync(join(site, path))).length;
  const typed = [..."stale pointer map"].map((_, end, letters) =>
    letters.slice(0, end + 1).join(""),
  );
  const filters = [
    "fam][value=cce",
    "tg][value=mi250x",
    "stages][value=run",
    "st][value=fixed",
    "reg",
  ];
  return {
    "Open an issue": await opening(`issues/${issue.replace("/", "--")}.html`),
    "Open the comparison": await opening("compare.html"),
    "Choose another release": await times(["cce0", "cce1", "gcc0", "afar0"], (id) =>
      repaint(page, "[name=from]", id),
    ),
    "Open the list": await opening("index.html"),
    "Set or clear a filter": await times([...filters, ...filters], (filter) =>
      repaint(page, `[name=${filter}]`),
    ),
    Sort: await times(["title", "fixed", "version", ""], (order) =>
      repaint(page, "[name=sort]", order),
    ),
    "First search, with loading the index": await times(["map"], async (text) => {
      const start = performance.now();
      await page.fill("#q", text);
      await page.waitForFunction(() =>
        document.getElementById("count")?.textContent?.includes(" of "),
      );
      return performance.now() - start;
    }),
    "A keystroke": await times(typed, (text) => repaint(page, "#q", text)),
    "Paste a build log": await times([PASTE, `${PASTE} again`, `${PASTE}\n`], (text) =>
      repaint(page, "#q", text),
    ),
    "Paste a source file of 2,000 lines": await times([500, 501, 502], (copies) =>
      repaint(page, "#q", FUNCTION.repeat(copies)),
    ),
    "Median issue page, gzipped, with its style and script": `${(
      (median(readdirSync(join(site, "issues")).map((name) => size(`issues/${name}`))) +
        size("static/site.css") +
        size("static/issue.js")) /
      1000
    ).toFixed(1)} KB`,
  };
}

/**
 * From saving a new title until the reloaded page shows it.
 * @param {Page} page
 * @param {Workload} workload
 */
async function edit(page, { catalog, issue }) {
  const [server, file] = [await serve(binary, catalog), join(catalog, "issues", issue, "issue.md")];
  const original = readFileSync(file, "utf8");
  try {
    await page.goto(`${server.url}issues/${issue.replace("/", "--")}.html`);
    return await times([1, 2, 3, 4, 5, 6, 7], async (number) => {
      await page.waitForTimeout(700);
      const built = server.nextBuild();
      const start = Date.now();
      writeFileSync(file, original.replace('title = "', `title = "Edit ${number} `));
      await page.waitForEvent("load");
      if (!(await page.title()).startsWith(`Edit ${number} `))
        throw new Error("the page reloaded without the edit");
      const parsed = () =>
        /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0])
          .domContentLoadedEventEnd + performance.timeOrigin;
      const delay = (await page.evaluate(parsed)) - start;
      await built;
      return delay;
    });
  } finally {
    server.stop();
    writeFileSync(file, original);
  }
}

/** @param {Workload[]} workloads their sites are built */
export async function pages(workloads) {
  const browser = await launch();
  /** @type {Record<string, string>[]} */
  const results = [];
  for (const workload of workloads) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
    results.push({
      ...(await browse(page, workload)),
      "An edit under `serve` reaches the page": await edit(page, workload),
    });
    await page.close();
  }
  await browser.close();
  const rows = Object.keys(results[0]).map((name) => [
    name,
    ...results.map((result) => result[name]),
  ]);
  table([["In Chromium", ...workloads.map(({ issues }) => `${issues} issues`)], ...rows]);
}
