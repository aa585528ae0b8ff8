// The issue list's filters: what an address asks for, and which rows pass. It draws nothing.
//
// A row passes when one of its programs meets every filter at once. The Fortran member of a group
// does not pass "Fortran, on Clang 19" because the C member fails there.
window.offtargetFilters = (data) => {
  /** The value of `st` that stands for every status. */
  const ANY_STATUS = "all";

  /** @type {Filters["read"]} A value that is not among `known` is ignored. */
  function read(parameters, known) {
    /** @param {string} name */
    const given = (name) => parameters.getAll(name).flatMap((list) => list.split(","));
    /** @type {Choices} */
    const choices = {};
    for (const [name, values] of Object.entries({ ...known, con: data.constructs })) {
      const wanted = name === "vers" ? releasesNamed(given(name), given("fam")) : given(name);
      const valid = new Set(wanted.filter((value) => values.includes(value)));
      if (valid.size > 0) choices[name] = [...valid];
    }
    return choices;
  }

  /**
   * The values of the release boxes that some names mean. Two families can share a version, and a
   * link that names one of those families means its release.
   * @param {string[]} names
   * @param {string[]} families
   */
  function releasesNamed(names, families) {
    return names.flatMap((name) => {
      const named = data.toolchains.filter((toolchain) => toolchain.names.includes(name));
      const inFamily = named.filter((toolchain) => families.includes(toolchain.family));
      return (inFamily.length > 0 ? inFamily : named).map((toolchain) => toolchain.value);
    });
  }

  /** @type {Filters["toggle"]} The choices after a box is ticked or cleared. */
  function toggle(choices, name, value, isOn) {
    let values = (choices[name] ?? []).filter((other) => other !== value);
    if (isOn) {
      const replacesOthers = name === "st" && (value === ANY_STATUS || values.includes(ANY_STATUS));
      values = replacesOthers ? [value] : [...values, value];
    }
    const toggled = { ...choices, [name]: values };
    if (values.length === 0) delete toggled[name];
    return toggled;
  }

  /**
   * Whether a filter lets a value through. One with nothing chosen lets all through.
   * @param {string[] | undefined} chosen
   * @param {string} value
   */
  const allows = (chosen, value) => chosen === undefined || chosen.includes(value);

  /** @type {Filters["filter"]} */
  function filter(choices, showsAnyStatus) {
    const { fam, vers, tg, st, reg, unreported, kinds, stages, langs, models, legal } = choices;
    const constructs = choices.con?.map((name) => data.constructs.indexOf(name));
    const releases = data.toolchains.filter((toolchain) => vers?.includes(toolchain.value));
    const familiesOfReleases = releases.map((toolchain) => toolchain.family);
    const families = fam || vers ? [...(fam ?? []), ...familiesOfReleases] : undefined;
    const isChosenCell = data.toolchains.flatMap((toolchain) => {
      const counts = releases.includes(toolchain) || !familiesOfReleases.includes(toolchain.family);
      return data.targets.map((target) => counts && allows(tg, target));
    });
    /** @param {number} cell */
    const isChosen = (cell) => isChosenCell[cell];

    /**
     * @param {FamilyStatus} standing
     * @param {FamilyResult} result
     */
    function passesIn(standing, result) {
      if (!allows(families, standing.family)) return false;
      if (unreported && !standing.unreported) return false;
      const isByRelease = familiesOfReleases.includes(standing.family);
      // What fails on a chosen release is shown, even if a later one fixed it.
      const statuses = st ?? (showsAnyStatus || isByRelease ? undefined : data.default_statuses);
      if (!allows(statuses, standing.status) && !allows(statuses, ANY_STATUS)) return false;
      if (reg) return result.regressed?.some(isChosen) ?? false;
      return isByRelease || tg ? result.fails.some(isChosen) : true;
    }

    /**
     * @param {ListRow} row
     * @param {ListProgram} program
     */
    const isDescribed = (row, program) =>
      allows(langs, program.lang) &&
      allows(kinds, program.kind) &&
      allows(stages, program.stage) &&
      allows(models, program.model ?? "") &&
      allows(legal, row.legality) &&
      (constructs?.some((construct) => program.constructs.includes(construct)) ?? true);

    /** @type {Filter["passes"]} */
    function passes(row, program) {
      if (!isDescribed(row, program)) return false;
      for (const result of program.results) {
        if (passesIn(row.statuses[result.status], result)) return true;
      }
      return false;
    }

    /** @type {Filter["statuses"]} */
    function statuses(row) {
      return row.programs
        .filter((program) => isDescribed(row, program))
        .flatMap((program) => program.results)
        .filter((result) => passesIn(row.statuses[result.status], result))
        .map((result) => result.status)
        .sort((a, b) => a - b);
    }

    return { passes, statuses };
  }

  return { read, toggle, filter };
};
