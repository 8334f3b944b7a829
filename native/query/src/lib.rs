//! Call trees over a tape, in bounded memory. It prints nothing.
//!
//! A [`Reader`] finds [`Recording`]s and [`Call`]s. A [`Walk`] goes through a tree row by row, and [`overview`] picks
//! the rows that fit a screen. [`render`] and [`json`] turn calls and values into text.

mod call;
mod children;
mod chunk;
pub mod json;
mod overview;
mod reader;
mod recording;
pub mod render;
mod summary;
mod walk;

pub use call::{Argument, Call, Mark, Outcome};
pub use children::{Children, Item};
pub use overview::{Content, Line, Overview, overview};
pub use reader::Reader;
pub use recording::{Origin, Recording};
pub use summary::Summary;
pub use walk::{Row, Walk};
