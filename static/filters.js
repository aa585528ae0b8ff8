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
   * @returns {(program: ListProgram) => boolean}
   */
  function programTest({ langs, kinds, stages, models, legal, con }) {
    const constructs = con?.map((name) => data.constructs.indexOf(name));
    return (program) =>
      allows(langs, program.lang) &&
      allows(kinds, program.kind) &&
      allows(stages, program.stage) &&
      allows(models, program.model ?? "") &&
      allows(legal, program.legality) &&
      (!constructs || constructs.some((construct) => program.constructs.includes(construct)));
  }

  /**
   * Whether a release of a family is chosen.
   * @param {Choices} choices
   * @param {string} family
   */
  function hasChosenRelease({ vers }, family) {
    if (!vers) return false;
    return data.toolchains.some((each) => each.family === family && vers.includes(each.value));
  }

  /**
   * Whether a family is chosen: by its own box, or by that of one of its releases. If no box of
   * either kind is ticked, all are.
   * @param {Choices} choices
   * @param {string} family
   */
  function allowsFamily(choices, family) {
    if (!choices.fam && !choices.vers) return true;
    return choices.fam?.includes(family) || hasChosenRelease(choices, family);
  }

  /**
   * Whether a defect's status in one family passes `st` and `unreported`.
   * @param {Choices} choices
   * @param {boolean} showsAnyStatus
   * @param {FamilyStatus} inFamily
   */
  function allowsStatus(choices, showsAnyStatus, { family, status, unreported }) {
    if (choices.unreported && !unreported) return false;
    if (choices.st) return choices.st.includes(status) || choices.st.includes(ANY_STATUS);
    // What fails on a chosen release is shown, even if a later one fixed it.
    if (hasChosenRelease(choices, family)) return true;
    return showsAnyStatus || data.default_statuses.includes(status);
  }

  /**
   * For each cell of the matrix, whether its release and its target are chosen. A family none of
   * whose releases is chosen counts with all of them: whether that family is wanted at all is for
   * `allowsFamily` to say.
   * @param {Choices} choices
   */
  function chosenCells(choices) {
    const isChosen = [];
    for (const { family, value } of data.toolchains) {
      const counts = !hasChosenRelease(choices, family) || allows(choices.vers, value);
      for (const target of data.targets) isChosen.push(counts && allows(choices.tg, target));
    }
    return isChosen;
  }

  /**
   * Which of a row's statuses is that of the family of a result.
   * @param {ListRow} row
   * @param {FamilyResult} result
   */
  const statusIndex = (row, result) =>
    row.statuses.findIndex(({ family }) => family === result.family);

  /** @type {Filters["filter"]} */
  function filter(choices, showsAnyStatus) {
    const allowsProgram = programTest(choices);
    const isChosenCell = chosenCells(choices);

    /**
     * Whether a program fails where it is asked to: on a chosen release and target, and as a
     * regression if `reg` is set.
     * @param {FamilyResult} result
     */
    function allowsCells({ family, fails, regressed = [] }) {
      const asksForACell = choices.reg || choices.tg || hasChosenRelease(choices, family);
      if (!asksForACell) return true;
      const cells = choices.reg ? regressed : fails;
      return cells.some((cell) => isChosenCell[cell]);
    }

    /**
     * @param {ListRow} row
     * @param {FamilyResult} result how one of the row's programs fares in one family
     */
    function allowsResult(row, result) {
      return (
        allowsFamily(choices, result.family) &&
        allowsStatus(choices, showsAnyStatus, row.statuses[statusIndex(row, result)]) &&
        allowsCells(result)
      );
    }

    /** @type {Filter["passes"]} */
    function passes(row, program) {
      if (!allowsProgram(program)) return false;
      for (const result of program.results) {
        if (allowsResult(row, result)) return true;
      }
      return false;
    }

    /** @type {Filter["statuses"]} */
    function statuses(row) {
      return row.programs
        .filter((program) => allowsProgram(program))
        .flatMap((program) => program.results)
        .filter((result) => allowsResult(row, result))
        .map((result) => statusIndex(row, result))
        .sort((a, b) => a - b);
    }

    return { passes, statuses };
  }

  return { read, toggle, filter };
};
