//! JDBC statements, grouped by transaction.

use std::io;
use std::num::NonZeroUsize;

use calltape_format::CallId;
use lru::LruCache;
use serde::Serialize;

use crate::answer::Least;
use crate::call::method;
use crate::filter::Scope;
use crate::jdbc::{Action, Execution, Jdbc, ObjectKey};
use crate::landmark::is_own;
use crate::method_table::MethodTable;
use crate::render::{Detail, Renderer, method_name};
use crate::scan::{At, Exit, Track, Visitor, scan};
use crate::{Filter, Reader, Rows, span};

const OPEN_CONNECTIONS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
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

pub(crate) struct Ledger<'a> {
    reader: &'a Reader,
    jdbc: Jdbc,
    own: MethodTable<bool>,
    open: LruCache<ObjectKey, Transaction>,
    ended: Least<u64, Transaction>,
    totals: Totals,
}

impl<'a> Ledger<'a> {
    pub fn new(reader: &'a Reader, limit: usize) -> Self {
        let (jdbc, own) = (Jdbc::new(reader.definitions()), MethodTable::new(reader.definitions(), is_own));
        Ledger {
            reader,
            jdbc,
            own,
            open: LruCache::new(OPEN_CONNECTIONS),
            ended: Least::new(limit),
            totals: Totals::default(),
        }
    }

    pub fn finish(mut self) -> io::Result<(Rows<Transaction>, Totals)> {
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

    fn act(&mut self, action: Action, connection: ObjectKey, track: &mut Track, exit: &Exit<'_>) {
        let mut current = self.open.pop(&connection).unwrap_or_default();
        let (id, is_open) = (self.reader.id(track.id()), current.outcome == Ending::Open);
        let open = |begin| Transaction { outcome: Ending::Open, begin, ..Transaction::default() };
        let next = match action {
            Action::Execute(execution) => {
                if !is_open && current.first.is_some_and(|(_, first)| first.recording != track.recording) {
                    self.end(std::mem::take(&mut current));
                }
                if track.top().is_within_named && exit.is_in_time {
                    self.add(&mut current, &execution, track, exit);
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
                let outcome = match action {
                    Action::Rollback => Ending::RolledBack,
                    _ if exit.thrown.is_some() => Ending::CommitFailed,
                    _ if exit.at.is_none() => Ending::Open,
                    _ => Ending::Committed,
                };
                self.end(Transaction { outcome, end: Some(id), ..current });
                if is_open { open(None) } else { Transaction::default() }
            }
        };
        if let Some((_, oldest)) = self.open.push(connection, next) {
            self.end(oldest);
        }
    }

    fn add(&mut self, transaction: &mut Transaction, execution: &Execution, track: &mut Track, exit: &Exit<'_>) {
        let (definitions, has_failed) = (self.reader.definitions(), exit.thrown.is_some());
        self.totals.executions += 1;
        self.totals.failures += u64::from(has_failed);
        self.totals.total_ns += exit.duration_ns;
        if transaction.first.is_none() {
            transaction.first = Some((track.top().start_ns, track.id()));
            transaction.thread = track.thread.clone();
            transaction.test = span::of_recording(definitions, track.id()).map(span::label);
        }
        let frame = track.frames.iter().rev().find(|frame| self.own.get(frame.method));
        let (sql, caller) = (execution.text(), frame.map(|frame| method_name(method(definitions, frame.method))));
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
        statement.total_ns += exit.duration_ns;
        if statement.executions.len() < MAX_EXECUTIONS || has_failed && statement.failures == 1 {
            statement.executions.push(Executed {
                id: self.reader.id(track.id()),
                caller_id: frame.map(|frame| self.reader.id(track.id_of(frame))),
                values: execution.value_texts(definitions, Detail::Full),
                batch: execution.batch,
                duration_ns: exit.duration_ns,
                thrown: exit.thrown.as_ref().map(|it| Renderer(definitions).text(&it.exception, Detail::Brief)),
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
            self.act(action, connection, track, exit);
        }
    }
}

/// The transactions that executed anything, in the order of their first statements.
pub fn transactions(reader: &Reader, filter: &Filter, limit: usize) -> io::Result<Rows<Transaction>> {
    let mut ledger = Ledger::new(reader, limit);
    scan(reader, &Scope::new(reader, filter)?, None, &mut ledger)?;
    Ok(ledger.finish()?.0)
}
