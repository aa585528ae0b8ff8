// Finds the issues whose telling constructs pasted code uses.
//
// Nearly every program has `target` and `map`, so those everyday constructs tell nothing. Of the
// rest, `reduction` is common and `scope` is rare. docs/search.md has the rules.
window.offtargetCodeFinder = (data, reader) => {
  const vocabulary = window.offtargetVocabulary;
  const EVERYDAY = 0;
  const COMMON = 1;
  const RARE = 2;

  /**
   * One of the constructs that an issue is about.
   * @typedef {object} Subject
   * @property {string} name
   * @property {number} rarity
   * @property {string[]} [parts] of a directive
   * @property {string[][]} [on] for a clause, the directives that it must be on; any, if none
   * @property {string} [word] for any other feature, a word that the source must have
   * @property {boolean} [isUsed] by the present paste
   * @property {Directive} [firstUse] in the present paste
   */
  /**
   * One distinct directive of the paste.
   * @typedef {{directive: Directive, parts: string[], clauses: Set<string>}} Use
   */

  /**
   * An issue's constructs, and how a paste stands to them.
   * @typedef {object} Overlap
   * @property {Subject[]} all
   * @property {Subject[]} used those that the paste uses
   * @property {Subject[]} tellingUsed the telling ones among `used`
   * @property {Subject[]} lacking the telling ones that the paste does not use
   */

  /** @param {Subject} subject */
  const isTelling = (subject) => subject.rarity > EVERYDAY;

  /** @type {Map<string, Map<string, Subject>>} by model; programs that have one share it */
  const subjects = new Map();
  /** @type {Subject[][]} by program */
  const subjectsOf = [];

  /**
   * @param {string[]} words a clause, or the parts of a directive's name
   * @param {string} model
   */
  function rarity(words, model) {
    const telling = words.filter((word) => !vocabulary.everyday[model].includes(word));
    if (telling.length === 0) return EVERYDAY;
    return telling.every((word) => vocabulary.common.includes(word)) ? COMMON : RARE;
  }

  /**
   * Whether `inner` is a run of the parts of `outer`, as `teams loop` is of `target teams loop`.
   * @param {string[]} outer
   * @param {string[]} inner
   */
  const holds = (outer, inner) =>
    outer.some((_, start) => inner.every((part, at) => part === outer[start + at]));

  /**
   * @param {string} name
   * @param {string[]} directives
   * @param {string} model
   * @returns {Subject}
   */
  function clauseSubject(name, directives, model) {
    const on = directives.map((directive) => reader.plainParts(directive, model));
    // `close` means the same on `target` as on `target data`.
    const isAnywhere =
      vocabulary.notable_modifiers.includes(name) &&
      on.every((parts) => rarity(parts, model) === EVERYDAY);
    return { name, rarity: rarity([name], model), on: isAnywhere ? [] : on };
  }

  /**
   * @param {string} name
   * @param {string} model
   * @returns {Subject}
   */
  function directiveSubject(name, model) {
    const parts = reader.plainParts(name, model);
    return { name, rarity: rarity(parts, model), parts };
  }

  /**
   * A support test's name, such as `clause.map.present`, or any other word.
   * @param {string} name
   * @param {string} model
   * @returns {Subject}
   */
  function featureSubject(name, model) {
    const [kind, ...path] = name
      .toLowerCase()
      .replace(/^acc\./, "")
      .split(".");
    if (kind === "clause" && path.length > 0) return clauseSubject(path.join("."), [], model);
    if (kind === "directive" && path.length === 1) return directiveSubject(path[0], model);
    return { name, rarity: RARE, word: path.at(-1) ?? kind };
  }

  function* prepare() {
    for (const { model, directives = [], clauses = {}, features = [] } of data.programs) {
      const known = subjects.get(model) ?? new Map();
      subjects.set(model, known);
      /** @type {(key: string, make: () => Subject) => Subject} */
      const shared = (key, make) => {
        if (!known.has(key)) known.set(key, make());
        return known.get(key);
      };
      subjectsOf.push([
        ...directives.map((name) => shared(`dir:${name}`, () => directiveSubject(name, model))),
        ...Object.entries(clauses).map(([name, on]) =>
          shared(`clause:${name} on ${on.toSorted()}`, () => clauseSubject(name, on, model)),
        ),
        ...features.map((name) => shared(`feature:${name}`, () => featureSubject(name, model))),
      ]);
      yield;
    }
  }

  /**
   * The paste's directives, each kind once.
   * @param {Directive[]} directives
   */
  function distinctUses(directives) {
    /** @type {Map<string, Use>} */
    const uses = new Map();
    for (const directive of directives) {
      const name = directive.parts.join(" ");
      const withModifiers = directive.clauses.flatMap((clause) =>
        clause.modifiers.map((modifier) => `${clause.name}.${modifier}`),
      );
      const clauses = new Set([...reader.clauseNames(directive), ...withModifiers]);
      const key = [directive.model, name, ...clauses].join();
      if (uses.has(key)) continue;
      const parts = name ? reader.plainParts(name, directive.model) : [];
      uses.set(key, { directive, parts, clauses });
    }
    return [...uses.values()];
  }

  /**
   * @param {Use} use
   * @param {Subject} subject
   */
  function isUseOf({ parts, clauses }, subject) {
    if (subject.parts) return holds(parts, subject.parts);
    if (!subject.on || !clauses.has(subject.name)) return false;
    if (parts.length === 0 || subject.on.length === 0) return true;
    // The reader's directive may hold ours, or be its start: `target teams` of `target teams loop`.
    return subject.on.some((ours) => holds(parts, ours) || parts.every((p, at) => p === ours[at]));
  }

  /**
   * Whether the issue is about all that is telling in a paste of one directive, and needs nothing
   * more on that directive. The reader then asks about just what the issue is about.
   * @param {Use} use
   * @param {Overlap} overlap
   * @param {string} model
   */
  function asksAbout({ directive, parts }, { used, lacking }, model) {
    const names = reader.clauseNames(directive);
    const telling = names.filter((name) => rarity([name], model) > EVERYDAY);
    const isUsed = (/** @type {string} */ name) =>
      used.some((subject) => subject.on && subject.name.split(".").includes(name));
    if (!telling.every(isUsed)) return false;
    if (parts.length === 0) return true;
    if (!used.some((subject) => String(subject.parts) === String(parts))) return false;
    if (names.length === 0) return true;
    // With `to(a)` the reader lacks `from`, but that is no different sort of `target update`.
    const tolerated = telling.length > 0 ? COMMON : EVERYDAY;
    const lackingHere = lacking.filter((subject) => subject.on?.some((on) => holds(parts, on)));
    return lackingHere.every((subject) => subject.rarity <= tolerated);
  }

  /**
   * How well a paste fits an issue; nothing if too little to mention.
   * @param {Use[]} uses
   * @param {Overlap} overlap
   * @param {string} model
   * @returns {"strong" | "weak" | undefined}
   */
  function strength(uses, overlap, model) {
    const { all, used, tellingUsed, lacking } = overlap;
    const isOneDirective = uses.length === 1;
    const isAsked = isOneDirective && asksAbout(uses[0], overlap, model);
    if (tellingUsed.length === 0) return isAsked || used.length === all.length ? "weak" : undefined;
    if (lacking.length === 0 || isAsked) return "strong";
    const hasHalf = tellingUsed.length >= lacking.length;
    const hasRare = used.some((subject) => subject.rarity === RARE);
    if (hasRare && (hasHalf || isOneDirective)) return "strong";
    return hasHalf || hasRare ? "weak" : undefined;
  }

  /**
   * The share of the telling constructs counts most, then how many and how rare they are.
   * @param {Overlap} overlap
   */
  function closeness({ all, used, tellingUsed, lacking }) {
    const share = tellingUsed.length / Math.max(1, tellingUsed.length + lacking.length);
    const weight = tellingUsed.reduce((sum, subject) => sum + subject.rarity, 0);
    return 100 * share + 5 * weight + (4 * used.length) / all.length;
  }

  /**
   * Notes on each subject whether this paste uses it, once for all the programs that share it.
   * @param {Use[]} uses
   * @param {string} source
   */
  function markUsed(uses, source) {
    const words = new Set(source.toLowerCase().match(/\w+/g));
    for (const [model, ofModel] of subjects) {
      const inModel = uses.filter(({ directive }) => (directive.model ?? model) === model);
      for (const subject of ofModel.values()) {
        subject.firstUse = inModel.find((use) => isUseOf(use, subject))?.directive;
        subject.isUsed = subject.word ? words.has(subject.word) : subject.firstUse !== undefined;
      }
    }
  }

  /** @type {Finder<{directives: Directive[], source: string}>["find"]} */
  function find({ directives, source }) {
    const uses = distinctUses(directives);
    markUsed(uses, source);

    /** @type {Hit[]} */
    const hits = [];
    for (const [index, program] of data.programs.entries()) {
      const all = subjectsOf[index];
      const used = all.filter((subject) => subject.isUsed);
      if (used.length === 0) continue;
      const tellingUsed = used.filter(isTelling);
      const lacking = all.filter((subject) => isTelling(subject) && !used.includes(subject));
      const overlap = { all, used, tellingUsed, lacking };
      const fit = strength(uses, overlap, program.model);
      if (!fit) continue;

      const reasons = tellingUsed.length > 0 ? tellingUsed : used;
      const shown = [...new Set(reasons.flatMap((subject) => subject.firstUse ?? []))];
      const isSameLanguage = shown.some((each) => each.isFortran === program.is_fortran);
      hits.push({
        program,
        isWeak: fit === "weak",
        score: closeness(overlap) + Number(isSameLanguage),
        directives: shown.sort((a, b) => a.line - b.line),
        lacking: lacking.map((subject) => subject.name),
      });
    }
    return hits;
  }

  return { prepare, find };
};
