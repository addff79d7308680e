// The replies of openapi.yaml that the page reads, and what its views have in common.

/** From one offset to before another. */
type Extent = [number, number];
type Counts = Record<string, number>;

interface Place { path: string; address: string }
interface Paged { start: number; next: number | null }

interface HitLine {
  line: number;
  text: string;
  hits: Extent[];
  definition?: boolean;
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

interface SourceFile extends Place {
  language: string;
  bytes: number;
  parts: string[];
  part: string | null;
  modules: Module[];
  findings: Diagnostic[];
  text: string | null;
  problem: string | null;
}

interface Summary extends Place { files: number; bytes: number; verdicts: Counts; statuses: Counts }
interface Entry extends Summary { folder: boolean }

interface Overview extends Summary {
  llvm: string;
  causes: { field: string; name: string; files: number }[];
  folders: Entry[];
}

interface Coverage { total: number; covered: number }

interface Rules extends Paged {
  total: number;
  rules: { id: string; message: string; hits: number; files: number }[];
  sites: Coverage | null;
  families: (Coverage & { name: string; rules: string[] })[];
}

interface Replies {
  "/api/search": Results;
  "/api/match": Results;
  "/api/file": SourceFile;
  "/api/files": Paged & { total: number; entries: Entry[] };
  "/api/xref": Paged & { name: string; total: number; lines: HitLine[] };
  "/api/overview": Overview;
  "/api/rules": Rules;
  "/api/top": { counts: { name: string; count: number; files: number }[] };
  "/api/complete": { completions: { text: string; note: string }[] };
  "/healthz": { generation: number };
}

interface View {
  title: string;
  node: HTMLElement;
  /** What the search box should hold. */
  query?: string;
  /** Shows the address within this view if it can. It is first called once the view is in place. */
  follow?: (url: URL) => boolean;
  /** True if it took the key. */
  press?: (key: string) => boolean;
}
