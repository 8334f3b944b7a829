//! Which methods are JDBC's. The recorder never merely counts their calls, and readers make statements of them.
//!
//! A tape has no supertypes, so they are known by name and descriptor, on classes named like statements and connections.

use crate::is_proxy;

pub const POSTGRESQL_PACKAGE: &str = "org.postgresql.";

#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub class: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
    pub is_static: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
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

pub fn may_have_role(method: Declared<'_>) -> bool {
    [connection_role, statement_role, driver_role].iter().any(|role| role(method).is_some())
}

pub fn driver_role(method: Declared<'_>) -> Option<Role> {
    match (method.name, method.descriptor) {
        ("connect", "(Ljava/lang/String;Ljava/util/Properties;)Ljava/sql/Connection;") if !method.is_static => {
            Some(Role::Connect)
        }
        ("getTransactionState", _) if method.class.starts_with(POSTGRESQL_PACKAGE) => Some(Role::ReadServerState),
        _ => None,
    }
}

fn is_named_like(method: Declared<'_>, words: &[&str]) -> bool {
    let class = method.class.rsplit('.').next().unwrap_or_default();
    !method.is_static && (is_proxy(class) || words.iter().any(|word| class.contains(word)))
}

pub fn connection_role(method: Declared<'_>) -> Option<Role> {
    let descriptor = method.descriptor;
    let makes_statement = descriptor.contains(")Ljava/sql/") && descriptor.ends_with("Statement;");
    let role = match (method.name, descriptor) {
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

pub fn statement_role(method: Declared<'_>) -> Option<Role> {
    let (parameters, result) = method.descriptor.strip_prefix('(')?.split_once(')')?;
    let takes_sql_at_most = parameters.is_empty() || parameters.starts_with("Ljava/lang/String;");
    // A driver's own setters, such as H2's `setParameter(int, Value)`, take its own types.
    let binds = parameters.strip_prefix('I').is_some_and(|value| {
        value.starts_with("Ljava/") || value == "[B" || value.len() == 1 && "ZBSIJFD".contains(value)
    });
    let role = match (method.name, result) {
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
