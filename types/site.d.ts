// What the scripts in static/ share. The data types mirror src/view/list.rs, search.rs and compare.rs.

/** The chosen values of each filter, by its name in the address. */
type Choices = Partial<Record<string, string[]>>;

interface ListFamily {
  id: string;
  st: string;
  reg: boolean;
  unreported: boolean;
  cells: number[];
}

interface ListRow extends Record<"kinds" | "stages" | "legal" | "langs" | "models", string[]> {
  con: number[];
  fams: ListFamily[];
}

interface ListData {
  toolchains: { family: string; value: string; names: string[] }[];
  targets: string[];
  constructs: string[];
  rows: ListRow[];
  orders: Record<string, number[]>;
}

interface Filters {
  statuses(choices: Choices, isSearch: boolean): string[];
  test(choices: Choices, isSearch: boolean): (row: ListRow) => boolean;
  read(parameters: URLSearchParams, known: Record<string, string[]>): Choices;
  count(rows: ListRow[], choices: Choices, isSearch: boolean, name: string, value: string): number;
}

interface SearchData {
  lines: [text: string, isGeneric: boolean][];
  defects: {
    names: string;
    summary: string;
    own: number[];
    other: number[];
    via: Record<number, string>;
    csv: string;
  }[];
  csv_header: string;
}

interface Hit {
  score: number;
  line?: string;
  isWeak?: boolean;
  isOther?: boolean;
  via?: string;
}

interface Searcher {
  data: SearchData;
  prepare(): Iterator<void>;
  search(query: string): Map<number, Hit>;
}

interface CompareData {
  releases: { ids: string[]; family: number; targets: number[]; changes: (string[] | null)[] }[];
  findings: string[];
  outcomes: (string | null)[][];
  precedence: string[];
  defects: { title: string; href: string; failure: string; programs: string[] }[];
}

/** A defect in one group of a comparison. */
interface Compared {
  defect: CompareData["defects"][number];
  /** The targets of each change, in words. */
  where: Map<string, string[]>;
  worst: number;
}

interface Window {
  offtargetList: ListData;
  offtargetSearch: SearchData;
  offtargetCompare: CompareData;
  offtargetFilters(data: ListData): Filters;
  offtargetSearcher(data: SearchData): Searcher;
}
