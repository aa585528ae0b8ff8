// The benchmark behind docs/speed.md.
// usage: node bench/run.js [--seed N] [--issues 330,3300] [PART...]
// The parts are hugo, commands, extremes, campaign and pages. The default is all, with a new seed.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { campaign } from "./campaign.js";
import { besideHugo, cleanBuild, commands } from "./commands.js";
import { ENVIRONMENTS, writeCheckout } from "./checkout.js";
import { extremes } from "./extremes.js";
import { writeHugo } from "./hugo.js";
import { invent } from "./invent.js";
import { pages } from "./pages.js";
import { binary, once } from "./timing.js";

const { values, positionals } = parseArgs({
  options: {
    seed: { type: "string", default: `${Date.now() % 1e6}` },
    issues: { type: "string", default: "330,3300" },
  },
  allowPositionals: true,
});
const wanted = (/** @type {string} */ part) =>
  positionals.length === 0 || positionals.includes(part);
const scratch = mkdtempSync(join(tmpdir(), "offtarget-bench-"));

/**
 * Prints how large an invented catalog is.
 * @param {import("./invent.js").Finding[]} findings
 */
function printSize(findings) {
  let rows = 0;
  let lines = 0;
  for (const { runs, sources } of findings) {
    rows += ENVIRONMENTS.length * runs.length;
    lines += sources.join("").split("\n").length - 1;
  }
  console.log(`${findings.length} issues: ${rows} rows, ${lines} lines of source`);
}

/**
 * Invents a catalog, writes it in each of its forms, and builds its site.
 * @param {number} issues
 * @returns {import("./commands.js").Workload}
 */
function workload(issues) {
  const [checkout, catalog, hugo, site] = ["checkout", "catalog", "hugo", "site"].map((name) =>
    join(scratch, `${name}${issues}`),
  );
  const { findings, inventor } = invent(issues, Number(values.seed));
  writeCheckout(checkout, findings, inventor, 1);
  writeHugo(hugo, findings);
  once({ command: [binary, "import", checkout, catalog] });
  once(cleanBuild(catalog, site));
  printSize(findings);
  const { id: issue, family, affected } = findings[0];
  return { issues, checkout, catalog, hugo, site, issue, family, toolchain: affected[0] };
}

try {
  console.log(`${cpus().length} × ${cpus()[0].model}, seed ${values.seed}`);
  const workloads = values.issues.split(",").map(Number).map(workload);
  if (wanted("hugo")) besideHugo(workloads);
  if (wanted("commands")) commands(workloads);
  if (wanted("extremes")) {
    const { findings, inventor } = invent(workloads[0].issues, Number(values.seed));
    writeCheckout(join(scratch, "more-rows"), findings, inventor, 10);
    extremes(scratch, workloads[0], join(scratch, "more-rows"));
  }
  if (wanted("campaign")) campaign(scratch);
  if (wanted("pages")) await pages(workloads);
} finally {
  rmSync(scratch, { recursive: true });
}
