// The data of the issue list and of the comparison, and what their scripts share.
// The data types mirror src/site/list/data.rs and src/site/releases/compare_data.rs.
/// <reference lib="es2024.collection" />

/** The chosen values of each filter, by its name in the address. */
type Choices = Partial<Record<string, string[]>>;

interface ListData {
  /** `value` is that of the release's box, and `names` are all that `vers` takes for it. */
  toolchains: { family: string; value: string; names: string[] }[];
  targets: string[];
  constructs: string[];
  /** What the list shows until a status is chosen. */
  default_statuses: string[];
  /** In the order of the page. */
  rows: ListRow[];
  /** For each sort that no filter affects, the indexes of the rows. */
  orders: Record<string, number[]>;
}

/** A defect: one program, or a `same_as` group of them. */
interface ListRow {
  /** The most open first. */
  statuses: FamilyStatus[];
  /** The head first. */
  programs: ListProgram[];
}

/** How a defect stands in one family. `family` is empty for programs that fail in none. */
interface FamilyStatus {
  family: string;
  status: string;
  unreported: boolean;
  /** How many releases ago it was fixed, and how many ago it last failed. */
  fixed_ago?: number;
  failed_ago?: number;
}

interface ListProgram {
  kind: string;
  stage: string;
  legality: string;
  lang: string;
  /** Null for a program with no directive. */
  model: string | null;
  /** Indexes in `ListData.constructs`. */
  constructs: number[];
  results: FamilyResult[];
  /** Absent for the head, which the row itself describes. */
  link?: { title: string; href: string; facts: string };
}

/**
 * One program in one family. A cell of the matrix is given as one number: its toolchain's index
 * times the number of targets, plus its target's index.
 */
interface FamilyResult {
  /** It has an entry in `ListRow.statuses`. */
  family: string;
  /** The cells that have the issue. */
  fails: number[];
  /** The cells that are regressions. */
  regressed?: number[];
}

/** What a set of choices lets through. */
interface Filter {
  passes(row: ListRow, program: ListProgram): boolean;
  /** The indexes in `row.statuses` of the families that pass, the most open first. */
  statuses(row: ListRow): number[];
}

interface Filters {
  /** The choices in an address. `known` has each filter's values, and any other is ignored. */
  read(parameters: URLSearchParams, known: Record<string, string[]>): Choices;
  /** The choices after a box is ticked or cleared. */
  toggle(choices: Choices, name: string, value: string, isOn: boolean): Choices;
  /** `showsAnyStatus` turns off `default_statuses`, which apply when no status is chosen. */
  filter(choices: Choices, showsAnyStatus: boolean): Filter;
}

/** A row that the search box leaves in, with those of its programs that it found. */
interface Candidate {
  index: number;
  row: ListRow;
  programs: ListProgram[];
  /** In a search, the match of each of `programs`. */
  matches: Match[];
}

/** A row to draw, and why it is there. */
interface Listed {
  index: number;
  program: ListProgram;
  match?: Match;
}

interface ListSelection {
  /** The candidates while the search box is empty. */
  everyRow: Candidate[];
  /** The rows of some matches, in the order of each row's best match. */
  candidatesOf(matches: Match[]): Candidate[];
  /** The candidates that pass, each with the first of its programs that does. */
  passing(candidates: Candidate[], filter: Filter): Listed[];
  /** Puts rows in the order of a value of `sort`. With none, they stay as they are. */
  sorted(listed: Listed[], filter: Filter, order: string): Listed[];
}

interface ListRows {
  /** Focuses a row, and scrolls it to so many pixels below the top of the window. */
  returnTo(index: number, top: number): void;
  element(index: number): Element;
  /** Makes a list hold these rows, moving as few as it can. */
  draw(list: Element, listed: Listed[], searcher?: Searcher): void;
  /** The index of the row that holds a node, or -1. */
  indexOf(node: Element): number;
}

interface CompareData {
  releases: ComparedRelease[];
  /** What an upgrade can do to one program on one target, the most cautious first. */
  outcomes: { group: string; words: string; had_issue: boolean }[];
  /** For a result before and a result after, an index in `outcomes`; null for nothing to say. */
  table: (number | null)[][];
  defects: ComparedDefect[];
}

interface ComparedRelease {
  /** Every name that an address may give it. */
  ids: string[];
  family: number;
  targets: number[];
  /** What else changes on the way up to it from the release before, and on the way back down. */
  up: RecipeChange[];
  down: RecipeChange[];
}

interface RecipeChange {
  words: string;
  targets: number[];
}

interface ComparedDefect {
  /** The head first. */
  programs: ComparedProgram[];
  /** By family: the targets that had the issue, and on which its fix is not confirmed. */
  not_confirmed?: Record<number, number[]>;
}

interface ComparedProgram {
  title: string;
  href: string;
  failure: string;
  /** For each release and then each target, an index in `CompareData.table`. */
  results: number[];
}

/** The program that decides a defect's outcome on one target. */
interface Decision {
  target: number;
  program: ComparedProgram;
  /** An index in `CompareData.outcomes`. */
  outcome: number;
}

/** A defect in one group of a comparison. */
interface Compared {
  defect: ComparedDefect;
  decisions: Decision[];
}

interface Window {
  offtargetList: ListData;
  /** For each row and each of its statuses, a line of CSV. */
  offtargetExport: { header: string; lines: string[][] };
  offtargetCompare: CompareData;
  offtargetFilters(data: ListData): Filters;
  offtargetListSelection(data: ListData): ListSelection;
  offtargetListRows(list: Element): ListRows;
  offtargetTitleLink(title: string, href: string): HTMLAnchorElement;
}
