//! Questions about a tape, answered in bounded memory. It prints nothing.
//!
//! A [`Reader`] finds [`Recording`]s and [`Call`]s. A [`Walk`] goes through a tree row by row, [`overview`] picks the
//! rows that fit a screen, and [`fold`] those that tell what the user's code did. [`render`] and [`json`] turn calls
//! and values into text.
//!
//! Each other public module answers one question, takes a [`Filter`], and gives an [`Answer`] with its [`Gaps`].

pub mod activity;
mod ancestry;
mod answer;
pub mod briefing;
pub mod browse;
mod cache;
mod call;
mod catalog;
mod children;
pub mod choice;
mod chunk;
pub mod diff;
pub mod events;
pub mod exceptions;
pub mod export;
pub mod failures;
mod filter;
pub mod find;
pub mod fold;
pub mod gaps;
pub mod history;
mod inheritance;
mod jdbc;
pub mod json;
mod landmark;
mod links;
mod mark;
mod method_table;
mod methods;
pub mod network;
mod overview;
mod reader;
mod recording;
pub mod render;
mod rethrow;
mod scan;
mod scope;
mod set_up;
mod shelf;
pub mod span;
mod spill;
pub mod sql;
pub mod stats;
mod summary;
pub mod tail;
mod thread;
mod tops;
mod walk;

pub use answer::{Answer, CallBrief, Ordered, Rows};
pub use call::{Argument, Call, Outcome};
pub use children::{Children, Item};
pub use filter::{Filter, Moment};
pub use gaps::Gaps;
pub use links::{Crossing, LinkIndex, Passage};
pub use mark::{CustomEvent, Mark, Suspension};
pub use overview::{Content, Line, Overview, overview};
pub use reader::Reader;
pub use recording::{Origin, Recording};
pub use set_up::Weight;
pub use summary::Summary;
pub use thread::Thread;
pub use tops::{ParkedTop, Standing, Top, Tops};
pub use walk::{Row, Walk};
