// An issue page: its copy buttons, the cell or the line that the address points at, and printing.
// The page reads whole without this script.
(() => {
  /**
   * Makes a button copy the text of some elements.
   * @param {Element} button
   * @param {Element[]} parts
   */
  function copyOnClick(button, parts) {
    const label = button.textContent;
    button.setAttribute("aria-live", "polite");
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(parts.map((part) => part.textContent).join(""));
        button.textContent = "Copied";
      } catch {
        // The clipboard is closed to pages served over plain HTTP.
        select(parts);
        button.textContent = "Selected: now copy it";
      }
      setTimeout(() => (button.textContent = label), 2000);
    });
  }

  /**
   * Selects the text from the first of some elements to the last, and unfolds any that are folded.
   * @param {Element[]} parts
   */
  function select(parts) {
    for (const part of parts) part.closest("details")?.setAttribute("open", "");
    const last = parts[parts.length - 1];
    getSelection()?.setBaseAndExtent(parts[0], 0, last, last.childNodes.length);
  }

  function addCopyButtons() {
    // `data-copy` is a selector for what to copy from the button's block.
    for (const button of document.querySelectorAll(".block [data-copy]")) {
      const selector = button.getAttribute("data-copy") || "pre";
      const parts = button.closest(".block")?.querySelectorAll(selector) ?? [];
      copyOnClick(button, [...parts]);
    }
    // A lone command comes without a button.
    for (const command of document.querySelectorAll("pre.command")) {
      const holder = document.createElement("div");
      holder.className = "copyable";
      const button = document.createElement("button");
      button.type = "button";
      button.textContent = "Copy";
      command.replaceWith(holder);
      holder.append(command, button);
      copyOnClick(button, [command]);
    }
  }

  /**
   * Scrolls the matrix sideways until a cell is whole, and clear of the fixed first column.
   * @param {Element | null | undefined} inside the cell, or an element in it
   */
  function reveal(inside) {
    const cell = inside?.closest(".matrix td");
    const box = cell?.closest(".scroll");
    const firstColumn = cell?.parentElement?.firstElementChild;
    if (!cell || !box || !firstColumn) return;
    const { left, right } = cell.getBoundingClientRect();
    const covered = firstColumn.getBoundingClientRect().right - left;
    const cutOff = right - box.getBoundingClientRect().right;
    if (covered > 0) box.scrollLeft -= Math.ceil(covered);
    else if (cutOff > 0) box.scrollLeft += Math.ceil(cutOff) + 1;
  }

  /** Shows what the address points at: a cell, a cell's panel, or a line in a fold. */
  function showTarget() {
    for (const link of document.querySelectorAll(".matrix td a")) {
      if (link.getAttribute("href") === location.hash) link.setAttribute("aria-current", "true");
      else link.removeAttribute("aria-current");
    }
    const target = document.getElementById(location.hash.slice(1));
    reveal(document.querySelector(".matrix [aria-current]") ?? target);
    if (target?.matches(".panel")) {
      // Safari lets the keyboard scroll only a box that can take the focus.
      for (const box of target.querySelectorAll("pre")) box.tabIndex = 0;
      target.tabIndex = -1;
      target.focus({ preventScroll: true });
    }
    const fold = target?.closest("details");
    if (fold && !fold.open) {
      fold.open = true;
      target?.scrollIntoView();
    }
  }

  /**
   * A click on a line's number, which the stylesheet draws, points the address at that line.
   * @param {MouseEvent} event
   */
  function followLineNumber({ target, offsetX }) {
    if (!(target instanceof Element) || !target.matches(".numbered > span")) return;
    const numberWidth = parseFloat(getComputedStyle(target, "::before").width);
    if (offsetX <= numberWidth) location.hash = target.id;
  }

  /** Opens the folded commands while the page is printed, for browsers whose CSS cannot. */
  function unfoldForPrint() {
    const folds = document.querySelectorAll("details.block:not([open])");
    for (const fold of folds) fold.setAttribute("open", "");
    const foldAgain = () => folds.forEach((fold) => fold.removeAttribute("open"));
    addEventListener("afterprint", foldAgain, { once: true });
  }

  addCopyButtons();
  showTarget();
  addEventListener("hashchange", showTarget);
  addEventListener("focusin", () => reveal(document.activeElement));
  addEventListener("click", followLineNumber);
  addEventListener("beforeprint", unfoldForPrint);
})();
