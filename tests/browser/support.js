// Builds sites with the real binary, and opens them in Chromium.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import assert from "node:assert/strict";
import { launch } from "../../tools/chromium.js";

export const binary = process.env.OFFTARGET_SITE ?? "target/debug/offtarget-site";
/** Further catalogs for the tests that hold for any, separated by colons. */
export const moreCatalogs = process.env.MORE_CATALOGS?.split(":").filter(Boolean) ?? [];

const scratch = mkdtempSync(join(tmpdir(), "offtarget-browser-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** A copy of the catalog that has every kind of page. */
export function varied() {
  const folder = mkdtempSync(join(scratch, "catalog-"));
  cpSync("tests/fixtures/varied", folder, { recursive: true });
  cpSync("tests/fixtures/catalog.toml", join(folder, "catalog.toml"));
  return folder;
}

export function build(catalog, ...options) {
  const folder = mkdtempSync(join(scratch, "site-"));
  execFileSync(binary, ["build", catalog, "-o", folder, ...options], { stdio: "pipe" });
  return {
    folder,
    url: `${pathToFileURL(folder)}/`,
    read: (path) => readFileSync(join(folder, path), "utf8"),
  };
}

/** Builds a catalog for a sub-path, and serves it there as a static host would. */
export async function host(catalog) {
  const types = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
  };
  const server = createServer().listen(0, "127.0.0.1").unref();
  await new Promise((resolve) => server.once("listening", resolve));
  const url = `http://127.0.0.1:${server.address().port}/some/path/`;
  const site = build(catalog, "--base-url", url);
  server.on("request", (request, response) => {
    const path = decodeURIComponent(new URL(request.url, url).pathname);
    try {
      const body = site.read(path.split("/some/path/")[1]);
      response.writeHead(200, { "content-type": types[extname(path)] ?? "text/plain" }).end(body);
    } catch {
      response.writeHead(404, { "content-type": "text/html" }).end(site.read("404.html"));
    }
  });
  return { ...site, url };
}

/**
 * Opens a page in a new tab. The test fails if a script throws, a file does not load, or anything
 * outside the site is asked for.
 */
export async function open(t, site, path, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "request",
    (request) => request.url().startsWith(site.url) || faults.push(`asked for ${request.url()}`),
  );
  page.on("requestfailed", (request) => {
    if (request.failure().errorText !== "net::ERR_ABORTED")
      faults.push(`cannot load ${request.url()}`);
  });
  page.on("response", (response) => {
    if (!response.ok() && !response.request().isNavigationRequest())
      faults.push(`cannot load ${response.url()}`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(site.url + path);
  return page;
}

/** The page names of the issues that some links lead to. */
export const linked = (page, selector) =>
  page
    .locator(selector)
    .evaluateAll((links) => links.map((link) => link.pathname.match(/([^/]+)\.html$/)[1]));

export const listed = (page) => linked(page, "#issues > li > div > a");

export async function search(page, text) {
  await page.fill("#q", text);
  await page.locator("#count", { hasText: " of " }).waitFor();
  return listed(page);
}
