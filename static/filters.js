// The issue list's filters: what the address asks for, which rows pass, and how many each choice would show.
window.offtargetFilters = (data) => {
  const DEFAULT_STATUSES = ["open", "changed", "mixed"];
  /** @type {("kinds" | "stages" | "legal" | "langs" | "models")[]} */
  const PLAIN = ["kinds", "stages", "legal", "langs", "models"];
  const columns = data.targets.length;

  /**
   * A search looks at every status: an error that has been fixed is still known.
   * @param {Choices} choices
   * @param {boolean} isSearch
   */
  const statuses = (choices, isSearch) => choices.st ?? (isSearch ? [] : DEFAULT_STATUSES);

  /**
   * Compiler, release, GPU and status must hold together, for one family.
   * @param {Choices} choices
   * @param {boolean} isSearch
   * @returns {(row: ListRow) => boolean}
   */
  function test(choices, isSearch) {
    const { fam = [], vers = [], tg = [], con = [] } = choices;
    const st = statuses(choices, isSearch);
    const chosen = data.toolchains.map((toolchain) => vers.includes(toolchain.value));
    const narrowed = new Set(data.toolchains.filter((_, index) => chosen[index]).map((toolchain) => toolchain.family));
    const onTarget = data.targets.map((target) => tg.length === 0 || tg.includes(target));
    const families = new Set([...fam, ...narrowed]);
    const constructs = con.map((name) => data.constructs.indexOf(name));
    const plain = PLAIN.filter((name) => choices[name]?.length);

    /** @param {ListFamily} family */
    const passes = (family) => {
      if (families.size > 0 && !families.has(family.id)) return false;
      if (st.length > 0 && !st.includes("all") && !st.includes(family.st)) return false;
      if ((choices.reg && !family.reg) || (choices.unreported && !family.unreported)) return false;
      const byRelease = narrowed.has(family.id);
      if (!byRelease && tg.length === 0) return true;
      return family.cells.some((cell) => onTarget[cell % columns] && (!byRelease || chosen[Math.floor(cell / columns)]));
    };
    return (row) =>
      plain.every((name) => row[name].some((value) => choices[name]?.includes(value))) &&
      (constructs.length === 0 || constructs.some((construct) => row.con.includes(construct))) &&
      row.fams.some(passes);
  }

  /**
   * Reads the address. A value that is not among `known` is ignored.
   * @param {URLSearchParams} parameters
   * @param {Record<string, string[]>} known
   */
  function read(parameters, known) {
    /** @type {Choices} */
    const choices = {};
    const given = (/** @type {string} */ name) => parameters.getAll(name).flatMap((list) => list.split(","));
    for (const [name, values] of Object.entries({ ...known, st: [...known.st, "all"], con: data.constructs })) {
      const valid = given(name).filter((value) => values.includes(value));
      if (valid.length > 0 && name !== "vers") choices[name] = valid;
    }
    // Two families can share a version; a link that names one of them means that one.
    const vers = given("vers").flatMap((name) => {
      const named = data.toolchains.filter((toolchain) => toolchain.names.includes(name));
      const inFamily = named.filter((toolchain) => choices.fam?.includes(toolchain.family));
      return (inFamily.length > 0 ? inFamily : named).map((toolchain) => toolchain.value);
    });
    if (vers.length > 0) choices.vers = vers;
    return choices;
  }

  /**
   * How many of the rows there would be with this value as the filter's only choice.
   * @param {ListRow[]} rows
   * @param {Choices} choices
   * @param {boolean} isSearch
   * @param {string} name
   * @param {string} value
   */
  function count(rows, choices, isSearch, name, value) {
    const alone = { ...choices, [name]: [value] };
    const familyOf = (/** @type {string} */ version) => data.toolchains.find((each) => each.value === version)?.family;
    if (name === "vers") delete alone.fam;
    if (name === "fam") alone.vers = choices.vers?.filter((version) => familyOf(version) === value);
    const passes = test(alone, isSearch);
    return rows.reduce((total, row) => total + Number(passes(row)), 0);
  }

  return { statuses, test, read, count };
};
