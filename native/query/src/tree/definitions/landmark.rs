//! Which methods matter to someone who reads only their own code.

use calltape_format::definition::{Definitions, Method};
pub(crate) use calltape_names::is_proxy;

/// The class of the calls that stand for tests, blocks, tasks and events.
pub(crate) const SYNTHETIC_CLASS: &str = "dev.calltape.Calltape";
/// The class of the methods that stand for the types of custom events.
pub(crate) const EVENT_CLASS: &str = "dev.calltape.Event";

pub(crate) fn is_synthetic(method: &Method) -> bool {
    method.class == SYNTHETIC_CLASS
}

/// The methods at the root of a recording that only holds a custom event from outside any other.
pub(crate) fn event_roots(definitions: &Definitions) -> Vec<u32> {
    definitions.methods.values().filter(|it| it.name == "event" && is_synthetic(it)).map(|it| it.id).collect()
}

/// A test framework reads annotations, which are `java.lang.reflect.Proxy` objects, between the steps of a test.
pub(crate) fn is_jdk_proxy(method: &Method) -> bool {
    method.class.rsplit('.').next().is_some_and(|name| name.starts_with("$Proxy"))
}

/// Written by the user.
pub(crate) fn is_own(method: &Method) -> bool {
    method.own && !is_proxy(&method.class)
}

/// Where a transaction manager begins, ends or decides. What JDBC itself does is in `questions::jdbc`.
pub(crate) fn is_transaction_step(method: &Method) -> bool {
    match method.name.as_str() {
        "doBegin" | "doCommit" | "doRollback" | "doSetRollbackOnly" => method.class.ends_with("TransactionManager"),
        "rollbackOn" => method.class.ends_with("TransactionAttribute"),
        _ => false,
    }
}
