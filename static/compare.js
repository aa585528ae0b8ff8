// Compares the two releases that the address names. The rules arrive as data.
(() => {
  const FIRST_SHOWN = 100;
  const data = window.offtargetCompare;
  const form = /** @type {HTMLFormElement} */ (document.getElementById("choice"));
  const [from, to, target] = form.querySelectorAll("select");
  const targetNames = [...target.options].slice(1).map((option) => option.text);

  /**
   * @param {string} tag
   * @param {object} properties
   */
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  /**
   * A defect's group on one target, and the findings behind it. Of several programs, the most cautious decides.
   * @param {string[]} programs
   * @param {number} column
   */
  function outcome(programs, column) {
    const results = programs.flatMap((digits) => {
      const [before, after] = [from, to].map((side) => Number(digits[side.selectedIndex * targetNames.length + column]));
      const group = data.outcomes[before][after];
      return group ? [{ group, before, after }] : [];
    });
    return results.sort((a, b) => data.precedence.indexOf(a.group) - data.precedence.indexOf(b.group)).at(0);
  }

  /** @param {number[]} columns */
  function sortIntoGroups(columns) {
    /** @type {Map<string, Compared[]>} */
    const groups = new Map(data.precedence.map((group) => [group, []]));
    for (const defect of data.defects) {
      for (const column of columns) {
        const result = outcome(defect.programs, column);
        const entries = result && groups.get(result.group);
        if (!entries) continue;
        if (entries.at(-1)?.defect !== defect) entries.push({ defect, where: new Map(), worst: Infinity });
        const entry = entries[entries.length - 1];
        const [was, is] = [data.findings[result.before], data.findings[result.after]];
        const change = was === is ? `${was} in both` : `${was} → ${is}`;
        entry.where.set(change, [...(entry.where.get(change) ?? []), targetNames[column]]);
        entry.worst = Math.min(entry.worst, result.before, result.after);
      }
    }
    return groups;
  }

  /** @param {Compared} entry */
  function item({ defect, where }) {
    const link = make("a", { href: defect.href });
    link.append(...defect.title.split(/`([^`]+)`/).map((part, at) => (at % 2 ? make("code", { textContent: part }) : part)));
    const places = [...where].map(([change, names]) => `${names.join(", ")}: ${change}`);
    const line = make("li", {});
    line.append(link, " ", make("small", { textContent: [defect.failure, ...places].join(" · ") }));
    return line;
  }

  /**
   * @param {Element} list
   * @param {Compared[]} entries
   */
  function fill(list, entries) {
    list.replaceChildren(...entries.slice(0, FIRST_SHOWN).map(item));
    const last = make("li", { className: "aside", textContent: entries.length > 0 ? "" : "None." });
    const showAll = () => {
      last.replaceWith(...entries.slice(FIRST_SHOWN).map(item));
      list.children[FIRST_SHOWN].querySelector("a")?.focus();
    };
    if (entries.length > FIRST_SHOWN) last.append(make("button", { textContent: `Show all ${entries.length}`, onclick: showAll }));
    if (last.hasChildNodes()) list.append(last);
  }

  function render() {
    const [before, after] = [from, to].map((side) => data.releases[side.selectedIndex]);
    const shared = before.targets.filter((column) => after.targets.includes(column));
    const either = [...new Set([...before.targets, ...after.targets])];
    const groups = sortIntoGroups(target.value ? [target.selectedIndex - 1] : shared.length > 0 ? shared : either);
    const totals = [...document.querySelectorAll("section")].map((section) => {
      // What is known to fail on one side matters more than what ran on neither.
      const entries = (groups.get(section.id) ?? []).sort((a, b) => a.worst - b.worst);
      /** @type {Element} */ (section.querySelector("h2 small")).textContent = String(entries.length);
      fill(/** @type {Element} */ (section.querySelector("ul")), entries);
      return `${entries.length} ${section.dataset.group?.toLowerCase()}`;
    });
    const [oldName, newName] = [from, to].map((side) => side.selectedOptions[0].text);
    /** @type {Element} */ (document.getElementById("totals")).textContent = `${oldName} to ${newName}: ${totals.join(", ")}.`;
    const changes = before.changes[to.selectedIndex];
    const recipe = changes?.length ? `The recipe changes too, which may be the cause: ${changes.join("; ")}.` : "";
    const different = `These are different compilers${shared.length > 0 ? "" : ", with no GPU in common"}.`;
    /** @type {Element} */ (document.getElementById("recipe")).textContent = changes ? recipe : different;
  }

  function readAddress() {
    const parameters = new URLSearchParams(location.search);
    const { releases } = data;
    const named = (/** @type {string} */ name) => releases.findIndex(({ ids }) => ids.includes(parameters.get(name) ?? ""));
    const neighbour = (/** @type {number} */ index, /** @type {number} */ step) =>
      releases[index + step]?.family === releases[index].family ? index + step : index;
    // With nothing named: the last upgrade of the first family that has one.
    const newest = releases.findIndex((_, index) => neighbour(index, -1) !== index && neighbour(index, 1) === index);
    to.selectedIndex = named("to") >= 0 ? named("to") : named("from") >= 0 ? neighbour(named("from"), 1) : Math.max(newest, 0);
    from.selectedIndex = named("from") >= 0 ? named("from") : neighbour(to.selectedIndex, -1);
    target.selectedIndex = Math.max([...target.options].findIndex((option) => option.value === parameters.get("tg")), 0);
    render();
  }

  if (data.releases.length === 0) return;
  form.addEventListener("input", () => {
    const chosen = [from, to, target].filter((select) => select.value).map((select) => [select.name, select.value]);
    history.pushState(null, "", `?${new URLSearchParams(chosen)}`);
    render();
  });
  addEventListener("popstate", readAddress);
  readAddress();
})();
