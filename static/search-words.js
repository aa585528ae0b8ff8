// Finds issues by a few typed words.
window.offtargetWordFinder = (data) => {
  /** More words than this are no search by words. */
  const MOST_WORDS = 24;
  /** A word of at most this length must be whole: `to` is not the start of `tofrom`. */
  const SHORT_WORD = 4;

  /**
   * Lower-case words between single spaces, so that `includes` can find a whole phrase.
   * @param {string} text
   */
  const spaced = (text) =>
    ` ${text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()} `;

  /** Says at once which of many texts have a word. */
  class WordIndex {
    /** @type {Map<string, number[]>} */
    places = new Map();
    size = 0;

    /** @param {string} text the next text */
    add(text) {
      for (const word of new Set(spaced(text).trim().split(" "))) {
        const places = this.places.get(word);
        if (places) places.push(this.size);
        else this.places.set(word, [this.size]);
      }
      this.size++;
    }

    /**
     * For each text, 1 if it has the word.
     * @param {string} typed
     * @param {boolean} isWhole else a longer word may start with it
     */
    having(typed, isWhole) {
      const marks = new Uint8Array(this.size);
      for (const word of isWhole ? [typed] : this.places.keys()) {
        if (!word.startsWith(typed)) continue;
        for (const place of this.places.get(word) ?? []) marks[place] = 1;
      }
      return marks;
    }
  }

  /** Of each program: its title, ids, constructs and tickets. */
  const names = new WordIndex();
  const summaries = new WordIndex();
  /** Of `data.lines`. */
  const lines = new WordIndex();
  /** @type {{constructs: string[], names: string, lines: number[]}[]} by program */
  const texts = [];

  function* prepare() {
    for (const line of data.lines) {
      lines.add(line);
      yield;
    }
    for (const program of data.programs) {
      const { directives = [], clauses = {}, features = [], tickets = [] } = program;
      const constructs = [...directives, ...Object.keys(clauses), ...features].map(spaced);
      const labels = tickets.map((ticket) => `${ticket.label} ${ticket.url ?? ""}`);
      const allNames = spaced([program.names, program.id, ...constructs, ...labels].join(" "));
      names.add(allNames);
      summaries.add(program.summary ?? "");
      const printed = [...(program.own_lines ?? []), ...(program.other_lines ?? [])];
      texts.push({ constructs, names: allNames, lines: printed });
      yield;
    }
  }

  /**
   * Where a word of the query occurs. A number is always whole. So is a short word, unless it is
   * the last and nothing has it: then it is still being typed.
   * @param {string} word
   * @param {boolean} isLast
   */
  function lookUp(word, isLast) {
    const isKnown = [names, summaries, lines].some((index) => index.places.has(word));
    const isWhole = /^\d+$/.test(word) || (word.length <= SHORT_WORD && (isKnown || !isLast));
    return {
      inNames: names.having(word, isWhole),
      inSummary: summaries.having(word, isWhole),
      inLine: lines.having(word, isWhole),
    };
  }

  /**
   * What the words are worth as a phrase. A construct comes before the English word, and before a
   * longer construct that holds it.
   * @param {string} phrase
   * @param {(typeof texts)[number]} text
   */
  function phraseScore(phrase, { constructs, names }) {
    if (!names.includes(phrase)) return 0;
    if (constructs.includes(phrase)) return 24;
    return constructs.some((construct) => construct.includes(phrase)) ? 14 : 4;
  }

  /**
   * Every word must be there. None is a stop word: `to`, `if` and `do` are OpenMP.
   * @param {string} query
   * @returns {Hit[]}
   */
  function find(query) {
    const withTicket = window.offtargetByTicket(query, data.programs);
    if (withTicket) return withTicket.map((program) => ({ program, score: 1, isWeak: false }));

    const phrase = spaced(query);
    const words = phrase.trim().split(" ");
    if (words.length > MOST_WORDS || !words[0]) return [];
    const terms = words.map((word, at) => lookUp(word, at === words.length - 1));
    const hits = [];
    for (const [index, text] of texts.entries()) {
      const hasAll = terms.every(
        ({ inNames, inSummary, inLine }) =>
          inNames[index] || inSummary[index] || text.lines.some((line) => inLine[line]),
      );
      if (!hasAll) continue;
      const program = data.programs[index];
      const named = terms.filter((term) => term.inNames[index]).length;
      /** @type {Hit} */
      const hit = { program, score: (4 * named) / terms.length, isWeak: false };
      hits.push(hit);
      if (named === terms.length) {
        hit.score += phraseScore(phrase, text);
        continue;
      }
      const line = text.lines.find((line) => terms.every((term) => term.inLine[line]));
      if (line === undefined) continue;
      const isOther = !program.own_lines?.includes(line);
      hit.message = { text: data.lines[line], isOther };
      hit.score += isOther ? 0.5 : 1;
    }
    return hits;
  }

  return { prepare, find };
};
