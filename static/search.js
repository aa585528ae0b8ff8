// Loads the search when it is first wanted, so that a reader who only browses never pays for it.
(() => {
  /** The data are scripts too, because a page opened from file:// cannot fetch. */
  const SCRIPTS = [
    "data/search.js",
    "data/vocabulary.js",
    "static/paste-source.js",
    "static/paste-directives.js",
    "static/paste-code.js",
    "static/paste-log.js",
    "static/paste-messages.js",
    "static/paste-quotes.js",
    "static/paste-errors.js",
    "static/search-tickets.js",
    "static/search-words.js",
    "static/search-explain.js",
    "static/search-answers.js",
  ];
  /** While the index is prepared, the page gets a turn after this many milliseconds. */
  const LONGEST_TURN = 15;

  /** @type {Promise<Searcher> | undefined} */
  let loading;

  /** @param {string} src */
  function loadScript(src) {
    return new Promise((onload, reject) => {
      const onerror = () => reject(new Error(`${src} could not be loaded`));
      const script = document.createElement("script");
      // The page's address may hold the query, which is no business of the server's.
      Object.assign(script, { referrerPolicy: "no-referrer", src, onload, onerror });
      document.head.append(script);
    });
  }

  /**
   * Takes all the steps, with pauses in which the page can answer the reader.
   * @param {Iterator<void>} steps
   */
  async function runWithPauses(steps) {
    let turnStart = performance.now();
    while (!steps.next().done) {
      if (performance.now() - turnStart < LONGEST_TURN) continue;
      await new Promise((wake) => setTimeout(wake));
      turnStart = performance.now();
    }
  }

  async function load() {
    await Promise.all(SCRIPTS.map(loadScript));
    const searcher = window.offtargetAnswers(window.offtargetSearch);
    await runWithPauses(searcher.prepare());
    return searcher;
  }

  window.offtargetLoadSearch = () => {
    loading ??= load().catch((error) => {
      // The next call tries again.
      loading = undefined;
      throw error;
    });
    return loading;
  };
})();
