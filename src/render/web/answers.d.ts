// The shapes of the server's answers, as far as the page reads them.

interface Answer {
  revision: string;
  omitted: number;
  notes: string[];
}

interface Failure {
  error: string;
  hint: string | null;
}

interface Sym {
  id: string;
  path: string;
  name: string;
  qualified_name: string;
  kind: string;
  language: string;
  line: number;
  end_line: number;
}

interface Repository {
  name: string | null;
  is_bare: boolean;
  revisions: [name: string, subject: string][];
}

interface Matches extends Answer {
  results: { symbol: Sym; signature: string; excerpt: { line: number; text: string } | null }[];
  suggestions: string[];
}

interface Reached {
  symbol: Sym;
  path: string;
  line: number;
  kind: string;
  confidence: string;
}

type SourceLink = [line: number, column: number, name: string, id: string];

interface SourceRange {
  line: number;
  end_line: number;
  text: string;
}

interface Definition {
  symbol: Sym;
  doc: string;
  first_line: number;
  source: string;
  other_sources: SourceRange[];
  members: Sym[];
}

interface Neighbourhood extends Answer {
  definition: Definition;
  enclosing: Sym[];
  callers: { results: Reached[]; guesses: Reached[] };
  callees: { results: Reached[]; guesses: Reached[] };
  overrides: Sym[];
  bases: [kind: string, symbol: Sym][];
  links: SourceLink[];
}

interface Choices extends Answer {
  choices: Sym[];
}

interface Cluster {
  name: string;
  paths: string[];
  files: string[];
  lines: number;
  entry_points: { symbol: Sym; kind: string }[];
  key_symbols: Sym[];
}

interface Dependency {
  from: string;
  to: string;
  uses: number;
  path: string;
  line: number;
}

interface ProgramMap extends Answer {
  clusters: Cluster[];
  dependencies: Dependency[];
  other_files: number;
}

interface FlowStep {
  symbol: Sym;
  via: string;
  kind: string;
  line: number;
  folded: string[];
}

interface Flow {
  symbol: Sym;
  kind: string | null;
  is_example: boolean;
  folded: string[];
  steps: FlowStep[];
}

interface Flows extends Answer {
  flows: Flow[];
}

interface Change {
  kinds: string[];
  symbol: Sym;
  before: Sym | null;
  is_test: boolean;
  is_generated: boolean;
}

interface Patch {
  lines: [old: number | null, now: number | null, text: string][];
  omitted: number;
}

interface Broken {
  symbol: Sym;
  path: string;
  line: number;
  name: string;
  kind: string;
  reason: string;
  target: Sym | null;
}

interface OtherFile {
  path: string;
  status: string;
  role: string;
}

interface ApiChange {
  kinds: string[];
  name: string;
  symbol: Sym;
  bump: string;
  old_signature: string | null;
  new_signature: string | null;
}

interface AffectedTest {
  path: string;
  cases: string[] | null;
  because: { path: string; line: number; name: string | null; relation: string }[];
}

interface Problem {
  path: string;
  line: number | null;
  reason: string;
}

interface Diff extends Answer {
  risk: { level: string; reasons: string[] };
  changes: Change[];
  patches: Patch[];
  sides: { name: string | null; subject: string | null }[];
  broken: Broken[];
  suspected: Broken[];
  violations: { symbol: Sym; path: string; line: number; kind: string; to: string; reason: string }[];
  other_files: OtherFile[];
  impacted: { symbol: Sym; via: string; kind: string; line: number; is_test: boolean }[];
  api: ApiChange[];
  versions: { package: string; path: string; bump: string }[];
  dependencies: { from: string; to: string; path: string; line: number }[];
  cycles: { files: string[]; path: string; line: number }[];
  affected: { all: boolean; reason: string | null; total: number; tests: AffectedTest[] };
  flows: { symbol: Sym; kind: string }[];
  untested: Sym[];
  unanalysed: Problem[];
  warnings: Problem[];
  settings: Problem[];
}

/** What a view needs of the page around it. */
interface Page {
  /** The parameters in the address. */
  route: URLSearchParams;
  /** The address of a view at the same revision, or null where there is no server to show it. */
  link(view: string, parameters?: Record<string, string | number | undefined>): string | null;
  /** The address of this view with other parameters. An empty one is taken out. */
  vary(parameters: Record<string, string | number>): string;
  /** The folds that have been opened in this view. */
  unfolded: Set<string>;
  redraw(): void;
}

/** What may stand inside an element. A string is always text. */
type Content = Node | string | number | null | undefined | false | Content[];
