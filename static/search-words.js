// Finds issues by a few typed words.
window.offtargetWordFinder = (data) => {
  /** A query with more words than this is a paste of some kind, and finds nothing here. */
  const MOST_WORDS = 24;
  /** A word of at most this length must be whole: `to` is not the start of `tofrom`. */
  const SHORT_WORD = 4;

  /**
   * A text's words in lower case, with one space around each: `Target-update` is ` target update `.
   * In this form, `includes` finds only whole words and phrases.
   * @param {string} text
   */
  function spaced(text) {
    const words = text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ");
    return ` ${words.trim()} `;
  }

  /** Says at once which of many texts have a word. */
  class WordIndex {
    /** @type {Map<string, number[]>} For each word, the indexes of the texts that have it. */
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

  /** Has a text for each program: its title, ids, constructs and tickets. */
  const names = new WordIndex();
  /** Has a text for each program: its summary. */
  const summaries = new WordIndex();
  /** Has a text for each of `data.lines`, the lines that the programs printed. */
  const lines = new WordIndex();

  /**
   * @typedef {object} ProgramText
   * @property {string[]} constructs each of them `spaced`
   * @property {string} names its title, ids, constructs and tickets, `spaced` as one text
   * @property {number[]} lines the indexes in `data.lines` of what it printed
   */
  /** @type {ProgramText[]} One for each of `data.programs`. */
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
   * Where one word of the query occurs. Each array has a 1 at the index of each text that has it.
   * @typedef {{inNames: Uint8Array, inSummary: Uint8Array, inLine: Uint8Array}} Term
   */

  /**
   * A long word also finds the words that start with it. A number or a short word must be whole,
   * unless the short word is still being typed.
   * @param {string} word
   * @param {boolean} isLast
   * @returns {Term}
   */
  function lookUp(word, isLast) {
    const isKnown = [names, summaries, lines].some((index) => index.places.has(word));
    const isBeingTyped = isLast && !isKnown;
    const isWhole = /^\d+$/.test(word) || (word.length <= SHORT_WORD && !isBeingTyped);
    return {
      inNames: names.having(word, isWhole),
      inSummary: summaries.having(word, isWhole),
      inLine: lines.having(word, isWhole),
    };
  }

  /**
   * The score for having the query's words in a row. For `update`, an issue about that very
   * construct comes first, then one about `target update`, and then one with the English word.
   * @param {string} phrase
   * @param {ProgramText} text
   */
  function phraseScore(phrase, { constructs, names }) {
    if (!names.includes(phrase)) return 0;
    if (constructs.includes(phrase)) return 24;
    return constructs.some((construct) => construct.includes(phrase)) ? 14 : 4;
  }

  /**
   * Whether a program has a word in its names, its summary or its output.
   * @param {number} index the program's
   * @param {Term} term
   */
  const hasTerm = (index, { inNames, inSummary, inLine }) =>
    inNames[index] || inSummary[index] || texts[index].lines.some((line) => inLine[line]);

  /**
   * The hit for a program that has every word. Words in its names score most. If those lack some,
   * the hit shows a line of output that has them all, if there is one.
   * @param {number} index the program's
   * @param {Term[]} terms
   * @param {string} phrase
   * @returns {Hit}
   */
  function hitFor(index, terms, phrase) {
    const program = data.programs[index];
    const text = texts[index];
    const countInNames = terms.filter((term) => term.inNames[index]).length;
    const score = (4 * countInNames) / terms.length;
    if (countInNames === terms.length) {
      return { program, score: score + phraseScore(phrase, text), isWeak: false };
    }
    const line = text.lines.find((each) => terms.every((term) => term.inLine[each]));
    if (line === undefined) return { program, score, isWeak: false };
    const isOther = !program.own_lines?.includes(line);
    const message = { text: data.lines[line], isOther };
    return { program, score: score + (isOther ? 0.5 : 1), isWeak: false, message };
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
    for (const index of texts.keys()) {
      if (terms.every((term) => hasTerm(index, term))) hits.push(hitFor(index, terms, phrase));
    }
    return hits;
  }

  return { prepare, find };
};
