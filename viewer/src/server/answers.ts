// What the server sends. The first half mirrors native/query/src/browse; the rest is the commands' JSON.

export type Ending = "returned" | "threw" | "unfinished";

export interface CallRow {
  id: string;
  class: string;
  target: string;
  method: string;
  arguments: string;
  outcome: string;
  ending: Ending;
  own: boolean;
  span: string | null;
  sql: string | null;
  crossing: { hand_off: string; waited_ns: number; thread: string } | null;
  calls: number;
  last_number: number;
  duration_ns: number;
  has_children: boolean;
  /** It is a test's set-up, or lies under some. */
  set_up?: true;
}

export type Row = { key: string; children?: Row[] } & (
  | ({ kind: "call" } & CallRow)
  | { kind: "write" | "loss" | "suspension" | "event"; text: string }
  | { kind: "catch"; text: string; exception: string }
  | { kind: "request"; text: string; served_by: string }
  | { kind: "folded"; text: string; first: string | null }
  | { kind: "unread"; until: string | null }
);

export interface Detail {
  row: CallRow;
  call: Call;
  has_all_events: boolean;

  source_file: string;
  line: number;
  started: string;
  ancestors: CallRow[];
  further_ancestors: number;
  started_from: string[];
  held_up: string[];
}

export interface Path {
  top: string;
  ids: string[];
  sent_by?: string | null;
}

export interface Snapshot {
  tree: Row & CallRow;
  details: Record<string, Detail>;
  untimed: boolean;
  main_class: string;
}

export interface Tape {
  name: string | null;
  path: string;
  error: string | null;
  bytes: number;
  chunks: number;
  complete: boolean;
  untimed: boolean;
  started: string;
  problems: string[];
  notes: string[];
}

export interface Listed {
  call: CallRow;
  thread: string;
  is_inner: boolean;
}

export interface Flame {
  parent: number;
  name: string;
  own: boolean;
  entries: number;
  calls: number;
  total_ns: number;
  longest: string | null;
}

export interface Bar {
  id: string | null;
  name: string;
  level: number;
  start_ns: number;
  end_ns: number;
  own: boolean;
  threw: boolean;
  count: number;
}

export interface Timeline {
  whole_ns: [number, number];

  lanes: { name: string; bars: Bar[] }[];
}

export interface Source {
  file: string;
  origin: string;
  text: string;
  line: number;
  decompiled: boolean;
}

export interface Rows<T> {
  rows: T[];
  total: number;
}

/** Something that an answer could not see. */
export interface Gap {
  kind: "unknown_name" | "unread" | "loss" | "unfinished" | "unwoven" | "cut" | "hidden" | "rows";
  text: string;
}

export interface Found<T> extends Rows<T> {
  gaps: Gap[];
}

export interface Value {
  type: string;
  text: string;
  identity?: string;
  size?: number;
  truncated?: boolean;
  items?: Value[];
  entries?: { key: Value; value: Value }[];
  fields?: Record<string, Value>;
  thrown_at?: string | null;
  called_from?: string | null;
  message?: string | null;
  cause?: Value | null;
  suppressed?: Value[];
}

export type CallEvent =
  | { event: "write"; object: Value | null; class: string; field: string; value: Value; line: number }
  | { event: "catch"; exception: Value; line: number }
  | { event: "loss"; reason: string; calls: number }
  | { event: "custom"; name: string; fields: Record<string, Value> }
  | { event: "suspend" | "request" };

export interface Call {
  thread: string;
  class: string;
  method: string;
  inferred?: boolean;
  this: Value | null;
  args: (Value & { name: string | null; captured?: boolean })[];
  result?: Value;
  thrown?: Value;
  events?: CallEvent[];
  more_events?: number;
}

export interface Brief {
  id: string;
  class: string;
  method: string;
  own: boolean;
  text: string;
  thread: string;
  test: string | null;
  duration_ns: number;
  calls: number;
}

export interface Hit extends Brief {
  matches: { part: string; text: string }[];
  path: { name: string }[];
}

export interface Episode extends Brief {
  role: string;
  write: { text: string } | null;
}

export interface Exception {
  type: string;
  name: string;
  message: string | null;
  thrown_at: string | null;
}

export interface ExceptionStory extends Exception {
  causes: Exception[];
  origin: Brief;
  ended_in: Brief;
  calls_left: number;
  fate: "escaped" | "caught" | "caught_unseen" | "wrapped" | "unread" | "received" | "unknown";
  expected: "assertion" | "test" | "skip" | null;
  wrapped_in: string | null;
}

export interface Statement {
  sql: string;
  caller: string | null;
  count: number;
  failures: number;
  total_ns: number;
  undone: number;
  executions: {
    id: string;
    values: string[];
    batch: number;
    duration_ns: number;
    thrown: string | null;
    undone: boolean;
  }[];
}

export interface Transaction {
  outcome: "committed" | "rolled_back" | "commit_failed" | "open" | "unknown" | "none";
  note: string | null;
  begin: string | null;
  end: string | null;
  thread: string;
  test: string | null;
  statements: Statement[];
  more_executions: number;
}

export interface Stats {
  name: string;
  own: boolean;
  calls: number;
  total_ns: number;
  self_ns: number;
  median_ns: number;
  p99_ns: number;
  max_ns: number;
  slowest: string;
}

export interface Briefing {
  info: {
    tape?: string;
    main_class: string;
    java_version: string;
    pid: number;
    started: string;
    bytes: number;
    complete: boolean;
    recordings: number;
    unfinished_recordings: number;
    problems: string[];
    notes: string[];
  };
  calls: number;
  tests: number;
  failed: Rows<Brief>;
  exceptions: Rows<ExceptionStory>;
  escaped_exceptions: number;
  library_exceptions: number;
  slowest_own: Brief[];
  slowest: (Brief & { self_ns: number })[];
  sql: { executions: number; total_ns: number; most_repeated: { sql: string; count: number } | null };
  threads: Rows<{ name: string; recordings: number; calls: number }>;
  gaps?: Gap[];
}

export interface Difference {
  kind: "value" | "outcome" | "only_in_a" | "only_in_b" | "order" | "volatile";
  part: string;
  a: (Brief & { value: string | null }) | null;
  b: (Brief & { value: string | null }) | null;
}

export interface Answers {
  tapes: { version: number; tapes: Tape[] };
  progress: number | null;
  recordings: Rows<Listed> & { listed: number };
  "listed-at": number | null;
  path: Path;
  row: Row;
  page: Row[];
  folded: Row;
  trail: string | null;
  call: Detail;
  source: Source;
  find: Found<Hit>;
  object: Found<Episode>;
  summary: Briefing[];
  exceptions: Found<ExceptionStory>;
  sql: Found<Transaction>;
  stats: Found<Stats>;
  flames: Found<Flame>;
  timeline: Timeline;
  diff: Found<Difference> & { calls: number };
}
