// The issue list's filters: what an address asks for, and which rows pass. It draws nothing.
//
// A row passes when one of its programs meets every filter at once. The Fortran member of a group
// does not pass "Fortran, on Clang 19" because the C member fails there.
//
// The filters have the short names of the address, which docs/site.md lists: `fam` is for families,
// `vers` for releases, `tg` for targets, `st` for statuses, `con` for constructs, and `reg` for
// regressions.
window.offtargetFilters = (data) => {
  /** The value of `st` that stands for every status. */
  const ANY_STATUS = "all";

  /** @type {Filters["read"]} */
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
   * Turns the names in `vers`, such as `21.0.3` or `cce21`, into the values of the release boxes.
   * If two families have a release of that name, `fam` may say which one is meant.
   * @param {string[]} names
   * @param {string[]} families those in `fam`
   */
  function releasesNamed(names, families) {
    return names.flatMap((name) => {
      const named = data.toolchains.filter((toolchain) => toolchain.names.includes(name));
      const inFamily = named.filter((toolchain) => families.includes(toolchain.family));
      return (inFamily.length > 0 ? inFamily : named).map((toolchain) => toolchain.value);
    });
  }

  /** @type {Filters["toggle"]} */
  function toggle(choices, name, value, isOn) {
    let values = (choices[name] ?? []).filter((other) => other !== value);
    if (isOn) {
      // The box "all" and the boxes of single statuses clear each other.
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

  /**
   * Makes the test for what a program is: its language, its kind of failure, its constructs.
   * @param {Choices} choices
   * @returns {(row: ListRow, program: ListProgram) => boolean}
   */
  function programTest({ langs, kinds, stages, models, legal, con }) {
    const constructs = con?.map((name) => data.constructs.indexOf(name));
    return (row, program) =>
      allows(langs, program.lang) &&
      allows(kinds, program.kind) &&
      allows(stages, program.stage) &&
      allows(models, program.model ?? "") &&
      allows(legal, row.legality) &&
      (!constructs || constructs.some((construct) => program.constructs.includes(construct)));
  }

  /**
   * The toolchains that the release boxes have chosen.
   * @param {Choices} choices
   */
  const chosenToolchains = ({ vers }) =>
    data.toolchains.filter((toolchain) => vers?.includes(toolchain.value));

  /**
   * Whether any release of a family is chosen.
   * @param {ListData["toolchains"]} chosen
   * @param {string} family
   */
  const hasChosenRelease = (chosen, family) =>
    chosen.some((toolchain) => toolchain.family === family);

  /**
   * Makes the test for how a defect stands in one family: which family that is, and its status.
   * @param {Choices} choices
   * @param {boolean} showsAnyStatus
   * @returns {(standing: ListRow["statuses"][number]) => boolean}
   */
  function standingTest(choices, showsAnyStatus) {
    const { fam, vers, st, unreported } = choices;
    const chosen = chosenToolchains(choices);

    /** @param {string} family */
    function allowsFamily(family) {
      if (!fam && !vers) return true;
      // To choose a release is to choose its family too.
      return fam?.includes(family) || hasChosenRelease(chosen, family);
    }

    /** @param {ListRow["statuses"][number]} standing */
    function allowsStatus({ family, status }) {
      if (st) return st.includes(status) || st.includes(ANY_STATUS);
      // What fails on a chosen release is shown, even if a later one fixed it.
      if (hasChosenRelease(chosen, family)) return true;
      return showsAnyStatus || data.default_statuses.includes(status);
    }

    return (standing) =>
      allowsFamily(standing.family) &&
      allowsStatus(standing) &&
      (!unreported || standing.unreported);
  }

  /**
   * Makes the test for where a program fails in one family: on a chosen release and target, and as
   * a regression if that is asked for.
   * @param {Choices} choices
   * @returns {(family: string, result: FamilyResult) => boolean}
   */
  function cellTest(choices) {
    const { tg, reg } = choices;
    const chosen = chosenToolchains(choices);

    /** @type {boolean[]} for each cell of the matrix */
    const isChosenCell = [];
    for (const toolchain of data.toolchains) {
      // A family none of whose releases is chosen counts with all of them.
      const counts = chosen.includes(toolchain) || !hasChosenRelease(chosen, toolchain.family);
      for (const target of data.targets) isChosenCell.push(counts && allows(tg, target));
    }

    return (family, result) => {
      const asksForACell = reg || tg || hasChosenRelease(chosen, family);
      if (!asksForACell) return true;
      const cells = reg ? (result.regressed ?? []) : result.fails;
      return cells.some((cell) => isChosenCell[cell]);
    };
  }

  /** @type {Filters["filter"]} */
  function filter(choices, showsAnyStatus) {
    const allowsProgram = programTest(choices);
    const allowsStanding = standingTest(choices, showsAnyStatus);
    const allowsCells = cellTest(choices);

    /**
     * @param {ListRow} row
     * @param {FamilyResult} result how one of the row's programs fares in one family
     */
    function allowsResult(row, result) {
      const standing = row.statuses[result.status_index];
      return allowsStanding(standing) && allowsCells(standing.family, result);
    }

    /** @type {Filter["passes"]} */
    function passes(row, program) {
      if (!allowsProgram(row, program)) return false;
      for (const result of program.results) {
        if (allowsResult(row, result)) return true;
      }
      return false;
    }

    /** @type {Filter["statuses"]} */
    function statuses(row) {
      return row.programs
        .filter((program) => allowsProgram(row, program))
        .flatMap((program) => program.results)
        .filter((result) => allowsResult(row, result))
        .map((result) => result.status_index)
        .sort((a, b) => a - b);
    }

    return { passes, statuses };
  }

  return { read, toggle, filter };
};
