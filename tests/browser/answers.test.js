// The list, the comparison and can-I-use against the runs of a random catalog, over many random
// choices. The right answers are worked out here from the runs, by the rules of the manual.
import assert from "node:assert/strict";
import { test } from "node:test";
import { RUNS, TARGETS, siteOf, visit } from "./answers-catalog.js";
import { linked, listed, open } from "./support.js";

let seed = Number(process.env.SEED ?? 2027);
/** A number from 0 up to 1, by the Park-Miller generator. */
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const pick = (items) => items[Math.floor(random() * items.length)];
const some = (items, share) => items.filter(() => random() < share);

/** In the order of their versions. */
const TOOLCHAINS = [
  ...["a1", "a2", "a3", "a4"].map((id) => ({ id, family: "a", release: id, targets: [0, 1] })),
  { id: "b1", family: "b", release: "b1", targets: [0, 1, 2] },
  { id: "b1x", family: "b", release: "b1", targets: [2] },
];
const RELEASES = TOOLCHAINS.filter(({ id, release }) => id === release);
const CLAUSES = ["private", "firstprivate", "map"];

function inventIssues() {
  const issues = [];
  for (let number = 0; number < 60; number++) {
    const lang = pick(["c", "f90"]);
    const results = {};
    for (const { id, family, targets } of TOOLCHAINS) {
      if (family === "b" && lang !== "c") continue;
      const letterOn = (target) => (targets.includes(target) ? pick("...SSSPPPPPOIRFM") : ".");
      results[id] = [0, 1, 2].map(letterOn).join("");
    }
    const heads = issues.filter((issue) => !issue.sameAs);
    const sameAs = random() < 0.35 ? pick(heads)?.id : undefined;
    const outcome = pick(["wrong_answer", "rejected"]);
    issues.push({ id: `i${number}`, lang, results, outcome, clause: pick(CLAUSES), sameAs });
  }
  return issues;
}

const issues = inventIssues();
const heads = issues.filter((issue) => !issue.sameAs);
const groupOf = (head) => [head, ...issues.filter((issue) => issue.sameAs === head.id)];
const headOf = (id) => issues.find((issue) => issue.id === id).sameAs ?? id;
const ids = (chosen) => chosen.map((issue) => issue.id).sort();
const site = siteOf(issues);

const runsOf = (issue, toolchain, target) => RUNS[issue.results[toolchain.id]?.[target] ?? "."];

/** "issue", "other", "correct" or "none". Of a release's two builds, the worse stands. */
function resultOf(issue, { release }, target) {
  const builds = TOOLCHAINS.filter((toolchain) => toolchain.release === release);
  const runs = builds.map((toolchain) => runsOf(issue, toolchain, target));
  if (runs.some(({ symptom }) => symptom > 0)) return "issue";
  if (runs.some(({ other }) => other > 0)) return "other";
  return runs.some(({ pass }) => pass > 0) ? "correct" : "none";
}

/** The earlier releases of a toolchain's family, the nearest first. */
function earlierThan(toolchain) {
  const at = RELEASES.findIndex(({ release }) => release === toolchain.release);
  const earlier = RELEASES.slice(0, at).filter(({ family }) => family === toolchain.family);
  return earlier.reverse();
}

function regressed(issue, toolchain, target) {
  const before = earlierThan(toolchain).map((release) => resultOf(issue, release, target));
  return before.find((result) => result !== "none") === "correct";
}

/** The heads that a list with every status has for some choices. */
function wantedList({ vers = [], tg = [], langs = [], kinds = [], stages = [], reg = [] }) {
  const allows = (chosen, value) => chosen.length === 0 || chosen.includes(value);
  const failsAsChosen = (issue) =>
    TOOLCHAINS.some((toolchain) =>
      TARGETS.some(
        ({ id }, target) =>
          allows(vers, toolchain.id) &&
          allows(tg, id) &&
          runsOf(issue, toolchain, target).symptom > 0 &&
          (reg.length === 0 || regressed(issue, toolchain, target)),
      ),
    );
  const passes = (issue) => {
    const isRefused = issue.outcome === "rejected";
    return (
      allows(langs, issue.lang) &&
      allows(kinds, isRefused ? "unsupported" : "incorrect") &&
      allows(stages, isRefused ? "compile" : "run") &&
      (vers.length + tg.length + reg.length === 0 || failsAsChosen(issue))
    );
  };
  return ids(heads.filter((head) => groupOf(head).some(passes)));
}

function randomChoices() {
  const toolchains = TOOLCHAINS.map(({ id }) => id);
  return {
    vers: some(toolchains, 0.2),
    tg: some(["t1", "t2", "t3"], 0.25),
    langs: some(["c", "f90"], 0.3),
    kinds: some(["incorrect", "unsupported"], 0.2),
    stages: some(["run", "compile"], 0.2),
    reg: some(["1"], 0.3),
  };
}

test("the list has what the runs say, and a box's count is what ticking it gives", async (t) => {
  const page = await open(t, site, "index.html");
  const sizes = new Set();
  for (let round = 0; round < 120; round++) {
    const choices = randomChoices();
    // With a release chosen, the default must be every status.
    const query = new URLSearchParams({ ...choices, st: choices.vers.length > 0 ? "" : "all" });
    await visit(page, query);
    const wanted = wantedList(choices);
    assert.deepEqual((await listed(page)).sort(), wanted, String(query));
    sizes.add(wanted.length);

    const { promised, given } = await page.evaluate((share) => {
      const boxes = document.querySelectorAll("#filters input:not(:checked)");
      const box = boxes[Math.floor(share * boxes.length)];
      const promised = Number(box.parentElement.querySelector("small").textContent);
      box.click();
      return { promised, given: document.querySelectorAll("#issues > li").length };
    }, random());
    assert.equal(promised, given, page.url());
  }
  assert.ok(sizes.size > 10, "the choices give lists of many lengths");
});

test("a release has one number of issues and one of regressions, on every page", async (t) => {
  const page = await open(t, site, "index.html");
  for (const { id } of TOOLCHAINS) {
    const data = JSON.parse(site.read(`data/compilers/${id}.json`));
    const regressions = wantedList({ vers: [id], reg: ["1"] });
    assert.deepEqual(data.fails.sort(), wantedList({ vers: [id] }));
    assert.deepEqual(data.regressions.sort(), regressions);
    await page.goto(`${site.url}compilers/${id}.html`);
    assert.deepEqual((await linked(page, "#broke ~ ul li > a")).map(headOf).sort(), regressions);
    await page.goto(`${site.url}compilers/index.html`);
    const row = page.locator(`tr:has(a[href$='/${id}.html']) .regressions`);
    assert.equal(await row.innerText(), String(regressions.length));
  }
});

/** Whether the passes of one release rule out the failure that another has on a target. */
function rulesOut(issue, passing, failing, target) {
  const builds = ({ release }) => TOOLCHAINS.filter((toolchain) => toolchain.release === release);
  const total = (release, kind) =>
    builds(release).reduce((sum, build) => sum + runsOf(issue, build, target)[kind], 0);
  return builds(failing).every((build) => {
    const { symptom, pass } = runsOf(issue, build, target);
    return symptom === 0 || (pass / (symptom + pass)) ** total(passing, "pass") <= 0.1;
  });
}

function upgradeOf(issue, from, to, target) {
  const change = [from, to].map((release) => resultOf(issue, release, target)).join(" to ");
  if (change === "issue to correct") {
    const lastFailing = earlierThan(to).find((each) => resultOf(issue, each, target) === "issue");
    const failures = [from, lastFailing ?? from];
    return failures.every((failing) => rulesOut(issue, to, failing, target)) ? "fixed" : "unsure";
  }
  const applies = ({ family }) => family === "a" || issue.lang === "c";
  if (change === "correct to correct" || !(applies(from) || applies(to))) return undefined;
  const groups = {
    "correct to issue": "newly",
    "correct to other": "otherwise",
    "issue to issue": "still",
  };
  return groups[change] ?? "unsure";
}

test("the comparison has what the runs say, and links the program that changed", async (t) => {
  const CAUTIOUS_FIRST = ["newly", "otherwise", "still", "unsure", "fixed"];
  const page = await open(t, site, "compare.html");
  const seen = new Set();
  for (let round = 0; round < 40; round++) {
    const [from, to] = [pick(RELEASES), pick(RELEASES)];
    const shared = from.targets.filter((target) => to.targets.includes(target));
    const only = pick([undefined, ...shared]);
    const targets = only === undefined ? shared : [only];
    const query = new URLSearchParams({ from: from.id, to: to.id, tg: TARGETS[only]?.id ?? "" });
    await visit(page, query);
    const groupOn = (head, target) => {
      const upgrades = groupOf(head).map((issue) => upgradeOf(issue, from, to, target));
      return CAUTIOUS_FIRST.find((group) => upgrades.includes(group));
    };
    for (const group of CAUTIOUS_FIRST) {
      const wanted = heads.filter((head) => targets.some((at) => groupOn(head, at) === group));
      const links = await linked(page, `#${group} li a`);
      assert.deepEqual([...new Set(links.map(headOf))].sort(), ids(wanted), `${query} ${group}`);
      for (const issue of issues.filter(({ id }) => links.includes(id))) {
        const didChange = targets.some((target) => upgradeOf(issue, from, to, target) === group);
        assert.ok(didChange, `${query}: ${issue.id} is not ${group}`);
        seen.add(group);
      }
    }
  }
  assert.equal(seen.size, CAUTIOUS_FIRST.length, "every group had entries");
});

test("the table of neighbours has the numbers of the comparisons that it links to", async (t) => {
  const page = await open(t, site, "compare.html");
  const rows = await page.locator(".upgrades tbody tr").all();
  assert.equal(rows.length, 3);
  for (const row of rows) {
    await visit(page, (await row.locator("th a").getAttribute("href")).split("?")[1]);
    const counts = await page.locator("#groups h2 small").allInnerTexts();
    assert.deepEqual(await row.locator(".number").allInnerTexts(), counts);
  }
});

test("a construct's matrix has what the runs of the programs about it say", async (t) => {
  const page = await open(t, site, "canuse.html");
  for (const clause of CLAUSES) {
    await page.goto(`${site.url}constructs/clause.${clause}.html`);
    const shown = await page
      .locator(".matrix")
      .first()
      .locator("tbody td")
      .evaluateAll((cells) =>
        cells.map(({ dataset }) =>
          [dataset.issues, dataset.otherwise, dataset.tested].map((count) => Number(count ?? 0)),
        ),
      );
    const groups = heads.map((head) => groupOf(head).filter((issue) => issue.clause === clause));
    const wanted = TOOLCHAINS.flatMap((toolchain) =>
      TARGETS.map((_, target) => {
        const has = (group, kind) => group.some((issue) => runsOf(issue, toolchain, target)[kind]);
        return [
          groups.filter((group) => has(group, "symptom")).length,
          groups.filter((group) => !has(group, "symptom") && has(group, "other")).length,
          groups.filter((group) => ["symptom", "other", "pass"].some((k) => has(group, k))).length,
        ];
      }),
    );
    assert.deepEqual(shown, wanted, clause);
  }
});
