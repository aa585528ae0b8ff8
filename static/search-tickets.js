// Finds the programs that have a ticket, by its number or its address.
window.offtargetByTicket = (() => {
  /** A ticket by its number: `PR118342`, `PR target/118342`, `bug 118342`, `#4711`. */
  const TICKET_NUMBER = /^(?:(?:pr|bug|issue)\s*(?:[\w+-]+\/)?#?|[\w./-]*#)(\d+)$/i;
  /** One word that starts with `https://`, or with a host and a slash: `gcc.gnu.org/PR118342`. */
  const ADDRESS = /^(?:https?:\/\/|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\/)\S+$/i;
  /** What makes no difference in an address: `https://www.` and a `#fragment`. */
  const SCHEME_OR_FRAGMENT = /^https?:\/\/(?:www\.)?|#.*/g;
  /** `github.com/llvm/llvm-project/issues/4711`, or GitLab's `/-/issues/`: project and number. */
  const FORGE_TICKET = /^([^?]*?)(?:\/-)?\/(?:issues|pull|merge_requests)\/(\d+)/;
  /** `gcc.gnu.org/bugzilla/show_bug.cgi?id=118342` or `gcc.gnu.org/pr118342`: host and number. */
  const BUGZILLA_TICKET = /^([^/]+)\/(?:.*[?&]id=|pr)(\d+)/;
  /** A query after a path that ends in a number, or slashes at the end. */
  const NEEDLESS_END = /(?<=\d)\/*\?.*|\/+$/;

  /** @typedef {NonNullable<SearchProgram["tickets"]>[number]} Ticket */

  /**
   * What is the same in all the addresses of one ticket. `place` is the project on GitHub or
   * GitLab, the host of a Bugzilla, and the whole address on any other tracker.
   * @param {string} address
   * @returns {{place: string, number?: string}}
   */
  function readAddress(address) {
    const bare = address.toLowerCase().replace(SCHEME_OR_FRAGMENT, "");
    const known = bare.match(FORGE_TICKET) ?? bare.match(BUGZILLA_TICKET);
    if (known) return { place: known[1], number: known[2] };
    const place = bare.replace(NEEDLESS_END, "");
    return { place, number: place.match(/\d+$/)?.[0] };
  }

  /** @param {string} text such as `PR118342` */
  const numberIn = (text) => text.match(TICKET_NUMBER)?.[1];

  /**
   * Whether a ticket is the one that a query names. The place counts only if both have one.
   * @param {Ticket} ticket
   * @param {{place?: string, number?: string}} wanted
   */
  function isWanted({ label, url }, wanted) {
    if (!url) return wanted.number !== undefined && numberIn(label) === wanted.number;
    const { place, number } = readAddress(url);
    return number === wanted.number && (wanted.place === undefined || place === wanted.place);
  }

  /**
   * The programs with the ticket that a query names; undefined if the query names no ticket.
   * @param {string} query
   * @param {SearchProgram[]} programs
   */
  function byTicket(query, programs) {
    const isAddress = ADDRESS.test(query);
    const wanted = isAddress ? readAddress(query) : { number: numberIn(query) };
    if (!isAddress && !wanted.number) return undefined;
    return programs.filter(({ tickets }) => tickets?.some((ticket) => isWanted(ticket, wanted)));
  }

  return byTicket;
})();
