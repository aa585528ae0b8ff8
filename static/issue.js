// An issue page: copy buttons, and the cell or the line that the address points at.
(() => {
  /**
   * @param {HTMLButtonElement} button
   * @param {Element} holder whose `pre` elements are copied
   */
  function copyFrom(button, holder) {
    const label = button.textContent;
    button.setAttribute("aria-live", "polite");
    button.addEventListener("click", async () => {
      const blocks = [...holder.querySelectorAll("pre")];
      try {
        await navigator.clipboard.writeText(blocks.map((block) => block.textContent).join(""));
        button.textContent = "Copied";
      } catch {
        // The clipboard is closed to pages served over plain HTTP.
        const last = blocks[blocks.length - 1];
        for (const fold of holder.querySelectorAll("details")) fold.open = true;
        getSelection()?.setBaseAndExtent(blocks[0], 0, last, last.childNodes.length);
        button.textContent = "Selected: now copy it";
      }
      setTimeout(() => (button.textContent = label), 2000);
    });
  }

  for (const button of document.querySelectorAll("button")) {
    const holder = button.closest(".block");
    if (holder && button.hasAttribute("data-copy")) copyFrom(button, holder);
  }
  for (const block of document.querySelectorAll("pre.command")) {
    const holder = Object.assign(document.createElement("div"), { className: "copyable" });
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      textContent: "Copy",
    });
    block.replaceWith(holder);
    holder.append(block, button);
    copyFrom(button, holder);
  }

  function showTarget() {
    for (const cell of document.querySelectorAll(".matrix td a")) {
      if (cell.getAttribute("href") === location.hash) cell.setAttribute("aria-current", "true");
      else cell.removeAttribute("aria-current");
    }
    const target = document.getElementById(location.hash.slice(1));
    const fold = target?.closest("details");
    if (fold && !fold.open) {
      fold.open = true;
      target?.scrollIntoView();
    }
  }
  addEventListener("hashchange", showTarget);
  showTarget();
})();
