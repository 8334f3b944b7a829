//! A module for each question. It takes a [`crate::Filter`], and gives an [`Answer`] with its [`crate::Gaps`].
//!
//! The private modules, `cause` and `episodes` are parts that several of them share.

pub mod activity;
mod answer;
mod before;
pub mod cause;
mod causes;
pub mod choice;
pub mod diff;
pub mod episodes;
pub mod events;
pub mod exceptions;
pub mod explain;
pub mod failures;
pub mod find;
pub mod findings;
pub mod fold;
mod identity;
pub mod info;
pub(crate) mod jdbc;
pub mod lines;
pub mod locals;
mod mishaps;
pub mod object;
pub mod overview;
pub mod screen;
pub mod sql;
pub mod statements;
pub mod stats;
pub mod summary;
pub mod tail;
pub(crate) mod throwers;
mod varied;
pub mod why;
pub mod writes;

pub(crate) use answer::Least;
pub use answer::{Answer, CallBrief, Rows};
pub(crate) use varied::Varied;
pub use varied::{Likeness, Ordered, keep_varied, left_out_after};
