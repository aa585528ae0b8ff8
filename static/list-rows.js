// Draws the rows of the issue list. The page comes with all of them, so this only moves them, and
// says under each why it is shown.
window.offtargetListRows = (allRows) => {
  /** More rows than any screen holds. */
  const SCREENFUL = 40;
  const rows = /** @type {HTMLElement[]} */ ([...allRows.children]);

  /**
   * The row describes the head of its group, so another program that it is shown for is named.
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

  /** @type {ListRows["draw"]} Makes a list hold these rows, moving as few as it can. */
  function draw(list, listed, searcher) {
    /** @type {Set<Element>} */
    const wanted = new Set(listed.map(({ index }) => rows[index]));
    for (const row of [...list.children]) {
      if (!wanted.has(row)) row.remove();
    }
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
    for (const above of siblings.slice(0, siblings.indexOf(row) + 1).slice(-SCREENFUL)) {
      above.style.contentVisibility = "visible";
    }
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
