// Seeded, invented findings in the proportions of the live catalog: three quarters Fortran, about 170 lines of
// source and 135 rows each.

/** @typedef {{id: string, family: string, version: string, targets: string[]}} Toolchain */
/** @typedef {{toolchain: string, target: string, variant: string, obs: (directory: string) => string}} Run */
/**
 * @typedef {object} Finding
 * @property {string} id
 * @property {string} title
 * @property {string} summary
 * @property {string} outcome
 * @property {"c" | "f90"} lang
 * @property {string[]} sources the program, then its controls
 * @property {string[]} affected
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
/** @type {[string, string[], string[]][]} */
const LINES = [
  ["afar", ["24.3.0"], ALL.slice(0, 5)],
  ["cce", ["19.0.0", "20.0.2", "21.0.3", "21.0.4"], ALL.slice(0, 3)],
  ["nvhpc", ["25.11", "26.9"], ALL.slice(5)],
  ["gcc", ["15.2.0", "16.2.0"], ALL.slice(2, 5)],
];
/** @type {Toolchain[]} */
export const TOOLCHAINS = LINES.flatMap(([family, versions, targets]) =>
  versions.map((version, index) => ({ id: family + index, family, version, targets })),
);

const WORDS =
  `mapped twice kernel stale device pointer reduction loses teams descriptor section allocatable copy after
  before nested private wrong member refused present count loop bound when with the of is a`.split(
    /\s+/,
  );
const REGIONS = [
  "target",
  "target teams",
  "target parallel",
  "target data",
  "target teams loop",
  "target simd",
];
const CLAUSES = [
  "map(to: @)",
  "map(close, from: @)",
  "private(@)",
  "firstprivate(@)",
  "reduction(max: @)",
  "nowait",
];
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

export class Inventor {
  /** @param {number} seed */
  constructor(seed) {
    this.state = seed;
  }

  /** @param {number} limit */
  below(limit) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  /** @type {<T>(items: T[]) => T} */
  pick = (items) => items[this.below(items.length)];
  name = () =>
    Array.from({ length: 4 + this.below(5) }, () => String.fromCharCode(97 + this.below(26))).join(
      "",
    );
  hex = () => this.below(2 ** 32).toString(16);
  words = (/** @type {number} */ count) =>
    Array.from({ length: count }, () => this.pick(WORDS)).join(" ");

  /** @param {boolean} isFortran */
  code(isFortran) {
    const [arrays, size] = [Array.from({ length: 6 }, this.name), 8 + this.below(4000)];
    const kernel = () => {
      const [x, y, region, factor] = [
        this.pick(arrays),
        this.pick(arrays),
        this.pick(REGIONS),
        this.below(900),
      ];
      const directive = [
        region,
        ...[x, y].map((array) => this.pick(CLAUSES).replace("@", array)),
      ].join(" ");
      return isFortran
        ? `  !$omp ${directive}\n  do k = 2, ${size}\n    ${x}(k) = max(${y}(k - 1), ${factor}.5d0) / k\n  end do
  !$omp end ${region}\n  if (${x}(2) < ${factor}) write (*, '(a, es12.4)') 'bad ${x}=', ${x}(2)`
        : `#pragma omp ${directive}\n  for (int k = 1; k < ${size}; ++k) {\n    ${x}[k] = fmax(${y}[k - 1], ${factor}.5) / k;
  }\n  if (${x}[1] < ${factor}) printf("bad ${x}=%g\\n", ${x}[1]);`;
    };
    const body = Array.from({ length: 3 + this.below(12) }, kernel);
    const lines = isFortran
      ? [
          "program main",
          "  implicit none",
          "  integer :: k",
          ...arrays.map((x) => `  real(8) :: ${x}(${size})`),
          ...body,
          "end",
        ]
      : [
          "#include <math.h>",
          "#include <stdio.h>",
          "int main(void) {",
          ...arrays.map((x) => `  double ${x}[${size}];`),
          ...body,
          "}",
        ];
    return lines.join("\n").split("\n");
  }

  /**
   * @param {string} outcome
   * @param {string} symbol
   * @returns {Run["obs"]}
   */
  failure(outcome, symbol) {
    const frame = (/** @type {unknown} */ _, /** @type {number} */ depth) =>
      `#${depth} 0x0000${this.hex()} ${symbol}::lower(Op&)\n`;
    /** @type {Record<string, Run["obs"]>} */
    const outputs = {
      rejected: (dir) =>
        `COMPILE_FAIL rc=1\n${dir}/p.f90:${this.below(90)}:3: error: '${symbol}' may not appear here\n`,
      wrong_answer: () =>
        `RUN_OK rc=0\nbad= ${this.below(5000)}\nRESULT ran_on_host=0 check=fail\n`,
      ice: (dir) =>
        `COMPILE_FAIL rc=134\n${dir}/p.c: internal error in ${symbol}\n${Array.from({ length: 24 }, frame).join("")}`,
      crash: () =>
        `RUN_FAIL rc=134 signal=6\nfatal: no mapping for ${symbol} at 0x7f${this.hex()}\n`,
      timeout: () => "RUN_TIMEOUT rc=124\n",
    };
    return outputs[outcome];
  }

  /**
   * @param {number} number
   * @returns {Finding}
   */
  finding(number) {
    const [isFortran, outcome, symbol] = [this.below(4) > 0, this.pick(OUTCOMES), this.name()];
    const code = this.code(isFortran);
    const comment = Array.from(
      { length: 10 + this.below(40) },
      () => `${isFortran ? "!" : "//"} ${this.words(14)}`,
    );
    const control = () => code.toSpliced(this.below(code.length), 1);
    const sources = [
      [...comment, ...code],
      ...Array.from({ length: this.pick([0, 1, 1, 1, 2, 3]) }, control),
    ];
    const { family } = this.pick(TOOLCHAINS);
    const line = TOOLCHAINS.filter((toolchain) => toolchain.family === family).map(({ id }) => id);
    const affected = line.slice(
      this.pick([0, 0, line.length - 1]),
      this.pick([line.length, line.length, 1]),
    );
    if (affected.length === 0) affected.push(line[0]);
    const pass = () => "RUN_OK rc=0\nbad= 0\nRESULT ran_on_host=0 check=pass\n";
    const runs = TOOLCHAINS.flatMap(({ id: toolchain, targets }) => {
      const isAffected = affected.includes(toolchain);
      const elsewhere = this.pick([
        ...Array(6).fill(pass),
        this.failure(outcome, symbol),
        this.failure(this.pick(OUTCOMES), this.name()),
      ]);
      const own = { variant: "repro", obs: isAffected ? this.failure(outcome, symbol) : elsewhere };
      const variants =
        isAffected && sources.length > 1 ? [own, { variant: "control", obs: pass }] : [own];
      return targets.flatMap((target) =>
        variants.map((variant) => ({ toolchain, target, ...variant })),
      );
    });
    return {
      id: `${this.pick(["fuzz", "maps", "apps"])}/${this.name()}-${number}`,
      title: `${this.words(7)} ${symbol}`,
      summary: this.words(60),
      outcome,
      lang: isFortran ? "f90" : "c",
      sources: sources.map((lines) => `${lines.join("\n")}\n`),
      affected,
      runs,
    };
  }
}
