// Links to issues, for the issue list and the comparison.

/** A link whose text is an issue's title, in which back-ticks mark code. */
window.offtargetTitleLink = (title, href) => {
  const link = Object.assign(document.createElement("a"), { href });
  // The parts are plain text and code by turns.
  for (const [at, part] of title.split(/`([^`]+)`/).entries()) {
    const isCode = at % 2 === 1;
    if (isCode) link.append(Object.assign(document.createElement("code"), { textContent: part }));
    else link.append(part);
  }
  return link;
};
