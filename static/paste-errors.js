// Finds the issues whose cause is in a pasted log. docs/search.md has the rules.
window.offtargetErrorFinder = (data, logs, directives) => {
  /** A line with any other role is a warning, boilerplate, source or the machine's fault. */
  const MAY_MATCH = [undefined, "error", "diagnostic", "opening", "frame", "vague", "signal"];
  /** A message that this many defects print tells little, whatever it says. */
  const WIDESPREAD = 6;
  /** So does one with fewer words than this, once our names are taken out. */
  const SHORT_MESSAGE = 3;
  /** The lines of one cause are at most this far apart. */
  const NEAR = 12;

  /**
   * @typedef {object} Pattern a known cause, ready for matching
   * @property {KnownCause} cause
   * @property {Slot[][]} lines
   * @property {number} length how many words must be there
   * @property {{program: SearchProgram, isOther: boolean}[]} printers
   * @property {Set<number>} rows the defects that print a message with these words
   */

  const { slotsOf, fixedWords, wordsOf, isMessage, goesOn, quotedWords, quotedSigns } =
    window.offtargetMessageMatcher(logs);
  const { hasSameConstruct, isOtherModel, namesConstruct } =
    window.offtargetQuoteMatcher(directives);

  /** @type {Pattern[]} */
  const patterns = [];
  /** @type {Map<string, Pattern[]>} each pattern, under the rarest word of its longest line */
  const byWord = new Map();

  /** @param {Pattern} pattern */
  const mainLine = ({ lines }) =>
    lines.reduce((a, b) => (fixedWords(b).length > fixedWords(a).length ? b : a), []);

  function* prepare() {
    /** @type {Map<string, number>} */
    const frequency = new Map();
    /** @type {Map<string, Set<number>>} */
    const rowsByWords = new Map();
    for (const cause of data.causes) {
      const lines = cause.lines.map((line) => slotsOf(line, cause));
      const words = lines.flatMap(fixedWords);
      const rows = rowsByWords.get(words.join()) ?? new Set();
      rowsByWords.set(words.join(), rows);
      patterns.push({ cause, lines, length: words.length, printers: [], rows });
      for (const word of words) frequency.set(word, (frequency.get(word) ?? 0) + 1);
      yield;
    }
    for (const program of data.programs) {
      const { own_causes: own = [], other_causes: other = [] } = program;
      for (const index of [...own, ...other]) {
        patterns[index].printers.push({ program, isOther: !own.includes(index) });
        patterns[index].rows.add(program.row);
      }
      yield;
    }
    for (const pattern of patterns) {
      const words = fixedWords(mainLine(pattern));
      const [rarest] = words.sort((a, b) => (frequency.get(a) ?? 0) - (frequency.get(b) ?? 0));
      const others = byWord.get(rarest);
      if (others) others.push(pattern);
      else byWord.set(rarest, [pattern]);
      yield;
    }
  }

  /**
   * The indexes of the lines near `at` that are the pattern's lines; none unless all are there.
   * @param {Pattern} pattern
   * @param {LogLine[]} log
   * @param {number} at
   */
  function wholeCause(pattern, log, at) {
    const main = mainLine(pattern);
    const first = Math.max(0, at - NEAR);
    // The opening line of a later error is not this one's.
    const near = log.slice(first, at + (pattern.cause.kind === "frames" ? NEAR : 2));
    const found = [at];
    for (const slots of pattern.lines) {
      if (slots === main || fixedWords(slots).length === 0) continue;
      const index = near.findLastIndex((line) => isMessage(line, slots));
      if (index < 0) return [];
      found.push(first + index);
    }
    return found.sort((a, b) => a - b);
  }

  /**
   * What it means for each program that prints a pattern that the line at `at` is its message.
   * @param {Pattern} pattern
   * @param {LogLine[]} log
   * @param {number} at
   * @param {boolean} isAlone the reader pasted this line and no other
   * @returns {Hit[]}
   */
  function judge(pattern, log, at, isAlone) {
    const { cause } = pattern;
    const whole = wholeCause(pattern, log, at);
    if (whole.length === 0 && fixedWords(mainLine(pattern)).length < 2) return [];
    const first = whole[0] ?? at;
    const quote = logs.quoted(log, first);
    const isShort = pattern.length < SHORT_MESSAGE && cause.kind !== "frames";
    const isCommon = cause.kind === "common" || isShort || pattern.rows.size >= WIDESPREAD;
    const isSame = quote.length > 0 && hasSameConstruct(cause, quote);
    const isComplete = (whole.length > 0 || isAlone) && !goesOn(log[at], mainLine(pattern));

    const lines = (whole.length > 0 ? whole : [at]).map((index) => log[index].text);
    const isQuotedAfter = log[first + 1]?.text === quote[0];
    const logLines = isQuotedAfter ? [...lines, ...quote] : [...quote, ...lines];
    const quoted = cause.lines.flatMap(quotedWords);
    return pattern.printers.map(({ program, isOther }) => {
      const isNamed = quote.length === 0 && namesConstruct(quoted, program);
      const tells = (!isCommon || isSame || isNamed) && !isOtherModel(cause, quote, program);
      return {
        program,
        isWeak: cause.kind === "vague" || !isComplete || !tells,
        // Of two errors, the earlier is more likely the cause.
        score: (isSame ? 4 : 0) + (isOther ? 0 : 2) + 1 / (2 + at),
        message: { text: cause.lines.join("\n"), isOther },
        logLines,
      };
    });
  }

  /**
   * The patterns that a line is the main message of. A line that stands alone, with no place in a
   * file, may be only the start of one: the reader may still be typing it.
   * @param {LogLine} line
   * @param {boolean} isAlone
   */
  function patternsOf(line, isAlone) {
    const words = wordsOf(line);
    const candidates = [...new Set(words)].flatMap((word) => byWord.get(word) ?? []);
    const hasSameSigns = (/** @type {Pattern} */ { cause }) =>
      cause.lines.length > 1 || quotedSigns(cause.lines[0]) === quotedSigns(line.text);
    const same = candidates.filter((pattern) => isMessage(line, mainLine(pattern)));
    const found = same.filter(hasSameSigns);
    const hasPlace = /:\d+/.test(line.text);
    if (same.length > 0 || !isAlone || hasPlace || words.length < 2) return found;
    return patterns.filter((pattern) =>
      pattern.lines.some((slots) => words.every((word, at) => word === slots[at])),
    );
  }

  /** @param {LogLine[]} log */
  function find(log) {
    const isAlone = log.filter((line) => line.text).length === 1;
    /** @type {Map<SearchProgram, Hit>} */
    const best = new Map();
    const seen = new Set();
    for (const [at, line] of log.entries()) {
      if (!line.text || !MAY_MATCH.includes(line.role)) continue;
      const found = patternsOf(line, isAlone);
      if (found.length === 0) continue;
      // A parallel job prints one error a thousand times.
      const neighbours = [log[at - 1]?.text, log[at + 1]?.text, ...logs.quoted(log, at)];
      const occurrence = [...wordsOf(line), ...neighbours].join().replace(/\d+/g, "");
      if (seen.has(occurrence)) continue;
      seen.add(occurrence);
      for (const hit of found.flatMap((pattern) => judge(pattern, log, at, isAlone))) {
        const before = best.get(hit.program);
        const isBetter =
          !before || (before.isWeak === hit.isWeak ? hit.score > before.score : before.isWeak);
        if (isBetter) best.set(hit.program, hit);
      }
    }
    return [...best.values()];
  }

  return { prepare, find };
};
