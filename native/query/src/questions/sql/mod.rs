//! JDBC statements, grouped by transaction.

mod connection;
mod control;
mod holes;
mod savepoints;
mod transaction;

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::io;
use std::num::NonZeroUsize;
use std::rc::Rc;

use calltape_format::event::Kind;
use calltape_format::value::Value;
use calltape_format::{CallId, TypeId};
use connection::{Connection, Occasion};
use holes::Holes;
use lru::LruCache;
use rustc_hash::FxBuildHasher;
pub use transaction::{Ending, Executed, Repeated, Statement, Totals, Transaction};

use crate::gaps::{Needs, survey};
use crate::questions::Varied;
use crate::questions::jdbc::{Action, Execution, Jdbc, ObjectKey, POSTGRESQL_PACKAGE};
use crate::render::{Detail, Renderer, method_name};
use crate::tree::definitions::landmark::is_own;
use crate::tree::definitions::{MethodTable, method};
use crate::tree::events::At;
use crate::tree::scan::{Exit, Thrown, Track, Visitor};
use crate::tree::selection::Scope;
use crate::{Answer, Filter, Gaps, Mark, Reader, Rows, Thread, span};

const OPEN_CONNECTIONS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
/// A scan does not play recordings in the order of time, so this many steps are held back to be put in order.
const HELD_STEPS: usize = 4096;
const MAX_STATEMENTS: usize = 200;
const MAX_EXECUTIONS: usize = 10;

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
    exit: connection::Exit,
    is_selected: bool,
}

/// Takes the JDBC call, what it did, its text, and the nearest own method around it.
pub(crate) type OnExecution<'a> = dyn FnMut(CallId, Executed, Option<&str>, Option<String>) -> io::Result<()> + 'a;

pub(crate) struct TransactionTracker<'a> {
    /// Is told of each execution that counts, until it fails.
    listener: io::Result<Option<&'a mut OnExecution<'a>>>,
    reader: &'a Reader,
    jdbc: Jdbc,
    own: MethodTable<bool>,
    only_own: bool,
    /// By when they ended, and then by when they were played.
    held: BTreeMap<(u64, u64), Step>,
    steps: u64,
    holes: Holes,
    open: LruCache<ObjectKey, Connection>,
    ended: Varied<u64, Transaction>,
    totals: Totals,
}

impl<'a> TransactionTracker<'a> {
    pub fn new(reader: &'a Reader, only_own: bool, limit: usize) -> Self {
        let (jdbc, own) = (Jdbc::new(reader.definitions()), MethodTable::new(reader.definitions(), is_own));
        TransactionTracker {
            listener: Ok(None),
            reader,
            jdbc,
            own,
            only_own,
            held: BTreeMap::new(),
            steps: 0,
            holes: Holes::default(),
            open: LruCache::new(OPEN_CONNECTIONS),
            ended: Varied::new(limit),
            totals: Totals::default(),
        }
    }

    fn go_through(mut self, filter: &Filter) -> io::Result<Answer<Transaction>> {
        let reader = self.reader;
        let mut gaps = survey(reader, &Scope::new(reader, filter)?, None, Needs::SUBTREES, &mut self)?;
        gaps.add_missing_values(reader);
        gaps.add_missing_identities(reader);
        Ok(self.finish()?.0.with(gaps))
    }

    pub fn finish(mut self) -> io::Result<(Rows<Transaction>, Totals)> {
        std::mem::take(&mut self.held).into_values().for_each(|step| self.act(&step));
        while let Some((_, connection)) = self.open.pop_lru() {
            self.end(connection.transaction);
        }
        self.listener?;
        Ok((self.ended.into_rows(|it, likeness| with_lines(Transaction { likeness, ..it }, self.reader))?, self.totals))
    }

    fn end(&mut self, transaction: Transaction) {
        if transaction.statements.is_empty() {
            return;
        }
        self.totals.commits += u64::from(transaction.outcome == Ending::Committed);
        self.totals.rollbacks += u64::from(transaction.outcome == Ending::RolledBack);
        for Statement { sql, count, .. } in &transaction.statements {
            if *count > self.totals.most_repeated.as_ref().map_or(1, |most| most.count) {
                self.totals.most_repeated = Some(Repeated { sql: sql.clone(), count: *count });
            }
        }
        let texts: Vec<_> = transaction.statements.iter().map(|it| (&it.sql, it.failures > 0)).collect();
        let kind = FxBuildHasher.hash_one((transaction.outcome as u8, texts));
        self.ended.offer((0, transaction.start_ns), Some(kind), || transaction);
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
            exit: match &exit.thrown {
                Some(thrown) if self.may_abort(&thrown.exception) => connection::Exit::ThrewAndMayAbort,
                Some(_) => connection::Exit::Threw,
                None if exit.at.is_some() => connection::Exit::Returned,
                None => connection::Exit::Unfinished,
            },
            is_selected: track.top().is_within_named && exit.is_in_time && (caller.is_some() || !self.only_own),
        };
        self.steps += 1;
        self.held.insert((step.start_ns.saturating_add(step.duration_ns), self.steps), step);
        if self.held.len() > HELD_STEPS {
            self.held.pop_first().into_iter().for_each(|(_, step)| self.act(&step));
        }
    }

    #[cold]
    fn note_hole(&mut self, track: &Track) {
        if let Ok(root) = self.reader.root_of(track.recording) {
            self.holes.add(root, track.time_ns());
        }
    }

    /// On PostgreSQL any error of the server's spoils the transaction. Elsewhere a deadlock does.
    fn may_abort(&self, exception: &Value) -> bool {
        let class = Renderer(self.reader.definitions()).type_name(exception);
        let cause = if let Value::Object(object) = exception { object.as_exception().map(|it| it.cause) } else { None };
        class.starts_with(POSTGRESQL_PACKAGE)
            || class.contains("TransactionRollback")
            || cause.is_some_and(|it| self.may_abort(it))
    }

    fn act(&mut self, step: &Step) {
        let mut connection = self.open.pop(&step.connection).unwrap_or_else(|| {
            let class = self.reader.definitions().types.get(&TypeId(step.connection.0));
            Connection::new(class.is_some_and(|it| it.name.starts_with(POSTGRESQL_PACKAGE)))
        });
        let (id, root) = (self.reader.id(step.call), self.reader.root_of(step.call.recording).ok());
        let since_ns = std::mem::replace(&mut connection.used_ns, step.start_ns.saturating_add(step.duration_ns));
        if root.is_some_and(|root| self.holes.has_any(root, since_ns..=step.start_ns)) {
            connection.miss_calls();
        }
        connection.act(&step.action, &Occasion { id, root, exit: step.exit }, |transaction| {
            if let Action::Execute(execution) = &step.action
                && step.is_selected
            {
                self.add(transaction, execution, step);
            }
        });
        connection.ended.drain(..).for_each(|transaction| self.end(transaction));
        if let Some((_, oldest)) = self.open.push(step.connection, connection) {
            self.end(oldest.transaction);
        }
    }

    fn add(&mut self, transaction: &mut Transaction, execution: &Execution, step: &Step) {
        let (definitions, has_failed) = (self.reader.definitions(), step.thrown.is_some());
        self.totals.executions += 1;
        self.totals.failures += u64::from(has_failed);
        self.totals.total_ns += step.duration_ns;
        if transaction.statements.is_empty() {
            transaction.start_ns = step.start_ns;
            transaction.unix_ns = definitions.process.started_unix_ns.saturating_add_unsigned(step.start_ns);
            transaction.thread = step.thread.to_string();
            transaction.test = self.reader.span_around(step.call).map(span::label);
        }
        let (sql, caller) =
            (execution.text(), step.caller.map(|(_, id)| method_name(method(definitions, id), definitions)));
        let reader = self.reader;
        let executed = || Executed {
            id: reader.id(step.call),
            caller_id: step.caller.map(|(call, _)| reader.id(call)),
            caller_line: None,
            calls: step.caller.map(|(caller, _)| (step.call, caller)),
            values: execution.value_texts(definitions, Detail::Full),
            batch: execution.batch,
            duration_ns: step.duration_ns,
            thrown: step.thrown.clone(),
            undone: false,
        };
        if let Ok(Some(listener)) = &mut self.listener
            && let Err(error) = listener(step.call, executed(), execution.sql.as_deref(), caller.clone())
        {
            self.listener = Err(error);
        }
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
                undone: 0,
                total_ns: 0,
                executions: Vec::new(),
            });
        }
        let statement = &mut statements[index];
        statement.count += 1;
        statement.failures += u64::from(has_failed);
        statement.total_ns += step.duration_ns;
        if statement.executions.len() < MAX_EXECUTIONS || has_failed && statement.failures == 1 {
            statement.executions.push(executed());
        }
    }
}

fn with_lines(mut transaction: Transaction, reader: &Reader) -> io::Result<Transaction> {
    for executed in transaction.statements.iter_mut().flat_map(|statement| &mut statement.executions) {
        if let Some((call, caller)) = executed.calls.filter(|_| reader.has_flows()) {
            executed.caller_line = reader.call_line(&reader.seen(call)?, Some(caller))?;
        }
    }
    Ok(transaction)
}

impl Visitor for TransactionTracker<'_> {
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

    /// What a driver does within one of JDBC's calls is not followed in any case.
    fn mark(&mut self, track: &mut Track, at: At<'_>, _: Option<&Thrown>) {
        if at.event.code.kind() == Kind::Loss && !self.jdbc.is_under_way(track) {
            self.note_hole(track);
        }
    }

    fn remark(&mut self, track: &mut Track, mark: Mark) {
        if matches!(mark, Mark::Gap { .. } | Mark::Dropped { .. }) {
            self.note_hole(track);
        }
    }
}

/// The transactions that executed anything, in the order of their first statements. `only_own` leaves out the
/// statements that have no own call around them.
pub fn transactions(reader: &Reader, filter: &Filter, only_own: bool, limit: usize) -> io::Result<Answer<Transaction>> {
    TransactionTracker::new(reader, only_own, limit).go_through(filter)
}

pub(crate) fn each_execution<'a>(
    reader: &'a Reader,
    filter: &Filter,
    listener: &'a mut OnExecution<'a>,
) -> io::Result<Gaps> {
    Ok(TransactionTracker { listener: Ok(Some(listener)), ..TransactionTracker::new(reader, false, 0) }
        .go_through(filter)?
        .gaps)
}
