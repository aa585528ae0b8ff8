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
      add(model, index, index + opening.length, closing(code, index + opening.length));
      if (!source.slice(index, index + opening.length).includes('"')) {
        found[found.length - 1].form = "macro";
      }
    }
    for (const { 0: opening, index } of code.matchAll(ATTRIBUTE)) {
      if (!/\[\[[^;]*\bomp\s*:[^;]*$/.test(before(code, index))) continue;
      add("omp", index, index + opening.length, closing(code, index + opening.length));
    }
    return found;
  }

  /** @param {string} source */
  function inFortran(source) {
    /** @type {FoundDirective[]} */
    const found = [];
    let isContinued = false;
    for (const match of withoutDeadBranches(source).matchAll(FORTRAN_LINE)) {
      const { 0: line, 1: mark, 2: model, 3: rest, index: start } = match;
      const end = start + line.length;
      // A paste does not say its form. Only fixed form has `c$omp`, or `+` in column 6.
      const isFixed = !mark.endsWith("!") || (!isContinued && /^[^\sa-z]/i.test(rest));
      const open = found.at(-1);
      if (isFixed) {
        const text = CARD.test(line) ? line.slice(6, 72) : `${rest.slice(1)} `;
        const plain = text.replace(/"[^"]*"|'[^']*'|!.*/g, " ").replace(/&\s*$/, " ");
        if (/^[\s0]|^$/.test(rest) || !open) {
          found.push({ model: model.toLowerCase(), text: plain, form: "fixed", start, end });
        } else {
          Object.assign(open, { text: open.text + plain, end });
        }
        isContinued = false;
        continue;
      }
      if (open && isContinued) {
        // Only after a second `&` does the last word go on.
        const text = open.text + ` ${rest}`.replace(/^\s*&/, "");
        Object.assign(open, { text, end });
      } else if (/^\s/.test(rest)) {
        found.push({ model: model.toLowerCase(), text: rest, form: "free", start, end });
      } else {
        continue;
      }
      const directive = found[found.length - 1];
      // A string that is still open keeps its text, in which `!` starts no comment.
      const plain = directive.text.replace(/"[^"]*"|'[^']*'|(["'].*)|!.*/g, "$1 ");
      isContinued = /&\s*$/.test(plain);
      directive.text = isContinued ? plain.replace(/&\s*$/, "") : `${plain} `;
    }
    return found;
  }

  return (source) => [...inC(source), ...inFortran(source)].sort((a, b) => a.start - b.start);
})();
