//! Questions about tapes, answered in bounded memory. It prints nothing.
//!
//! Each layer uses only those before it:
//!
//! 1. [`text`] and `memory`, which know nothing of tapes.
//! 2. `tree`: a [`TapeSet`] opens [`Reader`]s, which find [`Recording`]s and [`Call`]s, and walk or scan them.
//! 3. [`render`]: calls and values as text and JSON.
//! 4. [`gaps`]: what a tape cannot say about a question.
//! 5. [`questions`].
//! 6. [`export`] for other tools, and [`browse`] for the viewer.

pub mod browse;
pub mod export;
pub mod gaps;
mod memory;
pub mod questions;
pub mod render;
pub mod text;
mod tree;

pub use gaps::Gaps;
pub use questions::{Answer, CallBrief, Likeness, Ordered, Rows};
pub use tree::calls::{
    Argument, Call, Children, CustomEvent, ExitLine, Item, LockWait, Mark, Origin, Outcome, Queued, Reader, Recording,
    Suspension, Weight, lock_waits_text,
};
pub use tree::definitions::{served, span};
pub use tree::events::{Counts, Thread, latest_ns};
pub use tree::links::{Crossing, LinkIndex, Passage, RemoteRequest};
pub use tree::selection::{Filter, Moment, ParkedTopCall, Row, Standing, TopCall, TopCalls, Walk};
pub use tree::tapes::{self, TapeSet};
