// Finds issues by a few typed words, or by a ticket.
window.offtargetWordFinder = (data) => {
  /** More words than this are no search by words. */
  const MOST_WORDS = 24;
  /** A word of at most this length must be whole: `to` is not the start of `tofrom`. */
  const SHORT_WORD = 4;
  /** A ticket by its number: `PR118342`, `PR target/118342`, `bug 118342`, `#4711`. */
  const TICKET_NUMBER = /^(?:(?:pr|bug|issue)\s*(?:[\w+-]+\/)?#?|[\w./-]*#)(\d+)$/i;

  /**
   * Lower-case words between single spaces, so that `includes` can find a whole word or its start.
   * @param {string} text
   */
  const spaced = (text) =>
    ` ${text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()} `;

  /** @type {string[]} */
  const lineTexts = [];
  /** @type {{constructs: string[], names: string, all: string}[]} by program */
  const texts = [];

  function* prepare() {
    for (const line of data.lines) {
      lineTexts.push(spaced(line));
      yield;
    }
    for (const program of data.programs) {
      const { directives = [], clauses = {}, features = [], tickets = [] } = program;
      const constructs = [...directives, ...Object.keys(clauses), ...features].map(spaced);
      const labels = tickets.map((ticket) => `${ticket.label} ${ticket.url ?? ""}`);
      const names = spaced([program.names, program.id, ...constructs, ...labels].join(" "));
      const lines = linesOf(program).map((line) => lineTexts[line]);
      const all = names + spaced(program.summary ?? "") + lines.join("");
      texts.push({ constructs, names, all });
      yield;
    }
  }

  /** @param {SearchProgram} program */
  const linesOf = (program) => [...(program.own_lines ?? []), ...(program.other_lines ?? [])];

  /**
   * What names a ticket in its address: the host, a GitHub or GitLab project, and the number.
   * @param {string} address
   */
  function readAddress(address) {
    const bare = address.toLowerCase().replace(/^https?:\/\/(?:www\.)?|#.*/g, "");
    const [, project, number] =
      bare.match(/^([^?]*?)(?:\/-)?\/(?:issues|pull|merge_requests)\/(\d+)/) ??
      bare.match(/^([^/]+)\/(?:.*[?&]id=|pr)(\d+)/) ??
      [];
    if (number) return { place: project, number };
    const place = bare.replace(/\/*(?:\?.*)?$/, "");
    return { place, number: place.match(/\d+$/)?.[0] };
  }

  /**
   * The programs with the ticket that a query names; nothing if it names none.
   * @param {string} query
   */
  function byTicket(query) {
    const isAddress = /^(?:https?:\/\/|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\/)\S+$/i.test(query);
    const wanted = isAddress ? readAddress(query) : { number: query.match(TICKET_NUMBER)?.[1] };
    if (!isAddress && !wanted.number) return undefined;
    /** @param {{label: string, url?: string}} ticket */
    const isWanted = ({ label, url }) => {
      const own = url ? readAddress(url) : { place: "", number: label.match(/\d+$/)?.[0] };
      return own.number === wanted.number && (!("place" in wanted) || own.place === wanted.place);
    };
    return data.programs.filter((program) => program.tickets?.some(isWanted));
  }

  /**
   * What each word must look like in a text. A number is always whole. So is a short word, unless
   * it is the last and nothing has it: then it is still being typed.
   * @param {string[]} words
   */
  function termsOf(words) {
    return words.map((word, at) => {
      const whole = ` ${word} `;
      if (/^\d+$/.test(word)) return whole;
      if (word.length > SHORT_WORD) return ` ${word}`;
      const isTyped = at === words.length - 1 && !texts.some((text) => text.all.includes(whole));
      return isTyped ? ` ${word}` : whole;
    });
  }

  /**
   * Every word must be there. None is a stop word: `to`, `if` and `do` are OpenMP.
   * @param {string} query
   * @returns {Finding[]}
   */
  function find(query) {
    const withTicket = byTicket(query);
    if (withTicket) return withTicket.map((program) => ({ program, score: 1, isWeak: false }));

    const phrase = spaced(query);
    const words = phrase.trim().split(" ");
    if (words.length > MOST_WORDS || !words[0]) return [];
    const terms = termsOf(words);
    const hasAll = (/** @type {string} */ text) => terms.every((term) => text.includes(term));
    const findings = [];
    for (const [index, { constructs, names, all }] of texts.entries()) {
      if (!hasAll(all)) continue;
      const program = data.programs[index];
      const inNames = terms.filter((term) => names.includes(term)).length / terms.length;
      let score = 4 * inNames;
      if (all.includes(phrase)) score += 1;
      if (names.includes(phrase)) score += 4;
      // A construct comes before the English word, and before a longer construct that holds it.
      if (constructs.some((construct) => construct.includes(phrase))) score += 10;
      if (constructs.includes(phrase)) score += 10;

      const line = inNames < 1 ? linesOf(program).find((at) => hasAll(lineTexts[at])) : undefined;
      if (line === undefined) {
        findings.push({ program, score, isWeak: false });
        continue;
      }
      const isOther = !program.own_lines?.includes(line);
      const message = { text: data.lines[line], isOther };
      findings.push({ program, score: isOther ? score - 0.5 : score, isWeak: false, message });
    }
    return findings;
  }

  return { prepare, find };
};
