//! A module for each question. It takes a [`crate::Filter`], and gives an [`Answer`] with its [`crate::Gaps`].
//!
//! `answer`, `episodes` and `jdbc` are parts that several of them share.

pub mod activity;
mod answer;
pub mod choice;
pub mod diff;
pub mod episodes;
pub mod events;
pub mod exceptions;
pub mod failures;
pub mod find;
pub mod fold;
pub mod info;
pub(crate) mod jdbc;
pub mod lines;
pub mod object;
pub mod overview;
pub mod sql;
pub mod stats;
pub mod summary;
pub mod tail;
pub mod why;
pub mod writes;

pub(crate) use answer::Least;
pub use answer::{Answer, CallBrief, Ordered, Rows};
