// Finds the issues that are about constructs which pasted code uses.
//
// A construct is everyday, common or rare. Nearly every program has `target` and `map`, so those
// everyday constructs say nothing about which issue fits. The others are called *telling*:
// `reduction` is common, and `scope` is rare. docs/search.md has the rules.
window.offtargetCodeFinder = (data, reader) => {
  const vocabulary = window.offtargetVocabulary;
  const EVERYDAY = 0;
  const COMMON = 1;
  const RARE = 2;

  /**
   * One of the constructs that an issue is about. It is a directive if it has `parts`, a clause if
   * it has `on`, and some other feature if it has `word`.
   * @typedef {object} Subject
   * @property {string} name
   * @property {number} rarity EVERYDAY, COMMON or RARE
   * @property {string[]} [parts] the parts of the directive's name: `["target", "update"]`
   * @property {string[][]} [on] the directives that the clause counts on; empty if any will do
   * @property {string} [word] a word that a source with the feature must have
   * @property {boolean} [isUsed] whether the present paste uses it; `markUsed` sets it
   * @property {Directive} [firstUse] the first directive of the present paste that does
   */

  /**
   * A directive of the paste, in the form in which it is compared.
   * @typedef {object} Use
   * @property {Directive} directive
   * @property {string[]} parts its name, with `for` in place of `do`; empty for bare clauses
   * @property {Set<string>} clauses for `map(close: a)`, these are `map`, `close` and `map.close`
   */

  /**
   * The constructs that an issue is about, sorted by whether the paste uses them.
   * @typedef {object} Overlap
   * @property {Subject[]} all
   * @property {Subject[]} used those that the paste uses
   * @property {Subject[]} tellingUsed the telling ones that the paste uses
   * @property {Subject[]} lacking the telling ones that the paste does not use
   */

  /** @param {Subject} subject */
  const isTelling = (subject) => subject.rarity > EVERYDAY;

  /** @type {Map<string, Map<string, Subject>>} For each model, its distinct subjects by a key. */
  const subjectsOfModel = new Map();
  /** @type {Subject[][]} For each of `data.programs`, the subjects that it is about. */
  const subjectsOfProgram = [];

  /**
   * A construct is as rare as the rarest of its words.
   * @param {string[]} words a clause, or the parts of a directive's name
   * @param {string} model
   */
  function rarity(words, model) {
    const telling = words.filter((word) => !vocabulary.everyday[model].includes(word));
    if (telling.length === 0) return EVERYDAY;
    return telling.every((word) => vocabulary.common.includes(word)) ? COMMON : RARE;
  }

  /**
   * Whether one directive's name contains another: `target teams loop` contains `teams loop`.
   * @param {string[]} outer
   * @param {string[]} inner
   */
  const contains = (outer, inner) => outer.some((_, start) => standsAt(outer, inner, start));

  /**
   * Whether the parts of `inner` stand in `outer`, in a row, from the index `start` on.
   * @param {string[]} outer
   * @param {string[]} inner
   * @param {number} start
   */
  const standsAt = (outer, inner, start) => inner.every((part, at) => part === outer[start + at]);

  /**
   * @param {string} name
   * @param {string[]} directives those that the program has the clause on
   * @param {string} model
   * @returns {Subject}
   */
  function clauseSubject(name, directives, model) {
    const on = directives.map((directive) => reader.plainParts(directive, model));
    // A modifier such as `close` means the same on `target` as on `target data`. So if the program
    // has it only on everyday directives, it counts on any.
    const countsAnywhere =
      vocabulary.notable_modifiers.includes(name) &&
      on.every((parts) => rarity(parts, model) === EVERYDAY);
    return { name, rarity: rarity([name], model), on: countsAnywhere ? [] : on };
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
   * The subject for an issue's `feature:NAME`. A name such as `clause.map.present` or
   * `acc.directive.update` stands for that construct. Of any other, the last word is looked for.
   * @param {string} name
   * @param {string} model
   * @returns {Subject}
   */
  function featureSubject(name, model) {
    const withoutModel = name.toLowerCase().replace(/^acc\./, "");
    const [kind, ...path] = withoutModel.split(".");
    if (kind === "clause" && path.length > 0) return clauseSubject(path.join("."), [], model);
    if (kind === "directive" && path.length === 1) return directiveSubject(path[0], model);
    return { name, rarity: RARE, word: path.at(-1) ?? kind };
  }

  /**
   * The subject with this key, which is made if it is new. Programs about the same construct share
   * one subject, so that a paste is compared with it only once.
   * @param {string} model
   * @param {string} key
   * @param {() => Subject} make
   */
  function sharedSubject(model, key, make) {
    const known = subjectsOfModel.get(model) ?? new Map();
    subjectsOfModel.set(model, known);
    if (!known.has(key)) known.set(key, make());
    return /** @type {Subject} */ (known.get(key));
  }

  function* prepare() {
    for (const { model, directives = [], clauses = {}, features = [] } of data.programs) {
      const subjects = [];
      for (const name of directives) {
        subjects.push(sharedSubject(model, `dir:${name}`, () => directiveSubject(name, model)));
      }
      for (const [name, on] of Object.entries(clauses)) {
        const key = `clause:${name} on ${on.toSorted()}`;
        subjects.push(sharedSubject(model, key, () => clauseSubject(name, on, model)));
      }
      for (const name of features) {
        subjects.push(sharedSubject(model, `feature:${name}`, () => featureSubject(name, model)));
      }
      subjectsOfProgram.push(subjects);
      yield;
    }
  }

  /**
   * The paste's directives. Of those with the same name and clauses, only the first is kept.
   * @param {Directive[]} directives
   */
  function distinctUses(directives) {
    /** @type {Map<string, Use>} */
    const uses = new Map();
    for (const directive of directives) {
      const clauses = new Set(reader.clauseNames(directive));
      for (const clause of directive.clauses) {
        for (const modifier of clause.modifiers) clauses.add(`${clause.name}.${modifier}`);
      }
      const name = directive.parts.join(" ");
      const key = [directive.model, name, ...clauses].join();
      if (uses.has(key)) continue;
      const parts = name ? reader.plainParts(name, directive.model) : [];
      uses.set(key, { directive, parts, clauses });
    }
    return [...uses.values()];
  }

  /**
   * Whether a directive of the paste uses a subject that is a directive or a clause.
   * @param {Use} use
   * @param {Subject} subject
   */
  function isUseOf({ parts, clauses }, subject) {
    if (subject.parts) return contains(parts, subject.parts);
    if (!subject.on || !clauses.has(subject.name)) return false;
    const isBareClause = parts.length === 0;
    if (isBareClause || subject.on.length === 0) return true;
    // The pasted directive may contain the issue's, or be the start of it, as `target teams` is the
    // start of `target teams loop`.
    return subject.on.some((on) => contains(parts, on) || standsAt(on, parts, 0));
  }

  /**
   * Whether a paste of one directive, such as `omp scope` or `reduction(+: x)`, asks about just
   * what an issue is about. The issue may then lack other constructs, and still fit well.
   * @param {Use} use
   * @param {Overlap} overlap
   * @param {string} model
   */
  function asksAbout({ directive, parts }, { used, lacking }, model) {
    // The issue must be about each telling clause of the paste.
    const clauses = reader.clauseNames(directive);
    const tellingClauses = clauses.filter((name) => rarity([name], model) > EVERYDAY);
    const isAboutClause = (/** @type {string} */ name) =>
      used.some((subject) => subject.on && subject.name.split(".").includes(name));
    if (!tellingClauses.every(isAboutClause)) return false;

    // If the paste names a directive, the issue must be about that very one.
    if (parts.length === 0) return true;
    const isAboutDirective = used.some((subject) => subject.parts?.join() === parts.join());
    if (!isAboutDirective) return false;

    // If the paste has clauses too, the issue must need no further clause on that directive. A
    // common one is excused if a telling one is shared: `target update to(a)` lacks `from`, but is
    // no different sort of update.
    if (clauses.length === 0) return true;
    const excusedRarity = tellingClauses.length > 0 ? COMMON : EVERYDAY;
    const lackingHere = lacking.filter((subject) => subject.on?.some((on) => contains(parts, on)));
    return lackingHere.every((subject) => subject.rarity <= excusedRarity);
  }

  /**
   * How well a paste fits an issue. It is undefined if the issue is not worth a mention.
   * @param {Use[]} uses
   * @param {Overlap} overlap
   * @param {string} model
   * @returns {"strong" | "weak" | undefined}
   */
  function strength(uses, overlap, model) {
    const { all, used, tellingUsed, lacking } = overlap;
    const isOneDirective = uses.length === 1;
    const isAsked = isOneDirective && asksAbout(uses[0], overlap, model);
    if (tellingUsed.length === 0) {
      // Everyday constructs alone never make a strong fit.
      const usesAll = used.length === all.length;
      return isAsked || usesAll ? "weak" : undefined;
    }
    if (lacking.length === 0 || isAsked) return "strong";
    const usesHalf = tellingUsed.length >= lacking.length;
    const usesRare = used.some((subject) => subject.rarity === RARE);
    if (usesRare && (usesHalf || isOneDirective)) return "strong";
    return usesHalf || usesRare ? "weak" : undefined;
  }

  /**
   * The score that orders the hits. The share of the telling constructs that the paste uses
   * counts most. Next comes how many and how rare those are, and last the share of all constructs.
   * @param {Overlap} overlap
   */
  function closeness({ all, used, tellingUsed, lacking }) {
    const tellingShare = tellingUsed.length / Math.max(1, tellingUsed.length + lacking.length);
    const totalRarity = tellingUsed.reduce((sum, subject) => sum + subject.rarity, 0);
    return 100 * tellingShare + 5 * totalRarity + (4 * used.length) / all.length;
  }

  /**
   * Sets `isUsed` and `firstUse` on every subject, for this paste.
   * @param {Use[]} uses
   * @param {string} source
   */
  function markUsed(uses, source) {
    const words = new Set(source.toLowerCase().match(/\w+/g));
    for (const [model, subjects] of subjectsOfModel) {
      // A bare `map(to: a)` has no model, and counts for both.
      const inModel = uses.filter(({ directive }) => !directive.model || directive.model === model);
      for (const subject of subjects.values()) {
        subject.firstUse = inModel.find((use) => isUseOf(use, subject))?.directive;
        subject.isUsed = subject.word ? words.has(subject.word) : subject.firstUse !== undefined;
      }
    }
  }

  /**
   * The hit for a program that fits. It shows the pasted lines that use the program's telling
   * constructs, or its everyday ones if the paste uses no others.
   * @param {SearchProgram} program
   * @param {Overlap} overlap
   * @param {boolean} isWeak
   * @returns {Hit}
   */
  function hitFor(program, overlap, isWeak) {
    const reasons = overlap.tellingUsed.length > 0 ? overlap.tellingUsed : overlap.used;
    const directives = [...new Set(reasons.flatMap((subject) => subject.firstUse ?? []))];
    const isSameLanguage = directives.some(({ isFortran }) => isFortran === program.is_fortran);
    return {
      program,
      isWeak,
      score: closeness(overlap) + (isSameLanguage ? 1 : 0),
      directives: directives.sort((a, b) => a.line - b.line),
      lacking: overlap.lacking.map((subject) => subject.name),
    };
  }

  /** @type {Finder<{directives: Directive[], source: string}>["find"]} */
  function find({ directives, source }) {
    const uses = distinctUses(directives);
    markUsed(uses, source);

    const hits = [];
    for (const [index, program] of data.programs.entries()) {
      const all = subjectsOfProgram[index];
      const used = all.filter((subject) => subject.isUsed);
      if (used.length === 0) continue;
      const tellingUsed = used.filter(isTelling);
      const lacking = all.filter((subject) => isTelling(subject) && !subject.isUsed);
      const overlap = { all, used, tellingUsed, lacking };
      const fit = strength(uses, overlap, program.model);
      if (fit) hits.push(hitFor(program, overlap, fit === "weak"));
    }
    return hits;
  }

  return { prepare, find };
};
