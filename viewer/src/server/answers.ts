// What the server sends. Generated from its types by `CALLTAPE_BLESS=1 cargo test -p calltape-cli answer_types`.

/**
 * What a question gives: its first rows, how many there are, and what it could not see.
 */
export type Answer<T> = { rows: Array<T>, total: number, gaps: Gaps, };

/**
 * By route.
 */
export type Answers = { progress: number | null, draft: Array<Flame> | null, tapes: TapeList, path: Path, row: Row, page: Array<Row>, call: Detail, recordings: ListPage, "listed-at": number | null, folded: Row, explain: Explanation | null, trail: string | null, throws: Throws | null, execution: Execution | null, source: CheckedSource, lines: CallLines, caller: Caller | null, why: Answer<PlacedLink>, find: Answer<Hit>, object: Answer<Episode>, summary: RunSummary, exceptions: Answer<ExceptionRow>, sql: Answer<Transaction>, stats: Answer<StatsRow>, flames: Answer<Flame>, timeline: Timeline, diff: Comparison, };

export type Argument = { name: string | null, captured?: boolean, type: string, text: string, identity?: string,
/**
 * `proxy`, `mock` or `spy`.
 */
stand_in?: string,
/**
 * The type that such an object stands for.
 */
stands_for?: string,
/**
 * Of a string, array, collection or map, however much of it was kept.
 */
size?: number,
/**
 * The collection keeps no count, and `size` is only how far it was walked.
 */
may_be_larger?: boolean, truncated?: boolean, items?: Array<Value>, entries?: Array<Entry>, fields?: { [key in string]: Value }, } & Partial<ExceptionParts>;

export type Arrival = { thread: string, hand_off: Passage,
/**
 * From the hand-off until the work began.
 */
waited_ns: number, };

export type Bar = {
/**
 * Nothing for the JVM's activity.
 */
id: string | null, name: string, level: number, start_ns: number, end_ns: number, own: boolean, threw: boolean,
/**
 * How many it stands for.
 */
count: number, };

export type Before = { value: string,
/**
 * As a row of a tree would have it.
 */
text: string, time_ns: number, };

export type Call = { id: string, parent: string | null, thread: string, hand_off?: Passage, waited_ns?: number,
/**
 * The line that its parent was on.
 */
call_line?: number,
/**
 * Its own line that returned or threw.
 */
exit_line?: number, class: string, method: string, descriptor: string, own: boolean, span?: Span, request?: ServedRequest, outcome: string, inferred?: boolean, this: Value | null, args: Array<Argument>, result?: Value, thrown?: Value, started?: string, start_ns: number, lock_waits?: Array<LockWait>,
/**
 * Writes, catches, losses, suspensions and custom events directly within the call.
 */
events?: Array<Mark>,
/**
 * How many more of them there are than one call lists.
 */
more_events?: number, duration_ns: number, calls: number,
/**
 * What lies under it besides.
 */
set_up_ns?: number, set_up_calls?: number,
/**
 * It is set-up itself, or lies under some.
 */
set_up?: boolean,
/**
 * It was past the budget, so it has lasted longer and may have made more calls.
 */
late?: boolean, };

/**
 * A call, as a row of an answer names it.
 */
export type CallBrief = { id: string, class: string, method: string, own: boolean,
/**
 * As a row of a tree has it.
 */
text: string, thread: string,
/**
 * The label of the test or block that its recording stands for.
 */
test: string | null, start_ns: number, duration_ns: number, calls: number,
/**
 * It was past the budget: its arguments are missing, and it began earlier.
 */
late?: boolean,
/**
 * Among several tapes: RFC 3339, in UTC.
 */
started?: string, };

export type CallLines = { visits: Array<Visit>, loops: Array<LoopRun>,
/**
 * If the call threw: the visit in which that exception arose, which a `finally` block may follow.
 */
arose_in: number | null,
/**
 * Why it has none.
 */
lack: string | null, gaps: Gaps, };

export type CallRow = { id: string, class: string, target: string, method: string, arguments: string, outcome: string, ending: Ending, own: boolean, span: string | null,
/**
 * The one that it serves, such as `GET /orders/7 → 404`.
 */
request: string | null,
/**
 * It is no call of a method, but stands for that request or for a task of unknown origin.
 */
is_work: boolean, sql: string | null,
/**
 * How it came to run under a call of another recording.
 */
crossing: Arrival | null,
/**
 * Its long waits for locks.
 */
waits: string | null, last_number: number, has_children: boolean,
/**
 * Calls without rows lie between it and the row above.
 */
skips_callers: boolean,
/**
 * The recorded calls of its method by the same caller that have no row.
 */
more_like_it: number, duration_ns: number, calls: number,
/**
 * What lies under it besides.
 */
set_up_ns?: number, set_up_calls?: number,
/**
 * It is set-up itself, or lies under some.
 */
set_up?: boolean,
/**
 * It was past the budget, so it has lasted longer and may have made more calls.
 */
late?: boolean, };

export type Callee = {
/**
 * Nothing for a call of the JDK's, and for one that has no row.
 */
id: string | null, class: string, method: string,
/**
 * The first argument of a call of the JDK's such as `get`.
 */
key?: Value, result?: Value, };

export type Caller = { id: string,
/**
 * The index of the visit that made the call. Nothing without lines, and for work that was handed off.
 */
visit: number | null, };

export type CheckedSource = {
/**
 * Why its lines may not be those that ran.
 */
doubt: string | null,
/**
 * What of it could not be decoded.
 */
flaw: string | null, file: string,
/**
 * The file or the jar that it came from.
 */
origin: string, text: string,
/**
 * The one that stands for the line that was asked about. Zero where unknown.
 */
line: number, decompiled: boolean, };

export type Compared = { expected: string, actual: string,
/**
 * Where two texts first differ.
 */
note: string | null, };

export type Comparison = {
/**
 * The pairs of calls that were compared.
 */
calls: number,
/**
 * The pairs of values that agree as far as the tapes have them, but were cut or hidden on either.
 */
partly_compared: number, rows: Array<Difference>, total: number, gaps: Gaps, };

export type CountedMethod = { class: string, method: string, descriptor: string, calls: number, };

export type CountedSite = { class: string, field: string, file: string, line: number, writes: number, };

export type Counts = { text: string, methods: Array<CountedMethod>, sites: Array<CountedSite>, throws: number, };

export type CustomEvent = { name: string, start_ns: number, duration_ns: number | null, fields: { [key in string]: Value }, };

export type Detail = { row: CallRow, call: Call,
/**
 * False if its writes and catches are left to the tree.
 */
has_all_events: boolean,
/**
 * It may have an [`Execution`].
 */
may_run_sql: boolean,
/**
 * If it stands for a test: the own call whose source is shown for it.
 */
test_method: string | null, source_file: string,
/**
 * Its method's first.
 */
line: number,
/**
 * The one that its exception's stack trace has for it.
 */
traced_line: number | null, started: string,
/**
 * The nearest few, the outermost first.
 */
ancestors: Array<CallRow>, further_ancestors: number, started_from: Array<string>,
/**
 * By the JVM: GC pauses, locks, I/O.
 */
held_up: Array<string>, };

export type Difference = { kind: DifferenceKind,
/**
 * `call`, `this`, `argument NAME`, `result`, `exception`, `write` or `catch`.
 */
part: string,
/**
 * It lies in own code, or in a call that own code made.
 */
own: boolean, a: Version | null, b: Version | null,
/**
 * Where the calls that it arose in had gone different ways, if the tapes tell.
 */
parting?: Parting, };

export type DifferenceKind = "value" | "outcome" | "only_in_a" | "only_in_b" | "order" | "volatile";

/**
 * A store to an array.
 */
export type Element = { array: string, index: string, value: Value, };

export type Ending = "returned" | "threw" | "unfinished";

export type Entry = { key: Value, value: Value, };

export type Episode = { role: Role, time_ns: number, write: Write | null, local?: Local, id: string, class: string, method: string, own: boolean,
/**
 * As a row of a tree has it.
 */
text: string, thread: string,
/**
 * The label of the test or block that its recording stands for.
 */
test: string | null, start_ns: number, duration_ns: number, calls: number,
/**
 * It was past the budget: its arguments are missing, and it began earlier.
 */
late?: boolean,
/**
 * Among several tapes: RFC 3339, in UTC.
 */
started?: string, };

export type Exception = { type: string,
/**
 * Type and identity, as `calltape object` takes them.
 */
name: string, message: string | null,
/**
 * If it makes its own message: the fields that it has for that.
 */
fields?: string, thrown_at: string | null, called_from: string | null, };

export type ExceptionParts = { message: string | null, thrown_at: string | null, called_from: string | null, cause: Value | null, suppressed: Array<Value>, };

export type ExceptionRow = {
/**
 * The nearest first.
 */
causes: Array<Exception>,
/**
 * The deepest call that it was seen in.
 */
origin: CallBrief,
/**
 * The line of that call on which it arose, as a frame. Unlike `thrown_at` it needs no stack trace.
 */
arose_at?: string, calls_left: number,
/**
 * Own code threw it, let it pass or caught it.
 */
own: boolean, fate: Fate,
/**
 * How a test asked for it. Its fate is then to be caught.
 */
expected: Expectation | null,
/**
 * The call that caught or received it, or the last that it left.
 */
ended_in: CallBrief,
/**
 * Of the last `catch`.
 */
caught_at: string | null,
/**
 * The exception that has it as its cause.
 */
wrapped_in: string | null, type: string,
/**
 * Type and identity, as `calltape object` takes them.
 */
name: string, message: string | null,
/**
 * If it makes its own message: the fields that it has for that.
 */
fields?: string, thrown_at: string | null, called_from: string | null, };

export type Executed = { id: string, caller_id: string | null,
/**
 * The line that that call was on.
 */
caller_line?: number, values: Array<string>,
/**
 * Its entries, if it is a batch.
 */
batch: number, duration_ns: number, thrown: string | null, undone: boolean, };

export type Execution = {
/**
 * Nothing if the tape lacks it.
 */
sql: string | null,
/**
 * Of a batch: those of its last entry.
 */
values: Array<string>, batch: number, };

export type Expectation = "assertion" | "test" | "skip";

export type Explanation = { id: string,
/**
 * What has failed, and with which exception.
 */
text: string,
/**
 * If an assertion was given both.
 */
comparison: Compared | null,
/**
 * From the value behind the failure back to where it was made.
 */
trail: Rows<Link>, };

export type Fate = "escaped" | "caught" | "caught_unseen" | "dropped" | "wrapped" | "unread" | "received" | "unknown";

export type Finding = { kind: FindingKind,
/**
 * The field, the method or the statement that it is about.
 */
subject: string, text: string,
/**
 * The call that it lies in; and if two threads have met, the other one's.
 */
calls: Array<CallBrief>,
/**
 * The times of the two writes of a race.
 */
period_ns?: [number, number],
/**
 * How often the like of it was found besides.
 */
more: number, };

export type FindingKind = "race" | "concurrent_modification" | "repeated_statement" | "quadratic";

export type Flame = {
/**
 * The same in each picture of one scan.
 */
id: number,
/**
 * Its place in the list. The first flame stands for everything, and is its own parent.
 */
parent: number, name: string, own: boolean, entries: number, calls: number, total_ns: number, longest: string | null, };

/**
 * In the order in which gaps are listed.
 */
export type GapKind = "unknown_name" | "unread" | "loss" | "unfinished" | "unwoven" | "cut" | "hidden" | "rows";

/**
 * Its JSON form is a list of [`Gap`]s.
 */
export type Gaps = Array<{ kind: GapKind, text: string,
/**
 * As it was typed, if the gap is about a name in the question.
 */
name?: string, }>;

export type Hit = { matches: Array<Match>,
/**
 * The calls around it, the root first.
 */
path: Array<Step>, id: string, class: string, method: string, own: boolean,
/**
 * As a row of a tree has it.
 */
text: string, thread: string,
/**
 * The label of the test or block that its recording stands for.
 */
test: string | null, start_ns: number, duration_ns: number, calls: number,
/**
 * It was past the budget: its arguments are missing, and it began earlier.
 */
late?: boolean,
/**
 * Among several tapes: RFC 3339, in UTC.
 */
started?: string, };

export type Input = { name: string, value: string | null,
/**
 * For asking about it in the link's call.
 */
at: number, };

export type Iteration = { number: number,
/**
 * The indexes of its visits, with those of inner loops; `until` is not among them.
 */
from: number, until: number, };

export type Lane = { name: string, bars: Array<Bar>, };

export type LastTest = { id: string, text: string, };

/**
 * One step back.
 */
export type Link = { kind: LinkKind, id: string,
/**
 * Such as `Cart.add`.
 */
method: string, file: string, line: number | null,
/**
 * Its place in that call, as `why --at` takes it.
 */
at?: number, text: string,
/**
 * Here, if the tape has it.
 */
value?: Value,
/**
 * Why this step is no more than likely.
 */
guess?: string,
/**
 * The test that it lies in, where that is another than before.
 */
test?: string,
/**
 * The same of its thread.
 */
thread?: string,
/**
 * What it was computed from, or decided by.
 */
inputs: Array<Input>, };

export type LinkKind = "thrown" | "returned" | "stored" | "passed" | "read" | "written" | "computed" | "constant" | "created" | "condition" | "no_lines" | "unknown";

export type ListPage = {
/**
 * Those that can be paged to.
 */
listed: number, rows: Array<ListRow>, total: number, };

export type ListRow = { call: CallRow, thread: string,
/**
 * For a test: the simple name of its class, which its label begins with.
 */
test_class: string | null,
/**
 * It is a test or block that began within a recording.
 */
is_inner: boolean, };

export type Local = {
/**
 * Of the local, or of the array whose element was set. A result has none.
 */
name: string | null, line: number | null,
/**
 * Such as `total = 7`, `prices[1] = 7` or `Map.get("tea") → 7`.
 */
text: string, };

export type LockWait = { duration_ns: number,
/**
 * The class of the monitor, or of the lock.
 */
lock: string,
/**
 * The thread that had it last. The JVM knows that only of a monitor.
 */
held_by: string | null, };

/**
 * One time that a loop was entered. An inner loop has one for each pass of the outer.
 */
export type LoopRun = {
/**
 * On which its passes begin.
 */
line: number, iterations: Array<Iteration>, };

export type Mark = {
/**
 * The callee that came last before it, if any did.
 */
after: string | null, } & ({ "event": "catch", exception: Value, line: number, } | { "event": "write", object: Value | null, class: string, field: string, value: Value, reflective: boolean, file: string, line: number, } | { "event": "loss", reason: string, calls: number, counted?: Counts, } | { "event": "suspend", start_ns: number, duration_ns: number | null, resumed_on: string | null, } | { "event": "custom" } & CustomEvent | { "event": "request", served_by: string, } | { "event": "put", item: Value, taken_by: string | null, } | { "event": "take", item: Value, put_by: string | null, });

export type Match = { part: Part, text: string,
/**
 * The name of the local.
 */
local?: string, line?: number, };

export type Note = { kind: NoteKind, text: string,
/**
 * Of the callee, if it has a row.
 */
id?: string,
/**
 * For asking `why` about its value.
 */
at?: number,
/**
 * Its value is the call's own result or exception, which `why` follows unless it is told otherwise.
 */
ends_call?: boolean, };

export type NoteKind = "stored" | "called" | "caught" | "went" | "returned" | "threw" | "left_out";

/**
 * The part of a call that is searched.
 */
export type Part = "name" | "this" | "argument" | "result" | "exception" | "write" | "event" | "local" | "request";

export type Parting = {
/**
 * Such as `Cart.add`.
 */
method: string, a: Way, b: Way,
/**
 * It lies somewhere in passes that were not kept. The lines are those of their loop's start.
 */
in_passes_left_out: boolean,
/**
 * Such passes came before it, so it may not be the first.
 */
after_passes_left_out: boolean,
/**
 * All of that in words.
 */
text: string, };

export type Passage = "task" | "thread" | "stage" | "repeat" | "coroutine" | "inline" | "request" | "resumption";

export type Path = {
/**
 * The first call of the tree that it lies in: the root, unless that is lost.
 */
top: string,
/**
 * Its ancestors, the outermost first, and itself.
 */
ids: Array<string>,
/**
 * The call on another tape whose request that tree served. One reader cannot tell.
 */
sent_by: string | null, };

export type PlacedLink = {
/**
 * An index among the visits of its call.
 */
visit: number | null, kind: LinkKind, id: string,
/**
 * Such as `Cart.add`.
 */
method: string, file: string, line: number | null,
/**
 * Its place in that call, as `why --at` takes it.
 */
at?: number, text: string,
/**
 * Here, if the tape has it.
 */
value?: Value,
/**
 * Why this step is no more than likely.
 */
guess?: string,
/**
 * The test that it lies in, where that is another than before.
 */
test?: string,
/**
 * The same of its thread.
 */
thread?: string,
/**
 * What it was computed from, or decided by.
 */
inputs: Array<Input>, };

/**
 * A statement that one transaction ran several times.
 */
export type Repeated = { sql: string, count: number, };

export type Role = "constructed" | "written" | "stored" | "receiver" | "argument" | "returned" | "thrown" | "caught" | "held";

export type Row = {
/**
 * Tells it from its siblings, also after the tape has grown. On a page it is the row's [`super::Position`].
 */
key: string,
/**
 * Nothing unless they came with it.
 */
children?: Array<Row>, } & ({ "kind": "call" } & CallRow | { "kind": "write", text: string,
/**
 * Zero where unknown.
 */
line: number, } | { "kind": "catch", text: string, line: number,
/**
 * Its type and identity.
 */
exception: string,
/**
 * For [`super::throws`], with commas between.
 */
keys: string, } | { "kind": "loss", text: string, } | { "kind": "suspension", text: string, } | { "kind": "event", text: string, } | { "kind": "request", text: string, served_by: string, } | { "kind": "folded", text: string, first: string | null, } | { "kind": "unread", until: string | null, });

/**
 * The first rows of an answer, and how many it has in all.
 */
export type Rows<T> = { rows: Array<T>, total: number, };

export type RunSummary = { tapes: Array<TapeInfo>, summary: Summary, };

export type ServedRequest = { method: string, path: string,
/**
 * Nothing if no answer was seen.
 */
status: number | null, grpc_status?: string, answered_after_ns: number | null, };

export type Slow = { self_ns: number, id: string, class: string, method: string, own: boolean,
/**
 * As a row of a tree has it.
 */
text: string, thread: string,
/**
 * The label of the test or block that its recording stands for.
 */
test: string | null, start_ns: number, duration_ns: number, calls: number,
/**
 * It was past the budget: its arguments are missing, and it began earlier.
 */
late?: boolean,
/**
 * Among several tapes: RFC 3339, in UTC.
 */
started?: string, };

export type Snapshot = { tree: Row & CallRow,
/**
 * By id.
 */
details: { [key in string]: Detail }, executions: { [key in string]: Execution },
/**
 * Those of its tree, also the ones that have no row.
 */
calls: number, gaps: Gaps, untimed: boolean, main_class: string, };

export type Span = { kind: string, id: string, name: string, class: string, method: string, within?: string, outcome: string, jvm_end?: string, cut_by_budget?: boolean, };

/**
 * One text, as one own method executed it.
 */
export type Statement = { sql: string,
/**
 * The nearest own method around it.
 */
caller: string | null, count: number, failures: number,
/**
 * Executions that a rollback to a savepoint took back.
 */
undone: number, total_ns: number,
/**
 * The first few, and the first that failed.
 */
executions: Array<Executed>, };

export type StatsRow = { name: string, own: boolean, calls: number,
/**
 * Those of `calls` that the budget only counted. They have no part in any of the times.
 */
counted_calls: number,
/**
 * Those of `calls` whose start is not known. They have no part in the median, p99 and maximum.
 */
late_calls: number,
/**
 * With callees. Time in which it is on the stack more than once counts once.
 */
total_ns: number, self_ns: number, median_ns: number, p99_ns: number, max_ns: number,
/**
 * Its longest call. Empty if all were counted or late.
 */
slowest: string, };

export type Step = { id: string, name: string, own: boolean, };

export type Store = { name: string,
/**
 * For asking `why` about this very store. Nothing for a value with which a loop was left.
 */
at: number | null, value: Value, };

export type Summary = {
/**
 * Those that pass the filter.
 */
calls: number, tests: number, failed: Rows<CallBrief>,
/**
 * From the value behind the first of those failures back to where it was made.
 */
trail: Rows<Link>, findings: Rows<Finding>,
/**
 * Those that escaped, went unread or touched own code.
 */
exceptions: Rows<ExceptionRow>, escaped_exceptions: number,
/**
 * They ended a task, and no recorded call was seen to read them.
 */
unread_exceptions: number,
/**
 * Thrown and caught without touching own code.
 */
library_exceptions: number,
/**
 * By duration.
 */
slowest_own: Array<CallBrief>,
/**
 * By the time spent outside recorded callees.
 */
slowest: Array<Slow>, sql: Totals, threads: Rows<ThreadRow>, gaps?: Gaps,
/**
 * How many requests had each status. Those without an answer are under `none`.
 */
statuses: { [key in string]: number },
/**
 * Those with a status of 5xx.
 */
failed_requests: Rows<CallBrief>,
/**
 * The longest first.
 */
lock_waits: Rows<Waiter>, };

export type TapeFacts = {
/**
 * What its ids begin with. A tape that has always been alone has none.
 */
name: string | null, path: string,
/**
 * Why it cannot be read.
 */
error: string | null, bytes: number, chunks: number, complete: boolean,
/**
 * Its JVM still runs.
 */
has_writer: boolean, untimed: boolean,
/**
 * A later run that took the same file differs in this.
 */
started: string, problems: Array<string>, notes: Array<string>, };

/**
 * Its JSON form is what `calltape info --json` prints.
 */
export type TapeInfo = { recordings: number, unfinished_recordings: number,
/**
 * Those that `keep` discarded. They are not among `recordings`.
 */
discarded_recordings?: number, calls: number,
/**
 * Those that the budget only counted. They are not among `calls`.
 */
counted_calls: number,
/**
 * The JVM closed the tape.
 */
complete: boolean,
/**
 * Damage, and whatever was not recorded: skipped classes, limits, faults.
 */
problems: Array<string>,
/**
 * Mistaken options, patterns that matched nothing, and remarks.
 */
notes: Array<string>, bytes: number, methods: number, main_class: string, pid: number, java_version: string, agent_version: string,
/**
 * RFC 3339, in UTC.
 */
started: string, options: Array<string>, tests: number,
/**
 * With the containers that failed outside their tests.
 */
failed_tests: number,
/**
 * The tests that ended the JVM, or were running when it ended.
 */
ended_jvm?: Array<LastTest>,
/**
 * Among several tapes: what its ids begin with.
 */
tape?: string, };

export type TapeList = {
/**
 * Rises whenever an answer may have changed.
 */
version: number,
/**
 * In the order in which they were found.
 */
tapes: Array<TapeFacts>, };

export type ThreadRow = { name: string, recordings: number, calls: number, };

export type Throws = { exception: ExceptionRow,
/**
 * The nearest first. One has no row if it was not thrown in that tree, or if it is not known which throw is meant.
 */
causes: Array<ExceptionRow | null>,
/**
 * If code that is not recorded has wrapped it, as a future does: the one that went on in its place.
 */
wrapper: ExceptionRow | null, };

export type Timeline = {
/**
 * From the first event of the tape to the last.
 */
whole_ns: [number, number],
/**
 * The threads, and then each kind of the JVM's activity.
 */
lanes: Array<Lane>, };

export type Totals = { executions: number, failures: number, total_ns: number, commits: number, rollbacks: number, most_repeated: Repeated | null, };

export type Transaction = { outcome: TransactionOutcome,
/**
 * Why, if the outcome is not what the call that ended it suggests.
 */
note: string | null,
/**
 * The calls that began and ended it.
 */
begin: string | null, end: string | null, thread: string, test: string | null, statements: Array<Statement>,
/**
 * Executions of further statements than one transaction lists.
 */
more_executions: number, };

export type TransactionOutcome = "committed" | "rolled_back" | "commit_failed" | "open" | "unknown" | "none";

/**
 * `text` is the whole rendering. The other fields are its structure, each present where it applies.
 */
export type Value = { type: string, text: string, identity?: string,
/**
 * `proxy`, `mock` or `spy`.
 */
stand_in?: string,
/**
 * The type that such an object stands for.
 */
stands_for?: string,
/**
 * Of a string, array, collection or map, however much of it was kept.
 */
size?: number,
/**
 * The collection keeps no count, and `size` is only how far it was walked.
 */
may_be_larger?: boolean, truncated?: boolean, items?: Array<Value>, entries?: Array<Entry>, fields?: { [key in string]: Value }, } & Partial<ExceptionParts>;

export type Version = {
/**
 * The part that differs, in full.
 */
value: string | null, id: string, class: string, method: string, own: boolean,
/**
 * As a row of a tree has it.
 */
text: string, thread: string,
/**
 * The label of the test or block that its recording stands for.
 */
test: string | null, start_ns: number, duration_ns: number, calls: number,
/**
 * It was past the budget: its arguments are missing, and it began earlier.
 */
late?: boolean,
/**
 * Among several tapes: RFC 3339, in UTC.
 */
started?: string, };

/**
 * One time that a line ran.
 */
export type Visit = {
/**
 * Zero in a class without line numbers.
 */
line: number,
/**
 * Where the code that Kotlin has inlined on this line was written, such as `Lists.kt:12`.
 */
inlined_from?: string,
/**
 * For each loop around it, the outermost first: the number of its pass, from 1.
 */
iterations: Array<number>,
/**
 * It stands for so many passes of a loop that were not kept. Its stores are the values with which that was left.
 */
passes_left_out?: number, caught?: string, stores: Array<Store>, elements: Array<Element>, calls: Array<Callee>,
/**
 * The recorded calls that are not listed.
 */
more_calls?: number,
/**
 * If it has a condition or a switch: the line that came next.
 */
went_to?: number,
/**
 * `returned` or `threw`, if this line did.
 */
outcome?: string,
/**
 * All that happened on it in words, in its order.
 */
notes: Array<Note>, };

export type Waiter = {
/**
 * The nearest own call, or else the outermost on its thread.
 */
call: CallBrief, duration_ns: number,
/**
 * The class of the monitor, or of the lock.
 */
lock: string,
/**
 * The thread that had it last. The JVM knows that only of a monitor.
 */
held_by: string | null, };

/**
 * What one of the two calls did there.
 */
export type Way = { id: string, line: number,
/**
 * As a visit has them. In passes that were not kept, the last is the one in which the loop was left.
 */
iterations: Array<number>,
/**
 * The line that came next; after a throw, that of the handler.
 */
went_to: number | null,
/**
 * `returned` or `threw`, if this line did.
 */
outcome: string | null, };

export type Write = {
/**
 * Nothing for a static field.
 */
object: string | null, class: string, field: string, value: string,
/**
 * What the tape last saw in the field.
 */
before?: Before, reflective: boolean, file: string, line: number,
/**
 * As a row of a tree has it.
 */
text: string, };
