// The pages in Chromium, and an edit under `serve`.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { launch } from "../tools/chromium.js";
import { serve } from "../tools/serve.js";
import { pageName } from "./invent.js";
import { binary, median, tableBySize } from "./timing.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("./commands.js").Workload} Workload */

const PASTE = [
  "make[1]: Entering directory '/work/app'",
  ...Array(10).fill("cc -O2 -fopenmp -c /work/app/a.c"),
  "a.c:7:3: error: 'x' may not appear here",
].join("\n");

const FILTER_BOXES = [
  "[name=fam][value=cce]",
  "[name=tg][value=mi250x]",
  "[name=stages][value=run]",
  "[name=st][value=fixed]",
  "[name=reg]",
];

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
    if (text === undefined) {
      control.click();
    } else {
      control.value = text;
      control.dispatchEvent(new Event("input", { bubbles: true }));
    }
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    return performance.now() - start;
  }, value);

/**
 * Takes one measurement for each item, and words the median and the worst.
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
 * What a box holds after each keystroke: `m`, `ma`, `map`.
 * @param {string} text
 */
const keystrokes = (text) => [...text].map((_, at) => text.slice(0, at + 1));

/**
 * The time from entering a text on a fresh list until its answer is there.
 * @param {Page} page
 * @param {string} text
 */
async function firstSearch(page, text) {
  const start = performance.now();
  await page.fill("#q", text);
  await page.waitForFunction(() => document.getElementById("count")?.textContent?.includes(" of "));
  return performance.now() - start;
}

/**
 * What a reader downloads for the median issue page.
 * @param {string} site
 */
function issuePageSize(site) {
  const size = (/** @type {string} */ path) => gzipSync(readFileSync(join(site, path))).length;
  const pageSizes = readdirSync(join(site, "issues")).map((name) => size(`issues/${name}`));
  const bytes = median(pageSizes) + size("static/site.css") + size("static/issue.js");
  return `${(bytes / 1000).toFixed(1)} KB`;
}

/**
 * The figures for what a reader does. Each step works on the page that was opened last.
 * @param {Page} page
 * @param {Workload} workload
 */
async function browse(page, { site, issue }) {
  const opening = (/** @type {string} */ path) =>
    times([1, 2, 3, 4, 5], async () => {
      await page.goto(`${pathToFileURL(site)}/${path}`);
      return page.evaluate(afterPaint);
    });
  const entering = (/** @type {string} */ selector, /** @type {string[]} */ values) =>
    times(values, (value) => repaint(page, selector, value));
  const eachBoxTwice = [...FILTER_BOXES, ...FILTER_BOXES];
  const sources = [500, 501, 502].map((copies) => FUNCTION.repeat(copies));
  return {
    "Open an issue": await opening(`issues/${pageName(issue)}.html`),
    "Open the comparison": await opening("compare.html"),
    "Choose another release": await entering("[name=from]", ["cce0", "cce1", "gcc0", "afar0"]),
    "Open the list": await opening("index.html"),
    "Set or clear a filter": await times(eachBoxTwice, (box) => repaint(page, box)),
    Sort: await entering("[name=sort]", ["title", "fixed", "version", ""]),
    "First search, with loading the index": await times(["map"], (text) => firstSearch(page, text)),
    "A keystroke": await entering("#q", keystrokes("stale pointer map")),
    "Paste a build log": await entering("#q", [PASTE, `${PASTE} again`, `${PASTE}\n`]),
    "Paste a source file of 2,000 lines": await entering("#q", sources),
    "Median issue page, gzipped, with its style and script": issuePageSize(site),
  };
}

/** Runs in the page: the moment at which it had been parsed, on the clock of `Date.now`. */
function whenParsed() {
  const [entry] = performance.getEntriesByType("navigation");
  const navigation = /** @type {PerformanceNavigationTiming} */ (entry);
  return performance.timeOrigin + navigation.domContentLoadedEventEnd;
}

/**
 * The time from saving a new title until the reloaded page shows it.
 * @param {Page} page
 * @param {Workload} workload
 */
async function edit(page, { catalog, issue }) {
  const server = await serve(binary, catalog);
  const file = join(catalog, "issues", issue, "issue.md");
  const original = readFileSync(file, "utf8");
  try {
    await page.goto(`${server.url}issues/${pageName(issue)}.html`);
    return await times([1, 2, 3, 4, 5, 6, 7], async (number) => {
      await page.waitForTimeout(700);
      const built = server.nextBuild();
      const start = Date.now();
      writeFileSync(file, original.replace('title = "', `title = "Edit ${number} `));
      await page.waitForEvent("load");
      const title = await page.title();
      if (!title.startsWith(`Edit ${number} `))
        throw new Error("the page reloaded without the edit");
      const delay = (await page.evaluate(whenParsed)) - start;
      // The whole build that follows must not slow the next edit down.
      await built;
      return delay;
    });
  } finally {
    server.stop();
    writeFileSync(file, original);
  }
}

/** @param {Workload[]} workloads their sites must have been built */
export async function pages(workloads) {
  const browser = await launch();
  const columns = [];
  for (const workload of workloads) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
    const figures = {
      ...(await browse(page, workload)),
      "An edit under `serve` reaches the page": await edit(page, workload),
    };
    columns.push({ issues: workload.issues, figures });
    await page.close();
  }
  await browser.close();
  tableBySize("In Chromium", columns);
}
