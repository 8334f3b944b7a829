//! One check for each question.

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

pub const ALL: [fn(&Case<'_>) -> Verdict; 9] = [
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
