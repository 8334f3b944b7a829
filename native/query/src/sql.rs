//! JDBC statements, grouped by transaction.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::rc::Rc;

use calltape_format::CallId;
use lru::LruCache;
use serde::Serialize;

use crate::answer::{Least, Ordered};
use crate::call::method;
use crate::jdbc::{Action, Execution, Jdbc, ObjectKey};
use crate::landmark::is_own;
use crate::method_table::MethodTable;
use crate::render::{Detail, Renderer, method_name};
use crate::scan::{At, Exit, Track, Visitor, scan};
use crate::scope::Scope;
use crate::{Filter, Reader, Rows, Thread, span};

const OPEN_CONNECTIONS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
/// A scan does not play recordings in the order of time, so this many steps are held back to be put in order.
const HELD_STEPS: usize = 4096;
const MAX_STATEMENTS: usize = 200;
const MAX_EXECUTIONS: usize = 10;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Committed,
    RolledBack,
    /// The commit threw.
    CommitFailed,
    /// It began, and the tape has no end for it.
    Open,
    /// No transaction was seen to begin or end: these ran in auto-commit, or in one that lies outside the recording.
    #[default]
    None,
}

#[derive(Default, Serialize)]
pub struct Transaction {
    pub outcome: Ending,
    /// The calls that began and ended it.
    pub begin: Option<String>,
    pub end: Option<String>,
    pub thread: String,
    pub test: Option<String>,
    pub statements: Vec<Statement>,
    /// Executions of further statements than one transaction lists.
    pub more_executions: u64,
    #[serde(skip)]
    first: Option<(u64, CallId)>,
    #[serde(skip)]
    unix_ns: i64,
}

impl Ordered for Transaction {
    fn order(&self) -> (u8, i64) {
        (0, self.unix_ns)
    }
}

/// One text, as one own method executed it.
#[derive(Serialize)]
pub struct Statement {
    pub sql: String,
    /// The nearest own method around it.
    pub caller: Option<String>,
    pub count: u64,
    pub failures: u64,
    pub total_ns: u64,
    /// The first few, and the first that failed.
    pub executions: Vec<Executed>,
}

#[derive(Serialize)]
pub struct Executed {
    pub id: String,
    pub caller_id: Option<String>,
    pub values: Vec<String>,
    /// Its entries, if it is a batch.
    pub batch: u64,
    pub duration_ns: u64,
    pub thrown: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Totals {
    pub executions: u64,
    pub failures: u64,
    pub total_ns: u64,
    pub commits: u64,
    pub rollbacks: u64,
    pub most_repeated: Option<Repeated>,
}

/// A statement that one transaction ran several times.
#[derive(Serialize)]
pub struct Repeated {
    pub sql: String,
    pub count: u64,
}

/// A JDBC call that has ended.
struct Step {
    action: Action,
    connection: ObjectKey,
    call: CallId,
    /// The nearest own call around it, and its method.
    caller: Option<(CallId, u32)>,
    thread: Rc<Thread>,
    start_ns: u64,
    duration_ns: u64,
    thrown: Option<String>,
    is_finished: bool,
    is_selected: bool,
}

pub(crate) struct Ledger<'a> {
    reader: &'a Reader,
    jdbc: Jdbc,
    own: MethodTable<bool>,
    only_own: bool,
    /// By when they ended, and then by when they were played.
    held: BTreeMap<(u64, u64), Step>,
    steps: u64,
    open: LruCache<ObjectKey, Transaction>,
    ended: Least<u64, Transaction>,
    totals: Totals,
}

impl<'a> Ledger<'a> {
    pub fn new(reader: &'a Reader, only_own: bool, limit: usize) -> Self {
        let (jdbc, own) = (Jdbc::new(reader.definitions()), MethodTable::new(reader.definitions(), is_own));
        Ledger {
            reader,
            jdbc,
            own,
            only_own,
            held: BTreeMap::new(),
            steps: 0,
            open: LruCache::new(OPEN_CONNECTIONS),
            ended: Least::new(limit),
            totals: Totals::default(),
        }
    }

    pub fn finish(mut self) -> io::Result<(Rows<Transaction>, Totals)> {
        std::mem::take(&mut self.held).into_values().for_each(|step| self.act(&step));
        while let Some((_, transaction)) = self.open.pop_lru() {
            self.end(transaction);
        }
        Ok((self.ended.into_rows(Ok)?, self.totals))
    }

    fn end(&mut self, transaction: Transaction) {
        let Some((start_ns, _)) = transaction.first else { return };
        self.totals.commits += u64::from(transaction.outcome == Ending::Committed);
        self.totals.rollbacks += u64::from(transaction.outcome == Ending::RolledBack);
        for Statement { sql, count, .. } in &transaction.statements {
            if *count > self.totals.most_repeated.as_ref().map_or(1, |most| most.count) {
                self.totals.most_repeated = Some(Repeated { sql: sql.clone(), count: *count });
            }
        }
        self.ended.offer(start_ns, || transaction);
    }

    #[cold]
    fn hold(&mut self, action: Action, connection: ObjectKey, track: &mut Track, exit: &Exit<'_>) {
        let caller = track.own_caller(|method| self.own.get(method));
        let step = Step {
            action,
            connection,
            call: track.id(),
            caller,
            thread: Rc::clone(&track.thread),
            start_ns: track.top().start_ns,
            duration_ns: exit.duration_ns,
            thrown: exit
                .thrown
                .as_ref()
                .map(|it| Renderer(self.reader.definitions()).text(&it.exception, Detail::Brief)),
            is_finished: exit.at.is_some(),
            is_selected: track.top().is_within_named && exit.is_in_time && (caller.is_some() || !self.only_own),
        };
        self.steps += 1;
        self.held.insert((step.start_ns.saturating_add(step.duration_ns), self.steps), step);
        if self.held.len() > HELD_STEPS {
            self.held.pop_first().into_iter().for_each(|(_, step)| self.act(&step));
        }
    }

    fn act(&mut self, step: &Step) {
        let mut current = self.open.pop(&step.connection).unwrap_or_default();
        let (id, is_open) = (self.reader.id(step.call), current.outcome == Ending::Open);
        let open = |begin| Transaction { outcome: Ending::Open, begin, ..Transaction::default() };
        let next = match step.action {
            Action::Execute(ref execution) => {
                let root = |call: CallId| self.reader.root_of(call.recording).ok();
                if !is_open && current.first.is_some_and(|(_, first)| root(first) != root(step.call)) {
                    self.end(std::mem::take(&mut current));
                }
                if step.is_selected {
                    self.add(&mut current, execution, step);
                }
                current
            }
            Action::AutoCommit(is_on) if is_on != is_open && current.first.is_some() => current,
            Action::AutoCommit(false) => {
                self.end(current);
                open(Some(id))
            }
            // Switching auto-commit on commits.
            Action::AutoCommit(true) => {
                self.end(Transaction { outcome: Ending::Committed, end: Some(id), ..current });
                Transaction::default()
            }
            Action::Commit | Action::Rollback => {
                let outcome = match step.action {
                    Action::Rollback => Ending::RolledBack,
                    _ if step.thrown.is_some() => Ending::CommitFailed,
                    _ if !step.is_finished => Ending::Open,
                    _ => Ending::Committed,
                };
                self.end(Transaction { outcome, end: Some(id), ..current });
                if is_open { open(None) } else { Transaction::default() }
            }
        };
        if let Some((_, oldest)) = self.open.push(step.connection, next) {
            self.end(oldest);
        }
    }

    fn add(&mut self, transaction: &mut Transaction, execution: &Execution, step: &Step) {
        let (definitions, has_failed) = (self.reader.definitions(), step.thrown.is_some());
        self.totals.executions += 1;
        self.totals.failures += u64::from(has_failed);
        self.totals.total_ns += step.duration_ns;
        if transaction.first.is_none() {
            transaction.first = Some((step.start_ns, step.call));
            transaction.unix_ns = definitions.process.started_unix_ns.saturating_add_unsigned(step.start_ns);
            transaction.thread = step.thread.to_string();
            transaction.test = span::of_recording(self.reader, step.call).map(span::label);
        }
        let (sql, caller) = (execution.text(), step.caller.map(|(_, id)| method_name(method(definitions, id))));
        let statements = &mut transaction.statements;
        let index = statements.iter().position(|it| it.sql == sql && it.caller == caller).unwrap_or(statements.len());
        if index == MAX_STATEMENTS {
            transaction.more_executions += 1;
            return;
        }
        if index == statements.len() {
            statements.push(Statement {
                sql: sql.to_owned(),
                caller,
                count: 0,
                failures: 0,
                total_ns: 0,
                executions: Vec::new(),
            });
        }
        let statement = &mut statements[index];
        statement.count += 1;
        statement.failures += u64::from(has_failed);
        statement.total_ns += step.duration_ns;
        if statement.executions.len() < MAX_EXECUTIONS || has_failed && statement.failures == 1 {
            statement.executions.push(Executed {
                id: self.reader.id(step.call),
                caller_id: step.caller.map(|(call, _)| self.reader.id(call)),
                values: execution.value_texts(definitions, Detail::Full),
                batch: execution.batch,
                duration_ns: step.duration_ns,
                thrown: step.thrown.clone(),
            });
        }
    }
}

impl Visitor for Ledger<'_> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        self.jdbc.enter(track, at);
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        if let Some((action, connection)) = self.jdbc.exit(track, exit) {
            self.hold(action, connection, track, exit);
        }
    }
}

/// The transactions that executed anything, in the order of their first statements. `only_own` leaves out the
/// statements that have no own call around them.
pub fn transactions(reader: &Reader, filter: &Filter, only_own: bool, limit: usize) -> io::Result<Rows<Transaction>> {
    let mut ledger = Ledger::new(reader, only_own, limit);
    scan(reader, &Scope::new(reader, filter)?, None, &mut ledger)?;
    Ok(ledger.finish()?.0)
}
