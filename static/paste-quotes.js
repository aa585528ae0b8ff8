// Tells whether a message that many mistakes print is about the same construct as ours.
window.offtargetQuoteMatcher = (directives) => {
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
   * Whether the reader's quoted line has the construct that our message points at.
   * @param {KnownCause} cause
   * @param {string} quotedLine
   */
  function hasSameConstruct({ quote: lines = [], names = [] }, quotedLine) {
    const line = withoutMargin(quotedLine);
    const [quote = "", caret = ""] = lines.map(withoutMargin);
    const ours = /^\s*(?:#|[!cC*]\$)|\\$/.test(quote) ? directiveIn(quote) : undefined;
    if (!ours) {
      // Plain code must have all of our line's words, our own names aside.
      const wordsIn = (/** @type {string} */ code) => code.toLowerCase().split(/\W+/);
      const telling = wordsIn(quote).filter((word) => /^\D/.test(word) && !names.includes(word));
      return telling.length > 1 && telling.every((word) => wordsIn(line).includes(word));
    }
    const theirs = directiveIn(line);
    if (!theirs || (theirs.model && ours.model && theirs.model !== ours.model)) return false;
    // gfortran points with a `1`.
    const column = Math.max(0, caret.search(/[1^]/));
    const [pointedWord] = quote.slice(column).match(/^\s*\w*/) ?? [""];
    const upToCaret = directiveIn(quote.slice(0, column + pointedWord.length));
    const clause = ours.clauses[(upToCaret?.clauses.length ?? 0) - 1];
    if (!clause) return theirs.parts.join(" ").includes(ours.parts.join(" "));
    // A notable modifier tells more than its clause.
    const [name, ...modifiers] = directives.clauseNames({ ...ours, clauses: [clause] });
    const wanted = modifiers.length > 0 ? modifiers : [name];
    return wanted.every((each) => directives.clauseNames(theirs).includes(each));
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
