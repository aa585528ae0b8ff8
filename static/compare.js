// Compares the two releases that the address names. The rules and their words arrive as data.
(() => {
  const FIRST_SHOWN = 100;
  const data = window.offtargetCompare;
  /** @param {string} id */
  const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const [from, to, gpu] = element("choice").querySelectorAll("select");
  const sections = [...element("groups").querySelectorAll("section")];
  /** The first option stands for all GPUs. */
  const targetNames = [...gpu.options].slice(1).map((option) => option.text);
  const everyTarget = [...targetNames.keys()];

  /**
   * @param {string} tag
   * @param {object} properties
   */
  const make = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
  /** @param {HTMLSelectElement} side */
  const releaseOf = (side) => data.releases[side.selectedIndex];
  /** @param {HTMLSelectElement} select */
  const nameOf = (select) => select.selectedOptions[0].text;
  /** @param {number[]} targets */
  const namesOf = (targets) => targets.map((target) => targetNames[target]).join(", ");

  /**
   * A defect's outcome on each of some targets. Of several programs, the most cautious decides.
   * @param {ComparedDefect} defect
   * @param {number[]} targets
   */
  function decide(defect, targets) {
    const firstBefore = from.selectedIndex * targetNames.length;
    const firstAfter = to.selectedIndex * targetNames.length;
    /** @type {Decision[]} */
    const decisions = [];
    for (const target of targets) {
      /** @type {Decision | undefined} */
      let decision;
      for (const program of defect.programs) {
        const before = program.results[firstBefore + target];
        const outcome = data.table[before][program.results[firstAfter + target]];
        if (outcome === null || (decision && decision.outcome <= outcome)) continue;
        decision = { target, program, outcome };
      }
      if (decision) decisions.push(decision);
    }
    return decisions;
  }

  /**
   * The defects of each group, by its id. What is known to fail comes before what never ran.
   * @param {number[]} targets
   */
  function sortIntoGroups(targets) {
    /** @type {Record<string, Compared[]>} */
    const groups = Object.fromEntries(sections.map((section) => [section.id, []]));
    for (const defect of data.defects) {
      for (const decision of decide(defect, targets)) {
        const entries = groups[data.outcomes[decision.outcome].group];
        if (entries.at(-1)?.defect !== defect) entries.push({ defect, decisions: [] });
        entries[entries.length - 1].decisions.push(decision);
      }
    }
    /** @param {Compared} entry */
    const worst = (entry) => Math.min(...entry.decisions.map((decision) => decision.outcome));
    for (const entries of Object.values(groups)) entries.sort((a, b) => worst(a) - worst(b));
    return groups;
  }

  /**
   * What must stand beside "now correct": the targets that had the issue, and may still have it.
   * @param {ComparedDefect} defect
   */
  function notConfirmed(defect) {
    const targets = new Set(defect.not_confirmed?.[releaseOf(to).family]);
    for (const { target, outcome } of decide(defect, everyTarget)) {
      const { group, had_issue: hadIssue } = data.outcomes[outcome];
      if (group === "unsure" && hadIssue) targets.add(target);
      if (group === "fixed") targets.delete(target);
    }
    const ordered = everyTarget.filter((target) => targets.has(target));
    return ordered.length > 0 ? [`not confirmed on ${namesOf(ordered)}`] : [];
  }

  /**
   * One defect: a link to each program that decided, with what happens to it and where.
   * @param {Compared} entry
   */
  function item({ defect, decisions }) {
    const line = make("li");
    for (const [program, own] of Map.groupBy(decisions, (decision) => decision.program)) {
      const notes = [program.failure];
      for (const [outcome, alike] of Map.groupBy(own, (decision) => decision.outcome)) {
        const targets = alike.map((decision) => decision.target);
        notes.push(`${namesOf(targets)}: ${data.outcomes[outcome].words}`);
      }
      if (data.outcomes[own[0].outcome].group === "fixed") notes.push(...notConfirmed(defect));
      const [head] = defect.programs;
      if (program !== head) notes.push(`a reproducer of “${head.title.replaceAll("`", "")}”`);
      const note = make("small", { textContent: notes.join(" · ") });
      line.append(window.offtargetTitleLink(program.title, program.href), " ", note);
    }
    return line;
  }

  /**
   * @param {Element} list
   * @param {Compared[]} entries
   */
  function fill(list, entries) {
    list.replaceChildren(...entries.slice(0, FIRST_SHOWN).map(item));
    if (entries.length === 0) list.append(make("li", { className: "aside", textContent: "None." }));
    if (entries.length <= FIRST_SHOWN) return;
    const last = make("li");
    const showAll = () => {
      last.replaceWith(...entries.slice(FIRST_SHOWN).map(item));
      list.children[FIRST_SHOWN].querySelector("a")?.focus();
    };
    last.append(make("button", { textContent: `Show all ${entries.length}`, onclick: showAll }));
    list.append(last);
  }

  const sharedTargets = () =>
    releaseOf(from).targets.filter((target) => releaseOf(to).targets.includes(target));

  /** The chosen GPU; else those that both releases have; else those that either has. */
  function comparedTargets() {
    if (gpu.value) return [gpu.selectedIndex - 1];
    if (sharedTargets().length > 0) return sharedTargets();
    return [...releaseOf(from).targets, ...releaseOf(to).targets];
  }

  /**
   * What differs besides the compiler itself, over each step from one release to the other.
   * @param {number[]} targets
   */
  function otherChanges(targets) {
    if (releaseOf(from).family !== releaseOf(to).family) {
      const apart = sharedTargets().length > 0 ? "" : ", with no GPU in common";
      return `These are different compilers${apart}.`;
    }
    const upward = data.releases.slice(from.selectedIndex + 1, to.selectedIndex + 1);
    const downward = data.releases.slice(to.selectedIndex + 1, from.selectedIndex + 1).reverse();
    const changes = [...upward.flatMap((step) => step.up), ...downward.flatMap((step) => step.down)]
      .filter((change) => change.targets.some((target) => targets.includes(target)))
      .map((change) => change.words);
    if (changes.length === 0) return "";
    return `The recipe changes too, which may be the cause: ${[...new Set(changes)].join("; ")}.`;
  }

  /** Why there is nothing to compare, as sentences; none when there is. */
  function obstacles() {
    const parameters = new URLSearchParams(location.search);
    const unchosen = [from, to, gpu].filter((select) => select.selectedIndex < 0);
    if (unchosen.length > 0) {
      return unchosen.map((select) => {
        const what = select === gpu ? "GPU" : "release";
        const name = parameters.get(select.name);
        return name ? `This catalog has no ${what} “${name}”.` : `Choose a ${what}.`;
      });
    }
    if (!gpu.value) return [];
    return [from, to]
      .filter((side) => !releaseOf(side).targets.includes(gpu.selectedIndex - 1))
      .map((side) => `${nameOf(side)} does not target ${nameOf(gpu)}.`);
  }

  function draw() {
    const reasons = new Set(obstacles());
    element("groups").hidden = reasons.size > 0;
    if (reasons.size > 0) {
      for (const section of sections) section.querySelector("ul")?.replaceChildren();
      element("totals").textContent = [...reasons].join(" ");
      element("recipe").textContent = "";
      return;
    }
    const targets = comparedTargets();
    const groups = sortIntoGroups(targets);
    const totals = [];
    for (const section of sections) {
      const entries = groups[section.id];
      /** @type {Element} */ (section.querySelector("h2 small")).textContent = `${entries.length}`;
      fill(/** @type {Element} */ (section.querySelector("ul")), entries);
      totals.push(`${entries.length} ${section.dataset.group?.toLowerCase()}`);
    }
    element("totals").textContent = `${nameOf(from)} to ${nameOf(to)}: ${totals.join(", ")}.`;
    element("recipe").textContent = otherChanges(targets);
  }

  /**
   * The release one step away in the same family, or the same one where there is none.
   * @param {number} index
   * @param {1 | -1} step
   */
  function neighbour(index, step) {
    const isInFamily = data.releases[index + step]?.family === data.releases[index]?.family;
    return index >= 0 && isInFamily ? index + step : index;
  }

  /** The newest release of the first family that has two. */
  function latestUpgrade() {
    /** @param {number} index */
    const isLatest = (index) => neighbour(index, -1) !== index && neighbour(index, 1) === index;
    return [...data.releases.keys()].find(isLatest) ?? 0;
  }

  /** A name that the catalog lacks leaves its box empty. A side left out gets a neighbour. */
  function readAddress() {
    const parameters = new URLSearchParams(location.search);
    /** @param {string | null} id */
    const find = (id) => (id ? data.releases.findIndex(({ ids }) => ids.includes(id)) : undefined);
    const before = find(parameters.get("from"));
    const after = find(parameters.get("to"));
    to.selectedIndex = after ?? (before === undefined ? latestUpgrade() : neighbour(before, 1));
    from.selectedIndex = before ?? neighbour(to.selectedIndex, -1);
    gpu.value = parameters.get("tg") ?? "";
    draw();
  }

  if (data.releases.length === 0) return;
  element("choice").addEventListener("input", () => {
    const parameters = new URLSearchParams();
    for (const select of [from, to, gpu]) {
      if (select.value) parameters.set(select.name, select.value);
    }
    history.pushState(null, "", `?${parameters}`);
    draw();
  });
  addEventListener("popstate", readAddress);
  readAddress();
})();
