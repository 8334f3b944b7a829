//! Follows JDBC objects through their calls, and tells of each statement and transaction step once.
//!
//! A tape has no supertypes, so JDBC's methods are known by name and descriptor, on classes named like statements and
//! connections. A pool's wrapper calls the same method on what it wraps: the outermost call counts, and the innermost
//! receiver is the connection.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use calltape_format::RecordingId;
use calltape_format::definition::{Definitions, Method};
use calltape_format::value::{Scalar, Value};
use lru::LruCache;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::landmark::is_proxy;
use crate::method_table::MethodTable;
use crate::render::{Detail, Renderer};
use crate::scan::{At, Exit, Track};

const REMEMBERED: NonZeroUsize = NonZeroUsize::new(2048).unwrap();
const MAX_PARAMETERS: usize = 200;
const MAX_BATCH_TEXTS: usize = 20;

/// An object's type and identity.
pub(crate) type ObjectKey = (u32, u32);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Prepare,
    Bind,
    BindNull,
    Clear,
    AddBatch,
    Execute,
    ExecuteBatch,
    SetAutoCommit,
    Commit,
    Rollback,
}

pub(crate) enum Action {
    Execute(Execution),
    AutoCommit(bool),
    Commit,
    Rollback,
}

#[derive(Clone, Default)]
pub(crate) struct Execution {
    /// Nothing if it was prepared outside the recordings.
    pub sql: Option<String>,
    /// Of a batch: those of its last entry.
    pub values: BTreeMap<i32, Value>,
    pub batch: u64,
}

impl Execution {
    pub fn text(&self) -> &str {
        self.sql.as_deref().unwrap_or("(a statement prepared outside the recording)")
    }

    pub fn value_texts(&self, definitions: &Definitions, detail: Detail) -> Vec<String> {
        self.values.values().map(|value| Renderer(definitions).text(value, detail)).collect()
    }
}

#[derive(Default)]
struct Statement {
    next: Execution,
    connection: ObjectKey,
    /// It was seen to be made. A library's wrapper, such as Exposed's, is made by a method that is not JDBC's.
    is_known: bool,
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
}

pub(crate) struct Jdbc {
    roles: MethodTable<Option<Role>>,
    statements: LruCache<ObjectKey, Statement>,
    wrapped_connections: LruCache<ObjectKey, ObjectKey>,
    open: FxHashMap<RecordingId, Vec<Open>>,
}

impl Jdbc {
    pub fn new(definitions: &Definitions) -> Self {
        // `commit()` alone says too little: Hibernate's logical connections have one too.
        let is_telling =
            |method: &&Method| matches!(connection_role(method), Some(Role::Prepare | Role::SetAutoCommit));
        let connections: FxHashSet<_> = definitions.methods.values().filter(is_telling).map(|it| &it.class).collect();
        let roles = MethodTable::new(definitions, |method| {
            connection_role(method).filter(|_| connections.contains(&method.class)).or_else(|| statement_role(method))
        });
        Jdbc {
            roles,
            statements: LruCache::new(REMEMBERED),
            wrapped_connections: LruCache::new(REMEMBERED),
            open: FxHashMap::default(),
        }
    }

    /// Whether a method executes a statement or ends a transaction.
    pub fn is_action(&self, method: u32) -> bool {
        matches!(self.roles.get(method), Some(Role::Execute | Role::ExecuteBatch | Role::Commit | Role::Rollback))
    }

    /// A driver may commit within that, though nothing is pending.
    pub fn sets_auto_commit(&self, method: u32) -> bool {
        self.roles.get(method) == Some(Role::SetAutoCommit)
    }

    /// Whether a method gives a statement its text or a value.
    pub fn is_input(&self, method: u32) -> bool {
        matches!(self.roles.get(method), Some(Role::Prepare | Role::Bind | Role::BindNull))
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
        self.roles.get(track.top().method)?;
        self.leave(track, exit)
    }

    fn enter_as(&mut self, role: Role, track: &Track, at: At<'_>) {
        let mut values = at.values();
        let (receiver, argument) = (values.next().as_ref().and_then(key).unwrap_or_default(), values.next());
        if !matches!(role, Role::Bind | Role::BindNull | Role::Clear) {
            let open = self.open.entry(track.recording).or_default();
            let is_outermost = open.iter().all(|outer| outer.role == Role::Prepare && role != Role::Prepare);
            open.iter_mut().filter(|outer| outer.role == role).for_each(|outer| outer.innermost = receiver);
            return open.push(Open {
                number: track.id().number,
                role,
                receiver,
                innermost: receiver,
                argument,
                is_outermost,
            });
        }
        let bound = &mut self.statements.get_or_insert_mut(receiver, Statement::default).next.values;
        match argument {
            Some(Value::Scalar(Scalar::Int(index))) if bound.len() < MAX_PARAMETERS || bound.contains_key(&index) => {
                bound
                    .insert(index, values.next().filter(|_| role == Role::Bind).unwrap_or(Value::Scalar(Scalar::Null)));
            }
            _ if role == Role::Clear => bound.clear(),
            _ => {}
        }
    }

    fn leave(&mut self, track: &Track, exit: &Exit<'_>) -> Option<(Action, ObjectKey)> {
        let open = self.open.get_mut(&track.recording)?;
        let call = open.pop_if(|call| call.number == track.id().number)?;
        if open.is_empty() {
            self.open.remove(&track.recording);
        }
        let sql = if let Some(Value::Text(sql)) = &call.argument {
            Some(sql.to_string_lossy() + if sql.is_truncated() { "…" } else { "" })
        } else {
            None
        };
        let (action, connection) = match call.role {
            // Many drivers parse a statement there, so that is where a wrong one fails.
            Role::Prepare if exit.thrown.is_some() && call.is_outermost && sql.is_some() => {
                (Action::Execute(Execution { sql, ..Execution::default() }), self.connection_of(&call))
            }
            Role::Prepare => {
                let statement = key(&exit.at.filter(|_| exit.thrown.is_none())?.values().next()?)?;
                let connection = self.connection_of(&call);
                self.statements.put(
                    statement,
                    Statement { next: Execution { sql, ..Execution::default() }, connection, is_known: true },
                );
                return None;
            }
            _ if !call.is_outermost => return None,
            Role::SetAutoCommit => (
                Action::AutoCommit(call.argument != Some(Value::Scalar(Scalar::Boolean(false)))),
                self.connection_of(&call),
            ),
            Role::Commit => (Action::Commit, self.connection_of(&call)),
            Role::Rollback => (Action::Rollback, self.connection_of(&call)),
            role => {
                let is_known = |key: &ObjectKey| self.statements.peek(key).is_some_and(|it| it.is_known);
                let statement = [call.receiver, call.innermost].into_iter().find(is_known).unwrap_or(call.receiver);
                let Statement { next, connection, .. } =
                    self.statements.get_or_insert_mut(statement, Statement::default);
                if role == Role::AddBatch {
                    next.batch += 1;
                    if let Some(sql) = sql.filter(|_| next.batch <= MAX_BATCH_TEXTS as u64) {
                        next.sql = Some(
                            next.sql
                                .take()
                                .filter(|_| next.batch > 1)
                                .map_or(sql.clone(), |all| format!("{all}; {sql}")),
                        );
                    }
                    return None;
                }
                let batch = if role == Role::ExecuteBatch { std::mem::take(&mut next.batch) } else { 0 };
                (
                    Action::Execute(Execution {
                        sql: sql.or_else(|| next.sql.clone()),
                        values: next.values.clone(),
                        batch,
                    }),
                    *connection,
                )
            }
        };
        Some((action, connection))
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

fn key(value: &Value) -> Option<ObjectKey> {
    value.reference().map(|it| (it.type_id.0, it.identity))
}

fn is_named_like(method: &Method, words: &[&str]) -> bool {
    let class = method.class.rsplit('.').next().unwrap_or_default();
    !method.is_static && (is_proxy(class) || words.iter().any(|word| class.contains(word)))
}

fn connection_role(method: &Method) -> Option<Role> {
    let descriptor = method.descriptor.as_str();
    let makes_statement = descriptor.contains(")Ljava/sql/") && descriptor.ends_with("Statement;");
    let role = match (method.name.as_str(), descriptor) {
        ("prepareStatement" | "prepareCall" | "createStatement", _) if makes_statement => Role::Prepare,
        ("setAutoCommit", "(Z)V") => Role::SetAutoCommit,
        ("commit", "()V") => Role::Commit,
        ("rollback", "()V") => Role::Rollback,
        _ => return None,
    };
    is_named_like(method, &["Conn"]).then_some(role)
}

fn statement_role(method: &Method) -> Option<Role> {
    let (parameters, result) = method.descriptor.strip_prefix('(')?.split_once(')')?;
    let takes_sql_at_most = parameters.is_empty() || parameters.starts_with("Ljava/lang/String;");
    // A driver's own setters, such as H2's `setParameter(int, Value)`, take its own types.
    let binds = parameters.strip_prefix('I').is_some_and(|value| {
        value.starts_with("Ljava/") || value == "[B" || value.len() == 1 && "ZBSIJFD".contains(value)
    });
    let role = match (method.name.as_str(), result) {
        ("execute", "Z")
        | ("executeQuery", "Ljava/sql/ResultSet;")
        | ("executeUpdate", "I")
        | ("executeLargeUpdate", "J")
            if takes_sql_at_most =>
        {
            Role::Execute
        }
        ("executeBatch", "[I") | ("executeLargeBatch", "[J") => Role::ExecuteBatch,
        ("addBatch", "V") if takes_sql_at_most => Role::AddBatch,
        ("clearParameters", "V") => Role::Clear,
        ("setNull", "V") if parameters.starts_with("II") => Role::BindNull,
        (name, "V") if binds && name.starts_with("set") => Role::Bind,
        _ => return None,
    };
    is_named_like(method, &["Statement", "Stmt"]).then_some(role)
}
