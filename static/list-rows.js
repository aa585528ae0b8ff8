// Draws the rows of the issue list. The page comes with all of them, so this only moves them, and
// says under each why it is shown.
window.offtargetListRows = (allRows) => {
  /** More rows than any screen holds. */
  const SCREENFUL = 40;
  const rows = /** @type {HTMLElement[]} */ ([...allRows.children]);

  /**
   * A row describes the head of its group. This note names the member that passed the filters, when
   * the head did not.
   * @param {NonNullable<ListProgram["link"]>} member
   */
  function memberNote({ title, href, facts }) {
    const note = Object.assign(document.createElement("div"), { className: "hit" });
    const line = document.createElement("p");
    line.append("Through its reproducer ", window.offtargetTitleLink(title, href), ` · ${facts}`);
    note.append(line);
    return note;
  }

  /**
   * Replaces the note under a row that says why it is shown.
   * @param {Listed} listed
   * @param {Searcher} [searcher]
   */
  function annotate({ index, program, match }, searcher) {
    const text = /** @type {Element} */ (rows[index].firstElementChild);
    if (text.lastElementChild?.classList.contains("hit")) text.lastElementChild.remove();
    const explanation = match && searcher?.explain(match);
    if (explanation) text.append(explanation);
    else if (program.link) text.append(memberNote(program.link));
  }

  /** @type {ListRows["draw"]} */
  function draw(list, listed, searcher) {
    /** @type {Set<Element>} */
    const wanted = new Set(listed.map(({ index }) => rows[index]));
    for (const row of [...list.children]) {
      if (!wanted.has(row)) row.remove();
    }
    // All before `next` is in order. A row that is already in its place is not moved.
    let next = list.firstElementChild;
    for (const row of wanted) {
      if (row === next) next = row.nextElementSibling;
      else list.insertBefore(row, next);
    }
    for (const each of listed) annotate(each, searcher);
  }

  /** @type {ListRows["returnTo"]} */
  function returnTo(index, top) {
    const row = rows[index];
    if (!row?.isConnected) return;
    // A row off screen has only a guessed height. Those above must have their true ones first, or
    // they would push this row away as they come into view.
    const siblings = /** @type {HTMLElement[]} */ ([...(row.parentElement?.children ?? [])]);
    const upToRow = siblings.slice(0, siblings.indexOf(row) + 1);
    for (const above of upToRow.slice(-SCREENFUL)) above.style.contentVisibility = "visible";
    row.querySelector("a")?.focus({ preventScroll: true });
    scrollBy(0, row.getBoundingClientRect().top - top);
  }

  return {
    draw,
    returnTo,
    element: (index) => rows[index],
    indexOf: (node) => rows.findIndex((row) => row.contains(node)),
  };
};
