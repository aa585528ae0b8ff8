// Invents findings from a seed, in the proportions of the live catalog: three quarters are Fortran,
// and each has about 170 lines of source and 135 rows.

/** @typedef {{id: string, family: string, version: string, targets: string[]}} Toolchain */
/** @typedef {(directory: string) => string} Output makes the `obs` of a run in that directory */
/** @typedef {{toolchain: string, target: string, variant: string, obs: Output}} Run */
/**
 * @typedef {object} Finding
 * @property {string} id
 * @property {string} title
 * @property {string} summary
 * @property {string} outcome
 * @property {"c" | "f90"} lang
 * @property {string[]} sources the program, then its controls
 * @property {string} family the one that has the finding
 * @property {string[]} affected the toolchains of that family that have it
 * @property {Run[]} runs
 */

/** @type {Record<string, {machine: string, mode: number, arch: string}>} */
export const TARGETS = {
  "mi300a-u": { machine: "granite", mode: 1, arch: "gfx942" },
  "mi300a-c": { machine: "granite", mode: 0, arch: "gfx942" },
  mi250x: { machine: "basalt", mode: 0, arch: "gfx90a" },
  mi300x: { machine: "gneiss", mode: 0, arch: "gfx942" },
  mi350x: { machine: "schist", mode: 0, arch: "gfx950" },
  "a100-s": { machine: "marble", mode: 0, arch: "sm_80" },
  "a100-m": { machine: "marble", mode: 2, arch: "sm_80" },
};
const ALL = Object.keys(TARGETS);
const FAMILIES = [
  { family: "afar", versions: ["24.3.0"], targets: ALL.slice(0, 5) },
  { family: "cce", versions: ["19.0.0", "20.0.2", "21.0.3", "21.0.4"], targets: ALL.slice(0, 3) },
  { family: "nvhpc", versions: ["25.11", "26.9"], targets: ALL.slice(5) },
  { family: "gcc", versions: ["15.2.0", "16.2.0"], targets: ALL.slice(2, 5) },
];
/** @type {Toolchain[]} Their ids are `cce0`, `cce1` and so on. */
export const TOOLCHAINS = FAMILIES.flatMap(({ family, versions, targets }) =>
  versions.map((version, index) => ({ id: family + index, family, version, targets })),
);

const VOCABULARY = `mapped twice kernel stale device pointer reduction loses teams descriptor
  section allocatable copy after before nested private wrong member refused present count loop bound
  when with the of is a`;
const WORDS = VOCABULARY.split(/\s+/);
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const REGIONS = [
  "target",
  "target teams",
  "target parallel",
  "target data",
  "target teams loop",
  "target simd",
];
/** An array takes the place of each `@`. */
const CLAUSES = [
  "map(to: @)",
  "map(close, from: @)",
  "private(@)",
  "firstprivate(@)",
  "reduction(max: @)",
  "nowait",
];
/** Each stands here in proportion to how often it occurs. */
const OUTCOMES = [
  "rejected",
  "rejected",
  "rejected",
  "wrong_answer",
  "wrong_answer",
  "ice",
  "ice",
  "crash",
  "timeout",
];

/** @type {Output} */
const pass = () => "RUN_OK rc=0\nbad= 0\nRESULT ran_on_host=0 check=pass\n";

/**
 * The results of calling a function `count` times.
 * @type {<T>(count: number, make: (index: number) => T) => T[]}
 */
const several = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** @param {string} id a finding's, such as `fuzz/abc-1` */
export const pageName = (id) => id.replace("/", "--");

/** Draws random parts of findings. The same seed and the same calls give the same results. */
export class Inventor {
  /** @param {number} seed */
  constructor(seed) {
    this.state = seed;
  }

  /**
   * A whole number from 0 up to, but not including, `limit`.
   * @param {number} limit
   */
  below(limit) {
    // A linear congruential generator, modulo 2^32.
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  /** @type {<T>(items: T[]) => T} */
  pick = (items) => items[this.below(items.length)];
  name = () => several(4 + this.below(5), () => this.pick(LETTERS)).join("");
  hex = () => this.below(2 ** 32).toString(16);
  words = (/** @type {number} */ count) => several(count, () => this.pick(WORDS)).join(" ");

  /**
   * The lines of an offloaded loop over two of the arrays, and of a check of its result.
   * @param {boolean} isFortran
   * @param {string[]} arrays
   * @param {number} size
   */
  kernel(isFortran, arrays, size) {
    const x = this.pick(arrays);
    const y = this.pick(arrays);
    const region = this.pick(REGIONS);
    const factor = this.below(900);
    const clauses = [x, y].map((array) => this.pick(CLAUSES).replace("@", array)).join(" ");
    if (isFortran) {
      return [
        `  !$omp ${region} ${clauses}`,
        `  do k = 2, ${size}`,
        `    ${x}(k) = max(${y}(k - 1), ${factor}.5d0) / k`,
        "  end do",
        `  !$omp end ${region}`,
        `  if (${x}(2) < ${factor}) write (*, '(a, es12.4)') 'bad ${x}=', ${x}(2)`,
      ];
    }
    return [
      `#pragma omp ${region} ${clauses}`,
      `  for (int k = 1; k < ${size}; ++k) {`,
      `    ${x}[k] = fmax(${y}[k - 1], ${factor}.5) / k;`,
      "  }",
      `  if (${x}[1] < ${factor}) printf("bad ${x}=%g\\n", ${x}[1]);`,
    ];
  }

  /**
   * The lines of a program.
   * @param {boolean} isFortran
   */
  code(isFortran) {
    const arrays = several(6, this.name);
    const size = 8 + this.below(4000);
    const body = several(3 + this.below(12), () => this.kernel(isFortran, arrays, size)).flat();
    if (isFortran) {
      const declarations = arrays.map((array) => `  real(8) :: ${array}(${size})`);
      return ["program main", "  implicit none", "  integer :: k", ...declarations, ...body, "end"];
    }
    const includes = ["#include <math.h>", "#include <stdio.h>"];
    const declarations = arrays.map((array) => `  double ${array}[${size}];`);
    return [...includes, "int main(void) {", ...declarations, ...body, "}"];
  }

  /**
   * The texts of a program with a long opening comment, and of up to three controls, each of which
   * lacks one of its lines.
   * @param {boolean} isFortran
   */
  sources(isFortran) {
    const code = this.code(isFortran);
    const mark = isFortran ? "!" : "//";
    const comment = several(10 + this.below(40), () => `${mark} ${this.words(14)}`);
    const control = () => code.toSpliced(this.below(code.length), 1);
    const controls = several(this.pick([0, 1, 1, 1, 2, 3]), control);
    return [[...comment, ...code], ...controls].map((lines) => `${lines.join("\n")}\n`);
  }

  /**
   * The output of a run that fails. Its numbers and addresses differ from run to run.
   * @param {string} outcome
   * @param {string} symbol a name that tells this failure from others
   * @returns {Output}
   */
  failure(outcome, symbol) {
    const frame = (/** @type {number} */ depth) =>
      `#${depth} 0x0000${this.hex()} ${symbol}::lower(Op&)\n`;
    const backtrace = () => several(24, frame).join("");
    const refusal = `error: '${symbol}' may not appear here`;
    /** @type {Record<string, Output>} */
    const outputs = {
      rejected: (dir) => `COMPILE_FAIL rc=1\n${dir}/p.f90:${this.below(90)}:3: ${refusal}\n`,
      wrong_answer: () =>
        `RUN_OK rc=0\nbad= ${this.below(5000)}\nRESULT ran_on_host=0 check=fail\n`,
      ice: (dir) => `COMPILE_FAIL rc=134\n${dir}/p.c: internal error in ${symbol}\n${backtrace()}`,
      crash: () =>
        `RUN_FAIL rc=134 signal=6\nfatal: no mapping for ${symbol} at 0x7f${this.hex()}\n`,
      timeout: () => "RUN_TIMEOUT rc=124\n",
    };
    return outputs[outcome];
  }

  /**
   * The releases of a family that have a finding: all of them, only the first (it was fixed), or
   * only the last (it is a regression).
   * @param {string} family
   */
  affected(family) {
    const ids = TOOLCHAINS.filter((toolchain) => toolchain.family === family).map(({ id }) => id);
    const start = this.pick([0, 0, ids.length - 1]);
    const end = this.pick([ids.length, ids.length, 1]);
    return start < end ? ids.slice(start, end) : [ids[0]];
  }

  /**
   * A run of the program in each cell, and of its first control wherever it is affected.
   * @param {Output} failure
   * @param {string[]} affected
   * @param {boolean} hasControl
   */
  runs(failure, affected, hasControl) {
    /** @type {Run[]} */
    const runs = [];
    for (const { id: toolchain, targets } of TOOLCHAINS) {
      const isAffected = affected.includes(toolchain);
      // Of eight other toolchains, six pass, one fails alike, and one fails another way.
      const otherFailure = this.failure(this.pick(OUTCOMES), this.name());
      const ifUnaffected = this.pick([...Array(6).fill(pass), failure, otherFailure]);
      const obs = isAffected ? failure : ifUnaffected;
      const runsControl = isAffected && hasControl;
      for (const target of targets) {
        runs.push({ toolchain, target, variant: "repro", obs });
        if (runsControl) runs.push({ toolchain, target, variant: "control", obs: pass });
      }
    }
    return runs;
  }

  /**
   * @param {number} number makes its id unique
   * @returns {Finding}
   */
  finding(number) {
    const isFortran = this.below(4) > 0;
    const outcome = this.pick(OUTCOMES);
    const symbol = this.name();
    const sources = this.sources(isFortran);
    const { family } = this.pick(TOOLCHAINS);
    const affected = this.affected(family);
    const runs = this.runs(this.failure(outcome, symbol), affected, sources.length > 1);
    return {
      id: `${this.pick(["fuzz", "maps", "apps"])}/${this.name()}-${number}`,
      title: `${this.words(7)} ${symbol}`,
      summary: this.words(60),
      outcome,
      lang: isFortran ? "f90" : "c",
      sources,
      family,
      affected,
      runs,
    };
  }
}

/**
 * Some findings, and the inventor that made them, which goes on to make the details of their rows.
 * @param {number} count
 * @param {number} seed
 */
export function invent(count, seed) {
  const inventor = new Inventor(seed);
  return { inventor, findings: several(count, (number) => inventor.finding(number)) };
}
