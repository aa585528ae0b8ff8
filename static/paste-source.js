// Finds the directives in pasted C, C++ or Fortran, as grammars/ does for the build.
// tests/cli/constructs/spellings.toml holds the two to the same answers.
window.offtargetFindDirectives = (() => {
  /** Stands for a backslash and its line end, so that every offset stays the same. */
  const SPLICE = "\ue000";
  const C_TOKEN = new RegExp(
    [
      /\/\/(?:\\\n|.)*/,
      /\/\*[^]*?\*\//,
      /\b(?:u8|[uUL])?R"([^\s()\\]{0,16})\([^]*?\)\1"/,
      /"(?:\\[^]|[^"\\\n])*"/,
      /'(?:[^'\\\n]|\\.\w*)'/,
      /\\[ \t]*\n/,
    ]
      .map((part) => part.source)
      .join("|"),
    "g",
  );
  const GAP = `[ \\t${SPLICE}]`;
  const PRAGMA = new RegExp(`(?:#|%:)${GAP}*pragma${GAP}+(omp|acc)${GAP}(.*)`, "g");
  const PRAGMA_CALL = /\b(?:_Pragma|__pragma|\w*PRAGMA\w*)\s*\((?:\s*\w+\s*\()?[\sL]*(omp|acc)\s/g;
  const ATTRIBUTE = /\b(?:directive|decl)\s*\(/g;
  const FORTRAN_LINE = /^([ \t]*!|[cC*])\$(omp|acc)(.*)/gim;
  const FINAL_AMPERSAND = /&\s*$/;
  /** A line of fixed form whose columns 73 to 80 hold a card's number. */
  const CARD = /^.{72}[\w .-]{0,8}$/;

  /** @param {string} text */
  const blanks = (text) => " ".repeat(text.length);

  /**
   * Blanks out comments and strings. The string of a `_Pragma` loses only its quotes.
   * @param {string} source
   */
  function withoutComments(source) {
    return source.replace(C_TOKEN, (token, _, at) => {
      if (token.startsWith("\\")) return SPLICE.repeat(token.length);
      const isPragma = token[0] === '"' && /_Pragma\s*\(\s*L?$/.test(before(source, at));
      return isPragma ? token.replace(/\\".*?\\"|"/g, blanks) : blanks(token);
    });
  }

  /**
   * The text shortly before an offset.
   * @param {string} text
   * @param {number} at
   */
  const before = (text, at) => text.slice(Math.max(0, at - 400), at);

  /**
   * Blanks out the branches that `#if 0` and `#if 1` leave out.
   * @param {string} source
   */
  function withoutDeadBranches(source) {
    if (!/#\s*(?:el)?if[ \t(]+(?:0|1|false|true)/.test(source)) return source;
    /** @type {{isDecided: boolean, isDead: boolean}[]} */
    const groups = [];
    return source.replace(/^.+/gm, (line) => {
      const [, command = "", rest = ""] = line.match(/^\s*#\s*(\w+)(.*)/) ?? [];
      if (command.startsWith("if")) groups.push({ isDecided: false, isDead: false });
      if (command === "endif") groups.pop();
      const group = groups.at(-1);
      if (group && /^(?:if|el)/.test(command)) {
        const condition = rest.replace(/\/[/*].*|[\s()]/g, "");
        group.isDead = group.isDecided || ["0", "false"].includes(condition);
        group.isDecided ||= ["1", "true"].includes(condition);
      }
      return groups.some((open) => open.isDead) ? blanks(line) : line;
    });
  }

  /**
   * The offset of the parenthesis that closes the one before `at`.
   * @param {string} code
   * @param {number} at
   */
  function closing(code, at) {
    for (let depth = 1; at < code.length && code[at] !== ";"; at++) {
      if (code[at] === "(") depth++;
      if (code[at] === ")" && --depth === 0) break;
    }
    return at;
  }

  /** @param {string} source */
  function inC(source) {
    if (!/pragma|::\s*(?:directive|decl|sequence)|using\s+omp/i.test(source)) return [];
    const code = withoutDeadBranches(withoutComments(source));
    /** @type {FoundDirective[]} */
    const found = [];
    /** @type {(model: string, start: number, textStart: number, end: number) => void} */
    const add = (model, start, textStart, end) => {
      const text = code.slice(textStart, end).replaceAll(SPLICE, "");
      found.push({ model, text, form: "c", start, end });
    };
    for (const { 0: all, 1: model, 2: text, index } of code.matchAll(PRAGMA)) {
      const end = index + all.length;
      // After anything but blanks it is only quoted, as in a compiler's message.
      if (/(?:^|\n)[ \t]*$/.test(before(code, index))) add(model, index, end - text.length, end);
    }
    for (const { 0: opening, 1: model, index } of code.matchAll(PRAGMA_CALL)) {
      const textStart = index + opening.length;
      add(model, index, textStart, closing(code, textStart));
      const isQuoted = source.slice(index, textStart).includes('"');
      if (!isQuoted) found[found.length - 1].form = "macro";
    }
    for (const { 0: opening, index } of code.matchAll(ATTRIBUTE)) {
      if (!/\[\[[^;]*\bomp\s*:[^;]*$/.test(before(code, index))) continue;
      add("omp", index, index + opening.length, closing(code, index + opening.length));
    }
    return found;
  }

  /**
   * One line of a Fortran directive.
   * @typedef {object} FortranLine
   * @property {string} whole
   * @property {string} rest what follows the sentinel
   * @property {{model: string, start: number, end: number}} place
   */

  /**
   * Adds a line of fixed form, where a mark in column 6 continues the last directive.
   * @param {FoundDirective[]} found
   * @param {FortranLine} line
   */
  function addFixedForm(found, { whole, rest, place }) {
    // A line that fills its 72 columns has no blank at its end, so its last word may go on.
    const columns = CARD.test(whole) ? whole.slice(6, 72) : `${rest.slice(1)} `;
    const text = withoutFortranStrings(columns);
    const last = found.at(-1);
    const hasMark = /^[^\s0]/.test(rest);
    if (last && hasMark) Object.assign(last, { text: last.text + text, end: place.end });
    else found.push({ ...place, text, form: "fixed" });
  }

  /**
   * Adds a line of free form, where a final `&` says that the directive goes on.
   * @param {FoundDirective[]} found
   * @param {FortranLine} line
   */
  function addFreeForm(found, { rest, place }) {
    const last = found.at(-1);
    if (last && isContinued(last)) {
      // Only after a second `&` does the last word go on.
      const text = last.text.replace(FINAL_AMPERSAND, "") + ` ${rest}`.replace(/^\s*&/, "");
      Object.assign(last, { text: withoutFortranStrings(text), end: place.end });
    } else if (/^\s/.test(rest)) {
      found.push({ ...place, text: withoutFortranStrings(rest), form: "free" });
    }
  }

  /** @param {FoundDirective} directive */
  const isContinued = (directive) => FINAL_AMPERSAND.test(directive.text);

  /**
   * Drops strings and a comment. A string that is still open stays, with any `!` in it.
   * @param {string} text
   */
  const withoutFortranStrings = (text) => text.replace(/"[^"]*"|'[^']*'|(["'].*)|!.*/g, "$1 ");

  /** @param {string} source */
  function inFortran(source) {
    /** @type {FoundDirective[]} */
    const found = [];
    for (const match of withoutDeadBranches(source).matchAll(FORTRAN_LINE)) {
      const [whole, opening, model, rest] = match;
      const start = match.index;
      const place = { model: model.toLowerCase(), start, end: start + whole.length };
      // A paste does not say its form. Only fixed form has `c$omp`, or `!$omp+` with no `&` above.
      const last = found.at(-1);
      const hasOnlyMark = /^[^\sa-z]/i.test(rest) && !(last && isContinued(last));
      if (!opening.endsWith("!") || hasOnlyMark) addFixedForm(found, { whole, rest, place });
      else addFreeForm(found, { whole, rest, place });
    }
    return found;
  }

  return (source) => [...inC(source), ...inFortran(source)].sort((a, b) => a.start - b.start);
})();
