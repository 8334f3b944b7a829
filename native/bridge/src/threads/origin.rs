//! How a recording comes to begin.

use std::sync::Arc;

use calltape_format::{MethodId, StackId};

use super::{Exchange, Link};
use crate::read::ThreadName;

/// What a recording's first event says.
pub struct Origin {
    pub thread: ThreadName,
    pub source: Source,
    pub serves: Option<Arc<Exchange>>,
}

pub enum Source {
    Root(MethodId, StackId),
    Branch(Link),
    /// A task that a worker has taken from its queue, and that no recording was seen to hand off.
    Stray,
    /// What a stream does with items of unknown origin. Most often there are none, so it begins at an own call.
    Backlog,
}
