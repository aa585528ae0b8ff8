// Tells whether a message that many mistakes print is about the same construct as ours.
window.offtargetQuoteMatcher = (directives) => {
  /** It starts with a sentinel, or ends with C's backslash. */
  const LINE_OF_DIRECTIVE = /^\s*(?:#|[!cC*]\$)|\\$/;
  /** gfortran points with a `1`, and with a `2` at a second place. */
  const LINE_OF_CARET = /^[\s~2-]*[1^][\s~^2-]*$/;

  /**
   * Removes the line number and the bar that a compiler puts before a quoted line.
   * @param {string} line
   */
  const withoutMargin = (line) => line.replace(/^ *\d* +\| ?/, "");

  /**
   * The directive in a quoted line, which may be a continuation line.
   * @param {string} line
   */
  const directiveIn = (line) => directives.fragment(line) ?? directives.inSource(line)[0];

  /**
   * The directive in a quoted line that cannot be plain code.
   * @param {string} line
   */
  const sureDirectiveIn = (line) => (LINE_OF_DIRECTIVE.test(line) ? directiveIn(line) : undefined);

  /**
   * Whether a line of plain code has all the words of ours, our own names aside.
   * @param {string} theirs
   * @param {string} ours
   * @param {string[]} names
   */
  function hasSameWords(theirs, ours, names) {
    const wordsIn = (/** @type {string} */ code) => code.toLowerCase().split(/\W+/);
    const telling = wordsIn(ours).filter((word) => /^\D/.test(word) && !names.includes(word));
    return telling.length > 1 && telling.every((word) => wordsIn(theirs).includes(word));
  }

  /**
   * The clause that a caret points into; none if it points at the directive's name.
   * @param {string} line
   * @param {string} caret the line under it, in which gfortran points with a `1`
   */
  function clauseAtCaret(line, caret) {
    const column = Math.max(0, caret.search(/[1^]/));
    const [pointedWord] = line.slice(column).match(/^\s*\w*/) ?? [""];
    const upToCaret = directiveIn(line.slice(0, column + pointedWord.length));
    const clausesSoFar = upToCaret?.clauses.length ?? 0;
    return directiveIn(line)?.clauses[clausesSoFar - 1];
  }

  /**
   * Whether a directive has a clause's notable modifiers, or the clause itself if it has none.
   * @param {Directive} directive
   * @param {Clause} clause
   */
  function hasClause(directive, clause) {
    const [name, ...modifiers] = directives.clauseNames({ ...directive, clauses: [clause] });
    const wanted = modifiers.length > 0 ? modifiers : [name];
    return wanted.every((each) => directives.clauseNames(directive).includes(each));
  }

  /**
   * Whether the reader's message points at the construct that ours does. If theirs has no caret,
   * the construct may be anywhere in the line.
   * @param {KnownCause} cause
   * @param {string[]} theirQuote
   */
  function hasSameConstruct({ quote = [], names = [] }, theirQuote) {
    const [theirLine = "", theirCaret = ""] = theirQuote.map(withoutMargin);
    const [ourLine = "", caret = ""] = quote.map(withoutMargin);
    const ours = sureDirectiveIn(ourLine);
    if (!ours) return hasSameWords(theirLine, ourLine, names);

    const theirs = directiveIn(theirLine);
    if (!theirs) return false;
    const clause = clauseAtCaret(ourLine, caret);
    const hasSameName = theirs.parts.join(" ").includes(ours.parts.join(" "));
    if (!LINE_OF_CARET.test(theirCaret)) return clause ? hasClause(theirs, clause) : hasSameName;

    const theirClause = clauseAtCaret(theirLine, theirCaret);
    if (clause && theirClause) return hasClause({ ...theirs, clauses: [theirClause] }, clause);
    return !clause && !theirClause && hasSameName;
  }

  /**
   * Whether the reader's message quotes OpenMP where ours is about OpenACC, or the reverse.
   * @param {KnownCause} cause
   * @param {string[]} theirQuote
   * @param {SearchProgram} program
   */
  function isOtherModel({ quote = [] }, theirQuote, program) {
    const modelOf = (/** @type {string[]} */ [line = ""]) =>
      sureDirectiveIn(withoutMargin(line))?.model;
    const theirs = modelOf(theirQuote);
    return theirs !== undefined && theirs !== (modelOf(quote) ?? program.model);
  }

  /**
   * Whether the message itself quotes a construct that the program is about.
   * @param {string[]} quotedWords
   * @param {SearchProgram} program
   */
  function namesConstruct(quotedWords, { directives: about = [], clauses = {}, model }) {
    const { everyday, common } = window.offtargetVocabulary;
    const constructs = [...about.flatMap((name) => name.split(" ")), ...Object.keys(clauses)];
    const isRare = (/** @type {string} */ word) =>
      !everyday[model].includes(word) && !common.includes(word);
    return quotedWords.some((word) => constructs.includes(word) && isRare(word));
  }

  return { hasSameConstruct, isOtherModel, namesConstruct };
};
