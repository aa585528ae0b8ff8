// Says under a row why it matched: the message or the reader's lines, and the workaround.
window.offtargetExplain = (() => {
  const MOST_DIRECTIVES = 3;
  const LONGEST_LINE = 400;

  /**
   * @param {string} tag
   * @param {...(string | Node)} children
   */
  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  /**
   * A sentence, and under it a line of code or output.
   * @param {(string | Node)[]} words
   * @param {string} line
   */
  function quoting(words, line) {
    const clipped = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
    return element("p", ...words, ": ", element("samp", clipped));
  }

  /**
   * The words "its reproducer ID", with a link. There are none for the head of a group, which the
   * row itself links to.
   * @param {SearchProgram} program
   * @param {string} lead the words before it
   */
  function reproducer({ href, id }, lead) {
    return href ? [`${lead} its reproducer `, Object.assign(element("a", id), { href })] : [];
  }

  /**
   * @param {Match} match
   * @param {KnownMessage} message
   */
  function aboutMessage({ program, isWeak, logLines }, { text, isOther }) {
    let what = logLines ? "Matches this message" : "Prints this message";
    if (isWeak) what = "Weak match: other failures print such lines too";
    const other = isOther ? ", from a run that fails another way" : "";
    return [quoting([what, other, ...reproducer(program, ", in")], text)];
  }

  /**
   * @param {Match} match
   * @param {Directive[]} directives
   */
  function aboutCode({ program, lacking = [] }, directives) {
    const lines = directives.slice(0, MOST_DIRECTIVES).map(({ line, source }, index) => {
      const where = index === 0 ? reproducer(program, ", as in") : [];
      return quoting([`Your line ${line}`, ...where], source);
    });
    if (lacking.length === 0) return lines;
    const commasAndNames = lacking.flatMap((name) => [", ", element("code", name)]);
    const names = commasAndNames.slice(1);
    lines.push(element("p", "The issue also involves ", ...names, ", which you do not use."));
    return lines;
  }

  /** @param {string} html which the build has escaped */
  function workaroundBox(html) {
    const advice = Object.assign(element("div"), { innerHTML: html });
    const box = element("div", element("b", "Workaround"), advice);
    box.className = "workaround";
    return box;
  }

  return (match) => {
    const { program, message, directives, logLines } = match;
    const parts = [];
    if (message) parts.push(...aboutMessage(match, message));
    else if (directives) parts.push(...aboutCode(match, directives));
    else if (program.href) parts.push(element("p", ...reproducer(program, "Found in")));

    const isForPaste = directives !== undefined || logLines !== undefined;
    if (program.workaround && isForPaste && !match.isWeak) {
      parts.push(workaroundBox(program.workaround));
    }
    if (parts.length === 0) return null;
    return Object.assign(element("div", ...parts), { className: "hit" });
  };
})();
