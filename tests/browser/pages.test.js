// What holds for every kind of page: it is accessible, narrow enough and readable without scripts,
// and has no dead link.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import axe from "axe-core";
import { build, host, listed, moreCatalogs, open, varied } from "./support.js";

const own = build(".");
const sample = await host(varied());
const KINDS = [
  [own, "index.html?q=error"],
  [own, "issues/malloc--afar-device-malloc-in-kernel-corrupts-records.html#cell-afar-mi300a-u"],
  [own, "issues/nested--afar-cce-c-update-struct-and-member-rejected.html"],
  [own, "compilers/index.html"],
  [own, "method.html"],
  ...[
    "index.html?st=all",
    "issues/race.html#cell-a2-t1",
    "issues/twin.html",
    "issues/mended.html#L3",
    "issues/mistaken.html",
    "compilers/a2.html",
    "compare.html?from=a1&to=a2",
    "canuse.html",
    "constructs/clause.map.delete.html",
    "changes.html",
    "about.html",
    "no/such/page.html",
  ].map((path) => [sample, path]),
];
const unfold = (page) =>
  page.evaluate(() => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 1280],
  ["light", 360],
]) {
  test(`axe finds nothing, and no page is too wide: ${colorScheme}, ${width} px`, async (t) => {
    const faults = [];
    for (const [site, path] of KINDS) {
      const page = await open(t, site, path, { colorScheme, viewport: { width, height: 800 } });
      if (path.includes("?q=")) await page.locator(".hit").first().waitFor();
      await unfold(page);
      await page.evaluate(axe.source);
      const options = { preload: false, rules: { "target-size": { enabled: true } } };
      const { violations } = await page.evaluate((given) => window.axe.run(given), options);
      faults.push(
        ...violations.map(
          ({ id, nodes }) => `${path}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
        ),
      );
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
        faults.push(`${path} is too wide`);
      await page.close();
    }
    assert.deepEqual(faults, []);
  });
}

test("with scripts off, pages are whole and show no dead control", async (t) => {
  const page = await open(t, sample, "index.html", { javaScriptEnabled: false });
  assert.deepEqual(await listed(page), ["race", "mended"]);
  for (const path of ["index.html", "compare.html", "canuse.html", "issues/race.html"]) {
    await page.goto(sample.url + path);
    assert.equal(
      await page.locator("main :is(button, input, select, textarea):visible").count(),
      0,
      path,
    );
  }
  await page.click("a[href='#cell-a2-t2']");
  assert.match(await page.locator(".panel:visible").innerText(), /sum=17/);
  await page.goto(`${sample.url}issues/old--race.html`, { waitUntil: "commit" });
  await page.waitForURL(/\/race\.html$/);
});

for (const catalog of [".", "examples/llvm-host", "varied", ...moreCatalogs]) {
  test(`no link or anchor is dead: ${catalog}`, async (t) => {
    const site = build(catalog === "varied" ? varied() : catalog);
    const paths = readdirSync(site.folder, { recursive: true }).filter((path) =>
      path.endsWith(".html"),
    );
    const tab = await open(t, site, "index.html");
    const parse = (html) => {
      const all = [
        ...new DOMParser()
          .parseFromString(html, "text/html")
          .querySelectorAll("[id], [href], [src]"),
      ];
      const values = (name) =>
        all.map((element) => element.getAttribute(name)).filter((value) => value !== null);
      return { ids: values("id"), links: [...values("href"), ...values("src")] };
    };
    const pages = new Map();
    for (const path of paths)
      pages.set(new URL(path, site.url).pathname, await tab.evaluate(parse, site.read(path)));
    for (const [from, { ids, links }] of pages) {
      assert.equal(new Set(ids).size, ids.length, `an id stands twice in ${from}`);
      for (const link of links.filter((each) => !/^(https?:|data:|\/)/.test(each))) {
        const url = new URL(link, `file://${from}`);
        assert.ok(existsSync(url), `${link} in ${from}`);
        assert.ok(
          !url.hash || pages.get(url.pathname).ids.includes(url.hash.slice(1)),
          `${link} in ${from}`,
        );
      }
    }
    assert.ok(pages.size > 10);
  });
}

test("the 404 page is styled and leads home from any depth", async (t) => {
  const page = await open(t, sample, "a/b/c/d.html");
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).marginTop), "0px");
  await page.click("a.brand");
  assert.equal(page.url(), `${sample.url}index.html`);
});

test("feeds and the sitemap are well-formed", async (t) => {
  const page = await open(t, sample, "index.html");
  for (const path of ["atom.xml", "feeds/a.xml", "sitemap.xml"]) {
    const parse = (xml) =>
      new DOMParser().parseFromString(xml, "text/xml").querySelector("parsererror")?.textContent;
    assert.equal(await page.evaluate(parse, sample.read(path)), undefined);
  }
});
