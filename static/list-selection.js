// Which rows the issue list has, and in what order: a search's matches, put through the filters.
window.offtargetListSelection = (data) => {
  /**
   * The sorts whose order depends on the filters, each with the age that it goes by. The build has
   * worked out the others.
   * @type {Record<string, "fixed_ago" | "failed_ago">}
   */
  const SORT_BY_AGE = { fixed: "fixed_ago", version: "failed_ago" };

  const everyRow = data.rows.map((row, index) => {
    return { index, row, programs: row.programs, matches: [] };
  });

  /** @type {ListSelection["candidatesOf"]} */
  function candidatesOf(matches) {
    /** @type {Map<number, Candidate>} */
    const found = new Map();
    for (const match of matches) {
      const index = match.row;
      const row = data.rows[index];
      const candidate = found.get(index) ?? { index, row, programs: [], matches: [] };
      candidate.programs.push(row.programs[match.member]);
      candidate.matches.push(match);
      found.set(index, candidate);
    }
    return [...found.values()];
  }

  /** @type {ListSelection["passing"]} */
  function passing(candidates, filter) {
    /** @type {Listed[]} */
    const listed = [];
    for (const { index, row, programs, matches } of candidates) {
      const at = programs.findIndex((program) => filter.passes(row, program));
      if (at >= 0) listed.push({ index, program: programs[at], match: matches[at] });
    }
    return listed;
  }

  /**
   * How many releases ago a row was fixed, or last failed, in the families that pass the filter.
   * The most recent counts, and a row with no such age comes last.
   * @param {ListRow} row
   * @param {Filter} filter
   * @param {"fixed_ago" | "failed_ago"} age
   */
  function ageOf(row, filter, age) {
    let least = Number.MAX_SAFE_INTEGER;
    for (const status of filter.statuses(row)) {
      const ago = row.statuses[status][age];
      if (ago !== undefined && ago < least) least = ago;
    }
    return least;
  }

  /** @type {ListSelection["sorted"]} */
  function sorted(listed, filter, order) {
    if (!order) return listed;
    /** @type {number[]} By the index of the row; the lowest comes first. */
    const ranks = [];
    const age = SORT_BY_AGE[order];
    if (age) {
      for (const { index } of listed) ranks[index] = ageOf(data.rows[index], filter, age);
    } else {
      for (const [rank, index] of data.orders[order].entries()) ranks[index] = rank;
    }
    return listed.sort((a, b) => ranks[a.index] - ranks[b.index]);
  }

  return { everyRow, candidatesOf, passing, sorted };
};
