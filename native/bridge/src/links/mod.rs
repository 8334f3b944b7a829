//! Work that leaves its thread. It is recorded as a branch, which begins at its first recorded call.
//!
//! - `table` finds what is known of a task or a continuation, without keeping that alive.
//! - `tasks` hands work off, and `starter` tells which new threads are work.
//! - `coroutines` moves one recording from thread to thread.
//! - `open_work` tells what has not ended.
//! - `requests` notes the two sides of an HTTP request.

mod coroutines;
mod open_work;
mod requests;
mod starter;
mod table;
mod tasks;

use std::sync::Arc;

pub use coroutines::{Arrival, Coroutine, SuspendCall, Tenancy, completions};
pub use open_work::{Running, open_hand_offs};
pub use requests::Traceparent;
pub use starter::is_work;
pub use table::{Ticket, WeakTable};
pub use tasks::{Lineage, Link};

#[derive(Default)]
pub struct Links {
    /// By the object that will be run.
    pub tasks: WeakTable<Link>,
    /// Periodic tasks whose runs are no longer recorded, each with the link for the run that throws.
    pub spent_tasks: WeakTable<Link>,
    pub running: open_work::RunningTasks,
    /// The open calls of suspend functions, each by the continuation that gets its result.
    pub suspend_calls: WeakTable<Arc<Coroutine>>,
}
