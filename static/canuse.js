// Can I use: shows the constructs that the reader typed or pasted.
// `?c=NAME` goes straight to the page of that one.
(() => {
  const vocabulary = window.offtargetVocabulary;
  const reader = window.offtargetDirectiveReader(vocabulary);
  const input = /** @type {HTMLInputElement} */ (document.getElementById("c"));
  const nothing = /** @type {HTMLElement} */ (document.getElementById("nothing"));
  /** @type {Record<string, string>} */
  const MODEL_NAMES = { omp: "OpenMP ", acc: "OpenACC " };
  /** The `end` of `!$omp end target` or `end target`. It captures what stands before it. */
  const END = /(^\s*|(?:omp|acc|openmp)\s+)end\s*(?=[a-z])/i;

  /** @param {string} text */
  const wordsOf = (text) => [...(text.toLowerCase().match(/[a-z0-9]+/g) ?? [])];

  /**
   * A word of a directive's name, and its other spelling: `do` and `for`.
   * @param {string} word
   */
  const spellingsOf = (word) =>
    Object.entries(vocabulary.synonyms).find((pair) => pair.includes(word)) ?? [word];

  /**
   * One row of the page's tables.
   * @typedef {object} Construct
   * @property {HTMLElement} row
   * @property {string} name such as `clause.map.delete` or `acc.directive.update`
   * @property {string} model
   * @property {string} key see `keyOf`
   * @property {string[]} words those of its name, in each of their spellings
   */

  /**
   * @typedef {object} Reply
   * @property {Construct[]} shown
   * @property {string[]} unknown what the reader asked for that has no row, as it is to be shown
   */

  /** @type {Construct[]} */
  const constructs = [];
  for (const row of document.querySelectorAll("tr")) {
    const name = row.dataset.name;
    if (!name) continue;
    const model = name.startsWith("acc.") ? "acc" : "omp";
    const key = keyOf(name.replace(/^acc\./, ""), model);
    constructs.push({ row, name, model, key, words: wordsOf(name).flatMap(spellingsOf) });
  }

  /**
   * The key by which a construct is looked up. It is the name, but with one spelling for each
   * directive: `directive.parallel_do` and `directive.parallel_for` have the same key.
   * @param {string} name without `acc.`
   * @param {string} [model]
   */
  function keyOf(name, model) {
    const directive = name.match(/^directive\.([^.]+)$/)?.[1];
    return directive ? `directive.${reader.plainParts(directive, model)}` : name;
  }

  /** @param {string} [model] none, for all constructs */
  const constructsOf = (model) => constructs.filter((each) => !model || each.model === model);

  /**
   * What a directive asks about: its own name, its clauses, and their notable modifiers.
   * @param {Directive} directive
   */
  function askedIn(directive) {
    const clauses = reader.clauseNames(directive).map((name) => ({ name, key: `clause.${name}` }));
    if (directive.parts.length === 0) return clauses;
    const name = directive.parts.join(" ");
    return [{ name, key: keyOf(`directive.${name}`, directive.model) }, ...clauses];
  }

  /**
   * Exactly the constructs of a directive, and the names of those that have no row.
   * @param {Directive} directive
   * @returns {Reply}
   */
  function byDirective(directive) {
    const inModel = constructsOf(directive.model);
    const withKey = (/** @type {string} */ key) => inModel.filter((each) => each.key === key);

    // A feature test may have a row for a clause with a modifier, such as `clause.map.present`.
    const tested = directive.clauses.flatMap(({ name, modifiers }) =>
      modifiers.flatMap((modifier) => withKey(`clause.${name}.${modifier}`)),
    );
    const testedNames = tested.flatMap((construct) => construct.name.split("."));

    const modelName = directive.model ? MODEL_NAMES[directive.model] : "";
    const shown = [...tested];
    const unknown = new Set();
    for (const { name, key } of askedIn(directive)) {
      const found = withKey(key);
      shown.push(...found);
      if (found.length === 0 && !testedNames.includes(name)) unknown.add(`${modelName}“${name}”`);
    }
    return { shown, unknown: [...unknown] };
  }

  /**
   * @param {Construct} construct
   * @param {string[]} words
   */
  const hasWords = (construct, words) => words.every((word) => construct.words.includes(word));

  /**
   * The constructs whose names have all the words of a text. The last word may be unfinished.
   * @param {string} text
   * @param {string} [model]
   */
  function byWords(text, model) {
    const finished = wordsOf(text);
    const last = finished.pop() ?? "";
    return constructsOf(model)
      .filter((construct) => hasWords(construct, finished))
      .filter((construct) => construct.words.some((word) => word.startsWith(last)));
  }

  /**
   * @param {string} text
   * @returns {Reply}
   */
  function reply(text) {
    const pasted = reader.inSource(text)[0];
    const typed = reader.fragment(text);
    const directive = pasted?.parts.length ? pasted : typed;
    // `clause.map` or nothing at all: no part of a directive.
    if (!directive) return { shown: byWords(text), unknown: [] };

    const { model, parts, clauses } = directive;
    // `firstprivate(a)`: only a clause has arguments.
    if (text.includes("(")) return byDirective(directive);
    // `acc update` or `target teams`: the whole name of one directive.
    const isWholeName = clauses.length === 0 && (parts.length > 1 || model !== undefined);
    if (isWholeName) return byDirective(directive);

    const names = [...parts, ...clauses.map((clause) => clause.name)].join(" ");
    const similar = byWords(names, model);
    // `to` or `target`: the names that have that very word, and not `tofrom`.
    const withWords = similar.filter((construct) => hasWords(construct, wordsOf(names)));
    if (withWords.length > 0) return { shown: withWords, unknown: [] };
    // `reduc`: still being typed.
    if (similar.length > 0) return { shown: similar, unknown: [] };
    // `scope nowait`: no one name has these words, so each construct is looked up.
    return byDirective(directive);
  }

  function render() {
    const { shown, unknown } = reply(input.value.replace(END, "$1"));
    // `parallel do` and `parallel for` have a row each and one key. Either shows both rows.
    const keys = new Set(shown.map(({ model, key }) => `${model} ${key}`));
    for (const { row, model, key } of constructs) row.hidden = !keys.has(`${model} ${key}`);
    for (const section of document.querySelectorAll("section")) {
      section.hidden = !section.querySelector("tbody tr:not([hidden])");
    }
    const what = unknown.join(", ") || "that construct";
    nothing.textContent = `None known: no issue in this catalog is about ${what}.`;
    nothing.hidden = shown.length > 0 && unknown.length === 0;
  }

  /**
   * The address of the page for `?c=NAME`, if there is one. An OpenACC name may lack its `acc.`,
   * and `clause.map.delete` falls back on `clause.delete`.
   * @param {string} name
   */
  function pageOf(name) {
    const modifier = name.match(/^clause\.[^.]+\.(\w+)$/)?.[1] ?? "";
    const names = [name, `acc.${name}`];
    if (vocabulary.notable_modifiers.includes(modifier)) names.push(`clause.${modifier}`);
    const rows = names.flatMap((each) => constructs.filter((construct) => construct.name === each));
    return rows[0]?.row.querySelector("a")?.href;
  }

  const parameters = new URLSearchParams(location.search);
  const wanted = parameters.get("c") ?? "";
  const page = pageOf(wanted.toLowerCase());
  if (page) location.replace(page);

  input.value = parameters.get("q") ?? wanted;
  input.addEventListener("input", () => {
    const query = new URLSearchParams({ q: input.value });
    history.replaceState(null, "", input.value ? `?${query}` : location.pathname);
    render();
  });
  render();
})();
