//! Recordings and calls. The files up to `reader` hold what it is made of, and those after it add to what it can find.
//!
//! In their order: `recording`, `place`, `call`, `mark`, `recording_group`, `catalog`, `set_up_index`, `stand`,
//! `lock_wait`, `reader`, `steps`, `lines`, `ancestry`, `threads`, `hand_off`, `set_up`, `rethrow`, `counted`,
//! `own_events`, `queues`, `lock_waits`, `children`.

mod ancestry;
mod call;
mod catalog;
mod children;
mod counted;
mod hand_off;
mod lines;
mod lock_wait;
pub(crate) mod lock_waits;
mod mark;
mod own_events;
mod place;
mod queues;
mod reader;
mod recording;
mod recording_group;
mod rethrow;
mod set_up;
mod set_up_index;
mod stand;
mod steps;
mod threads;

pub(crate) use call::Handle;
pub use call::{Argument, Call, Outcome};
pub(crate) use catalog::changed;
pub(crate) use children::Cursor;
pub use children::{Children, Item};
pub use lines::ExitLine;
pub use lock_wait::LockWait;
pub use lock_waits::lock_waits_text;
pub use mark::{CustomEvent, Mark, Queued, Suspension};
pub(crate) use own_events::OwnEvent;
pub(crate) use place::{End, Place};
pub use reader::Reader;
pub use recording::Recording;
pub(crate) use rethrow::only_closes;
pub(crate) use set_up::SetUps;
pub use set_up::Weight;
pub use threads::Origin;
