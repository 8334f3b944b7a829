//! What a recording thread holds, and how its work goes on in other threads. Such work is recorded as a branch, which
//! begins at its first recorded call.
//!
//! - `token` is what a woven method keeps, and `state` what goes with a recording.
//! - `sheet` is where calls past the budget are counted, and `counting` what goes with that.
//! - `link` leads from a hand-off to its branch, and `origin` is what a recording's first event says.
//! - `weak_table` finds what is known of a task or a continuation, without keeping that alive. `tasks` has those
//!   that wait.
//! - `turn` moves one coroutine's recording from thread to thread.
//! - `givings` has the calls in which an executor is being given a task, and `wrappers` finds a task within another.
//! - `exchange` is a request that is served, `streams` what it owns of reactive streams, and `queues` what waits in
//!   the application's own queues.
//! - `links` has the tables, `open_work` tells what has not ended, and `starter` which new threads are work.

mod counting;
mod exchange;
mod givings;
mod link;
mod links;
mod open_work;
mod origin;
mod queues;
pub mod sheet;
mod starter;
mod state;
mod streams;
mod tasks;
mod token;
mod traceparent;
mod turn;
mod weak_table;
mod wrappers;

pub use counting::Counting;
pub use exchange::{Exchange, Sequel};
pub use givings::{Givings, Verdict};
pub use link::{Keeper, Lineage, Link};
pub use links::Links;
pub use open_work::Running;
pub use origin::{Origin, Source};
pub use queues::{Dealing, Put};
pub use starter::{has_own_caller, is_own_task, is_work};
pub use state::{Enclosure, RealCall, RecordingState, State, SuspendCall};
pub use tasks::{Caller, Rivals};
pub use token::Token;
pub use traceparent::Traceparent;
pub use turn::{Coroutine, Turn};
pub use weak_table::{Key, Ticket};
pub use wrappers::holds;
