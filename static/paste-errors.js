// Finds the issues whose cause is in a pasted log. docs/search.md has the rules.
window.offtargetErrorFinder = (data, logs, directives) => {
  /** A line with any other role is a warning, boilerplate, source or the machine's fault. */
  const MAY_MATCH = [undefined, "error", "diagnostic", "opening", "frame", "vague", "signal"];
  /** A message that this many defects print tells little, whatever it says. */
  const WIDESPREAD = 6;
  /** So does one with fewer words than this, once our names are taken out. */
  const SHORT_MESSAGE = 3;
  /** After this many equal words, a message may go on with more. */
  const LONG_MESSAGE = 6;
  /** A name in quotes may be a whole expression, with this many words. */
  const LONGEST_QUOTED_NAME = 6;
  /** The lines of one cause are at most this far apart. */
  const NEAR = 12;

  /**
   * A word that must be there, or a name of ours, for which the reader has some words of their own.
   * @typedef {string | {least: number, most: number}} Slot
   *
   * @typedef {object} Pattern a known cause, ready for matching
   * @property {KnownCause} cause
   * @property {Slot[][]} lines
   * @property {number} length how many words must be there
   * @property {{program: SearchProgram, isOther: boolean}[]} printers
   * @property {Set<number>} rows the defects that print a message with these words
   */

  /** @type {Pattern[]} */
  const patterns = [];
  /** @type {Map<string, Pattern[]>} each pattern, under the rarest word of its longest line */
  const byWord = new Map();

  /** @param {Slot[]} slots */
  const fixedWords = (slots) => slots.filter((slot) => typeof slot === "string");

  /** @param {Pattern} pattern */
  const mainLine = ({ lines }) =>
    lines.reduce((a, b) => (fixedWords(b).length > fixedWords(a).length ? b : a), []);

  /** @param {string} line */
  const quotedWords = (line) =>
    (line.toLowerCase().match(/(?<!\w)['"‘`][^'"’]*['"’]/g) ?? []).join(" ").split(/\W+/);

  /**
   * @param {string} line
   * @param {KnownCause} cause
   */
  function slotsOf(line, { kind, names = [] }) {
    const quoted = quotedWords(line);
    /** @type {Slot[]} */
    const slots = [];
    for (const word of logs.words(line, kind === "frames")) {
      // Outside quotes, `a` is English.
      const isName = names.includes(word) && (quoted.includes(word) || word !== "a");
      if (!isName) {
        slots.push(word);
      } else if (typeof slots.at(-1) !== "object") {
        const isQuoted = quoted.includes(word);
        slots.push({ least: isQuoted ? 0 : 1, most: isQuoted ? LONGEST_QUOTED_NAME : 2 });
      }
    }
    return slots;
  }

  /**
   * The signs that a message quotes, which its words leave out: the `]` of `expected ']'`.
   * @param {string} line
   */
  const quotedSigns = (line) => String(line.match(/(?<=(?<!\w)['‘])[^\w\s'’]+(?=['’])/g));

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
      if (!byWord.get(rarest)?.push(pattern)) byWord.set(rarest, [pattern]);
      yield;
    }
  }

  /**
   * Whether the slots fit the words from the index `at` on.
   * @param {Slot[]} slots
   * @param {string[]} words
   * @param {number} at
   * @param {boolean} mayGoOn whether words may be left over
   * @returns {boolean}
   */
  function fits(slots, words, at, mayGoOn) {
    for (const [index, slot] of slots.entries()) {
      if (typeof slot === "string") {
        if (words[at++] !== slot) return false;
        continue;
      }
      const rest = slots.slice(index + 1);
      for (let taken = slot.least; taken <= slot.most && at + taken <= words.length; taken++) {
        if (fits(rest, words, at + taken, mayGoOn)) return true;
      }
      return false;
    }
    return mayGoOn || at === words.length;
  }

  /** @type {WeakMap<LogLine, string[]>} */
  const wordsOfLines = new WeakMap();

  /** @param {LogLine} line */
  function wordsOf(line) {
    const words = wordsOfLines.get(line) ?? logs.words(line.text, line.role === "frame");
    wordsOfLines.set(line, words);
    return words;
  }

  /**
   * Whether a line is this message. One that the tables do not know may start with anything.
   * @param {LogLine} line
   * @param {Slot[]} slots
   */
  function isMessage(line, slots) {
    const words = wordsOf(line);
    const length = fixedWords(slots).length;
    const mayGoOn = length >= LONG_MESSAGE;
    if (fits(slots, words, 0, mayGoOn)) return true;
    const mayStartLater = length >= (line.role ? LONG_MESSAGE : SHORT_MESSAGE);
    return mayStartLater && words.some((_, at) => fits(slots, words, at, mayGoOn));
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
    const near = log.slice(first, at + NEAR);
    const found = [at];
    for (const slots of pattern.lines) {
      if (slots === main || fixedWords(slots).length === 0) continue;
      const index = near.findLastIndex(
        (line, offset) =>
          (pattern.cause.kind === "frames" || first + offset < at + 2) && isMessage(line, slots),
      );
      if (index < 0) return [];
      found.push(first + index);
    }
    return found.sort((a, b) => a - b);
  }

  /**
   * Removes the line number and the bar that a compiler puts before a quoted line.
   * @param {string} line
   */
  const withoutMargin = (line) => line.replace(/^ *\d* +\| ?/, "");

  /**
   * The directive in a quoted line, which may be a continuation line.
   * @param {string} line
   */
  const directiveIn = (line) => directives.fragment(line) ?? directives.inSource(line)[0];

  /**
   * Whether the reader's quoted line has the construct that our message points at.
   * @param {KnownCause} cause
   * @param {string} line
   */
  function hasSameConstruct({ quote: lines = [], names = [] }, line) {
    const [quote = "", caret = ""] = lines.map(withoutMargin);
    const ours = /^\s*(?:#|[!cC*]\$)|\\$/.test(quote) ? directiveIn(quote) : undefined;
    if (!ours) {
      // Plain code must have all of our line's words, our own names aside.
      const wordsIn = (/** @type {string} */ code) => code.toLowerCase().split(/\W+/);
      const telling = wordsIn(quote).filter((word) => /^\D/.test(word) && !names.includes(word));
      return telling.length > 1 && telling.every((word) => wordsIn(line).includes(word));
    }
    const theirs = directiveIn(line);
    if (!theirs || (theirs.model ?? ours.model) !== (ours.model ?? theirs.model)) return false;
    // gfortran points with a `1`.
    const column = Math.max(0, caret.search(/[1^]/));
    const [pointedWord] = quote.slice(column).match(/^\s*\w*/) ?? [""];
    const upToCaret = directiveIn(quote.slice(0, column + pointedWord.length));
    const clause = ours.clauses[(upToCaret?.clauses.length ?? 0) - 1];
    if (!clause) return theirs.parts.join(" ").includes(ours.parts.join(" "));
    // A notable modifier tells more than its clause.
    const [name, ...modifiers] = directives.clauseNames({ ...ours, clauses: [clause] });
    const wanted = modifiers.length > 0 ? modifiers : [name];
    return wanted.every((each) => directives.clauseNames(theirs).includes(each));
  }

  /**
   * Whether the message itself quotes a construct that the program is about.
   * @param {KnownCause} cause
   * @param {SearchProgram} program
   */
  function namesConstruct(cause, { directives: about = [], clauses = {}, model }) {
    const { everyday, common } = window.offtargetVocabulary;
    const constructs = [...about.flatMap((name) => name.split(" ")), ...Object.keys(clauses)];
    const isRare = (/** @type {string} */ word) =>
      !everyday[model].includes(word) && !common.includes(word);
    return cause.lines.flatMap(quotedWords).some((w) => constructs.includes(w) && isRare(w));
  }

  /**
   * What it means for each program that prints a pattern that the line at `at` is its message.
   * @param {Pattern} pattern
   * @param {LogLine[]} log
   * @param {number} at
   * @param {boolean} isAlone the reader pasted this line and no other
   * @returns {Finding[]}
   */
  function judge(pattern, log, at, isAlone) {
    const { cause } = pattern;
    const whole = wholeCause(pattern, log, at);
    if (whole.length === 0 && fixedWords(mainLine(pattern)).length < 2) return [];
    const first = whole[0] ?? at;
    const quote = logs.quoted(log, first);
    const code = quote.map(withoutMargin).at(0);
    const isShort = pattern.length < SHORT_MESSAGE && cause.kind !== "frames";
    const isCommon = cause.kind === "common" || isShort || pattern.rows.size >= WIDESPREAD;
    const isSame = code !== undefined && hasSameConstruct(cause, code);
    const isComplete = (whole.length > 0 || isAlone) && cause.kind !== "vague";

    const lines = (whole.length > 0 ? whole : [at]).map((index) => log[index].text);
    const isQuotedAfter = log[first + 1]?.text === quote[0];
    const logLines = isQuotedAfter ? [...lines, ...quote] : [...quote, ...lines];
    return pattern.printers.map(({ program, isOther }) => {
      const tells = !isCommon || (code === undefined ? namesConstruct(cause, program) : isSame);
      return {
        program,
        isWeak: !(isComplete && tells),
        // Of two errors, the earlier is more likely the cause.
        score: (isSame ? 4 : 0) + (isOther ? 0 : 2) + 1 / (2 + at) + pattern.length / 1e6,
        message: { text: cause.lines.join("\n"), isOther },
        logLines,
      };
    });
  }

  /**
   * The patterns that a line is the main message of. A line that is pasted alone may also be cut
   * short, or still be being typed.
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
    if (same.length > 0 || !isAlone || words.length < 2) return found;
    return patterns.filter((pattern) =>
      pattern.lines.some((slots) => words.every((word, at) => word === slots[at])),
    );
  }

  /** @param {LogLine[]} log */
  function find(log) {
    const isAlone = log.filter((line) => line.text).length === 1;
    /** @type {Map<SearchProgram, Finding>} */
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
      for (const finding of found.flatMap((pattern) => judge(pattern, log, at, isAlone))) {
        const before = best.get(finding.program);
        const isBetter =
          !before ||
          (before.isWeak === finding.isWeak ? finding.score > before.score : before.isWeak);
        if (isBetter) best.set(finding.program, finding);
      }
    }
    return [...best.values()];
  }

  return { prepare, find };
};
