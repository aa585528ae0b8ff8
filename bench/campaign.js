// What `run`, a suite and run.sh add to building and running small programs with this machine's cc.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { cleanBuild } from "./commands.js";
import { write } from "./files.js";
import { binary, mapValues, once, race, tableBySize } from "./timing.js";

/** Writes a catalog of tiny programs, each of which reports a wrong answer when cc builds it. */
function writeCatalog(/** @type {string} */ folder, /** @type {number} */ issues) {
  const version = execFileSync("cc", ["-dumpversion"], { encoding: "utf8" }).trim();
  const config = `format = 1
    site.title = "Campaign"
    [[targets]]
    id = "cpu"
    gpu = "CPU"
    isa = "host"
    memory = "shared"
    short = "CPU"
    machine = "here"
    mode = 0
    [[families]]
    id = "system"
    name = "System"
    version_command = "cc -dumpversion"
    compile.omp.c = "cc"
    [[toolchains]]
    id = "cc"
    family = "system"
    version = "${version}"
    targets = ["cpu"]`;
  write(folder, { "catalog.toml": config });
  for (let n = 0; n < issues; n++) {
    write(join(folder, `issues/i${n}`), {
      "issue.md": '+++\noutcome = "wrong_answer"\n+++\n',
      "repro.c": '#include <stdio.h>\nint main(void) { puts("check=fail"); }\n',
    });
  }
}

/**
 * The cost of each way to run all the programs of a catalog.
 * @param {string} scratch
 * @param {number} issues
 */
function timeCampaign(scratch, issues) {
  const catalog = join(scratch, `campaign${issues}`);
  const site = `${catalog}-site`;
  const run = (/** @type {string[]} */ ...options) => ({
    command: [binary, "run", "cc", "cpu", "--catalog", catalog, ...options],
    clean: join(catalog, "rows"),
  });
  /** A job that runs a shell line, in `scratch`, with each file of a glob as `$file`. */
  const forEachFile = (/** @type {string} */ glob, /** @type {string} */ line) => ({
    command: ["bash", "-c", `cd "$0" && for file in ${glob}; do ${line}; done; true`, scratch],
  });

  // The site has a suite only once the catalog has failing rows.
  writeCatalog(catalog, issues);
  once(run());
  once(cleanBuild(catalog, site));
  return race(3, {
    "cc and the program alone": forEachFile(
      `${catalog}/issues/*/repro.c`,
      'cc -O2 "$file" -o repro && ./repro',
    ),
    "`run`, one at a time": run("-j", "1"),
    "`run`": run(),
    "The suite": { command: ["bash", join(site, "suites/system.sh"), "cc", "cpu"], status: 1 },
    "Each `run.sh`": forEachFile(`${site}/files/*/run.sh`, 'bash "$file" cc cpu'),
  });
}

/** @param {string} scratch */
export function campaign(scratch) {
  const columns = [5, 40].map((issues) => {
    const costs = timeCampaign(scratch, issues);
    return { issues, figures: mapValues(costs, ({ ms }) => `${Math.round(ms / issues)} ms`) };
  });
  tableBySize("For each program", columns);
}
