// Reads a directive's name, clauses and modifiers, by the tables of src/syntax/directive/.
window.offtargetDirectiveReader = (vocabulary) => {
  const MODELS = Object.keys(vocabulary.parts);
  const synonyms = new Map(Object.entries(vocabulary.synonyms));
  /** A sentinel as people type it: `#pragma omp `, `!$acc `, `c$omp&`, `omp ` or `openacc `. */
  const TYPED_SENTINEL = /^\s*(?:#?\s*pragma\s+|[!c*]?\$)?(omp|acc|openmp|openacc)[\s&+]/;

  /** What counts among the clauses: words, brackets, `:` and `::`. Commas and operators do not. */
  const CLAUSE_TOKEN = /\w+|::|[()[\]:]/g;

  /** @type {Map<string, RegExp>} The results of `spellingsOf`. */
  const knownSpellings = new Map();

  /**
   * A sticky expression for each way to spell one part of a directive's name. Blanks and
   * underscores may stand before each word, so `enter data` is also `_enter_data` and `enterdata`.
   * @param {string} part
   * @param {boolean} isFixed blanks mean nothing in fixed form, even inside a word
   */
  function spellingsOf(part, isFixed) {
    const key = `${isFixed}${part}`;
    let spellings = knownSpellings.get(key);
    if (!spellings) {
      const words = part.split(" ").map((word) => (isFixed ? [...word].join(" *") : word));
      spellings = new RegExp(words.map((word) => `[\\s_]*${word}`).join(""), "y");
      knownSpellings.set(key, spellings);
    }
    return spellings;
  }

  /**
   * The offset after `part`, if the text has that part at the offset `at`; else 0.
   * @param {string} text
   * @param {number} at
   * @param {string} part
   * @param {FoundDirective["form"]} form
   */
  function endOfPart(text, at, part, form) {
    const spellings = spellingsOf(part, form === "fixed");
    spellings.lastIndex = at;
    return spellings.test(text) ? spellings.lastIndex : 0;
  }

  /**
   * The name of a directive, and the number of characters that it takes up.
   * @typedef {{parts: string[], length: number}} Name
   */

  /**
   * The name at the start of a text, as far as the tables know it. It has no parts if they do not.
   * For `target teams map(a)`, the parts are `target` and `teams`.
   * @param {string} text
   * @param {string} model
   * @param {FoundDirective["form"]} form
   * @returns {Name}
   */
  function knownName(text, model, form) {
    const partsAfter = vocabulary.parts[model];
    const parts = [];
    let length = 0;
    let candidates = partsAfter[""];
    while (candidates) {
      // Both `task` and `taskloop` fit the text `taskloop`.
      let longest = { part: "", end: 0 };
      for (const part of candidates) {
        const end = endOfPart(text, length, part, form);
        if (end > longest.end) longest = { part, end };
      }
      if (!longest.part) break;
      parts.push(longest.part);
      length = longest.end;
      candidates = partsAfter[longest.part];
    }
    // Only Fortran lets a clause follow the name with no blank between them.
    const endsInsideWord = ["c", "macro"].includes(form) && /\w/.test(text.charAt(length));
    return endsInsideWord ? { parts: [], length: 0 } : { parts, length };
  }

  /**
   * The name of a directive that the tables lack, which is its first word.
   * @param {string} text
   * @returns {Name}
   */
  function unknownName(text) {
    const [firstWord = ""] = text.match(/^\s*[a-z]\w*/) ?? [];
    return { parts: firstWord ? [firstWord.trim()] : [], length: firstWord.length };
  }

  /**
   * Reads `map(close, to: a) nowait` as `map`, with the modifiers `close` and `to`, and `nowait`.
   * @param {string} text what follows a directive's name
   * @param {boolean} isTyped a typed `map(close)` names a modifier, though it has no colon
   */
  function readClauses(text, isTyped) {
    /** @type {Clause[]} */
    const clauses = [];
    /**
     * The words in the present clause's parentheses so far. A `:` makes them its modifiers. It is
     * undefined once the clause can get none.
     * @type {string[] | undefined}
     */
    let beforeColon;
    let depth = 0;
    for (const [token] of text.matchAll(CLAUSE_TOKEN)) {
      const clause = clauses.at(-1);
      const isWord = /^[a-z]/.test(token);
      if (token === "(" || token === "[") {
        depth++;
      } else if (token === ")" || token === "]") {
        depth = Math.max(0, depth - 1);
      } else if (token === "::") {
        // A C++ name such as `grid::cells` is an argument, so the modifiers are over.
        beforeColon = undefined;
      } else if (token === ":" && depth === 1) {
        if (clause && beforeColon) clause.modifiers = beforeColon;
        beforeColon = undefined;
      } else if (isWord && depth === 0) {
        clauses.push({ name: token, modifiers: [] });
        beforeColon = vocabulary.clauses_with_modifiers.includes(token) ? [] : undefined;
      } else if (isWord && depth === 1 && clause && beforeColon) {
        beforeColon.push(token);
        if (isTyped && vocabulary.notable_modifiers.includes(token)) clause.modifiers.push(token);
      }
    }
    return clauses;
  }

  /**
   * A line such as `!$omp end do nowait` gets no name, only its clauses: it is no new directive.
   * @param {FoundDirective} found
   * @returns {{parts: string[], clauses: Clause[]}}
   */
  function readNameAndClauses({ text, model, form }) {
    const lower = text.toLowerCase();
    const lengthOfEnd = endOfPart(lower, 0, "end", form);
    const isEndLine = lengthOfEnd > 0;
    const rest = lower.slice(lengthOfEnd);
    let name = knownName(rest, model, form);
    if (name.parts.length === 0) {
      // In `#define OMP(x) PRAGMA(omp x)`, `x` is no directive.
      if (form === "macro") return { parts: [], clauses: [] };
      name = unknownName(rest);
    }
    const clauses = readClauses(rest.slice(name.length), false);
    return { parts: isEndLine ? [] : name.parts, clauses };
  }

  /**
   * The offset of the end of the line that an offset is in.
   * @param {string} source
   * @param {number} at
   */
  function lineEnd(source, at) {
    const newline = source.indexOf("\n", at);
    return newline < 0 ? source.length : newline;
  }

  /** @type {DirectiveReader["inSource"]} */
  function inSource(source) {
    const directives = [];
    let line = 1;
    let lineStart = 0;
    for (const found of window.offtargetFindDirectives(source)) {
      // The directives come in order, so the count of lines goes on from the last one.
      while (lineEnd(source, lineStart) < found.start) {
        lineStart = lineEnd(source, lineStart) + 1;
        line++;
      }
      directives.push({
        ...readNameAndClauses(found),
        model: found.model,
        isFortran: ["free", "fixed"].includes(found.form),
        line,
        source: source.slice(lineStart, lineEnd(source, found.end)).trim(),
      });
    }
    return directives;
  }

  /**
   * Whether a text has only words, commas and continuation marks outside its parentheses.
   * @param {string} text
   */
  function hasShapeOfClauses(text) {
    let depth = 0;
    for (const character of text) {
      if (character === "(") depth++;
      else if (character === ")") depth--;
      else if (depth <= 0 && !/[\w\s,&\\]/.test(character)) return false;
    }
    return true;
  }

  /** @type {DirectiveReader["fragment"]} */
  function fragment(source) {
    const lower = source.toLowerCase();
    const [sentinel = "", typedModel] = lower.match(TYPED_SENTINEL) ?? [];
    const model = typedModel?.replace("openmp", "omp").replace("openacc", "acc");
    const text = lower.slice(sentinel.length);
    if (!hasShapeOfClauses(text)) return undefined;
    // With no sentinel it may be of either model. The one that knows the longer name reads it.
    const models = model ? [model] : MODELS;
    const names = models.map((each) => knownName(text, each, "c"));
    const { parts, length } = names.sort((a, b) => b.length - a.length)[0];
    const clauses = readClauses(text.slice(length), true);
    if (parts.length === 0 && clauses.length === 0) return undefined;
    return { model, parts, clauses, line: 1, source: source.trim() };
  }

  /** @type {Map<string, string[]>} The results of `plainParts`. */
  const partsOfNames = new Map();

  /** @type {DirectiveReader["plainParts"]} */
  function plainParts(name, model) {
    const typed = `${model ?? ""} ${name}`;
    let plain = partsOfNames.get(typed);
    if (!plain) {
      const directive = fragment(typed);
      // Words that the tables lack are read as clauses. Such a name stays in one piece.
      const parts = directive?.clauses.length === 0 ? directive.parts : [name];
      plain = parts.map((part) => synonyms.get(part) ?? part);
      partsOfNames.set(typed, plain);
    }
    return plain;
  }

  /** @type {DirectiveReader["clauseNames"]} */
  function clauseNames(directive) {
    return directive.clauses.flatMap(({ name, modifiers }) => [
      name,
      ...modifiers.filter((modifier) => vocabulary.notable_modifiers.includes(modifier)),
    ]);
  }

  return { inSource, fragment, plainParts, clauseNames };
};
