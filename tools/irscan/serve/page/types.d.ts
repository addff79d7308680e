// The replies of openapi.yaml that the page reads, and what its views have in common.

/** From one offset to before another. */
type Extent = [number, number];
type Counts = Record<string, number>;

interface Place { path: string; address: string }
interface Paged { start: number; next: number | null }

interface Filter { name: string; value: string }
/** What the search box and the fields beneath it hold. */
interface Search { mode: "text" | "pattern"; text: string; filters: Filter[] }

/** Where a name lies in a line's text, and the column by which the server knows it. */
interface Name { begin: number; end: number; column: number }
/** Which name's uses are shown, as "LINE:COLUMN", and from which of them on. */
type Asked = { at: string | null; start: string | null };

interface HitLine {
  line: number;
  text: string;
  hits: Extent[];
  definition?: boolean;
  function?: string;
  dump?: string;
  related?: { line: number; text: string }[];
  bindings?: Record<string, string>;
}

interface Diagnostic {
  rule: string;
  severity: string;
  line: number | null;
  column: number | null;
  message: string;
  detail: string | null;
  hint: string | null;
  renumbered_detail: string | null;
  demangled: string | null;
  source: string | null;
  notes: { message: string; line: number | null }[];
  left_out: number;
}

interface FileHits extends Place {
  part: string | null;
  count: number;
  lines: HitLine[];
  diagnostics?: Diagnostic[];
}

interface Results extends Paged {
  query?: string;
  total: { files: number | null; lines: number | null };
  files: FileHits[];
  skipped: { path: string; reason: string }[];
  notices: string[];
  unparsed?: number;
  milliseconds: number;
}

interface Module {
  part: string | null;
  variant: string | null;
  verdict: string;
  status: string;
  reason: string | null;
  diagnostics: Diagnostic[];
}

/** A module's result, and which LLVM gave it if they disagree. */
type Judged = Module & { llvm?: string };

interface Disagreements extends Paged {
  total: number;
  llvms: string[];
  causes: { name: string; modules: number; unexpected: boolean }[];
  modules: (Place & { results: Module[] })[];
}

interface SourceFile extends Place {
  llvm: string;
  language: string;
  bytes: number;
  parts: string[];
  part: string | null;
  modules: (Module & { others: Judged[] })[];
  findings: Diagnostic[];
  text: string | null;
  version: string | null;
  changed: boolean;
  problem: string | null;
}

interface Summary extends Place {
  files: number;
  bytes: number;
  verdicts: Counts;
  verdict_files: Counts;
  statuses: Counts;
  status_files: Counts;
}
interface Entry extends Summary { folder: boolean }

interface Overview extends Summary {
  llvm: string;
  notices: string[];
  groups: { name: string; modules: number; files: number }[];
  folders: Entry[];
}

interface Coverage { total: number; covered: number; ambiguous: number }

interface Rules extends Paged {
  total: number;
  rules: { id: string; message: string; hits: number; files: number }[];
  sites: Coverage | null;
  families: (Coverage & { name: string; rules: string[] })[];
}

interface Check {
  file: string;
  line: number;
  function: string;
  family: string;
  cases: string[];
  coverage: "covered" | "ambiguous" | "uncovered";
  same_message_lines: number[];
  rule: string;
  message: string;
  code: string;
  tests: (Place & { line: number | null })[];
}

interface Lint extends Paged, Pick<Results, "skipped"> {
  total: number;
  rules: { id: string; summary: string; help: string; findings: number; files: number }[];
  findings: (Place & Diagnostic)[];
}

interface Tally { lines: number; files: number }
interface Uses { calls: Tally; checks: Tally }

interface Intrinsic extends Place, Uses {
  name: string;
  known: boolean;
  overloaded: boolean;
  declarations: string[];
  example: (Place & { part: string | null; line: number; text: string }) | null;
  entries: (Place & Uses & { folder: boolean })[];
}

interface Replies {
  "/api/search": Results;
  "/api/match": Results;
  "/api/file": SourceFile;
  "/api/files": Paged & { total: number; entries: Entry[] };
  "/api/xref": Paged & { name: string; uses: number; definitions: HitLine[]; lines: HitLine[] };
  "/api/names": { names: [line: number, column: number, begin: number, end: number][] };
  "/api/overview": Overview;
  "/api/rules": Rules;
  "/api/checks": { source: string | null; checks: Check[] };
  "/api/disagreements": Disagreements;
  "/api/lint": Lint;
  "/api/intrinsic": Intrinsic;
  "/api/top": { counts: { name: string; count: number; files: number }[] };
  "/api/complete": { completions: { text: string; note: string }[] };
  "/healthz": { generation: number };
}

interface View {
  title: string;
  node: HTMLElement;
  /** Its late parts have arrived. It is never rejected. */
  settled?: Promise<unknown>;
  /** Whether it can show this address too, without loading again. */
  holds?: (url: URL) => boolean;
  /** Shows an address that it holds. It is first called once the view is in place. */
  follow?: () => Promise<void>;
  /** True if it took the key. */
  press?: (key: string) => boolean;
}
