// Compares one line of a pasted log with one line of a known message.
//
// The known line becomes a list of slots. Most are *fixed words*, which the pasted line must have
// too. A name from the program becomes a gap, since the reader's program has other names.
// So `Array 'bins' is not permitted` is: array, a gap, is, not, permitted.
window.offtargetMessageMatcher = (logs) => {
  /** With this many fixed words, a message may start anywhere in a line that the tables lack. */
  const TELLING_MESSAGE = 3;
  /** With this many fixed words, a message may stand anywhere in any line. */
  const LONG_MESSAGE = 6;
  /** A name in quotes may be a whole expression, or have no word at all. */
  const GAP_IN_QUOTES = { least: 0, most: 6 };
  const GAP_OUTSIDE_QUOTES = { least: 1, most: 2 };
  /** Text in quotes of any style. An apostrophe after a letter, as in `can't`, opens none. */
  const QUOTED_TEXT = /(?<!\w)['"‘`][^'"’]*['"’]/g;
  /** Punctuation that stands alone in single quotes, without those quotes. */
  const QUOTED_SIGN = /(?<=(?<!\w)['‘])[^\w\s'’]+(?=['’])/g;

  /** @type {MessageMatcher["fixedWords"]} */
  const fixedWords = (slots) => slots.filter((slot) => typeof slot === "string");

  /** @type {MessageMatcher["quotedWords"]} */
  function quotedWords(line) {
    const quotes = line.toLowerCase().match(QUOTED_TEXT) ?? [];
    return quotes.join(" ").split(/\W+/);
  }

  /** @type {MessageMatcher["quotedSigns"]} */
  const quotedSigns = (line) => line.match(QUOTED_SIGN)?.join() ?? "";

  /** @type {MessageMatcher["slotsOf"]} */
  function slotsOf(line, { kind, names = [] }) {
    const quoted = quotedWords(line);
    /** @type {Slot[]} */
    const slots = [];
    for (const word of logs.words(line, kind === "frames")) {
      const isQuoted = quoted.includes(word);
      // Outside quotes, `a` is the English word, even if the program has a variable of that name.
      const isName = names.includes(word) && (isQuoted || word !== "a");
      // Names in a row, as in `grid%rho`, share one gap.
      const followsGap = typeof slots.at(-1) === "object";
      if (!isName) slots.push(word);
      else if (!followsGap) slots.push(isQuoted ? GAP_IN_QUOTES : GAP_OUTSIDE_QUOTES);
    }
    return slots;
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
        if (words[at] !== slot) return false;
        at++;
        continue;
      }
      // A gap: try each number of words that it may take.
      const rest = slots.slice(index + 1);
      for (let taken = slot.least; taken <= slot.most && at + taken <= words.length; taken++) {
        if (fits(rest, words, at + taken, mayGoOn)) return true;
      }
      return false;
    }
    return mayGoOn || at === words.length;
  }

  /** @type {WeakMap<LogLine, string[]>} The results of `wordsOf`. */
  const wordsOfLines = new WeakMap();

  /** @type {MessageMatcher["wordsOf"]} */
  function wordsOf(line) {
    const words = wordsOfLines.get(line) ?? logs.words(line.text, line.role === "frame");
    wordsOfLines.set(line, words);
    return words;
  }

  /** @type {MessageMatcher["hasMessage"]} */
  function hasMessage(line, slots) {
    const words = wordsOf(line);
    const length = fixedWords(slots).length;
    const mayGoOn = length >= LONG_MESSAGE;
    if (fits(slots, words, 0, mayGoOn)) return true;
    const mayStartLater = length >= (line.role ? LONG_MESSAGE : TELLING_MESSAGE);
    return mayStartLater && words.some((_, at) => fits(slots, words, at, mayGoOn));
  }

  /** @type {MessageMatcher["hasMoreAfter"]} */
  function hasMoreAfter(line, slots) {
    if (!hasMessage(line, slots)) return false;
    const words = wordsOf(line);
    const endsWithMessage = words.some((_, at) => fits(slots, words, at, false));
    return !endsWithMessage;
  }

  return { slotsOf, fixedWords, wordsOf, hasMessage, hasMoreAfter, quotedWords, quotedSigns };
};
