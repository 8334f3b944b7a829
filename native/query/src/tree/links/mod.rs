//! Which recordings hang under a call of another, and where.
//!
//! A linked recording has a greater id than its parent, so links form no cycle, and one pass by falling id sums up
//! every subtree. The index lies in tables that spill to disk, and a tape without links has none.

mod build;
mod crossing;
mod index;
mod pairing;
mod requests;
mod table;

pub use crossing::{Crossing, Passage};
pub use index::LinkIndex;
pub(crate) use pairing::{Side, pair, sides};
pub use requests::RemoteRequest;
pub(crate) use requests::{Node, Requests};
pub(crate) use table::{Link, Links};
