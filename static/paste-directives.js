// Reads a directive's name, clauses and modifiers, by the tables of src/syntax/directive/.
window.offtargetDirectiveReader = (vocabulary) => {
  const MODELS = Object.keys(vocabulary.parts);
  const synonyms = new Map(Object.entries(vocabulary.synonyms));
  /** The sentinel as people type it, whole or in part. */
  const TYPED_SENTINEL = /^\s*(?:#?\s*pragma\s+|[!c*]?\$)?(omp|acc|openmp|openacc)[\s&+]/;

  /** @type {Map<string, RegExp>} */
  const spellings = new Map();

  /**
   * Where `part` ends if it is spelt at `at`, with or without blanks or underscores; else 0.
   * @param {string} text
   * @param {number} at
   * @param {string} part
   * @param {boolean} isFixed blanks mean nothing in fixed form, even inside a word
   */
  function spellingEnd(text, at, part, isFixed) {
    const key = `${isFixed}${part}`;
    let spelling = spellings.get(key);
    if (!spelling) {
      const words = part.split(" ").map((word) => (isFixed ? [...word].join(" *") : word));
      spelling = new RegExp(["", ...words].join("[\\s_]*"), "y");
      spellings.set(key, spelling);
    }
    spelling.lastIndex = at;
    return spelling.test(text) ? spelling.lastIndex : 0;
  }

  /**
   * The name that the tables know at the start of a text; no parts if there is none.
   * @param {string} text
   * @param {string} model
   * @param {FoundDirective["form"]} form
   */
  function knownName(text, model, form) {
    const parts = [];
    let length = 0;
    for (;;) {
      let longest = { part: "", end: 0 };
      for (const part of vocabulary.parts[model][parts.at(-1) ?? ""] ?? []) {
        const end = spellingEnd(text, length, part, form === "fixed");
        if (end > longest.end) longest = { part, end };
      }
      if (!longest.part) break;
      parts.push(longest.part);
      length = longest.end;
    }
    // Only Fortran lets a clause follow the name with no blank between them.
    const endsInsideWord = ["c", "macro"].includes(form) && /\w/.test(text.charAt(length));
    return endsInsideWord ? { parts: [], length: 0 } : { parts, length };
  }

  /**
   * @param {string} text what follows a directive's name
   * @param {boolean} isTyped a typed `map(close)` names a modifier, though it has no colon
   */
  function readClauses(text, isTyped) {
    /** @type {Clause[]} */
    const clauses = [];
    /** @type {string[] | undefined} the open clause's words, which are modifiers if `:` follows */
    let candidates;
    let depth = 0;
    for (const [token] of text.matchAll(/\w+|::|[()[\]:]/g)) {
      const clause = clauses.at(-1);
      if (token === "(" || token === "[") {
        depth++;
      } else if (token === ")" || token === "]") {
        depth = Math.max(0, depth - 1);
      } else if (token === "::") {
        candidates = undefined;
      } else if (token === ":" && depth === 1) {
        if (clause && candidates) clause.modifiers = candidates;
        candidates = undefined;
      } else if (/^[a-z]/.test(token) && depth === 0) {
        clauses.push({ name: token, modifiers: [] });
        candidates = vocabulary.clauses_with_modifiers.includes(token) ? [] : undefined;
      } else if (/^[a-z]/.test(token) && depth === 1 && clause && candidates) {
        candidates.push(token);
        if (isTyped && vocabulary.notable_modifiers.includes(token)) clause.modifiers.push(token);
      }
    }
    return clauses;
  }

  /**
   * An `end` line has only clauses.
   * @param {FoundDirective} found
   */
  function readNameAndClauses({ text, model, form }) {
    const lower = text.toLowerCase();
    const afterEnd = spellingEnd(lower, 0, "end", form === "fixed");
    const rest = lower.slice(afterEnd);
    let { parts, length } = knownName(rest, model, form);
    // In `#define OMP(x) PRAGMA(omp x)`, `x` is no directive.
    if (parts.length === 0 && form === "macro") return { parts, clauses: [] };
    if (parts.length === 0) {
      // A directive that the tables lack is named by its first word.
      const [first = ""] = rest.match(/^\s*[a-z]\w*/) ?? [];
      parts = first ? [first.trim()] : [];
      length = first.length;
    }
    return { parts: afterEnd ? [] : parts, clauses: readClauses(rest.slice(length), false) };
  }

  /** @type {DirectiveReader["inSource"]} */
  function inSource(source) {
    const directives = [];
    let line = 1;
    let lineStart = 0;
    for (const found of window.offtargetFindDirectives(source)) {
      for (;;) {
        const lineEnd = source.indexOf("\n", lineStart);
        if (lineEnd < 0 || lineEnd >= found.start) break;
        line++;
        lineStart = lineEnd + 1;
      }
      const lastLineEnd = source.indexOf("\n", found.end);
      directives.push({
        ...readNameAndClauses(found),
        model: found.model,
        isFortran: ["free", "fixed"].includes(found.form),
        line,
        source: source.slice(lineStart, lastLineEnd < 0 ? undefined : lastLineEnd).trim(),
      });
    }
    return directives;
  }

  /**
   * Whether only words and commas stand outside the parentheses of a text.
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
    const [sentinel = "", word] = lower.match(TYPED_SENTINEL) ?? [];
    const model = word?.replace("openmp", "omp").replace("openacc", "acc");
    const text = lower.slice(sentinel.length);
    if (!hasShapeOfClauses(text)) return undefined;
    const names = (model ? [model] : MODELS).map((each) => knownName(text, each, "c"));
    const { parts, length } = names.sort((a, b) => b.length - a.length)[0];
    const clauses = readClauses(text.slice(length), true);
    if (parts.length + clauses.length === 0) return undefined;
    return { model, parts, clauses, line: 1, source: source.trim() };
  }

  /** @type {Map<string, string[]>} */
  const partsOfNames = new Map();

  /** @type {DirectiveReader["plainParts"]} */
  function plainParts(name, model) {
    const key = `${model ?? ""} ${name}`;
    let plain = partsOfNames.get(key);
    if (!plain) {
      const read = fragment(key);
      const parts = read?.clauses.length === 0 ? read.parts : [name];
      plain = parts.map((part) => synonyms.get(part) ?? part);
      partsOfNames.set(key, plain);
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
