// Pasting a clause, a directive or a whole source file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parse } from "smol-toml";
import { ask, searchSite } from "./search-catalog.js";
import { open } from "./support.js";

const site = searchSite();
const FILE = `
module solver
  ! #pragma omp tile sizes(4), some day
contains
  subroutine step(secret_rho)
    !$omp target teams distribute parallel do &
    !$omp& lastprivate(last)
    print *, "error: no !$omp scope here"
    !$omp target exit data map(delete: secret_rho)
  end subroutine
end module
`;

test("the browser reads every spelling as the build does", async (t) => {
  const page = await open(t, site, "canuse.html");
  const spellings = parse(readFileSync("tests/cli/constructs/spellings.toml", "utf8")).case;
  assert.ok(spellings.length > 20);
  for (const { name, model, constructs, source } of spellings) {
    const found = await page.evaluate((text) => {
      const reader = window.offtargetDirectiveReader(window.offtargetVocabulary);
      const directives = reader.inSource(text);
      const names = directives.flatMap((directive) => [
        ...(directive.parts.length > 0 ? [`dir:${directive.parts.join(" ")}`] : []),
        ...reader.clauseNames(directive).map((clause) => `clause:${clause}`),
      ]);
      return { model: directives[0]?.model, constructs: [...new Set(names)].join(", ") };
    }, source);
    assert.deepEqual(found, { model, constructs }, name);
  }
});

test("a clause or a directive finds the issues that are about it, and no others", async (t) => {
  const page = await open(t, site, "index.html");
  const cases = {
    "map(delete: rho)": ["delete"],
    "map(delete:)": ["delete"],
    "MAP(ALWAYS, DELETE: a(1:n))": ["delete"],
    "#pragma omp target exit data map(delete: a)": ["delete"],
    '_Pragma("omp target exit data map(delete: a)")': ["delete"],
    "omp scope": ["scope"],
    "#pragma omp scope private(x)": ["scope"],
    "!$omp target teams distribute parallel do lastprivate(x) collapse(2)": ["lastprivate"],
    "#pragma omp target update from(iterator(i = 0:n): a[i])": ["iterator"],
    "#pragma omp target update from(a)": [],
    "#pragma omp parallel for lastprivate(x) reduction(+: y)": [],
    "#pragma omp target map(tofrom: delete)": [],
    "#pragma acc exit data delete(a)": [],
    "// #pragma omp scope\nint x;": [],
  };
  for (const [code, wanted] of Object.entries(cases)) {
    assert.deepEqual((await ask(page, code)).strong, wanted, code);
  }
});

test("a file lists its issues with the reader's line and the workaround", async (t) => {
  const page = await open(t, site, "index.html");
  assert.deepEqual((await ask(page, FILE)).strong.sort(), ["delete", "lastprivate"]);
  const hit = await page.locator("#issues .hit", { hasText: "Workaround" }).innerText();
  assert.match(hit, /Your line 9:\s+!\$omp target exit data map\(delete: secret_rho\)/);
  assert.match(hit, /Use release <b>twice<\/b>\./);
});

test("the closest issue comes first, and what the reader lacks is said", async (t) => {
  const page = await open(t, site, "index.html");
  const code = "#pragma omp scope\n{}\n#pragma omp target exit data map(delete: a)\n";
  assert.deepEqual((await ask(page, code)).strong, ["delete", "scope"]);
  assert.match(await page.innerText("#issues > li:last-child .hit"), /also involves reduction/);
});

test("pasted code honours the release and GPU filters", async (t) => {
  const onRelease = await open(t, site, "index.html?vers=a2");
  assert.deepEqual((await ask(onRelease, FILE)).strong, ["lastprivate"]);
  const onGpu = await open(t, site, "index.html?tg=t2");
  assert.deepEqual((await ask(onGpu, FILE)).strong, []);
});

test("a file stays in the browser: its link has only the constructs", async (t) => {
  const page = await open(t, site, "index.html");
  const { strong } = await ask(page, FILE);
  assert.doesNotMatch(page.url(), /secret|solver/);
  const shared = new URL(page.url()).searchParams.get("q");
  assert.deepEqual((await ask(page, shared)).strong, strong);
});
