// Writes invented findings as an OffTarget checkout, and as a Hugo site of finished Markdown.
import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { Inventor, TARGETS, TOOLCHAINS } from "./invent.js";

/** @typedef {import("./invent.js").Finding} Finding */

/**
 * @param {string} folder
 * @param {Record<string, string | Buffer>} files
 */
export function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** The compilers and machines. JSON is YAML. */
function matrix() {
  /** @type {Record<string, {arch: string, modes: Record<string, object>}>} */
  const machines = {};
  for (const [target, { machine, mode, arch }] of Object.entries(TARGETS)) {
    const entry = {
      target,
      row_key: mode,
      target_name: `${target} (${arch}), mode ${mode}`,
      env: { HSA_XNACK: `${mode % 2}` },
    };
    (machines[machine] ??= { arch, modes: {} }).modes[target] = entry;
  }
  const flags = "-fopenmp --offload-arch={arch}";
  const family = (/** @type {string} */ name) => ({
    name: name.toUpperCase(),
    prelude: `module load ${name}/{cce} rocm/{rocm}`,
    cc: "{root}/bin/cc",
    fc: "{root}/bin/fc",
    flags: { omp: { c: flags, f90: flags } },
    site_public: { "{root}": "${var}" },
  });
  const toolchains = TOOLCHAINS.map(({ id, family, version, targets }) => [
    id,
    {
      family,
      version,
      site_targets: targets,
      modules: { cce: version, rocm: "7.2.0" },
      install: { default: `/opt/${id}` },
    },
  ]);
  const families = Object.fromEntries(
    TOOLCHAINS.map((toolchain) => [toolchain.family, family(toolchain.family)]),
  );
  return {
    "catalog/machines.yaml": JSON.stringify({ machines }, null, 1),
    "catalog/toolchains.yaml": JSON.stringify(
      { families, toolchains: Object.fromEntries(toolchains) },
      null,
      1,
    ),
  };
}

/**
 * @param {string} folder
 * @param {Finding[]} findings
 * @param {Inventor} inventor
 * @param {number} repeats how often each cell ran in each of the four environments
 */
export function writeCheckout(folder, findings, inventor, repeats) {
  const index = ["findings:"];
  const cases = findings.map(
    ({ id, lang, title, summary, outcome, affected, sources: [program, ...controls] }) => {
      const [file, name] = [`${id}.${lang}`, id.replace("/", "--")];
      const paths = controls.map((_, number) => `controls/${name}-${number}.${lang}`);
      const block = [
        "site:",
        `title: ${title}`,
        `summary: ${summary}`,
        ...paths.map((path) => `control: ${path} a line less`),
        "end site",
      ];
      const comment = block.map((line) => `${lang === "c" ? "//" : "!"} ${line}\n`).join("");
      write(join(folder, "data/findings"), {
        [file]: comment + program,
        ...Object.fromEntries(paths.map((path, n) => [path, controls[n]])),
      });
      index.push(
        `  - file: ${file}\n    toolchains: [${affected}]\n    outcome: ${outcome}\n    expected: "bad= 0"`,
      );
      return {
        id: name,
        finding: file,
        affected,
        control: paths[0] && `../../findings/${paths[0]}`,
      };
    },
  );
  const citations = cases.map(({ finding }) => [
    finding,
    [{ text: "5.2 §5.8.3", version: "5.2", section: "5.8.3", quote: inventor.words(20) }],
  ]);
  write(folder, {
    ...matrix(),
    "offtarget-site.toml":
      '[site]\nbase_url = "https://example.org/"\nrepo_url = "https://example.org/owner/catalog"\n',
    "data/findings/index.yaml": `${index.join("\n")}\n`,
    "data/vendor/checks/cases.json": JSON.stringify(cases, null, 1),
    "data/vendor/checks/results-compact/.keep": "",
    "site/inputs/citations.json": JSON.stringify(Object.fromEntries(citations)),
  });
  for (const env of "abcd".repeat(repeats)) {
    /** @type {Record<string, string[]>} */
    const files = {};
    for (const { id, sources, runs } of findings) {
      const shas = sources.map((source) =>
        createHash("sha256").update(source).digest("hex").slice(0, 12),
      );
      for (const { toolchain: tc, target, variant, obs } of runs) {
        const [{ machine, mode }, directory] = [
          TARGETS[target],
          `/tmp/vmorrow/run-${inventor.hex()}`,
        ];
        const facts = {
          case: id.replace("/", "--"),
          variant,
          tc,
          machine,
          mode,
          env,
          sha: shas[variant === "repro" ? 0 : 1],
        };
        const origin = {
          date: `2026-10-${10 + inventor.below(19)}T08:30:00`,
          host: `node${100 + inventor.below(800)}`,
          build_dir: directory,
        };
        const rest = {
          cmd: `fc -fopenmp -O2 ${facts.case}.f90 -o repro`,
          compile_s: 1.9,
          run_s: 0.3,
          obs: obs(directory),
        };
        (files[machine] ??= []).push(`${JSON.stringify({ ...facts, ...origin, ...rest })}\n`);
      }
    }
    for (const [machine, lines] of Object.entries(files)) {
      appendFileSync(
        join(folder, `data/vendor/checks/results-compact/${machine}.${env}.jsonl.gz`),
        gzipSync(lines.join(""), { level: 3 }),
      );
    }
  }
}

/**
 * Hugo gets each issue's text, matrix, commands and sources, and is spared the rows and every other page.
 * @param {string} folder
 * @param {Finding[]} findings
 */
export function writeHugo(folder, findings) {
  write(folder, {
    "hugo.toml":
      'baseURL = "https://example.org/"\ndisableKinds = ["rss", "taxonomy", "term"]\nmarkup.highlight.noClasses = false\n',
    "layouts/single.html": "<!doctype html><h1>{{ .Title }}</h1>{{ .Content }}",
    "layouts/list.html":
      '<!doctype html><ul>{{ range .Pages }}<li><a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}</ul>',
  });
  const fenced = (/** @type {string} */ language, /** @type {string} */ text) =>
    `~~~${language}\n${text}~~~`;
  const targets = Object.keys(TARGETS);
  for (const { id, title, summary, lang, sources, affected } of findings) {
    const rows = TOOLCHAINS.map((toolchain) => [
      toolchain.id,
      ...targets.map((target) =>
        !toolchain.targets.includes(target)
          ? "n/a"
          : affected.includes(toolchain.id)
            ? "fails"
            : "correct",
      ),
    ]);
    const table = [["Compiler", ...targets], Array(targets.length + 1).fill("-"), ...rows].map(
      (cells) => `|${cells.join("|")}|`,
    );
    const commands = [...affected, "other"].map((name) =>
      fenced("bash", `module load ${name}\nfc -fopenmp -O2 repro.${lang} -o repro\n./repro\n`),
    );
    const listings = sources.map((source) => fenced(lang === "c" ? "c" : "fortran", source));
    write(folder, {
      [`content/issues/${id.replace("/", "--")}.md`]: [
        `---\ntitle: ${title}\n---`,
        summary,
        table.join("\n"),
        ...commands,
        ...listings,
      ].join("\n\n"),
    });
  }
}

/**
 * @param {number} count
 * @param {number} seed
 */
export function invent(count, seed) {
  const inventor = new Inventor(seed);
  return {
    inventor,
    findings: Array.from({ length: count }, (_, number) => inventor.finding(number)),
  };
}
