// Fails if two built sites differ in any status, regression or state of a cell.
// usage: node same-verdicts.js SITE SITE
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{cells: {state: string}[]}} Program */

/** @param {string} site */
function verdicts(site) {
  const folder = join(site, "data/issues");
  return readdirSync(folder).map((name) => {
    /** @type {Program & {status: string, regression: boolean, controls: Program[]}} */
    const issue = JSON.parse(readFileSync(join(folder, name), "utf8"));
    const states = [issue, ...issue.controls].map(({ cells }) => cells.map((cell) => cell.state));
    return { name, status: issue.status, regression: issue.regression, states };
  });
}

const [before, after] = process.argv.slice(2).map(verdicts);
assert.ok(before.length > 0);
assert.deepEqual(after, before);
console.log(`the verdicts of ${before.length} issues are the same`);
