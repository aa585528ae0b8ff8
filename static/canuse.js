// Can I use: shows the constructs that the reader typed or pasted.
// `?c=NAME` goes straight to the page of that one.
(() => {
  const vocabulary = window.offtargetVocabulary;
  const reader = window.offtargetDirectiveReader(vocabulary);
  const input = /** @type {HTMLInputElement} */ (document.getElementById("c"));
  const nothing = /** @type {HTMLElement} */ (document.getElementById("nothing"));
  const MODEL_NAMES = { omp: "OpenMP ", acc: "OpenACC " };
  /** The `end` of `!$omp end target`, after what stands before it. */
  const END = /(^\s*|(?:omp|acc|openmp)\s+)end\s*(?=[a-z])/i;

  /** @param {string} text */
  const wordsOf = (text) => [...(text.toLowerCase().match(/[a-z0-9]+/g) ?? [])];

  /**
   * A word of a directive's name, and its other spelling: `do` and `for`.
   * @param {string} word
   */
  const spellingsOf = (word) =>
    Object.entries(vocabulary.synonyms).find((pair) => pair.includes(word)) ?? [word];

  /** Each row of the tables. Its name is `clause.map.delete` or `acc.directive.update`, say. */
  const constructs = [...document.querySelectorAll("tr")].flatMap((row) => {
    const name = row.dataset.name;
    if (!name) return [];
    const model = name.startsWith("acc.") ? "acc" : "omp";
    const inModel = name.replace(/^acc\./, "");
    const words = wordsOf(name).flatMap(spellingsOf);
    return [{ row, name, model, key: keyOf(inModel, model), words }];
  });
  /** @typedef {(typeof constructs)[number]} Construct */
  /** @typedef {{shown: Construct[], unknown: string[]}} Reply */

  /**
   * A name in which the spellings of one directive are the same: `parallel do` and `parallel for`.
   * @param {string} name
   * @param {string} [model]
   */
  function keyOf(name, model) {
    const directive = name.match(/^directive\.([^.]+)$/)?.[1];
    return directive ? `directive.${reader.plainParts(directive, model)}` : name;
  }

  /**
   * Exactly the constructs of a directive, and the names of those that have no row.
   * @param {Directive} directive
   * @returns {Reply}
   */
  function byDirective(directive) {
    const { model, parts, clauses } = directive;
    const inModel = constructs.filter((each) => !model || each.model === model);
    const rowsOf = (/** @type {string} */ key) => inModel.filter((each) => each.key === key);
    const wanted = reader.clauseNames(directive).map((name) => ({ name, key: `clause.${name}` }));
    if (parts.length > 0) {
      const name = parts.join(" ");
      wanted.unshift({ name, key: keyOf(`directive.${name}`, model) });
    }
    const tested = clauses.flatMap(({ name, modifiers }) =>
      modifiers.flatMap((modifier) => rowsOf(`clause.${name}.${modifier}`)),
    );
    const isTested = (/** @type {string} */ name) =>
      tested.some((construct) => construct.name.split(".").includes(name));
    const unknown = wanted.filter(({ name, key }) => rowsOf(key).length === 0 && !isTested(name));
    const modelName = MODEL_NAMES[/** @type {"omp" | "acc"} */ (model)] ?? "";
    return {
      shown: [...tested, ...wanted.flatMap(({ key }) => rowsOf(key))],
      unknown: [...new Set(unknown.map(({ name }) => `${modelName}“${name}”`))],
    };
  }

  /**
   * The constructs whose names have all the words of a text. The last may be unfinished.
   * @param {string} text
   * @param {string} [model]
   */
  function byWords(text, model) {
    const typed = wordsOf(text);
    return constructs.filter(
      (construct) =>
        (!model || construct.model === model) &&
        typed.every((term, at) =>
          construct.words.some((word) =>
            at === typed.length - 1 ? word.startsWith(term) : word === term,
          ),
        ),
    );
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
    const withWords = similar.filter(({ words }) => wordsOf(names).every((w) => words.includes(w)));
    if (withWords.length > 0) return { shown: withWords, unknown: [] };
    // `reduc`: still being typed.
    if (similar.length > 0) return { shown: similar, unknown: [] };
    // `scope nowait`: no one name has these words, so each construct is looked up.
    return byDirective(directive);
  }

  function render() {
    const { shown, unknown } = reply(input.value.replace(END, "$1"));
    // Each spelling of a directive has a row, and only together do they tell all.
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
   * The page for `?c=`. A tested modifier such as `clause.map.delete` is also a clause of its own.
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
