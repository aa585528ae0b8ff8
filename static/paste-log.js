// Reads a pasted log by the tables of src/logs/: the role of each line, and its telling words.
window.offtargetLogReader = (tables) => {
  const LONGEST_LINE = 1000;
  /** A terminal's colour code. A copy may have turned its escape into `␛` or U+FFFD. */
  const COLOUR = /[\p{Cc}\u241b\ufffd]\[[\d;]*[A-Za-z]/gu;
  /** What Spack (`  >> 123  `), a Docker build (`#7 1.25 `) or a mail (`> `) puts before a line. */
  const MARGIN = /^(?:(?: {2}>> | {5})\d+ {2,}|#\d+ \d+\.\d+ |> )/;
  /** Such as `[10:11:12] ` or `2027-01-04T10:11:12.123Z `. */
  const TIME_STAMP = /^\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[\d.Z]*\]? /;
  /** The start of a C or Fortran directive. */
  const DIRECTIVE_START = /^\s*(?:#|!\$)/;

  const prefix = new RegExp(tables.prefix);
  const caret = new RegExp(tables.caret);
  const rules = tables.rules.map(({ role, pattern }) => ({ role, pattern: new RegExp(pattern) }));
  /** @param {LogTables["rewrites"]} list */
  const compile = (list) => list.map(({ find, put }) => ({ find: new RegExp(find, "g"), put }));
  const rewrites = compile(tables.rewrites);
  const frameRewrites = [...compile(tables.frame_rewrites), ...rewrites];

  /**
   * The lines of the log that was read last, by their printed text. A keystroke changes only one
   * line, so the others need not be read again.
   * @type {Map<string, LogLine>}
   */
  let lastLines = new Map();

  /**
   * @param {string} printed
   * @returns {LogLine}
   */
  function readLine(printed) {
    const plain = printed.slice(0, LONGEST_LINE).replace(COLOUR, "");
    const text = plain.replace(TIME_STAMP, "").replace(MARGIN, "").replace(prefix, "").trimEnd();
    if (!text) return { text };
    return { text, role: rules.find((rule) => rule.pattern.test(text))?.role };
  }

  /** @type {LogReader["read"]} */
  function read(text) {
    /** @type {Map<string, LogLine>} */
    const lines = new Map();
    const log = text.split("\n").map((printed) => {
      const line = lines.get(printed) ?? lastLines.get(printed) ?? readLine(printed);
      lines.set(printed, line);
      return line;
    });
    lastLines = lines;
    // A line with a caret under it is quoted source, whatever it looks like.
    return log.map((line, at) => {
      const isPointedAt = line.text && caret.test(log[at + 1]?.text ?? "");
      return isPointedAt ? { ...line, role: "source" } : line;
    });
  }

  /** @type {LogReader["words"]} */
  function words(line, isFrame) {
    let text = line;
    for (const { find, put } of isFrame ? frameRewrites : rewrites) text = text.replace(find, put);
    return text.toLowerCase().match(/\b[a-z_]\w*/g) ?? [];
  }

  /**
   * The text of the first lines, for as long as they are quoted source.
   * @param {LogLine[]} lines
   */
  function leadingSource(lines) {
    const end = lines.findIndex((line) => line.role !== "source");
    return lines.slice(0, end < 0 ? undefined : end).map((line) => line.text);
  }

  /** @type {LogReader["quoted"]} */
  function quoted(log, at) {
    // A quote is two lines at most: the source, and the caret under it.
    const after = leadingSource(log.slice(at + 1, at + 3));
    if (after.length > 0) return after;
    // A reader may have cut the caret off an older Clang's quote, which has no other mark.
    const next = log[at + 1];
    if (next && !next.role && DIRECTIVE_START.test(next.text)) return [next.text];
    // gfortran and Cray put the quote above the message.
    const upwards = log.slice(Math.max(0, at - 2), at).reverse();
    return leadingSource(upwards).reverse();
  }

  return { read, words, quoted };
};
