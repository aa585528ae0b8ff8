// Reads a pasted log by the tables of src/logs/: the role of each line, and its telling words.
window.offtargetLogReader = (tables) => {
  const LONGEST_LINE = 1000;
  const COLOUR = /[\p{Cc}\u241b\ufffd]\[[\d;]*[A-Za-z]/gu;
  /** The margin of Spack's excerpt of a log, of a Docker build, and of a quote in a mail. */
  const MARGIN = /^(?:(?: {2}>> | {5})\d+ {2,}|#\d+ \d+\.\d+ |> )/;
  const TIME_STAMP = /^\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[\d.Z]*\]? /;

  const prefix = new RegExp(tables.prefix);
  const caret = new RegExp(tables.caret);
  const rules = tables.rules.map(({ role, pattern }) => ({ role, pattern: new RegExp(pattern) }));
  /** @param {LogTables["rewrites"]} list */
  const compile = (list) => list.map(({ find, put }) => ({ find: new RegExp(find, "g"), put }));
  const rewrites = compile(tables.rewrites);
  const frameRewrites = [...compile(tables.frame_rewrites), ...rewrites];

  /** @type {Map<string, LogLine>} the lines of the last log, most of which a keystroke leaves */
  let known = new Map();

  /**
   * @param {string} printed
   * @returns {LogLine}
   */
  function readLine(printed) {
    const plain = printed.slice(0, LONGEST_LINE).replace(COLOUR, "");
    const text = plain.replace(TIME_STAMP, "").replace(MARGIN, "").replace(prefix, "").trimEnd();
    return { text, role: text ? rules.find((rule) => rule.pattern.test(text))?.role : undefined };
  }

  /** @type {LogReader["read"]} */
  function read(text) {
    const before = known;
    known = new Map();
    const log = text.split("\n").map((printed) => {
      const line = known.get(printed) ?? before.get(printed) ?? readLine(printed);
      known.set(printed, line);
      return line;
    });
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
   * The quoted lines that some lines start with.
   * @param {LogLine[]} lines
   */
  function leadingSource(lines) {
    const end = lines.findIndex((line) => line.role !== "source");
    return lines.slice(0, end < 0 ? undefined : end).map((line) => line.text);
  }

  /** @type {LogReader["quoted"]} */
  function quoted(log, at) {
    const after = leadingSource(log.slice(at + 1, at + 3));
    if (after.length > 0) return after;
    // A reader may have cut the caret off an older Clang's quote, which has no other mark.
    const next = log[at + 1];
    if (next && !next.role && /^\s*(?:#|!\$)/.test(next.text)) return [next.text];
    // gfortran and Cray quote first.
    return leadingSource(log.slice(Math.max(0, at - 2), at).reverse()).reverse();
  }

  return { read, words, quoted };
};
