//! Which methods are JDBC's.
//!
//! A tape has no supertypes, so they are known by name and descriptor, on classes named like statements and connections.

use calltape_format::definition::{Definitions, Method};
use rustc_hash::FxHashSet;

use crate::tree::definitions::MethodTable;
use crate::tree::definitions::landmark::is_proxy;

pub(crate) const POSTGRESQL_PACKAGE: &str = "org.postgresql.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Connect,
    Prepare,
    Bind,
    BindNull,
    Clear,
    AddBatch,
    ClearBatch,
    Execute,
    ExecuteBatch,
    SetAutoCommit,
    GetAutoCommit,
    Commit,
    Rollback,
    SetSavepoint,
    ReleaseSavepoint,
    RollbackToSavepoint,
    /// PostgreSQL's driver looks at what the server last said of the transaction.
    ReadServerState,
}

pub(super) fn roles(definitions: &Definitions) -> MethodTable<Option<Role>> {
    let connections: FxHashSet<_> =
        definitions.methods.values().filter(|it| marks_connection(it)).map(|it| &it.class).collect();
    MethodTable::new(definitions, |method| {
        let of_connection = connection_role(method).filter(|_| connections.contains(&method.class));
        of_connection.or_else(|| statement_role(method)).or_else(|| driver_role(method))
    })
}

/// Whether it shows its class to be a connection. `commit()` says too little: Hibernate's logical connections have one too.
pub(crate) fn marks_connection(method: &Method) -> bool {
    matches!(connection_role(method), Some(Role::Prepare | Role::SetAutoCommit))
}

fn driver_role(method: &Method) -> Option<Role> {
    match (method.name.as_str(), method.descriptor.as_str()) {
        ("connect", "(Ljava/lang/String;Ljava/util/Properties;)Ljava/sql/Connection;") if !method.is_static => {
            Some(Role::Connect)
        }
        ("getTransactionState", _) if method.class.starts_with(POSTGRESQL_PACKAGE) => Some(Role::ReadServerState),
        _ => None,
    }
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
        ("getAutoCommit", "()Z") => Role::GetAutoCommit,
        ("setSavepoint", "()Ljava/sql/Savepoint;" | "(Ljava/lang/String;)Ljava/sql/Savepoint;") => Role::SetSavepoint,
        ("releaseSavepoint", "(Ljava/sql/Savepoint;)V") => Role::ReleaseSavepoint,
        ("rollback", "(Ljava/sql/Savepoint;)V") => Role::RollbackToSavepoint,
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
        ("clearBatch", "V") => Role::ClearBatch,
        ("clearParameters", "V") => Role::Clear,
        ("setNull", "V") if parameters.starts_with("II") => Role::BindNull,
        (name, "V") if binds && name.starts_with("set") => Role::Bind,
        _ => return None,
    };
    is_named_like(method, &["Statement", "Stmt"]).then_some(role)
}
