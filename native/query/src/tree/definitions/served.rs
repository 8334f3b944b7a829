//! Recordings that served a request, and those that stand for a task from nowhere.

use calltape_format::CallId;
use calltape_format::definition::{Definitions, Method, Served};
use calltape_options::NamePattern;

use super::landmark::is_synthetic;
use crate::text::printable;

/// Only a root has one.
pub fn by(definitions: &Definitions, call: CallId) -> Option<&Served> {
    (call.number == 1).then(|| definitions.served.get(&call.recording))?
}

/// Such as `GET /orders/7`.
pub fn label(served: &Served) -> String {
    printable(&served.title()).into_owned()
}

/// Such as `404`, or `NOT_FOUND` for gRPC.
pub fn status(served: &Served) -> Option<String> {
    let name = Some(printable(&served.grpc_status).into_owned()).filter(|name| !name.is_empty());
    name.or_else(|| (served.status > 0).then(|| served.status.to_string()))
}

/// Such as `GET /orders/7 → 404`.
pub fn text(served: &Served) -> String {
    status(served).map_or_else(|| label(served) + " (no answer)", |status| format!("{} → {status}", label(served)))
}

pub(crate) fn is_named_by(served: &Served, pattern: &NamePattern) -> bool {
    pattern.matches(&served.title())
}

/// The root of a task that a worker took from its queue, and that no recording was seen to hand off.
pub fn is_stray(method: &Method) -> bool {
    is_synthetic(method) && method.name == "stray"
}

/// Whether a root stands for its request or for such a task, and not for a call of the program's.
pub(crate) fn is_work(method: &Method, request: Option<&Served>) -> bool {
    is_synthetic(method) && request.is_some() || is_stray(method)
}
