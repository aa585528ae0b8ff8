// Decides whether a query is words, a log or code, and answers it.
window.offtargetAnswers = (data) => {
  /** The most characters of a query that go in the page's address. Servers refuse long ones. */
  const LONGEST_SHARED = 1500;
  const MOST_SHARED_DIRECTIVES = 50;
  /** One to three words, with no colon. */
  const FEW_WORDS = /^[^\s:]+(?: [^\s:]+){0,2}$/;
  /** The start of a compiler's message: `a.c:12:3: `. */
  const PLACE_IN_FILE = /^\S+:\d+:\d+: /;
  const ERROR_ROLES = ["error", "diagnostic", "opening"];

  const logs = window.offtargetLogReader(data.logs);
  const reader = window.offtargetDirectiveReader(window.offtargetVocabulary);
  const byWords = window.offtargetWordFinder(data);
  const byCode = window.offtargetCodeFinder(data, reader);
  const byError = window.offtargetErrorFinder(data, logs, reader);
  /** The clauses that take modifiers, and those that an issue is about. */
  const knownClauses = new Set(window.offtargetVocabulary.clauses_with_modifiers);

  function* prepare() {
    for (const finder of [byWords, byCode, byError]) yield* finder.prepare();
    for (const { clauses = {} } of data.programs) {
      for (const name of Object.keys(clauses)) knownClauses.add(name);
    }
  }

  /**
   * Puts the strong hits before the weak ones, and the best first among each.
   * @param {Hit[]} hits
   * @returns {Match[]}
   */
  function ranked(hits) {
    hits.sort((a, b) => Number(a.isWeak) - Number(b.isWeak) || b.score - a.score);
    return hits.map((found) => {
      const { row, member } = found.program;
      return Object.assign(found, { row, member });
    });
  }

  /**
   * Joins pieces of text for the address, with a line end between them. A piece is left out if it
   * is a repeat or does not fit. Only the first is cut to fit.
   * @param {string[]} pieces
   */
  function asMuchAsFits(pieces) {
    let text = "";
    for (const piece of new Set(pieces)) {
      const longer = text ? `${text}\n${piece}` : piece.slice(0, LONGEST_SHARED);
      if (longer.length <= LONGEST_SHARED) text = longer;
    }
    return text;
  }

  /**
   * @param {string} text
   * @param {LogLine[]} log
   * @param {Hit[]} hits
   * @returns {Answer}
   */
  function logAnswer(text, log, hits) {
    const matches = ranked(hits);
    if (text.length <= LONGEST_SHARED) return { kind: "log", matches, shared: text };
    // Of a long log, the address gets the lines that matched, or else the errors.
    // A blank line after each match keeps its quoted source from passing for the next one's.
    const matched = matches.map((match) => `${match.logLines?.join("\n")}\n`);
    if (matched.length > 0) return { kind: "log", matches, shared: asMuchAsFits(matched) };
    const errors = log.filter((line) => ERROR_ROLES.includes(line.role ?? ""));
    return { kind: "log", matches, shared: asMuchAsFits(errors.map((line) => line.text)) };
  }

  /**
   * A directive without the reader's names and expressions, which stay out of the address.
   * `#pragma omp target map(close: rho) if(n > 9)` becomes `#pragma omp target map(close:) if`.
   * @param {Directive} directive
   */
  function outline({ model, parts, clauses, isFortran }) {
    const { notable_modifiers: notable, common, everyday } = window.offtargetVocabulary;
    const keywords = [...notable, ...common, ...Object.values(everyday).flat()];
    const words = clauses.map(({ name, modifiers }) => {
      const kept = modifiers.filter((modifier) => keywords.includes(modifier));
      return kept.length > 0 ? `${name}(${kept.join(", ")}:)` : name;
    });
    // Only an `end` line has no name. What it ends makes no difference, so it becomes `end do`.
    const name = parts.length > 0 ? parts : ["end", "do"];
    return [isFortran ? `!$${model}` : `#pragma ${model}`, ...name, ...words].join(" ");
  }

  /**
   * @param {string} source
   * @param {Directive[]} directives
   * @returns {Answer}
   */
  function codeAnswer(source, directives) {
    const matches = ranked(byCode.find({ directives, source }));
    // One line, or bare clauses, goes in the address as it is. Of more, only outlines do.
    const isTyped = !source.includes("\n") || !directives[0].model;
    if (isTyped && source.length <= LONGEST_SHARED) {
      return { kind: "code", matches, shared: source };
    }
    const matched = new Set(matches.flatMap((match) => match.directives ?? []));
    const kept = [...matched, ...directives.slice(0, MOST_SHARED_DIRECTIVES)];
    const shared = asMuchAsFits(kept.map(outline));
    return { kind: "code", matches, shared };
  }

  /** @param {Clause} clause */
  const isKnown = (clause) => knownClauses.has(clause.name);

  /**
   * Whether a typed text is clearly code, as `map(delete: a)` and `omp scope` are. `target update`
   * may as well be words, and `omp_get_mapped_ptr(p, 0)` has no directive or clause.
   * @param {Directive} typed the text, read as a piece of a directive
   * @param {boolean} hasArguments
   */
  function isClearlyCode({ model, parts, clauses }, hasArguments) {
    const hasConstruct = parts.length > 0 || clauses.some(isKnown);
    if (!hasConstruct) return false;
    return hasArguments || (model !== undefined && clauses.every(isKnown));
  }

  /**
   * Answers a text that is neither a log nor whole directives: words, or a piece of a directive.
   * @param {string} text
   * @returns {Answer}
   */
  function typedAnswer(text) {
    const shared = text.slice(0, LONGEST_SHARED);
    const typed = reader.fragment(text);
    if (!typed) return { kind: "words", matches: ranked(byWords.find(text)), shared };

    const hasArguments = /\w\s*\(/.test(text);
    if (isClearlyCode(typed, hasArguments)) return codeAnswer(shared, [typed]);

    // In `omp_get_mapped_ptr(p, 0)` or `omp thread`, only the names are looked for.
    const names = [...typed.parts, ...typed.clauses.map((clause) => clause.name)].join(" ");
    let hits = byWords.find(hasArguments || typed.model ? names : text);
    if (typed.model) hits = hits.filter(({ program }) => program.model === typed.model);
    // No issue has the words `tile sizes`, but one may be about that directive.
    if (hits.length === 0 && typed.parts.length > 0) return codeAnswer(shared, [typed]);
    return { kind: "words", matches: ranked(hits), shared };
  }

  /**
   * The directives of a paste, but not those that a compiler quotes in a message.
   * @param {string} source
   * @param {LogLine[]} log the same text, read as a log
   */
  function ownDirectives(source, log) {
    return reader.inSource(source).filter((directive) => {
      const at = directive.line - 1;
      const above = log[at - 1];
      const isUnderMessage = above?.role && PLACE_IN_FILE.test(above.text);
      return log[at].role !== "source" && !isUnderMessage;
    });
  }

  /**
   * Reads a query as the first of these that fits: a few words, a log with a known error, code,
   * any other log, and typed text.
   * @param {string} query
   * @returns {Answer}
   */
  function answer(query) {
    // Blank lines at the start stay, so that the reader's lines keep their numbers.
    const source = query.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ").trimEnd();
    const text = source.trim();
    const log = logs.read(source);
    const directives = ownDirectives(source, log);
    const roles = log.flatMap((line) => line.role ?? []);
    // `CUDA_ERROR_ILLEGAL_ADDRESS` and `internal compiler error` look like errors in a log, but a
    // reader who enters no more than that wants a search by words.
    const isFewWords = FEW_WORDS.test(text) && roles.every((role) => role === "error");
    if (isFewWords && directives.length === 0) return typedAnswer(text);

    const errors = byError.find(log);
    if (errors.some((found) => !found.isWeak)) return logAnswer(text, log, errors);
    if (directives.length > 0) return codeAnswer(source, directives);
    const looksLikeLog = errors.length > 0 || roles.length > 0;
    if (looksLikeLog) return logAnswer(text, log, errors);
    const typed = typedAnswer(text);
    // Several lines that found nothing may be source, which stays out of the address.
    const mayBeSource = text.includes("\n") && typed.matches.length === 0;
    return mayBeSource ? { ...typed, shared: "" } : typed;
  }

  /** @type {{query: string, answer: Answer} | undefined} */
  let last;

  return {
    prepare,
    explain: window.offtargetExplain,
    search(query) {
      if (last?.query !== query) last = { query, answer: answer(query) };
      return last.answer;
    },
  };
};
