// Can I use: filters the constructs. `?c=NAME` goes straight to the page of that one.
(() => {
  const input = /** @type {HTMLInputElement} */ (document.getElementById("c"));
  const words = (/** @type {string} */ text) => text.toLowerCase().split(/[^a-z0-9]+/).filter(Boolean);
  const topics = [...document.querySelectorAll("tr")].flatMap((row) => {
    const name = row.dataset.name;
    return name ? [{ row, name, words: words(name) }] : [];
  });

  function render() {
    const terms = words(input.value);
    const matches = (/** @type {string[]} */ own) => (/** @type {string} */ term) => own.some((word) => word.startsWith(term));
    // `map(delete:)` is two clauses, unless a support test has that very name.
    const hasAll = topics.some((topic) => terms.every(matches(topic.words)));
    const specific = terms.filter((term) => !["clause", "directive", "omp", "acc", "pragma"].includes(term));
    for (const topic of topics) topic.row.hidden = !(hasAll ? terms.every(matches(topic.words)) : specific.some(matches(topic.words)));
    for (const section of document.querySelectorAll("section")) section.hidden = !section.querySelector("tbody tr:not([hidden])");
    /** @type {HTMLElement} */ (document.getElementById("nothing")).hidden = topics.some((topic) => !topic.row.hidden);
  }

  const parameters = new URLSearchParams(location.search);
  const wanted = parameters.get("c") ?? "";
  const names = [wanted, `acc.${wanted}`, wanted.replace(/^clause\.[^.]+\.(?!(?:to|from)$)/, "clause.")].map((name) => name.toLowerCase());
  const page = names.map((name) => topics.find((topic) => topic.name === name)?.row.querySelector("a")).find(Boolean);
  if (page) location.replace(page.href);

  input.value = parameters.get("q") ?? wanted;
  input.addEventListener("input", () => {
    history.replaceState(null, "", input.value ? `?${new URLSearchParams({ q: input.value })}` : location.pathname);
    render();
  });
  render();
})();
