// What `run`, a suite and run.sh add to building and running small programs with this machine's cc.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { cleanBuild } from "./commands.js";
import { write } from "./content.js";
import { binary, once, race, table } from "./timing.js";

/** A catalog of wrong answers that cc shows. */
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

/** @param {string} scratch */
export function campaign(scratch) {
  const sizes = [5, 40];
  const results = sizes.map((issues) => {
    const catalog = join(scratch, `campaign${issues}`);
    const site = `${catalog}-site`;
    writeCatalog(catalog, issues);
    const run = (/** @type {string[]} */ ...options) => ({
      command: [binary, "run", "cc", "cpu", "--catalog", catalog, ...options],
      clean: join(catalog, "rows"),
    });
    once(run());
    once(cleanBuild(catalog, site));
    const forEach = (/** @type {string} */ files, /** @type {string} */ line) => ({
      command: ["bash", "-c", `cd "$0" && for file in ${files}; do ${line}; done; true`, scratch],
    });
    return race(3, {
      "cc and the program alone": forEach(
        `${catalog}/issues/*/repro.c`,
        'cc -O2 "$file" -o repro && ./repro',
      ),
      "`run`, one at a time": run("-j", "1"),
      "`run`": run(),
      "The suite": { command: ["bash", join(site, "suites/system.sh"), "cc", "cpu"], status: 1 },
      "Each `run.sh`": forEach(`${site}/files/*/run.sh`, 'bash "$file" cc cpu'),
    });
  });
  const names = /** @type {(keyof (typeof results)[0])[]} */ (Object.keys(results[0]));
  const each = (/** @type {(typeof names)[0]} */ name) =>
    results.map((result, at) => `${Math.round(result[name].ms / sizes[at])} ms`);
  table([
    ["For each program", ...sizes.map((issues) => `${issues} issues`)],
    ...names.map((name) => [name, ...each(name)]),
  ]);
}
