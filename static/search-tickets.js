// Finds the programs that have a ticket, by its number or its address.
window.offtargetByTicket = (() => {
  /** A ticket by its number: `PR118342`, `PR target/118342`, `bug 118342`, `#4711`. */
  const TICKET_NUMBER = /^(?:(?:pr|bug|issue)\s*(?:[\w+-]+\/)?#?|[\w./-]*#)(\d+)$/i;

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
    // A query is part of the name, unless the path has the number.
    const place = bare.replace(/(?<=\d)\/*\?.*|\/+$/, "");
    return { place, number: place.match(/\d+$/)?.[0] };
  }

  /**
   * The programs with the ticket that a query names; nothing if it names none.
   * @param {string} query
   * @param {SearchProgram[]} programs
   */
  function byTicket(query, programs) {
    const isAddress = /^(?:https?:\/\/|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\/)\S+$/i.test(query);
    const wanted = isAddress ? readAddress(query) : { number: query.match(TICKET_NUMBER)?.[1] };
    if (!isAddress && !wanted.number) return undefined;
    /** @param {{label: string, url?: string}} ticket */
    const isWanted = ({ label, url }) => {
      if (!url) return Boolean(wanted.number) && label.match(TICKET_NUMBER)?.[1] === wanted.number;
      const own = readAddress(url);
      return own.number === wanted.number && (!("place" in wanted) || own.place === wanted.place);
    };
    return programs.filter((program) => program.tickets?.some(isWanted));
  }

  return byTicket;
})();
