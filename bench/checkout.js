// Writes invented findings as an OffTarget checkout.
import { createHash } from "node:crypto";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { write } from "./files.js";
import { TARGETS, TOOLCHAINS, pageName } from "./invent.js";

/** @typedef {import("./invent.js").Finding} Finding */
/** @typedef {import("./invent.js").Inventor} Inventor */

/** Each cell has a run in each of these. */
export const ENVIRONMENTS = "abcd";
const ROWS_FOLDER = "data/vendor/checks/results-compact";
const SETTINGS = `[site]
base_url = "https://example.org/"
repo_url = "https://example.org/owner/catalog"
`;

/** The text of a JSON file, which will do for a YAML file too. */
const json = (/** @type {unknown} */ value) => JSON.stringify(value, null, 1);

/** What `catalog/machines.yaml` holds. */
function machineSettings() {
  /** @type {Record<string, {arch: string, modes: Record<string, object>}>} */
  const machines = {};
  for (const [target, { machine, mode, arch }] of Object.entries(TARGETS)) {
    machines[machine] ??= { arch, modes: {} };
    machines[machine].modes[target] = {
      target,
      row_key: mode,
      target_name: `${target} (${arch}), mode ${mode}`,
      env: { HSA_XNACK: `${mode % 2}` },
    };
  }
  return { machines };
}

/** What `catalog/toolchains.yaml` holds. */
function toolchainSettings() {
  const flags = "-fopenmp --offload-arch={arch}";
  /** @type {Record<string, object>} */
  const families = {};
  /** @type {Record<string, object>} */
  const toolchains = {};
  for (const { id, family, version, targets } of TOOLCHAINS) {
    families[family] ??= {
      name: family.toUpperCase(),
      prelude: `module load ${family}/{cce} rocm/{rocm}`,
      cc: "{root}/bin/cc",
      fc: "{root}/bin/fc",
      flags: { omp: { c: flags, f90: flags } },
      site_public: { "{root}": "${var}" },
    };
    toolchains[id] = {
      family,
      version,
      site_targets: targets,
      modules: { cce: version, rocm: "7.2.0" },
      install: { default: `/opt/${id}` },
    };
  }
  return { families, toolchains };
}

/** The path of a finding's program in `data/findings/`. */
const programPath = (/** @type {Finding} */ { id, lang }) => `${id}.${lang}`;

/** The paths of a finding's controls in `data/findings/`. */
function controlPaths(/** @type {Finding} */ { id, lang, sources }) {
  return sources.slice(1).map((_, number) => `controls/${pageName(id)}-${number}.${lang}`);
}

/**
 * Writes a finding's controls, and its program under a `site:` comment that describes it.
 * @param {string} folder
 * @param {Finding} finding
 */
function writeSources(folder, finding) {
  const [program, ...controls] = finding.sources;
  const paths = controlPaths(finding);
  const block = [
    "site:",
    `title: ${finding.title}`,
    `summary: ${finding.summary}`,
    ...paths.map((path) => `control: ${path} a line less`),
    "end site",
  ];
  const mark = finding.lang === "c" ? "//" : "!";
  const comment = block.map((line) => `${mark} ${line}\n`).join("");
  const files = { [programPath(finding)]: comment + program };
  for (const [number, path] of paths.entries()) files[path] = controls[number];
  write(join(folder, "data/findings"), files);
}

/** A finding's lines in `index.yaml`. */
const indexEntry = (/** @type {Finding} */ finding) => `  - file: ${programPath(finding)}
    toolchains: [${finding.affected}]
    outcome: ${finding.outcome}
    expected: "bad= 0"
`;

/** A finding's entry in `cases.json`. */
function caseEntry(/** @type {Finding} */ finding) {
  const [firstControl] = controlPaths(finding);
  return {
    id: pageName(finding.id),
    finding: programPath(finding),
    affected: finding.affected,
    control: firstControl && `../../findings/${firstControl}`,
  };
}

/**
 * What `citations.json` holds: one passage for each finding.
 * @param {Finding[]} findings
 * @param {Inventor} inventor
 */
function citations(findings, inventor) {
  const place = { text: "5.2 §5.8.3", version: "5.2", section: "5.8.3" };
  /** @type {Record<string, object[]>} */
  const byProgram = {};
  for (const finding of findings) {
    byProgram[programPath(finding)] = [{ ...place, quote: inventor.words(20) }];
  }
  return byProgram;
}

const shaOf = (/** @type {string} */ source) =>
  createHash("sha256").update(source).digest("hex").slice(0, 12);

/**
 * A row for each run of a finding, with the private names and paths that raw rows have.
 * @param {Finding} finding
 * @param {string} env
 * @param {Inventor} inventor
 */
function rowsOf({ id, sources, runs }, env, inventor) {
  const name = pageName(id);
  const [programSha, controlSha] = sources.map(shaOf);
  return runs.map(({ toolchain, target, variant, obs }) => {
    const directory = `/tmp/vmorrow/run-${inventor.hex()}`;
    return {
      case: name,
      variant,
      tc: toolchain,
      machine: TARGETS[target].machine,
      mode: TARGETS[target].mode,
      env,
      sha: variant === "repro" ? programSha : controlSha,
      date: `2026-10-${10 + inventor.below(19)}T08:30:00`,
      host: `node${100 + inventor.below(800)}`,
      build_dir: directory,
      cmd: `fc -fopenmp -O2 ${name}.f90 -o repro`,
      compile_s: 1.9,
      run_s: 0.3,
      obs: obs(directory),
    };
  });
}

/**
 * Appends a row for each run in one environment, to a file for each machine.
 * @param {string} folder
 * @param {Finding[]} findings
 * @param {string} env
 * @param {Inventor} inventor
 */
function appendRows(folder, findings, env, inventor) {
  /** @type {Record<string, string[]>} */
  const linesByMachine = {};
  for (const row of findings.flatMap((finding) => rowsOf(finding, env, inventor))) {
    linesByMachine[row.machine] ??= [];
    linesByMachine[row.machine].push(`${JSON.stringify(row)}\n`);
  }
  for (const [machine, lines] of Object.entries(linesByMachine)) {
    const file = join(folder, ROWS_FOLDER, `${machine}.${env}.jsonl.gz`);
    appendFileSync(file, gzipSync(lines.join(""), { level: 3 }));
  }
}

/**
 * @param {string} folder
 * @param {Finding[]} findings
 * @param {Inventor} inventor
 * @param {number} repeats how often each cell ran in each environment
 */
export function writeCheckout(folder, findings, inventor, repeats) {
  for (const finding of findings) writeSources(folder, finding);
  write(folder, {
    "catalog/machines.yaml": json(machineSettings()),
    "catalog/toolchains.yaml": json(toolchainSettings()),
    "offtarget-site.toml": SETTINGS,
    "data/findings/index.yaml": `findings:\n${findings.map(indexEntry).join("")}`,
    "data/vendor/checks/cases.json": json(findings.map(caseEntry)),
    "site/inputs/citations.json": JSON.stringify(citations(findings, inventor)),
    [`${ROWS_FOLDER}/.keep`]: "",
  });
  for (const env of ENVIRONMENTS.repeat(repeats)) appendRows(folder, findings, env, inventor);
}
