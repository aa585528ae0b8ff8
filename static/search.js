// Finds issues by a few typed words, or by a pasted error with the reader's own paths, names and numbers.
window.offtargetSearcher = (() => {
  /** A line of a message matches when this share of its weight is in the pasted text. */
  const ENOUGH = 0.55;
  /** A line that this many issues print tells little. */
  const WIDESPREAD = 6;
  const FILE_NAME = /\.(?:c|cc|cpp|cxx|h|hpp|f|for|f\d\d|o|so)\b/i;

  /**
   * Lower-case words between single spaces, so that `includes` can find a whole word or its start.
   * @param {string} text
   */
  const spaced = (text) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;

  /**
   * What stays the same in a line from one machine to the next: its words, and each pair of neighbours.
   * @param {string} line
   */
  function features(line) {
    const tokens = line.split(/\s+/).filter((token) => !/[/\\]|<[a-z]+>/.test(token) && !FILE_NAME.test(token));
    // The number of a message such as ftn-451 or NVFORTRAN-S-0034 names it; any other varies.
    const text = tokens.join(" ").toLowerCase().replace(/(?<=[a-z])-(\d{3,4})\b/g, (_, digits) => ` ${lettered(digits)}`);
    const words = text.split(/[^a-z0-9]+/).filter((word) => word && !/\d/.test(word));
    return [...new Set([...words, ...words.slice(1).map((word, at) => `${words[at]} ${word}`)])];
  }

  /** @param {string} digits */
  const lettered = (digits) => `code${digits.replace(/\d/g, (digit) => "abcdefghij"[Number(digit)])}`;

  class Searcher {
    /** @type {Map<string, number[]>} the lines that have each feature */
    postings = new Map();
    /** @type {string[][]} */
    lineFeatures = [];
    /** @type {string[]} */
    lineText = [];
    /** @type {number[][]} the defects that print each line */
    printedBy = [];
    /** @type {{names: string, all: string}[]} */
    texts = [];

    /** @param {SearchData} data */
    constructor(data) {
      this.data = data;
    }

    /** Builds the index in small steps, between which the page can answer the reader. */
    *prepare() {
      for (const [index, [line]] of this.data.lines.entries()) {
        this.lineFeatures.push(features(line));
        this.lineText.push(spaced(line));
        this.printedBy.push([]);
        for (const feature of this.lineFeatures[index]) {
          const lines = this.postings.get(feature);
          if (lines) lines.push(index);
          else this.postings.set(feature, [index]);
        }
        if (index % 200 === 0) yield;
      }
      for (const [index, defect] of this.data.defects.entries()) {
        const lines = [...defect.own, ...defect.other];
        for (const line of new Set(lines)) this.printedBy[line].push(index);
        const names = spaced(defect.names);
        this.texts.push({ names, all: [names, spaced(defect.summary), ...lines.map((line) => this.lineText[line])].join("") });
        if (index % 200 === 0) yield;
      }
    }

    /**
     * @param {string} query
     * @returns {Map<number, Hit>} by the defect's place in the list
     */
    search(query) {
      const hits = this.byMessage(query);
      for (const [index, hit] of this.byWords(query)) {
        const pasted = hits.get(index);
        hits.set(index, pasted ? { ...pasted, score: pasted.score + hit.score } : hit);
      }
      return hits;
    }

    /**
     * Every word must be there. None is a stop word: `to`, `if` and `do` are OpenMP.
     * @param {string} query
     */
    byWords(query) {
      const phrase = spaced(query);
      const words = phrase.trim().split(" ");
      /** @type {Map<number, Hit>} */
      const hits = new Map();
      if (words.length > 24 || !words[0]) return hits;
      // A short word must be whole, unless it is the last and nothing has it: then it is still being typed.
      const isWhole = (/** @type {string} */ word, /** @type {number} */ at) =>
        word.length <= 4 && (at < words.length - 1 || this.texts.some((text) => text.all.includes(` ${word} `)));
      const terms = words.map((word, at) => (isWhole(word, at) ? ` ${word} ` : ` ${word}`));
      const hasAll = (/** @type {string} */ text) => terms.every((term) => text.includes(term));
      for (const [index, text] of this.texts.entries()) {
        if (!hasAll(text.all)) continue;
        const inNames = terms.filter((term) => text.names.includes(term)).length / terms.length;
        const score = 1 + inNames * 4 + (text.names.includes(phrase) ? 4 : 0) + (text.all.includes(phrase) ? 1 : 0);
        const { own, other } = this.data.defects[index];
        const line = inNames < 1 ? [...own, ...other].find((line) => hasAll(this.lineText[line])) : undefined;
        const hit = line === undefined ? { score } : this.hit(index, line, score);
        hits.set(index, hit.isOther ? { ...hit, score: score - 0.5 } : hit);
      }
      return hits;
    }

    /**
     * Compares each known line with all that was pasted, rare words counting most.
     * @param {string} query
     */
    byMessage(query) {
      const weight = (/** @type {string} */ feature) =>
        1 + Math.min(2, Math.log(this.data.lines.length / (this.postings.get(feature)?.length ?? 1)) / 2);
      /** @type {Map<number, number>} the weight of each line that the pasted text has */
      const shared = new Map();
      for (const feature of new Set(query.split("\n").flatMap(features))) {
        const gain = weight(feature);
        for (const line of this.postings.get(feature) ?? []) shared.set(line, (shared.get(line) ?? 0) + gain);
      }
      /** @type {Map<number, Hit & {best: number}>} */
      const hits = new Map();
      const isPasted = query.includes("\n") || query.includes("=");
      for (const [line, found] of shared) {
        const own = this.lineFeatures[line];
        if (found < own.length * ENOUGH || (own.length < 3 && !isPasted)) continue;
        const share = found / own.reduce((sum, feature) => sum + weight(feature), 0);
        if (share < ENOUGH) continue;
        for (const index of this.printedBy[line]) {
          const hit = this.hit(index, line, 0);
          const score = found * share ** 4 * (hit.isWeak ? 0.1 : 1) * (hit.isOther ? 0.8 : 1);
          // The best line decides; the others only settle ties.
          const before = hits.get(index) ?? { ...hit, best: 0 };
          const best = Math.max(score, before.best);
          const total = before.score - before.best + best + Math.min(score, before.best) * 0.2;
          hits.set(index, { ...(score > before.best ? hit : before), best, score: total });
        }
      }
      return /** @type {Map<number, Hit>} */ (hits);
    }

    /**
     * @param {number} index of the defect
     * @param {number} line
     * @param {number} score
     * @returns {Hit}
     */
    hit(index, line, score) {
      const [text, isGeneric] = this.data.lines[line];
      const defect = this.data.defects[index];
      const isWeak = isGeneric || this.printedBy[line].length >= WIDESPREAD || this.lineFeatures[line].length < 4;
      return { score, line: text, isWeak, isOther: !defect.own.includes(line), via: defect.via[line] };
    }
  }

  return (data) => new Searcher(data);
})();
