// Tells whether a message that many mistakes print is about the same construct as ours.
window.offtargetQuoteMatcher = (directives) => {
  /** It starts with a sentinel, or ends with C's backslash. */
  const LINE_OF_DIRECTIVE = /^\s*(?:#|[!cC*]\$)|\\$/;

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
   * Whether the reader's quoted line has the construct that our message points at.
   * @param {KnownCause} cause
   * @param {string} quotedLine
   */
  function hasSameConstruct({ quote = [], names = [] }, quotedLine) {
    const theirLine = withoutMargin(quotedLine);
    const [ourLine = "", caret = ""] = quote.map(withoutMargin);
    const ours = LINE_OF_DIRECTIVE.test(ourLine) ? directiveIn(ourLine) : undefined;
    if (!ours) return hasSameWords(theirLine, ourLine, names);

    const theirs = directiveIn(theirLine);
    if (!theirs) return false;
    if (theirs.model && ours.model && theirs.model !== ours.model) return false;
    const clause = clauseAtCaret(ourLine, caret);
    if (clause) return hasClause(theirs, clause);
    return theirs.parts.join(" ").includes(ours.parts.join(" "));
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

  return { hasSameConstruct, namesConstruct };
};
