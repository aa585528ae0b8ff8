// What the search scripts share. The data types mirror src/site/search/ and src/syntax/.

// What the list uses.

interface Searcher {
  /** The last answer is kept, so asking again costs nothing. */
  search(query: string): Answer;
  /** Why a program matched, to go under its row; null if its title says it all. */
  explain(match: Match): HTMLElement | null;
}

interface Answer {
  /** How the text was read. */
  kind: "words" | "log" | "code";
  /** One for each program: best first, and every strong one before every weak one. */
  matches: Match[];
  /** A short text that gives the same matches, for the address. */
  shared: string;
}

interface Match extends Hit {
  /** The defect's place in the list's default order. */
  row: number;
  /** The program's place in its group, whose head is 0. */
  member: number;
}

/** Why one program answers a query. */
interface Hit {
  program: SearchProgram;
  /** The higher comes first. */
  score: number;
  /** A weak hit is a "loose match" on the page, which is folded away and not counted. */
  isWeak: boolean;
  /** What the program printed that matched. */
  message?: KnownMessage;
  /** The reader's lines of a log that matched, with the source that they quote. */
  logLines?: string[];
  /** The reader's directives that use the program's constructs. */
  directives?: Directive[];
  /** The program's telling constructs that the reader's code lacks. */
  lacking?: string[];
}

interface KnownMessage {
  text: string;
  /** It comes from a run that fails another way. */
  isOther: boolean;
}

// data/search.js

interface SearchData {
  logs: LogTables;
  /** Lines of messages, for a search by words. */
  lines: string[];
  causes: KnownCause[];
  programs: SearchProgram[];
}

interface LogTables {
  /** A regular expression for what a launcher puts before each line, such as `0: `. */
  prefix: string;
  /** A regular expression for the line that points at quoted source from below. */
  caret: string;
  /** A line has the role of the first pattern that it matches. */
  rules: { role: string; pattern: string }[];
  /** The steps that take paths, numbers and the like out of a line; first those for a frame. */
  frame_rewrites: { find: string; put: string }[];
  rewrites: { find: string; put: string }[];
}

interface KnownCause {
  lines: string[];
  /**
   * `message` matches by itself. `common` is printed by many mistakes, and needs the same construct
   * in the quoted line. `vague` is only ever a weak match. `frames` are those of a backtrace.
   */
  kind: "message" | "common" | "vague" | "frames";
  /** The line of the program that it quotes, and the caret under that. */
  quote?: string[];
  /** The words of `lines` and `quote` that are that program's own names, in lower case. */
  names?: string[];
}

interface SearchProgram {
  row: number;
  member: number;
  id: string;
  /** Its page, for a member that is not the head. */
  href?: string;
  /** Its title and its other ids. */
  names: string;
  summary?: string;
  /** As HTML, escaped by the build. */
  workaround?: string;
  tickets?: { label: string; url?: string }[];
  model: string;
  is_fortran: boolean;
  /** The constructs that it is about. A clause comes with the directives that it must be on. */
  directives?: string[];
  clauses?: Record<string, string[]>;
  features?: string[];
  /** Indexes of `lines` and of `causes`: from the issue's own runs, and from other failures. */
  own_lines?: number[];
  other_lines?: number[];
  own_causes?: number[];
  other_causes?: number[];
}

// data/vocabulary.js

interface Vocabulary {
  /**
   * For each model, the parts of a directive's name that can follow each part.
   * The first parts are under `""`.
   */
  parts: Record<string, Record<string, string[]>>;
  /** Parts that mean the same as another: Fortran's `do` is `for`. */
  synonyms: Record<string, string>;
  /** The clauses in which the words before a colon are modifiers: `map(always, to: a)`. */
  clauses_with_modifiers: string[];
  /** The modifiers that count as constructs of their own, such as `close`. */
  notable_modifiers: string[];
  /** For each model, the parts and clauses that nearly every program has. */
  everyday: Record<string, string[]>;
  /** The parts and clauses that many programs have. */
  common: string[];
}

// Between the scripts.

interface Clause {
  name: string;
  modifiers: string[];
}

interface Directive {
  /** Unknown for a bare `map(to: a)`. */
  model?: string;
  /** The parts of its name; none for bare clauses or an `end` line. */
  parts: string[];
  clauses: Clause[];
  isFortran?: boolean;
  /** The number of its first line, and its lines as they were pasted. */
  line: number;
  source: string;
}

/** A directive's text as found in a source: one line, without sentinel, comments and strings. */
interface FoundDirective {
  model: string;
  text: string;
  /** `macro` is C's `PRAGMA(omp target)`. */
  form: "c" | "macro" | "free" | "fixed";
  /** Its place in the source. */
  start: number;
  end: number;
}

interface DirectiveReader {
  /** The directives of a source in C, C++ or Fortran. */
  inSource(source: string): Directive[];
  /** Reads `omp scope` or `map(delete: a)`; nothing if the text cannot be part of a directive. */
  fragment(text: string): Directive | undefined;
  /** The parts of a name, with each synonym replaced: `parallel do` is `["parallel", "for"]`. */
  plainParts(name: string, model?: string): string[];
  /** A directive's clauses and their notable modifiers. */
  clauseNames(directive: Directive): string[];
}

interface LogLine {
  /** Without colours and a launcher's prefix. */
  text: string;
  /** Its role in the tables; none if they do not know it. */
  role?: string;
}

interface LogReader {
  read(text: string): LogLine[];
  /** The words that tell a message from another. */
  words(line: string, isFrame: boolean): string[];
  /** The lines of source, with their carets, that belong to the message at an index. */
  quoted(log: LogLine[], at: number): string[];
}

/** A fixed word that a line must have, or a gap for `least` to `most` words of any name. */
type Slot = string | { least: number; most: number };

interface MessageMatcher {
  /** The slots for one of a cause's lines. */
  slotsOf(line: string, cause: KnownCause): Slot[];
  /** The slots that are no gaps. */
  fixedWords(slots: Slot[]): string[];
  /** The words of a pasted line that are compared with slots. */
  wordsOf(line: LogLine): string[];
  /** Whether a line has a message. A short one must be all of it; a long one may have more. */
  hasMessage(line: LogLine, slots: Slot[]): boolean;
  /** Whether a line has a message and then more words: `on 'target data'` for `on 'target'`. */
  hasMoreAfter(line: LogLine, slots: Slot[]): boolean;
  /** The words that a line has in quotes, in lower case. */
  quotedWords(line: string): string[];
  /** The signs that a line has in quotes, which its words leave out: the `]` of `expected ']'`. */
  quotedSigns(line: string): string;
}

/** `theirQuote` is the line of source that the reader's message quotes, and the caret under it. */
interface QuoteMatcher {
  /** Whether the reader's message points at the same construct as the known cause does. */
  hasSameConstruct(cause: KnownCause, theirQuote: string[]): boolean;
  /** Whether the reader quotes OpenMP where the cause is about OpenACC, or the reverse. */
  isOtherModel(cause: KnownCause, theirQuote: string[], program: SearchProgram): boolean;
  /** Whether the words that a message has in quotes name a rare construct of the program's. */
  namesConstruct(quotedWords: string[], program: SearchProgram): boolean;
}

/** A way to search. `prepare` yields now and then, so that the page can answer the reader. */
interface Finder<Query> {
  prepare(): Generator<void>;
  find(query: Query): Hit[];
}

interface Window {
  offtargetSearch: SearchData;
  offtargetVocabulary: Vocabulary;
  offtargetLoadSearch(): Promise<Searcher>;
  offtargetAnswers(data: SearchData): Searcher & { prepare(): Generator<void> };
  offtargetExplain(match: Match): HTMLElement | null;
  offtargetFindDirectives(source: string): FoundDirective[];
  offtargetDirectiveReader(vocabulary: Vocabulary): DirectiveReader;
  offtargetLogReader(tables: LogTables): LogReader;
  offtargetMessageMatcher(logs: LogReader): MessageMatcher;
  offtargetQuoteMatcher(directives: DirectiveReader): QuoteMatcher;
  offtargetByTicket(query: string, programs: SearchProgram[]): SearchProgram[] | undefined;
  offtargetWordFinder(data: SearchData): Finder<string>;
  offtargetCodeFinder(
    data: SearchData,
    reader: DirectiveReader,
  ): Finder<{ directives: Directive[]; source: string }>;
  offtargetErrorFinder(
    data: SearchData,
    logs: LogReader,
    directives: DirectiveReader,
  ): Finder<LogLine[]>;
}
