// Compares one line of a pasted log with one line of a known message, on all its telling words.
window.offtargetMessageMatcher = (logs) => {
  /** A line that the tables do not know may have anything before a message of this many words. */
  const TELLING_MESSAGE = 3;
  /** After this many equal words, a line that goes on with more is still worth a mention. */
  const LONG_MESSAGE = 6;
  /** A name in quotes may be a whole expression, with this many words. */
  const LONGEST_QUOTED_NAME = 6;

  /** @param {Slot[]} slots */
  const fixedWords = (slots) => slots.filter((slot) => typeof slot === "string");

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
    const mayStartLater = length >= (line.role ? LONG_MESSAGE : TELLING_MESSAGE);
    return mayStartLater && words.some((_, at) => fits(slots, words, at, mayGoOn));
  }

  /**
   * Whether a line has the message, but goes on: `on 'target data'` is not `on 'target'`.
   * @param {LogLine} line
   * @param {Slot[]} slots
   */
  function goesOn(line, slots) {
    const words = wordsOf(line);
    return isMessage(line, slots) && !words.some((_, at) => fits(slots, words, at, false));
  }

  return { slotsOf, fixedWords, wordsOf, isMessage, goesOn, quotedWords, quotedSigns };
};
