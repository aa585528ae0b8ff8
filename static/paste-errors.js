// Finds the issues whose cause is in a pasted log. docs/search.md has the rules.
//
// Each known cause becomes a pattern. A line of the log is compared with the patterns' longest
// lines, and a pattern's other lines are then looked for nearby.
window.offtargetErrorFinder = (data, logs, directives) => {
  /**
   * The roles of the lines that may match; `undefined` is a line that the tables do not know. Any
   * other line is a warning, boilerplate, quoted source or a failure of the machine.
   */
  const MAY_MATCH = [undefined, "error", "diagnostic", "opening", "frame", "vague", "signal"];
  /** A message that this many defects print tells little, whatever it says. */
  const WIDESPREAD = 6;
  /** A message with fewer fixed words than this tells little. */
  const SHORT_MESSAGE = 3;
  /** The lines of one cause are at most this many lines apart. */
  const NEAR = 12;

  /**
   * A known cause, ready for matching.
   * @typedef {object} Pattern
   * @property {KnownCause} cause
   * @property {Slot[][]} lines
   * @property {Slot[]} mainLine the one of `lines` with the most fixed words
   * @property {number} wordCount the number of fixed words in all `lines`
   * @property {Printer[]} printers
   * @property {Set<number>} defects the rows of the list that print a cause with the same words
   */

  /**
   * A program that prints a cause. With `isOther`, it does so in a run that fails another way.
   * @typedef {{program: SearchProgram, isOther: boolean}} Printer
   */

  const { slotsOf, fixedWords, wordsOf, hasMessage, hasMoreAfter, quotedWords, quotedSigns } =
    window.offtargetMessageMatcher(logs);
  const { hasSameConstruct, isOtherModel, namesConstruct } =
    window.offtargetQuoteMatcher(directives);

  /** @type {Pattern[]} One for each of `data.causes`. */
  const patterns = [];
  /** @type {Map<string, Pattern[]>} Each pattern, under the rarest word of its main line. */
  const patternsByWord = new Map();

  /** @param {Slot[][]} lines */
  function longestLine(lines) {
    let longest = /** @type {Slot[]} */ ([]);
    for (const line of lines) {
      if (fixedWords(line).length > fixedWords(longest).length) longest = line;
    }
    return longest;
  }

  /** Fills `patterns`. Causes with the same fixed words share one set of `defects`. */
  function* makePatterns() {
    /** @type {Map<string, Set<number>>} */
    const defectsByWords = new Map();
    for (const cause of data.causes) {
      const lines = cause.lines.map((line) => slotsOf(line, cause));
      const words = lines.flatMap(fixedWords);
      const defects = defectsByWords.get(words.join()) ?? new Set();
      defectsByWords.set(words.join(), defects);
      const mainLine = longestLine(lines);
      patterns.push({ cause, lines, mainLine, wordCount: words.length, printers: [], defects });
      yield;
    }
  }

  /** Fills each pattern's `printers` and `defects`. */
  function* addPrinters() {
    for (const program of data.programs) {
      const { own_causes: own = [], other_causes: other = [] } = program;
      for (const index of [...own, ...other]) {
        patterns[index].printers.push({ program, isOther: !own.includes(index) });
        patterns[index].defects.add(program.row);
      }
      yield;
    }
  }

  /** Fills `patternsByWord`, so that a line of a log is compared with only a few patterns. */
  function* indexPatterns() {
    /** @type {Map<string, number>} */
    const counts = new Map();
    const countOf = (/** @type {string} */ word) => counts.get(word) ?? 0;
    for (const { lines } of patterns) {
      for (const word of lines.flatMap(fixedWords)) counts.set(word, countOf(word) + 1);
      yield;
    }
    for (const pattern of patterns) {
      const [rarest] = fixedWords(pattern.mainLine).sort((a, b) => countOf(a) - countOf(b));
      const others = patternsByWord.get(rarest);
      if (others) others.push(pattern);
      else patternsByWord.set(rarest, [pattern]);
      yield;
    }
  }

  function* prepare() {
    yield* makePatterns();
    yield* addPrinters();
    yield* indexPatterns();
  }

  /**
   * The indexes in the log of all a pattern's lines, in order; undefined if one is missing.
   * @param {Pattern} pattern
   * @param {LogLine[]} log
   * @param {number} at the index of the pattern's main line, near which the others must be
   */
  function findAllLines(pattern, log, at) {
    const start = Math.max(0, at - NEAR);
    // Only a backtrace goes on for long. After a message, a like line would open the next error.
    const end = at + (pattern.cause.kind === "frames" ? NEAR : 2);
    const near = log.slice(start, end);
    const indexes = [at];
    for (const slots of pattern.lines) {
      if (slots === pattern.mainLine || fixedWords(slots).length === 0) continue;
      const index = near.findLastIndex((line) => hasMessage(line, slots));
      if (index < 0) return undefined;
      indexes.push(start + index);
    }
    return indexes.sort((a, b) => a - b);
  }

  /**
   * Whether many unrelated mistakes print a message, so that it is no strong match by itself.
   * @param {Pattern} pattern
   */
  function isCommon({ cause, wordCount, defects }) {
    const isShort = wordCount < SHORT_MESSAGE && cause.kind !== "frames";
    return cause.kind === "common" || isShort || defects.size >= WIDESPREAD;
  }

  /**
   * The text of a message and of the source that it quotes, in the order that the log has them.
   * @param {LogLine[]} log
   * @param {number[]} indexes those of the message's lines
   * @param {string[]} quote
   */
  function messageWithQuote(log, indexes, quote) {
    const message = indexes.map((index) => log[index].text);
    const isQuotedAfter = log[indexes[0] + 1]?.text === quote[0];
    return isQuotedAfter ? [...message, ...quote] : [...quote, ...message];
  }

  /**
   * A hit for each program that prints a pattern whose main line was found in the log.
   * @param {Pattern} pattern
   * @param {LogLine[]} log
   * @param {number} at the index of that line
   * @param {boolean} isAlone the reader pasted this line and no other
   * @returns {Hit[]}
   */
  function hitsFor(pattern, log, at, isAlone) {
    const { cause, mainLine } = pattern;
    const allLines = findAllLines(pattern, log, at);
    // One word of a longer cause is too little even for a weak match.
    if (!allLines && fixedWords(mainLine).length < 2) return [];
    const indexes = allLines ?? [at];
    const quote = logs.quoted(log, indexes[0]);
    const logLines = messageWithQuote(log, indexes, quote);

    const isWholeMessage = (allLines !== undefined || isAlone) && !hasMoreAfter(log[at], mainLine);
    const mayBeStrong = isWholeMessage && cause.kind !== "vague";
    const quotesSameConstruct = quote.length > 0 && hasSameConstruct(cause, quote);
    const wordsInQuotes = cause.lines.flatMap(quotedWords);
    // Of two errors, the earlier is more likely the cause. This is under 1, so it only breaks ties.
    const earliness = 1 / (2 + at);

    return pattern.printers.map(({ program, isOther }) => {
      const namesItsConstruct = quote.length === 0 && namesConstruct(wordsInQuotes, program);
      const isSpecific = !isCommon(pattern) || quotesSameConstruct || namesItsConstruct;
      const isStrong = mayBeStrong && isSpecific && !isOtherModel(cause, quote, program);
      return {
        program,
        isWeak: !isStrong,
        score: (quotesSameConstruct ? 4 : 0) + (isOther ? 0 : 2) + earliness,
        message: { text: cause.lines.join("\n"), isOther },
        logLines,
      };
    });
  }

  /**
   * Whether a line quotes the same signs as a cause: `expected ']'` is not `expected ')'`. Only a
   * cause of one line is held to this.
   * @param {LogLine} line
   * @param {KnownCause} cause
   */
  const hasSameSigns = (line, cause) =>
    cause.lines.length > 1 || quotedSigns(cause.lines[0]) === quotedSigns(line.text);

  /**
   * The patterns with a line that starts with these words.
   * @param {string[]} words
   */
  function patternsStartingWith(words) {
    const startsSo = (/** @type {Slot[]} */ slots) => words.every((word, at) => word === slots[at]);
    return patterns.filter((pattern) => pattern.lines.some(startsSo));
  }

  /**
   * The patterns whose main line is this line of the log.
   * @param {LogLine} line
   * @param {boolean} isAlone the reader pasted this line and no other
   */
  function patternsOf(line, isAlone) {
    const words = wordsOf(line);
    const candidates = [...new Set(words)].flatMap((word) => patternsByWord.get(word) ?? []);
    const withSameWords = candidates.filter((pattern) => hasMessage(line, pattern.mainLine));
    if (withSameWords.length > 0) {
      return withSameWords.filter((pattern) => hasSameSigns(line, pattern.cause));
    }
    // A lone line with no `file.c:12` in it may be typed, and so be only the start of a message.
    const mayBeUnfinished = isAlone && words.length >= 2 && !/:\d+/.test(line.text);
    return mayBeUnfinished ? patternsStartingWith(words) : [];
  }

  /**
   * A text that is equal for the repeats of an error, which a parallel job may print a thousand
   * times. It has the line's words, its neighbours and its quoted source, without any numbers.
   * @param {LogLine[]} log
   * @param {number} at
   */
  function repeatKey(log, at) {
    const neighbours = [log[at - 1]?.text, log[at + 1]?.text, ...logs.quoted(log, at)];
    return [...wordsOf(log[at]), ...neighbours].join().replace(/\d+/g, "");
  }

  /**
   * A strong hit beats a weak one. Between two of one strength, the score decides.
   * @param {Hit} hit
   * @param {Hit} other
   */
  const isBetter = (hit, other) =>
    hit.isWeak === other.isWeak ? hit.score > other.score : other.isWeak;

  /**
   * The best hit for each program whose cause is in a log.
   * @param {LogLine[]} log
   */
  function find(log) {
    const isAlone = log.filter((line) => line.text).length === 1;
    /** @type {Map<SearchProgram, Hit>} */
    const best = new Map();
    const seen = new Set();
    for (const [at, line] of log.entries()) {
      if (!line.text || !MAY_MATCH.includes(line.role)) continue;
      const found = patternsOf(line, isAlone);
      if (found.length === 0) continue;
      const key = repeatKey(log, at);
      if (seen.has(key)) continue;
      seen.add(key);
      for (const hit of found.flatMap((pattern) => hitsFor(pattern, log, at, isAlone))) {
        const bestSoFar = best.get(hit.program);
        if (!bestSoFar || isBetter(hit, bestSoFar)) best.set(hit.program, hit);
      }
    }
    return [...best.values()];
  }

  return { prepare, find };
};
