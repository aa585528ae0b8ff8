// Tells whether a pasted message is about the same construct as a known one, by the line of source
// that each quotes. That matters for a message that many mistakes print, such as a syntax error.
//
// Here *ours* is what the program printed, and *theirs* is what the reader pasted.
window.offtargetQuoteMatcher = (directives) => {
  /** A line of a directive: it starts with `#`, `!$`, `c$` or `*$`, or ends with a backslash. */
  const LINE_OF_DIRECTIVE = /^\s*(?:#|[!cC*]\$)|\\$/;
  /** A line that only points, as `  ^~~~`. gfortran points with `1`, and with `2` too. */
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
   * The directive in a quoted line, but only if the line is marked as one. To `directiveIn`, plain
   * code such as `call foo(x)` looks like clauses.
   * @param {string} line
   */
  const sureDirectiveIn = (line) => (LINE_OF_DIRECTIVE.test(line) ? directiveIn(line) : undefined);

  /**
   * Whether their line of plain code has all the words of ours, of which there must be two or more.
   * Numbers do not count, and nor do the `names` that our program declares.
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
    // The line is cut after the word that is pointed at. The clause is the last one that is left,
    // but it is taken from the whole line, which has all its modifiers.
    const upToCaret = directiveIn(line.slice(0, column + pointedWord.length));
    const clausesSoFar = upToCaret?.clauses.length ?? 0;
    if (clausesSoFar === 0) return undefined;
    return directiveIn(line)?.clauses[clausesSoFar - 1];
  }

  /**
   * Whether a directive has what stands out in a clause. Of `map(close, to: a)` that is the notable
   * modifier `close`. Of a clause with no such modifier, it is the clause's name.
   * @param {Directive} directive
   * @param {Clause} clause
   */
  function hasClause(directive, clause) {
    const [name, ...modifiers] = directives.clauseNames({ ...directive, clauses: [clause] });
    const wanted = modifiers.length > 0 ? modifiers : [name];
    return wanted.every((each) => directives.clauseNames(directive).includes(each));
  }

  /** @type {QuoteMatcher["hasSameConstruct"]} */
  function hasSameConstruct({ quote = [], names = [] }, theirQuote) {
    const [theirLine = "", theirCaret = ""] = theirQuote.map(withoutMargin);
    const [ourLine = "", ourCaret = ""] = quote.map(withoutMargin);
    const ours = sureDirectiveIn(ourLine);
    if (!ours) return hasSameWords(theirLine, ourLine, names);

    const theirs = directiveIn(theirLine);
    if (!theirs) return false;
    const ourClause = clauseAtCaret(ourLine, ourCaret);
    const hasOurName = theirs.parts.join(" ").includes(ours.parts.join(" "));
    if (!LINE_OF_CARET.test(theirCaret)) {
      // With no caret, the construct may be anywhere in their line.
      return ourClause ? hasClause(theirs, ourClause) : hasOurName;
    }

    const theirClause = clauseAtCaret(theirLine, theirCaret);
    if (ourClause && theirClause) {
      return hasClause({ ...theirs, clauses: [theirClause] }, ourClause);
    }
    const bothPointAtName = !ourClause && !theirClause;
    return bothPointAtName && hasOurName;
  }

  /**
   * The model of the directive that a message quotes; undefined if it quotes none.
   * @param {string[]} quote
   */
  const modelOf = (quote) => sureDirectiveIn(withoutMargin(quote[0] ?? ""))?.model;

  /** @type {QuoteMatcher["isOtherModel"]} */
  function isOtherModel({ quote = [] }, theirQuote, program) {
    const theirs = modelOf(theirQuote);
    if (theirs === undefined) return false;
    const ours = modelOf(quote) ?? program.model;
    return theirs !== ours;
  }

  /** @type {QuoteMatcher["namesConstruct"]} */
  function namesConstruct(quotedWords, { directives: names = [], clauses = {}, model }) {
    const { everyday, common } = window.offtargetVocabulary;
    const constructs = [...names.flatMap((name) => name.split(" ")), ...Object.keys(clauses)];
    const isRare = (/** @type {string} */ word) =>
      !everyday[model].includes(word) && !common.includes(word);
    return quotedWords.some((word) => constructs.includes(word) && isRare(word));
  }

  return { hasSameConstruct, isOtherModel, namesConstruct };
};
