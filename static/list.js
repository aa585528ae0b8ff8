// The issue list: keeps the address, the controls and the rows in step.
(() => {
  /** A catalog of a few hundred issues is shown whole. A larger one comes in parts, which keeps every repaint quick. */
  const PAGE = window.offtargetList.rows.length > 500 ? 100 : 500;
  /** Servers refuse long addresses; a longer paste is cut to its diagnostics there, and kept whole in history. */
  const LONGEST_QUERY = 1500;

  const data = window.offtargetList;
  const filters = window.offtargetFilters(data);
  const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const form = /** @type {HTMLFormElement} */ (element("controls"));
  const query = /** @type {HTMLTextAreaElement} */ (element("q"));
  const sort = /** @type {HTMLSelectElement} */ (form.querySelector("select"));
  const boxes = [...form.querySelectorAll("input")];
  const list = element("issues");
  const rows = [...list.children];

  /** @type {Record<string, string[]>} */
  const known = {};
  for (const box of boxes) (known[box.name] ??= []).push(box.value);

  /** @type {Choices} */
  let choices = {};
  /** @type {number[]} */
  let shown = [];
  let limit = PAGE;
  /** @type {Searcher | undefined} */
  let searcher;
  /** @type {Promise<Searcher> | undefined} */
  let loading;

  /** The index is a script, because a page opened from file:// cannot fetch. */
  function loadSearcher() {
    loading ??= new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: "data/search.js" });
      script.onerror = () => {
        loading = undefined;
        element("count").textContent = "The search index could not be loaded.";
        reject(new Error("data/search.js could not be loaded"));
      };
      script.onload = async () => {
        const made = window.offtargetSearcher(window.offtargetSearch);
        let rested = performance.now();
        for (const steps = made.prepare(); !steps.next().done; ) {
          if (performance.now() - rested < 15) continue;
          await new Promise((wake) => setTimeout(wake));
          rested = performance.now();
        }
        resolve((searcher = made));
      };
      document.head.append(script);
    });
    return loading;
  }

  /**
   * Shows under a row the line of its message that matched.
   * @param {Element} row
   * @param {Hit | undefined} hit
   */
  function annotate(row, hit) {
    const text = row.firstElementChild;
    if (text?.lastElementChild?.className === "hit") text.lastElementChild.remove();
    if (!hit?.line) return;
    const what = hit.isWeak ? "Weak match: many failures print this" : "Matches this message";
    const other = hit.isOther ? ", from a run that fails another way" : "";
    const note = Object.assign(document.createElement("p"), { className: "hit" });
    const line = Object.assign(document.createElement("code"), { textContent: hit.line });
    note.append(`${what}${other}${hit.via ? `, in its reproducer ${hit.via}` : ""}:`, line);
    text?.append(note);
  }

  /**
   * Makes the list hold these rows, moving as few as it can.
   * @param {Element[]} wanted
   */
  function arrange(wanted) {
    const kept = new Set(wanted);
    for (const row of [...list.children]) if (!kept.has(row)) row.remove();
    let next = list.firstElementChild;
    for (const row of wanted) {
      if (row === next) next = row.nextElementSibling;
      else list.insertBefore(row, next);
    }
  }

  /**
   * @param {string} id
   * @param {string} text empty to hide it
   */
  function offer(id, text) {
    Object.assign(element(id), { hidden: !text, textContent: text });
  }

  function render() {
    const isSearch = query.value.trim() !== "";
    if (isSearch && !searcher) {
      element("count").textContent = "Searching…";
      loadSearcher().then(render, console.error);
      return;
    }
    const hits = isSearch ? searcher?.search(query.value) : undefined;
    const found = (data.orders[sort.value] ?? [...rows.keys()]).filter((index) => !hits || hits.has(index));
    if (hits && !sort.value) found.sort((a, b) => (hits.get(b)?.score ?? 0) - (hits.get(a)?.score ?? 0));
    const passes = filters.test(choices, isSearch);
    shown = found.filter((index) => passes(data.rows[index]));
    const page = shown.slice(0, limit);
    for (const index of page) annotate(rows[index], hits?.get(index));
    arrange(page.map((index) => rows[index]));

    const candidates = found.map((index) => data.rows[index]);
    const statuses = filters.statuses(choices, isSearch);
    for (const box of boxes) {
      const count = filters.count(candidates, choices, isSearch, box.name, box.value);
      box.checked = (box.name === "st" ? statuses : (choices[box.name] ?? [])).includes(box.value);
      const label = /** @type {Element} */ (box.parentElement);
      label.classList.toggle("none", count === 0);
      /** @type {Element} */ (label.lastElementChild).textContent = String(count);
    }
    const withheld = filters.count(candidates, choices, isSearch, "st", "all") - shown.length;
    const using = choices.con ? ` with ${choices.con.join(" or ")}` : "";
    element("count").textContent = `${shown.length} of ${rows.length} issues${using}`;
    offer("widen", withheld > 0 ? `Show ${withheld} more with another status` : "");
    offer("more", shown.length > limit ? `Show more (${shown.length - limit} left)` : "");
    element("clear").hidden = !isSearch && Object.keys(choices).length === 0;
    element("nothing").hidden = shown.length > 0;
  }

  function readAddress() {
    const parameters = new URLSearchParams(location.search);
    choices = filters.read(parameters, known);
    query.value = history.state?.query ?? parameters.get("q") ?? "";
    sort.value = Object.hasOwn(data.orders, parameters.get("sort") ?? "") ? String(parameters.get("sort")) : "";
    limit = PAGE;
    render();
  }

  /** @param {boolean} isTyping a run of keystrokes is one step of history */
  function commit(isTyping) {
    const parameters = new URLSearchParams(Object.entries(choices).map(([name, values]) => [name, String(values)]));
    const text = query.value.trim();
    const diagnostics = () => text.split("\n").filter((line) => /error|fatal|fault|abort|-[SF]-/i.test(line)).join("\n");
    if (text) parameters.set("q", text.length <= LONGEST_QUERY ? text : (diagnostics() || text).slice(0, LONGEST_QUERY));
    if (sort.value) parameters.set("sort", sort.value);
    const search = String(parameters).replaceAll("%2C", ",");
    const record = isTyping && history.state?.isTyping ? "replaceState" : "pushState";
    limit = PAGE;
    render();
    history[record]({ isTyping, query: query.value }, "", search ? `?${search}` : location.pathname);
  }

  async function exportCsv() {
    const { csv_header: header, defects } = (await loadSearcher()).data;
    // The byte-order mark tells a spreadsheet that this is UTF-8.
    const file = new Blob(["\ufeff", header, ...shown.map((index) => defects[index].csv)], { type: "text/csv" });
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "issues.csv" }).click();
  }

  form.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement) {
      const values = boxes.filter((box) => box.name === target.name && box.checked).map((box) => box.value);
      if (values.length > 0) choices[target.name] = values;
      else if (target.name === "st") choices.st = ["all"];
      else delete choices[target.name];
    }
    commit(target === query);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  query.addEventListener("focus", () => loadSearcher().catch(console.error));
  query.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey) event.preventDefault();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === query || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    query.focus();
  });
  element("widen").addEventListener("click", () => {
    choices.st = ["all"];
    commit(false);
  });
  element("clear").addEventListener("click", () => {
    [choices, query.value] = [{}, ""];
    commit(false);
    query.focus();
  });
  element("more").addEventListener("click", () => {
    const first = rows[shown[limit]];
    limit += PAGE;
    render();
    first.querySelector("a")?.focus();
  });
  element("export").addEventListener("click", exportCsv);
  addEventListener("popstate", readAddress);

  /** @type {HTMLDetailsElement} */ (element("filters")).open = matchMedia("(min-width: 60rem)").matches;
  readAddress();
})();
