//! Reads call trees from tapes. Each folder uses only those before it:
//!
//! `definitions`, `events`, `links`, `calls`, `selection`, `scan`, `tapes`.

pub mod calls;
pub mod definitions;
pub mod events;
pub mod links;
pub mod scan;
pub mod selection;
pub mod tapes;
