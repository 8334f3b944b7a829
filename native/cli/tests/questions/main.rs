//! The questions as people and scripts ask them, on tapes that need no JVM.

mod answers;
mod budget_diffs;
mod budget_gaps;
mod budget_trees;
mod comparisons;
mod excerpts;
mod flight;
mod gaps;
mod hand_offs;
mod inheritance;
mod limits;
mod redactions;
mod screens;
mod script;
mod selections;
mod services;
mod steps;
mod throws;
mod trimmed;
