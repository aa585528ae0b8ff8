// Each command on small and large catalogs, and a clean build beside Hugo.
import {
  binary,
  mapValues,
  median,
  once,
  race,
  shown,
  table,
  tableBySize,
  typical,
} from "./timing.js";

/**
 * One invented catalog in each of its forms.
 * @typedef {object} Workload
 * @property {number} issues
 * @property {string} catalog
 * @property {string} checkout
 * @property {string} hugo the same issues as a Hugo site
 * @property {string} site where the catalog is built
 * @property {string} issue one of its issues
 * @property {string} toolchain a toolchain that has that issue
 * @property {string} family that toolchain's family
 */

const hugo = process.env.HUGO ?? "hugo";

/** @type {(from: string, to: string) => import("./timing.js").Job} */
export const cleanBuild = (from, to) => ({ command: [binary, "build", from, "-o", to], clean: to });

/**
 * Clean builds of ours and of Hugo's take turns, each straight after its output is deleted. The
 * figure is the median of the pairs' ratios.
 * @param {Workload[]} workloads
 */
export function besideHugo(workloads) {
  const rows = workloads.map(({ issues, catalog, hugo: source, site }) => {
    const theirBuild = {
      command: [hugo, "--quiet", "--source", source],
      clean: `${source}/public`,
    };
    const pairs = Array.from({ length: 5 }, () => ({
      ours: once(cleanBuild(catalog, site)),
      theirs: once(theirBuild),
    }));
    const speeds = pairs.map(({ ours, theirs }) => theirs.ms / ours.ms);
    const range = `${Math.min(...speeds).toFixed(1)} to ${Math.max(...speeds).toFixed(1)}`;
    return [
      `${issues}`,
      shown(typical(pairs.map((pair) => pair.ours))),
      shown(typical(pairs.map((pair) => pair.theirs))),
      `${median(speeds).toFixed(1)}× (${range})`,
      median(pairs.map(({ ours, theirs }) => ours.mib / theirs.mib)).toFixed(2),
    ];
  });
  table([["Issues", "offtarget-site", "Hugo", "Times as fast", "Share of its memory"], ...rows]);
}

/**
 * The cost of each command on one workload.
 * @param {Workload} workload
 */
function timeCommands({ catalog, checkout, site, issue, family, toolchain }) {
  const ours = (/** @type {string[]} */ ...words) => ({ command: [binary, ...words] });
  const inCatalog = (/** @type {string[]} */ ...words) => ours(...words, "--catalog", catalog);
  return race(3, {
    "`build`, nothing changed": ours("build", catalog, "-o", site),
    "`build` of the checkout, clean": cleanBuild(checkout, `${site}-checkout`),
    "`check`": ours("check", catalog),
    "`check --redactions`": ours("check", catalog, "--redactions"),
    "`diff`, site and catalog": ours("diff", site, catalog),
    "`diff`, two sites": ours("diff", site, `${site}-checkout`),
    "`explain`": inCatalog("explain", issue),
    "`report`": inCatalog("report", issue, "--family", family),
    "`report --toolchain`": inCatalog("report", "--toolchain", toolchain),
    "`run --dry-run`": inCatalog("run", "cce0", "mi250x", "--dry-run"),
    "`import`": { ...ours("import", checkout, `${site}-import`), clean: `${site}-import` },
  });
}

/** @param {Workload[]} workloads */
export function commands(workloads) {
  const columns = workloads.map((workload) => {
    return { issues: workload.issues, figures: mapValues(timeCommands(workload), shown) };
  });
  tableBySize("", columns);
}
