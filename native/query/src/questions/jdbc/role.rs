//! Which of a tape's methods are JDBC's.

use calltape_format::definition::{Definitions, Method};
use calltape_names::jdbc::{Declared, connection_role, driver_role, statement_role};
pub(crate) use calltape_names::jdbc::{POSTGRESQL_PACKAGE, Role};
use rustc_hash::FxHashSet;

use crate::tree::definitions::MethodTable;

pub(super) fn roles(definitions: &Definitions) -> MethodTable<Option<Role>> {
    let connections: FxHashSet<_> =
        definitions.methods.values().filter(|it| marks_connection(it)).map(|it| &it.class).collect();
    MethodTable::new(definitions, |method| {
        let (is_connections, method) = (connections.contains(&method.class), declared(method));
        let of_connection = connection_role(method).filter(|_| is_connections);
        of_connection.or_else(|| statement_role(method)).or_else(|| driver_role(method))
    })
}

/// Whether it shows its class to be a connection. `commit()` says too little: Hibernate's logical connections have one too.
pub(crate) fn marks_connection(method: &Method) -> bool {
    matches!(connection_role(declared(method)), Some(Role::Prepare | Role::SetAutoCommit))
}

/// Whether a call of it may stand for an execution. A statement that cannot be prepared counts as one that failed.
pub(crate) fn may_execute(method: &Method, has_thrown: bool) -> bool {
    matches!(statement_role(declared(method)), Some(Role::Execute | Role::ExecuteBatch))
        || has_thrown && connection_role(declared(method)) == Some(Role::Prepare)
}

fn declared(Method { class, name, descriptor, is_static, .. }: &Method) -> Declared<'_> {
    Declared { class, name, descriptor, is_static: *is_static }
}
