// Decides whether a query is words, a log or code, and answers it.
window.offtargetAnswers = (data) => {
  /** Servers refuse long addresses. */
  const LONGEST_SHARED = 1500;
  const MOST_SHARED_DIRECTIVES = 50;
  const FEW_WORDS = /^[^\s:]+(?: [^\s:]+){0,2}$/;
  const ERRORS = ["error", "diagnostic", "opening"];

  const logs = window.offtargetLogReader(data.logs);
  const reader = window.offtargetDirectiveReader(window.offtargetVocabulary);
  const byWords = window.offtargetWordFinder(data);
  const byCode = window.offtargetCodeFinder(data, reader);
  const byError = window.offtargetErrorFinder(data, logs, reader);
  const knownClauses = new Set(window.offtargetVocabulary.clauses_with_modifiers);

  function* prepare() {
    for (const finder of [byWords, byCode, byError]) yield* finder.prepare();
    for (const { clauses = {} } of data.programs) {
      for (const name of Object.keys(clauses)) knownClauses.add(name);
    }
  }

  /**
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
   * As many of the pieces as fit an address, each once, one a line.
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
    // A blank line after each keeps one error's quoted source from passing for the next one's.
    const matched = matches.map((match) => `${match.logLines?.join("\n")}\n`);
    const errors = log.filter((line) => ERRORS.includes(line.role ?? "")).map((line) => line.text);
    return { kind: "log", matches, shared: asMuchAsFits(matched.length > 0 ? matched : errors) };
  }

  /**
   * A directive without the reader's names and expressions, which stay out of the address.
   * @param {Directive} directive
   */
  function outline({ model, parts, clauses, isFortran }) {
    const { notable_modifiers: notable, common, everyday } = window.offtargetVocabulary;
    const keywords = [...notable, ...common, ...Object.values(everyday).flat()];
    const words = clauses.map(({ name, modifiers }) => {
      const kept = modifiers.filter((modifier) => keywords.includes(modifier));
      return kept.length > 0 ? `${name}(${kept.join(", ")}:)` : name;
    });
    // Only an `end` line has no name, and any will do for it.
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
    const isTyped = !source.includes("\n") || !directives[0].model;
    if (isTyped && source.length <= LONGEST_SHARED) {
      return { kind: "code", matches, shared: source };
    }
    const matched = new Set(matches.flatMap((match) => match.directives ?? []));
    const kept = [...matched, ...directives.slice(0, MOST_SHARED_DIRECTIVES)];
    const shared = asMuchAsFits(kept.map(outline));
    return { kind: "code", matches, shared };
  }

  /**
   * A text that is neither a log nor whole directives.
   * @param {string} text
   * @returns {Answer}
   */
  function typedAnswer(text) {
    const shared = text.slice(0, LONGEST_SHARED);
    const typed = reader.fragment(text);
    const hasArguments = /\w\s*\(/.test(text);
    const isConstruct =
      typed && (typed.parts.length > 0 || typed.clauses.some(({ name }) => knownClauses.has(name)));
    const isAllKnown = typed?.clauses.every(({ name }) => knownClauses.has(name));
    if (isConstruct && (hasArguments || (typed.model && isAllKnown))) {
      return codeAnswer(shared, [typed]);
    }
    // In `omp_get_mapped_ptr(p, 0)` or `omp thread`, only the name is to be looked for.
    const isNamed = typed && (hasArguments || typed.model);
    const words = isNamed ? [...typed.parts, ...typed.clauses.map(({ name }) => name)] : [text];
    const hits = byWords
      .find(words.join(" "))
      .filter(({ program }) => !typed?.model || program.model === typed.model);
    // No issue has the words `tile sizes`, but one may be about that directive.
    if (hits.length === 0 && typed?.parts.length) return codeAnswer(shared, [typed]);
    return { kind: "words", matches: ranked(hits), shared };
  }

  /**
   * The directives of a paste, but not those that a compiler quotes in a message.
   * @param {string} source
   * @param {LogLine[]} log
   */
  function ownDirectives(source, log) {
    return reader.inSource(source).filter(({ line }) => {
      const above = log[line - 2];
      const isUnderMessage = above?.role && /^\S+:\d+:\d+: /.test(above.text);
      return log[line - 1].role !== "source" && !isUnderMessage;
    });
  }

  /**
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
    // `CUDA_ERROR_ILLEGAL_ADDRESS` or `internal compiler error` is typed, and not pasted.
    const isFewWords = FEW_WORDS.test(text) && roles.every((role) => role === "error");
    if (isFewWords && directives.length === 0) return typedAnswer(text);

    const errors = byError.find(log);
    if (errors.some((found) => !found.isWeak)) return logAnswer(text, log, errors);
    if (directives.length > 0) return codeAnswer(source, directives);
    if (errors.length > 0 || roles.length > 0) return logAnswer(text, log, errors);
    const typed = typedAnswer(text);
    // Several lines that found nothing may be source, which stays out of the address.
    return text.includes("\n") && typed.matches.length === 0 ? { ...typed, shared: "" } : typed;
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
