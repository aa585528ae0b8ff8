// Finds the directives in pasted C, C++ or Fortran, as grammars/ does for the build.
// tests/cli/constructs/spellings.toml holds the two to the same answers.
window.offtargetFindDirectives = (() => {
  /** Stands for a backslash and its line end, so that every offset stays the same. */
  const SPLICE = "\ue000";
  /** What can hide a directive in C, or break it into lines. */
  const C_TOKEN = anyOf(
    /\/\/(?:\\\n|.)*/, // a line comment, which a backslash continues
    /\/\*[^]*?\*\//, // a block comment
    /\b(?:u8|[uUL])?R"([^\s()\\]{0,16})\([^]*?\)\1"/, // a raw string: R"end(text)end"
    /"(?:\\[^]|[^"\\\n])*"/, // a string
    /'(?:[^'\\\n]|\\.\w*)'/, // a character
    /\\[ \t]*\n/, // a backslash that continues its line
  );
  const GAP = `[ \\t${SPLICE}]`;
  /** `#pragma omp TEXT`, which may also be spelt `%:pragma`. It captures the model and the text. */
  const PRAGMA = new RegExp(`(?:#|%:)${GAP}*pragma${GAP}+(omp|acc)${GAP}(.*)`, "g");
  /**
   * The start of `_Pragma("omp `, `_Pragma(STRING(omp ` or `DO_PRAGMA(omp `, once quotes are
   * blanked out. An `L` is left of a wide string. It captures the model.
   */
  const PRAGMA_CALL = /\b(?:_Pragma|__pragma|\w*PRAGMA\w*)\s*\((?:\s*\w+\s*\()?[\sL]*(omp|acc)\s/g;
  /** The `directive(` of `[[omp::directive(parallel)]]`, or a `decl(`. */
  const ATTRIBUTE = /\b(?:directive|decl)\s*\(/g;
  /** A text that ends inside `[[omp::` or `[[using omp:`. */
  const ENDS_IN_OMP_ATTRIBUTE = /\[\[[^;]*\bomp\s*:[^;]*$/;
  /** A word that each of C's forms of directive has. A source without one need not be read. */
  const SIGN_OF_C_DIRECTIVE = /pragma|::\s*(?:directive|decl|sequence)|using\s+omp/i;
  /** Such as `#if 0` or `#elif (true)`. */
  const CONSTANT_CONDITION = /#\s*(?:el)?if[ \t(]+(?:0|1|false|true)/;
  /** `!$omp REST` or `c$acc REST`. It captures what is before the `$`, the model and the rest. */
  const FORTRAN_LINE = /^([ \t]*!|[cC*])\$(omp|acc)(.*)/gim;
  /** A closed string, a string that is still open (which is captured), or a comment. */
  const FORTRAN_STRING_OR_COMMENT = /"[^"]*"|'[^']*'|(["'].*)|!.*/g;
  const FINAL_AMPERSAND = /&\s*$/;
  /** A line of fixed form whose columns 73 to 80 hold a card's number. */
  const CARD = /^.{72}[\w .-]{0,8}$/;

  /** @param {...RegExp} choices */
  function anyOf(...choices) {
    return new RegExp(choices.map((choice) => choice.source).join("|"), "g");
  }

  /** @param {string} text */
  const blanks = (text) => " ".repeat(text.length);

  /**
   * The text shortly before an offset.
   * @param {string} text
   * @param {number} at
   */
  const before = (text, at) => text.slice(Math.max(0, at - 400), at);

  /**
   * Blanks out C's comments and strings, and puts `SPLICE` for each continuation.
   * @param {string} source
   */
  function withoutComments(source) {
    return source.replace(C_TOKEN, (token, _rawDelimiter, at) => {
      if (token.startsWith("\\")) return SPLICE.repeat(token.length);
      const isPragmaString = token[0] === '"' && /_Pragma\s*\(\s*L?$/.test(before(source, at));
      // That string is a directive. It loses only its quotes, and any \"string\" inside it.
      return isPragmaString ? token.replace(/\\".*?\\"|"/g, blanks) : blanks(token);
    });
  }

  /**
   * An `#if` whose `#endif` has not come yet.
   * @typedef {object} OpenIf
   * @property {boolean} isDead the present branch is surely left out
   * @property {boolean} hasTrueBranch a branch was surely taken, so all later ones are left out
   */

  /**
   * Blanks out the branches that `#if 0` and `#if 1` leave out. Under any other condition, all
   * branches stay.
   * @param {string} source
   */
  function withoutDeadBranches(source) {
    if (!CONSTANT_CONDITION.test(source)) return source;
    /** @type {OpenIf[]} */
    const openIfs = [];
    return source.replace(/^.+/gm, (line) => {
      const [, command = "", rest = ""] = line.match(/^\s*#\s*(\w+)(.*)/) ?? [];
      if (command.startsWith("if")) openIfs.push({ isDead: false, hasTrueBranch: false });
      if (command === "endif") openIfs.pop();
      const innermost = openIfs.at(-1);
      const startsBranch = command.startsWith("if") || command.startsWith("el");
      if (innermost && startsBranch) {
        // A comment, blanks and parentheses are dropped, so ` (0) // off` is `0`.
        const condition = rest.replace(/\/[/*].*|[\s()]/g, "");
        innermost.isDead = innermost.hasTrueBranch || ["0", "false"].includes(condition);
        innermost.hasTrueBranch ||= ["1", "true"].includes(condition);
      }
      return openIfs.some((open) => open.isDead) ? blanks(line) : line;
    });
  }

  /**
   * The offset of the `)` that closes the parentheses which `from` is in. If that is missing, it is
   * the offset of the end of the statement.
   * @param {string} code
   * @param {number} from
   */
  function closingParenthesis(code, from) {
    let depth = 1;
    for (let at = from; at < code.length; at++) {
      if (code[at] === "(") depth++;
      if (code[at] === ")") depth--;
      if (depth === 0 || code[at] === ";") return at;
    }
    return code.length;
  }

  /** @param {string} text */
  const withoutSplices = (text) => text.replaceAll(SPLICE, "");

  /**
   * The directives of the form `#pragma omp ...`.
   * @param {string} code
   * @returns {Generator<FoundDirective>}
   */
  function* pragmaLines(code) {
    for (const match of code.matchAll(PRAGMA)) {
      const [whole, model, text] = match;
      const start = match.index;
      // After anything but blanks it is only quoted, as in a compiler's message.
      const startsLine = /(?:^|\n)[ \t]*$/.test(before(code, start));
      if (!startsLine) continue;
      yield { model, text: withoutSplices(text), form: "c", start, end: start + whole.length };
    }
  }

  /**
   * The directives of the forms `_Pragma("omp ...")` and `DO_PRAGMA(omp ...)`.
   * @param {string} code
   * @param {string} source the same text, still with its quotes
   * @returns {Generator<FoundDirective>}
   */
  function* pragmaCalls(code, source) {
    for (const match of code.matchAll(PRAGMA_CALL)) {
      const [opening, model] = match;
      const start = match.index;
      const textStart = start + opening.length;
      const end = closingParenthesis(code, textStart);
      const form = source.slice(start, textStart).includes('"') ? "c" : "macro";
      yield { model, text: withoutSplices(code.slice(textStart, end)), form, start, end };
    }
  }

  /**
   * The directives of the form `[[omp::directive(...)]]`.
   * @param {string} code
   * @returns {Generator<FoundDirective>}
   */
  function* attributes(code) {
    for (const match of code.matchAll(ATTRIBUTE)) {
      const start = match.index;
      if (!ENDS_IN_OMP_ATTRIBUTE.test(before(code, start))) continue;
      const textStart = start + match[0].length;
      const end = closingParenthesis(code, textStart);
      const text = withoutSplices(code.slice(textStart, end));
      yield { model: "omp", text, form: "c", start, end };
    }
  }

  /** @param {string} source */
  function inC(source) {
    if (!SIGN_OF_C_DIRECTIVE.test(source)) return [];
    const code = withoutDeadBranches(withoutComments(source));
    return [...pragmaLines(code), ...pragmaCalls(code, source), ...attributes(code)];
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
    // The text is in columns 7 to 72. A shorter line counts as padded with a blank, which ends its
    // last word. The last word of a full line may go on in the next.
    const columns = CARD.test(whole) ? whole.slice(6, 72) : `${rest.slice(1)} `;
    const text = withoutFortranStrings(columns);
    const last = found.at(-1);
    // Column 6 is the first after the sentinel. Anything but a blank or a 0 is a mark.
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
      // If this line starts with `&` too, it joins on directly. Otherwise a blank comes between.
      const continuation = ` ${rest}`.replace(/^\s*&/, "");
      const text = last.text.replace(FINAL_AMPERSAND, "") + continuation;
      Object.assign(last, { text: withoutFortranStrings(text), end: place.end });
    } else if (/^\s/.test(rest)) {
      // Without that blank it is another sentinel, such as `!$ompx`.
      found.push({ ...place, text: withoutFortranStrings(rest), form: "free" });
    }
  }

  /** @param {FoundDirective} directive */
  const isContinued = (directive) => FINAL_AMPERSAND.test(directive.text);

  /**
   * Drops strings and a comment. A string that is still open stays, with any `!` in it.
   * @param {string} text
   */
  const withoutFortranStrings = (text) => text.replace(FORTRAN_STRING_OR_COMMENT, "$1 ");

  /** @param {string} source */
  function inFortran(source) {
    /** @type {FoundDirective[]} */
    const found = [];
    for (const match of withoutDeadBranches(source).matchAll(FORTRAN_LINE)) {
      const [whole, opening, model, rest] = match;
      const start = match.index;
      const place = { model: model.toLowerCase(), start, end: start + whole.length };
      // A paste does not say its form. Only fixed form has `c$omp`, or a mark as in `!$omp+` when
      // the line above did not end in `&`.
      const last = found.at(-1);
      const followsAmpersand = last !== undefined && isContinued(last);
      const hasMark = /^[^\sa-z]/i.test(rest);
      const isFixedForm = !opening.endsWith("!") || (hasMark && !followsAmpersand);
      if (isFixedForm) addFixedForm(found, { whole, rest, place });
      else addFreeForm(found, { whole, rest, place });
    }
    return found;
  }

  return (source) => [...inC(source), ...inFortran(source)].sort((a, b) => a.start - b.start);
})();
