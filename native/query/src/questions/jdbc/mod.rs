//! Follows JDBC objects through their calls, and tells of each statement and transaction step once.
//!
//! A pool's wrapper calls the same method on what it wraps: the outermost call counts, and the innermost receiver is the
//! connection.

mod role;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use calltape_format::RecordingId;
use calltape_format::definition::Definitions;
use calltape_format::value::{Object, Scalar, Shape, Size, Value};
use lru::LruCache;
use role::Role;
pub(crate) use role::{POSTGRESQL_PACKAGE, marks_connection, may_execute};
use rustc_hash::FxHashMap;

use crate::render::{Detail, Renderer};
use crate::tree::definitions::MethodTable;
use crate::tree::events::At;
use crate::tree::scan::{Exit, Track};

const REMEMBERED: NonZeroUsize = NonZeroUsize::new(2048).unwrap();
const MAX_PARAMETERS: usize = 200;
const MAX_BATCH_TEXTS: u64 = 20;

/// An object's type and identity.
pub(crate) type ObjectKey = (u32, u32);

pub(crate) enum Action {
    Execute(Execution),
    /// A driver made the connection, with no word of auto-commit among its settings.
    Connect,
    /// The setting is nothing on a tape without values.
    SetAutoCommit(Option<bool>, Option<ServerState>),
    /// The connection said whether auto-commit is on.
    ShowAutoCommit(bool),
    Commit(Option<ServerState>),
    Rollback(Option<ServerState>),
    SetSavepoint(Savepoint),
    ReleaseSavepoint(Savepoint),
    RollbackToSavepoint(Savepoint),
}

/// A transaction as PostgreSQL had it when the driver was asked to end it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ServerState {
    Idle,
    Open,
    /// It can only roll back.
    Failed,
}

/// JDBC knows one by its object, and SQL by its name.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Savepoint {
    pub object: Option<ObjectKey>,
    pub name: Option<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Execution {
    /// Nothing if the tape lacks the call that prepared it.
    pub sql: Option<String>,
    /// Of a batch: those of its last entry.
    pub values: BTreeMap<i32, Value>,
    pub batch: u64,
}

impl Execution {
    pub fn text(&self) -> &str {
        self.sql.as_deref().unwrap_or("(a statement whose text was not recorded)")
    }

    pub fn value_texts(&self, definitions: &Definitions, detail: Detail) -> Vec<String> {
        self.values.values().map(|value| Renderer(definitions).text(value, detail)).collect()
    }
}

#[derive(Default)]
struct Statement {
    next: Execution,
    batch: Execution,
    /// The parameters that were bound since it was last executed or added to its batch.
    freshly_bound: BTreeSet<i32>,
    connection: ObjectKey,
    /// It was seen to be made. A library's wrapper, such as Exposed's, is made by a method that is not JDBC's.
    is_known: bool,
}

impl Statement {
    /// A call that the tape lacks may have bound any parameter that no other has bound for this use.
    fn doubt_values(&mut self) {
        let last = self.next.values.last_key_value().map_or(0, |(&index, _)| index.min(MAX_PARAMETERS as i32));
        let stale = (1..=last).filter(|index| !self.freshly_bound.contains(index));
        self.next.values.extend(stale.map(|index| (index, Value::Scalar(Scalar::Missing))));
    }

    fn add_to_batch(&mut self, sql: Option<String>) {
        let batch = &mut self.batch;
        batch.batch += 1;
        batch.values.clone_from(&self.next.values);
        if let Some(sql) = sql.filter(|_| batch.batch <= MAX_BATCH_TEXTS) {
            batch.sql = Some(batch.sql.take().map(|all| format!("{all}; {sql}")).unwrap_or(sql));
        }
    }
}

/// A JDBC call that has not ended.
struct Open {
    number: u64,
    role: Role,
    receiver: ObjectKey,
    /// The receiver of the deepest call that it has delegated to.
    innermost: ObjectKey,
    argument: Option<Value>,
    is_outermost: bool,
    /// As the driver first read it within the call.
    server_state: Option<ServerState>,
}

pub(crate) struct Jdbc {
    roles: MethodTable<Option<Role>>,
    statements: LruCache<ObjectKey, Statement>,
    wrapped_connections: LruCache<ObjectKey, ObjectKey>,
    open: FxHashMap<RecordingId, Vec<Open>>,
}

impl Jdbc {
    pub fn new(definitions: &Definitions) -> Self {
        Jdbc {
            roles: role::roles(definitions),
            statements: LruCache::new(REMEMBERED),
            wrapped_connections: LruCache::new(REMEMBERED),
            open: FxHashMap::default(),
        }
    }

    pub fn is_jdbc(&self, method: u32) -> bool {
        self.roles.get(method).is_some()
    }

    /// Whether a method executes a statement, ends a transaction or deals with a savepoint.
    pub fn is_action(&self, method: u32) -> bool {
        use Role::*;
        matches!(
            self.roles.get(method),
            Some(Execute | ExecuteBatch | Commit | Rollback | SetSavepoint | ReleaseSavepoint | RollbackToSavepoint)
        )
    }

    /// A driver may commit within that, though nothing is pending.
    pub fn sets_auto_commit(&self, method: u32) -> bool {
        self.roles.get(method) == Some(Role::SetAutoCommit)
    }

    /// Whether a method gives a statement its text or a value.
    pub fn is_input(&self, method: u32) -> bool {
        matches!(self.roles.get(method), Some(Role::Prepare | Role::Bind | Role::BindNull))
    }

    /// Whether any open call is JDBC's.
    pub fn is_under_way(&self, track: &Track) -> bool {
        track.frames.iter().any(|frame| self.is_jdbc(frame.method))
    }

    /// Whether the JDBC call that has just been entered is the one that counts.
    pub fn is_outermost(&self, track: &Track) -> bool {
        self.open.get(&track.recording).and_then(|open| open.last()).is_some_and(|call| call.is_outermost)
    }

    #[inline]
    pub fn enter(&mut self, track: &Track, at: At<'_>) {
        if let Some(role) = self.roles.get(at.event.subject) {
            self.enter_as(role, track, at);
        }
    }

    /// Returns what the call did, and on which connection.
    #[inline]
    pub fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) -> Option<(Action, ObjectKey)> {
        if self.roles.get(track.top().method)? == Role::ReadServerState {
            self.note_server_state(track, exit);
            return None;
        }
        self.leave(track, exit)
    }

    fn enter_as(&mut self, role: Role, track: &Track, at: At<'_>) {
        let mut values = at.values();
        let (receiver, argument) = (values.next().as_ref().and_then(key).unwrap_or_default(), values.next());
        match role {
            Role::ReadServerState => return,
            Role::Connect if !is_default_setting(argument.as_ref(), values.next().as_ref()) => return,
            Role::Bind | Role::BindNull | Role::Clear => {}
            _ => return self.open_call(role, track, receiver, argument),
        }
        let Statement { next: Execution { values: bound, .. }, freshly_bound, .. } =
            self.statements.get_or_insert_mut(receiver, Statement::default);
        match argument {
            Some(Value::Scalar(Scalar::Int(index))) if bound.len() < MAX_PARAMETERS || bound.contains_key(&index) => {
                bound
                    .insert(index, values.next().filter(|_| role == Role::Bind).unwrap_or(Value::Scalar(Scalar::Null)));
                freshly_bound.insert(index);
            }
            _ if role == Role::Clear => {
                bound.clear();
                freshly_bound.clear();
            }
            _ => {}
        }
    }

    fn open_call(&mut self, role: Role, track: &Track, receiver: ObjectKey, argument: Option<Value>) {
        let open = self.open.entry(track.recording).or_default();
        // A lazy proxy connects, and applies its settings, when it first has to prepare a statement.
        let is_outermost =
            open.iter().all(|outer| matches!(outer.role, Role::Connect | Role::Prepare) && outer.role != role);
        open.iter_mut().filter(|outer| outer.role == role).for_each(|outer| outer.innermost = receiver);
        let number = track.id().number;
        open.push(Open { number, role, receiver, innermost: receiver, argument, is_outermost, server_state: None });
    }

    fn note_server_state(&mut self, track: &Track, exit: &Exit<'_>) {
        let Some(Value::Object(Object { shape: Shape::ENUM, parts, .. })) = result(exit) else { return };
        let [Value::Text(constant)] = parts.as_slice() else { return };
        let state = match constant.to_string_lossy().as_str() {
            "IDLE" => ServerState::Idle,
            "OPEN" => ServerState::Open,
            "FAILED" => ServerState::Failed,
            _ => return,
        };
        for call in self.open.get_mut(&track.recording).into_iter().flatten() {
            call.server_state.get_or_insert(state);
        }
    }

    fn leave(&mut self, track: &Track, exit: &Exit<'_>) -> Option<(Action, ObjectKey)> {
        let open = self.open.get_mut(&track.recording)?;
        let call = open.pop_if(|call| call.number == track.id().number)?;
        // A driver may switch auto-commit for a moment, and what it reads then is not the application's setting.
        let is_amid_switch = open.iter().any(|outer| matches!(outer.role, Role::GetAutoCommit | Role::SetAutoCommit));
        if open.is_empty() {
            self.open.remove(&track.recording);
        }
        let text = if let Some(Value::Text(text)) = &call.argument {
            Some(text.to_string_lossy() + if text.is_truncated() { "…" } else { "" })
        } else {
            None
        };
        let action = match call.role {
            Role::Connect => return Some((Action::Connect, key(&result(exit)?)?)),
            // Many drivers parse a statement there, so that is where a wrong one fails.
            Role::Prepare if exit.thrown.is_some() && call.is_outermost && text.is_some() => {
                Action::Execute(Execution { sql: text, ..Execution::default() })
            }
            Role::Prepare => {
                let (statement, connection) = (key(&result(exit)?)?, self.connection_of(&call));
                let next = Execution { sql: text, ..Execution::default() };
                self.statements.put(statement, Statement { next, connection, is_known: true, ..Statement::default() });
                return None;
            }
            Role::GetAutoCommit if !is_amid_switch => Action::ShowAutoCommit(flag(&result(exit)?)?),
            _ if !call.is_outermost => return None,
            Role::SetAutoCommit => Action::SetAutoCommit(call.argument.as_ref().and_then(flag), call.server_state),
            Role::Commit => Action::Commit(call.server_state),
            Role::Rollback => Action::Rollback(call.server_state),
            Role::SetSavepoint => Action::SetSavepoint(Savepoint { name: text, ..savepoint(result(exit).as_ref()) }),
            Role::ReleaseSavepoint => Action::ReleaseSavepoint(savepoint(call.argument.as_ref())),
            Role::RollbackToSavepoint => Action::RollbackToSavepoint(savepoint(call.argument.as_ref())),
            _ => return self.leave_statement(&call, text, track, exit),
        };
        Some((action, self.connection_of(&call)))
    }

    fn leave_statement(
        &mut self,
        call: &Open,
        sql: Option<String>,
        track: &Track,
        exit: &Exit<'_>,
    ) -> Option<(Action, ObjectKey)> {
        let is_known = |key: &ObjectKey| self.statements.peek(key).is_some_and(|it| it.is_known);
        let statement = [call.receiver, call.innermost].into_iter().find(is_known).unwrap_or(call.receiver);
        let statement = self.statements.get_or_insert_mut(statement, Statement::default);
        if matches!(call.role, Role::AddBatch | Role::Execute) {
            if track.has_lost_calls() {
                statement.doubt_values();
            }
            statement.freshly_bound.clear();
        }
        let execution = match call.role {
            Role::AddBatch if exit.thrown.is_none() => {
                statement.add_to_batch(sql);
                return None;
            }
            Role::ClearBatch if exit.thrown.is_none() => {
                statement.batch = Execution::default();
                return None;
            }
            Role::ExecuteBatch => {
                let mut batch = std::mem::take(&mut statement.batch);
                if let Some(Value::Object(Object { shape: Shape::ITEMS, size: Size::Exactly(counts), .. })) =
                    result(exit)
                {
                    // The driver gives a count for each entry, also for those that the tape lacks.
                    if track.has_lost_calls() && counts != batch.batch {
                        batch = Execution { batch: counts, ..Execution::default() };
                    }
                    if counts == 0 && batch.batch == 0 {
                        return None;
                    }
                }
                Execution { sql: batch.sql.or_else(|| statement.next.sql.clone()), ..batch }
            }
            Role::Execute => Execution { sql: sql.or_else(|| statement.next.sql.clone()), ..statement.next.clone() },
            _ => return None,
        };
        Some((Action::Execute(execution), statement.connection))
    }

    /// A wrapper does not pass on every call, so what it wraps is remembered.
    fn connection_of(&mut self, call: &Open) -> ObjectKey {
        let connection = self.wrapped_connections.get(&call.innermost).copied().unwrap_or(call.innermost);
        if connection != call.receiver {
            self.wrapped_connections.put(call.receiver, connection);
        }
        connection
    }
}

pub(crate) fn key(value: &Value) -> Option<ObjectKey> {
    value.reference().map(|it| (it.type_id.0, it.identity))
}

fn result(exit: &Exit<'_>) -> Option<Value> {
    exit.at.filter(|_| exit.thrown.is_none())?.values().next()
}

fn flag(value: &Value) -> Option<bool> {
    if let Value::Scalar(Scalar::Boolean(flag)) = value { Some(*flag) } else { None }
}

fn savepoint(value: Option<&Value>) -> Savepoint {
    Savepoint { object: value.and_then(key).filter(|(_, identity)| *identity != 0), name: None }
}

/// A connection begins in auto-commit, unless its URL or properties say otherwise, as H2's can.
fn is_default_setting(url: Option<&Value>, properties: Option<&Value>) -> bool {
    fn may_set_it(value: &Value) -> bool {
        match value {
            Value::Text(text) => text.is_truncated() || text.to_string_lossy().to_lowercase().contains("autocommit"),
            Value::Object(object) => object.parts.iter().any(may_set_it),
            _ => false,
        }
    }
    matches!(url, Some(Value::Text(_))) && !url.into_iter().chain(properties).any(may_set_it)
}
