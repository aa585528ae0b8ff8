// Finding an issue by a few words, or by a ticket.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, searchSite } from "./search-catalog.js";
import { open } from "./support.js";

const site = searchSite();

test("every word must be there, and the last may be unfinished", async (t) => {
  const page = await open(t, site, "index.html");
  const cases = {
    "value lost": ["lastprivate"],
    lastpriv: ["lastprivate"],
    "value zebra": [],
    ValueEnumerator: ["tile"],
    "ftn-7032": ["array"],
    "erfc(x)": ["library"],
    constructor: [],
    "check=fail": [],
    "scope nowait": ["scope"],
  };
  for (const [query, wanted] of Object.entries(cases)) {
    assert.deepEqual((await ask(page, query)).strong, wanted, query);
  }
});

test("a clause comes before the English word", async (t) => {
  const page = await open(t, site, "index.html");
  assert.deepEqual((await ask(page, "if")).strong, ["conditional", "scope"]);
  const { strong } = await ask(page, "to");
  assert.equal(strong[0], "conditional");
  assert.ok(strong.includes("iterator"));
});

test("a ticket is found however it is written, and never by a part of its number", async (t) => {
  const page = await open(t, site, "index.html");
  const cases = {
    "cast-38211": ["delete"],
    "CAST-3821": [],
    PR118342: ["delete"],
    "PR target/118342": ["delete"],
    PR11834: [],
    PR38211: [],
    "https://example.org/bugzilla/show_bug.cgi?id=118342#c3": ["delete"],
    "https://example.org/PR118342": ["delete"],
    "#4711": ["lastprivate"],
    "https://example.org/acc/acc/issues/4711#issuecomment-118342": ["lastprivate"],
    "https://example.org/acc/acc/issues/471": [],
    "https://example.org/other/project/issues/4711": [],
  };
  for (const [query, wanted] of Object.entries(cases)) {
    assert.deepEqual((await ask(page, query)).strong, wanted, query);
  }
});
