// Writes invented findings as a Hugo site of finished Markdown. Hugo gets each issue's text,
// matrix, commands and sources, and is spared the rows and every other page.
import { write } from "./files.js";
import { TARGETS, TOOLCHAINS, pageName } from "./invent.js";

const CONFIG = `baseURL = "https://example.org/"
disableKinds = ["rss", "taxonomy", "term"]
markup.highlight.noClasses = false
`;
const ISSUE_LAYOUT = "<!doctype html><h1>{{ .Title }}</h1>{{ .Content }}";
const LIST_ITEM = '<li><a href="{{ .RelPermalink }}">{{ .Title }}</a>';
const LIST_LAYOUT = `<!doctype html><ul>{{ range .Pages }}${LIST_ITEM}{{ end }}</ul>`;

/** @type {(language: string, text: string) => string} */
const fenced = (language, text) => `~~~${language}\n${text}~~~`;

/**
 * An issue's results, as a Markdown table.
 * @param {string[]} affected
 */
function matrix(affected) {
  const targets = Object.keys(TARGETS);
  const heading = ["Compiler", ...targets];
  const rows = [heading, heading.map(() => "-")];
  for (const toolchain of TOOLCHAINS) {
    const result = affected.includes(toolchain.id) ? "fails" : "correct";
    const cells = targets.map((target) => (toolchain.targets.includes(target) ? result : "n/a"));
    rows.push([toolchain.id, ...cells]);
  }
  return rows.map((cells) => `|${cells.join("|")}|`).join("\n");
}

/** @param {import("./invent.js").Finding} finding */
function page({ title, summary, lang, sources, affected }) {
  const commands = [...affected, "other"].map((name) =>
    fenced("bash", `module load ${name}\nfc -fopenmp -O2 repro.${lang} -o repro\n./repro\n`),
  );
  const listings = sources.map((source) => fenced(lang === "c" ? "c" : "fortran", source));
  const frontMatter = `---\ntitle: ${title}\n---`;
  return [frontMatter, summary, matrix(affected), ...commands, ...listings].join("\n\n");
}

/**
 * @param {string} folder
 * @param {import("./invent.js").Finding[]} findings
 */
export function writeHugo(folder, findings) {
  write(folder, {
    "hugo.toml": CONFIG,
    "layouts/single.html": ISSUE_LAYOUT,
    "layouts/list.html": LIST_LAYOUT,
  });
  for (const finding of findings) {
    write(folder, { [`content/issues/${pageName(finding.id)}.md`]: page(finding) });
  }
}
