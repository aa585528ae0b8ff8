// Compares the two releases that the address names. The rules and their words arrive as data.
//
// On each target, a program's result before and its result after give an *outcome*. Each outcome
// belongs to a *group*, such as "Newly failing", which is one section of the page.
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
   * A defect's outcome on one target; undefined if there is nothing to say. Of its programs'
   * outcomes the most cautious decides, which is the one with the lowest index.
   * @param {ComparedDefect} defect
   * @param {number} target
   * @param {{before: number, after: number}} starts where the two releases start in `results`
   */
  function decideOn(defect, target, starts) {
    /** @type {Decision | undefined} */
    let decision;
    for (const program of defect.programs) {
      const before = program.results[starts.before + target];
      const after = program.results[starts.after + target];
      const outcome = data.table[before][after];
      if (outcome === null) continue;
      if (!decision || outcome < decision.outcome) decision = { target, program, outcome };
    }
    return decision;
  }

  /**
   * A defect's outcomes on some targets, between the two chosen releases.
   * @param {ComparedDefect} defect
   * @param {number[]} targets
   */
  function decide(defect, targets) {
    const starts = {
      before: from.selectedIndex * targetNames.length,
      after: to.selectedIndex * targetNames.length,
    };
    const decisions = [];
    for (const target of targets) {
      const decision = decideOn(defect, target, starts);
      if (decision) decisions.push(decision);
    }
    return decisions;
  }

  /**
   * The defects of each group, by the id of its section. A defect with different outcomes on
   * different targets is in several groups. Within a group the most cautious outcome comes first,
   * so what is known to fail is above what never ran.
   * @param {number[]} targets
   */
  function sortIntoGroups(targets) {
    /** @type {Record<string, Compared[]>} */
    const groups = Object.fromEntries(sections.map((section) => [section.id, []]));
    for (const defect of data.defects) {
      for (const decision of decide(defect, targets)) {
        const entries = groups[data.outcomes[decision.outcome].group];
        const last = entries.at(-1);
        if (last?.defect === defect) last.decisions.push(decision);
        else entries.push({ defect, decisions: [decision] });
      }
    }
    /** @param {Compared} entry */
    const worst = (entry) => Math.min(...entry.decisions.map((decision) => decision.outcome));
    for (const entries of Object.values(groups)) entries.sort((a, b) => worst(a) - worst(b));
    return groups;
  }

  /**
   * The targets that had a defect and may still have it, though it is now correct on others. They
   * are those that the build names beside its fix, and those on which this comparison cannot tell.
   * @param {ComparedDefect} defect
   */
  function unconfirmedTargets(defect) {
    const targets = new Set(defect.not_confirmed?.[releaseOf(to).family]);
    for (const { target, outcome } of decide(defect, everyTarget)) {
      const { group, had_issue: hadIssue } = data.outcomes[outcome];
      if (group === "unsure" && hadIssue) targets.add(target);
      if (group === "fixed") targets.delete(target);
    }
    return everyTarget.filter((target) => targets.has(target));
  }

  /**
   * The small print after a program's link: how it fails, and what happens to it on which targets.
   * @param {ComparedDefect} defect
   * @param {ComparedProgram} program
   * @param {Decision[]} decisions those that this program made, all of one group
   */
  function noteOn(defect, program, decisions) {
    const notes = [program.failure];
    for (const [outcome, alike] of Map.groupBy(decisions, (decision) => decision.outcome)) {
      const targets = alike.map((decision) => decision.target);
      notes.push(`${namesOf(targets)}: ${data.outcomes[outcome].words}`);
    }
    if (data.outcomes[decisions[0].outcome].group === "fixed") {
      const unconfirmed = unconfirmedTargets(defect);
      if (unconfirmed.length > 0) notes.push(`not confirmed on ${namesOf(unconfirmed)}`);
    }
    const [head] = defect.programs;
    if (program !== head) notes.push(`a reproducer of “${head.title.replaceAll("`", "")}”`);
    return notes.join(" · ");
  }

  /**
   * The list item for one defect, with a link and a note for each program that decided.
   * @param {Compared} entry
   */
  function item({ defect, decisions }) {
    const line = make("li");
    for (const [program, own] of Map.groupBy(decisions, (decision) => decision.program)) {
      const note = make("small", { textContent: noteOn(defect, program, own) });
      line.append(window.offtargetTitleLink(program.title, program.href), " ", note);
    }
    return line;
  }

  /**
   * Puts the first entries in a list, and after them a button that shows the rest.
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
   * A sentence on what differs between the two releases besides the compiler's version, such as a
   * new ROCm. It is empty if nothing does on these targets.
   * @param {number[]} targets
   */
  function otherChanges(targets) {
    if (releaseOf(from).family !== releaseOf(to).family) {
      const apart = sharedTargets().length > 0 ? "" : ", with no GPU in common";
      return `These are different compilers${apart}.`;
    }
    // The releases after the older one, up to the newer. One of these two lists is empty.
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
    const target = gpu.selectedIndex - 1;
    const lacking = [from, to].filter((side) => !releaseOf(side).targets.includes(target));
    return lacking.map((side) => `${nameOf(side)} does not target ${nameOf(gpu)}.`);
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
   * The index of the next or the previous release of a family; `index` itself if there is none.
   * @param {number} index -1 for a release that the catalog lacks
   * @param {1 | -1} step
   */
  function neighbour(index, step) {
    const isInFamily = data.releases[index + step]?.family === data.releases[index]?.family;
    return index >= 0 && isInFamily ? index + step : index;
  }

  /** The index of the newest release of the first family that has two or more. */
  function latestUpgrade() {
    for (const index of data.releases.keys()) {
      const hasOlder = neighbour(index, -1) !== index;
      const hasNewer = neighbour(index, 1) !== index;
      if (hasOlder && !hasNewer) return index;
    }
    return 0;
  }

  /**
   * The index of a release; -1 if the catalog lacks it, which leaves its box empty.
   * @param {string} id
   */
  const indexOfRelease = (id) => data.releases.findIndex(({ ids }) => ids.includes(id));

  /** Sets the boxes from the address. A side that it leaves out gets the other's neighbour. */
  function readAddress() {
    const parameters = new URLSearchParams(location.search);
    const fromId = parameters.get("from");
    const toId = parameters.get("to");
    if (toId) to.selectedIndex = indexOfRelease(toId);
    else if (fromId) to.selectedIndex = neighbour(indexOfRelease(fromId), 1);
    else to.selectedIndex = latestUpgrade();
    from.selectedIndex = fromId ? indexOfRelease(fromId) : neighbour(to.selectedIndex, -1);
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
