//! How a recording comes to begin.

use calltape_format::{MethodId, StackId};

use super::{Link, Traceparent};
use crate::read::ThreadName;

/// What a recording's first event says.
pub struct Origin {
    pub thread: ThreadName,
    pub source: Source,
    pub serves: Option<Traceparent>,
}

pub enum Source {
    Root(MethodId, StackId),
    Branch(Link),
}
