// The issue list: keeps the address, the controls and the rows in step.
// search.js finds rows for a text, filters.js says which pass, list-selection.js puts the two
// together, and list-rows.js draws the result.
(() => {
  const data = window.offtargetList;
  /** A few hundred issues are shown whole. More come in parts, which keeps every repaint quick. */
  const PART = data.rows.length > 500 ? 100 : 500;
  const MOST_LOOSE_MATCHES = 50;
  /**
   * With more rows than this, the counts beside the boxes take a quarter of a repaint. They then
   * wait for a pause in the typing.
   */
  const SLOW_TO_COUNT = 1000;
  const TYPING_PAUSE_MS = 150;

  /** @param {string} id */
  const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const form = /** @type {HTMLFormElement} */ (element("controls"));
  const query = /** @type {HTMLTextAreaElement} */ (element("q"));
  const sort = /** @type {HTMLSelectElement} */ (form.querySelector("select"));
  /** The fold with the loose matches of a search. */
  const weak = /** @type {HTMLDetailsElement} */ (element("weak"));
  const boxes = [...form.querySelectorAll("input")];
  const filters = window.offtargetFilters(data);
  const { everyRow, candidatesOf, passing, sorted } = window.offtargetListSelection(data);
  const rows = window.offtargetListRows(element("issues"));

  /** @type {Record<string, string[]>} The values of each filter. */
  const known = {};
  for (const box of boxes) {
    known[box.name] ??= [];
    known[box.name].push(box.value);
  }

  /** @type {Choices} */
  let choices = {};
  /** @type {Listed[]} The rows that pass, of which the first `limit` are drawn. */
  let shown = [];
  let limit = PART;
  /** @type {Searcher | undefined} */
  let searcher;
  /** @type {number | undefined} */
  let countTimer;

  const isSearch = () => query.value.trim() !== "";

  /**
   * The filter for some choices. The list leaves out fixed issues by default, but not in a search,
   * where a fixed issue is still the answer, and not under the sort "Recently fixed".
   * @param {Choices} chosen
   */
  const filterFor = (chosen) => filters.filter(chosen, isSearch() || sort.value === "fixed");

  /**
   * @param {string} id
   * @param {string} text empty to hide the element
   */
  function say(id, text) {
    Object.assign(element(id), { hidden: !text, textContent: text });
  }

  /**
   * Ticks the chosen boxes, and writes beside each how many rows there are with it ticked.
   * @param {Candidate[]} candidates
   */
  function drawBoxes(candidates) {
    for (const box of boxes) {
      box.checked = choices[box.name]?.includes(box.value) ?? false;
      const ticked = filters.toggle(choices, box.name, box.value, true);
      const count = box.checked ? shown.length : passing(candidates, filterFor(ticked)).length;
      const label = /** @type {Element} */ (box.parentElement);
      const addsNothing = !box.checked && box.name in choices && count === shown.length;
      // The class dims a box that is not worth ticking.
      label.classList.toggle("none", count === 0 || addsNothing);
      /** @type {Element} */ (label.lastElementChild).textContent = String(count);
    }
  }

  /** A button for each active filter, which removes it. They show while the panel is closed. */
  function drawActiveFilters() {
    const buttons = [];
    for (const [name, values = []] of Object.entries(choices)) {
      for (const value of values) {
        const box = boxes.find((each) => each.name === name && each.value === value);
        // Only a construct, from `con` in the address, has no box.
        const words = box?.dataset.words ?? `Uses ${value}`;
        const button = Object.assign(document.createElement("button"), {
          type: "button",
          textContent: words,
          ariaLabel: `Remove the filter: ${words}`,
        });
        button.addEventListener("click", () => {
          choose(filters.toggle(choices, name, value, false));
          element("results").focus();
        });
        buttons.push(button);
      }
    }
    element("active").replaceChildren(...buttons);
    element("active").hidden = buttons.length === 0;
  }

  /** The choices that the `widen` button leads to: no filter in a search, else any status. */
  const widened = () => (isSearch() ? {} : { ...choices, st: ["all"] });

  /**
   * The words of the `widen` button.
   * @param {number} withheld the number of rows that it would add
   * @param {Answer} [answer]
   */
  function widenWords(withheld, answer) {
    if (!answer) return `Show ${withheld} more with another status`;
    if (withheld === 1) return "1 match is hidden by your filters. Show it";
    return `${withheld} matches are hidden by your filters. Show them`;
  }

  /**
   * What an empty list says. The page has the first sentence, in one attribute for each case.
   * @param {Answer} [answer]
   */
  function noneKnownWords(answer) {
    const sentences = element("nothing").dataset;
    let sentence = answer ? sentences[answer.kind] : sentences.filters;
    if (answer?.matches.some((match) => match.isWeak)) sentence = sentences.loose;
    return `${sentence} That is no proof that the compiler is right.`;
  }

  /**
   * Offers the rows that are held back, or says that there are none at all.
   * @param {Candidate[]} candidates
   * @param {Answer} [answer]
   */
  function drawOffers(candidates, answer) {
    const withheld = passing(candidates, filterFor(widened())).length - shown.length;
    say("widen", withheld > 0 ? widenWords(withheld, answer) : "");
    say("more", shown.length > limit ? `Show more (${shown.length - limit} left)` : "");
    const isEmpty = shown.length + withheld === 0;
    say("nothing", isEmpty ? noneKnownWords(answer) : "");
    element("clear").hidden = !answer && Object.keys(choices).length === 0;
  }

  /**
   * Fills the fold with the rows that a search matches only loosely.
   * @param {Match[]} matches
   * @param {Filter} filter
   */
  function drawLooseMatches(matches, filter) {
    const strongRows = new Set(matches.filter((match) => !match.isWeak).map((match) => match.row));
    const loose = matches.filter((match) => !strongRows.has(match.row));
    const listed = passing(candidatesOf(loose), filter).slice(0, MOST_LOOSE_MATCHES);
    const [summary, list] = weak.children;
    weak.hidden = listed.length === 0;
    const noun = listed.length === 1 ? "match" : "matches";
    summary.textContent = `${listed.length} loose ${noun}, not counted`;
    rows.draw(list, weak.open ? listed : [], searcher);
  }

  /** Makes the page show the present choices. A search needs `searcher`: see `whenReady`. */
  function draw(isTyping = false) {
    const answer = isSearch() ? searcher?.search(query.value) : undefined;
    const strong = answer?.matches.filter((match) => !match.isWeak);
    const candidates = strong ? candidatesOf(strong) : everyRow;
    const filter = filterFor(choices);
    shown = sorted(passing(candidates, filter), filter, sort.value);
    drawLooseMatches(answer?.matches ?? [], filter);
    rows.draw(element("issues"), shown.slice(0, limit), searcher);
    const noun = data.rows.length === 1 ? "issue" : "issues";
    say("count", `${shown.length} of ${data.rows.length} ${noun}`);
    clearTimeout(countTimer);
    if (isTyping && candidates.length > SLOW_TO_COUNT) {
      countTimer = setTimeout(() => drawBoxes(candidates), TYPING_PAUSE_MS);
    } else {
      drawBoxes(candidates);
    }
    drawActiveFilters();
    drawOffers(candidates, answer);
  }

  /**
   * Acts at once, or for a first search as soon as the search index has loaded.
   * @param {() => void} action
   */
  function whenReady(action) {
    if (searcher || !isSearch()) return action();
    say("count", "Searching…");
    window.offtargetLoadSearch().then(
      (loaded) => {
        searcher = loaded;
        action();
      },
      () => say("count", "The search index could not be loaded."),
    );
  }

  /**
   * Puts the present choices in the address. It holds only the telling lines of a long paste, and
   * the browser's history holds the whole text.
   * @param {boolean} isTyping a run of keystrokes is one step of history
   */
  function writeAddress(isTyping) {
    const parameters = new URLSearchParams();
    for (const [name, values] of Object.entries(choices)) parameters.set(name, String(values));
    const shared = isSearch() && searcher?.search(query.value).shared;
    if (shared) parameters.set("q", shared);
    if (sort.value) parameters.set("sort", sort.value);
    // Commas are legal in an address, and easier to read unescaped.
    const search = String(parameters).replaceAll("%2C", ",");
    const address = search ? `?${search}` : location.pathname;
    const state = { isTyping, query: query.value };
    if (isTyping && history.state?.isTyping) history.replaceState(state, "", address);
    else history.pushState(state, "", address);
    // `rememberRow` may have turned this off, and a new step inherits it.
    history.scrollRestoration = "auto";
  }

  /**
   * Applies new choices, as a step in the history that the Back button undoes.
   * @param {Choices} chosen
   */
  function choose(chosen, isTyping = false) {
    choices = chosen;
    limit = PART;
    whenReady(() => {
      draw(isTyping);
      writeAddress(isTyping);
    });
  }

  /**
   * Notes in the history the row that the reader leaves by. The browser's own scroll position
   * would not lead back to it, because rows are moved and are measured only once they are seen.
   * @param {MouseEvent} event
   */
  function rememberRow({ target }) {
    const link = /** @type {Element} */ (target).closest("a");
    const index = link ? rows.indexOf(link) : -1;
    if (index < 0) return;
    const { top } = rows.element(index).getBoundingClientRect();
    history.scrollRestoration = "manual";
    const leftBy = { index, top, limit, isFoldOpen: weak.open };
    history.replaceState({ ...history.state, leftBy }, "");
  }

  /** Sets the controls from the address, and returns to the row that `rememberRow` noted. */
  function readAddress() {
    const parameters = new URLSearchParams(location.search);
    const leftBy = history.state?.leftBy;
    choices = filters.read(parameters, known);
    query.value = history.state?.query ?? parameters.get("q") ?? "";
    sort.value = parameters.get("sort") ?? "";
    if (sort.selectedIndex < 0) sort.value = "";
    limit = leftBy?.limit ?? PART;
    weak.open = leftBy?.isFoldOpen ?? false;
    whenReady(() => {
      draw();
      if (leftBy) rows.returnTo(leftBy.index, leftBy.top);
    });
  }

  /** Saves the rows that pass, each with its most open status among the families that pass. */
  function exportCsv() {
    // The lines are a script, because a page opened from file:// cannot fetch.
    const script = Object.assign(document.createElement("script"), { src: "data/export.js" });
    script.onerror = () => say("count", "The CSV could not be loaded.");
    script.onload = () => {
      const { header, lines } = window.offtargetExport;
      const filter = filterFor(choices);
      const chosen = shown.map(({ index }) => {
        const [mostOpen] = filter.statuses(data.rows[index]);
        return lines[index][mostOpen];
      });
      // The byte-order mark tells a spreadsheet that this is UTF-8.
      const file = new Blob(["\ufeff", header, ...chosen], { type: "text/csv" });
      const link = { href: URL.createObjectURL(file), download: "issues.csv" };
      Object.assign(document.createElement("a"), link).click();
    };
    document.head.append(script);
  }

  form.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement) {
      choose(filters.toggle(choices, target.name, target.value, target.checked));
    } else {
      choose(choices, target === query);
    }
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  // Loading starts early. If it fails, the first search tries again and says so.
  query.addEventListener("focus", () => window.offtargetLoadSearch().catch(console.error));
  query.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey) event.preventDefault();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === query || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    query.focus();
  });
  element("skip").addEventListener("click", (event) => {
    // Following the link would add a step of history that lacks the pasted text.
    event.preventDefault();
    element("results").focus();
  });
  element("widen").addEventListener("click", () => {
    choose(widened());
    element("results").focus();
  });
  element("clear").addEventListener("click", () => {
    query.value = "";
    choose({});
    query.focus();
  });
  element("more").addEventListener("click", () => {
    const first = rows.element(shown[limit].index);
    limit += PART;
    draw();
    first.querySelector("a")?.focus();
  });
  element("results").addEventListener("click", rememberRow);
  element("export").addEventListener("click", exportCsv);
  weak.addEventListener("toggle", () => whenReady(draw));
  addEventListener("popstate", readAddress);

  const panel = /** @type {HTMLDetailsElement} */ (element("filters"));
  panel.open = matchMedia("(min-width: 60rem)").matches;
  readAddress();
})();
