//! One check for each question.

mod budget;
mod diff;
mod exceptions;
mod find;
pub mod library;
mod object;
mod sql;
mod stats;
mod tree;
mod writes;

use crate::case::{Case, Verdict};

/// The first tells the others which calls were past a budget.
pub const ALL: [fn(&Case<'_>) -> Verdict; 10] = [
    budget::check,
    tree::check,
    find::check,
    exceptions::check,
    writes::check,
    object::check,
    stats::check,
    sql::check,
    library::check,
    diff::check,
];
