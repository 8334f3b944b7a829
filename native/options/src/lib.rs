//! What people type: the agent's options, and the counts, sizes, durations and patterns that the `calltape` command
//! takes too. It does no I/O.
//!
//! Each layer uses only those before it:
//!
//! 1. `words`: lists, switches and quotes.
//! 2. `quantities` and `patterns`: the grammars.
//! 3. `budget`, `class_set`, `flight`, `rerun` and `secrets`: the values that have a syntax of their own.
//! 4. `options`: all the values of one JVM.
//! 5. `table`: each option's name, help and parser.
//! 6. `gather`: reads them from properties and the agent's argument.

mod budget;
mod class_set;
mod flight;
mod gather;
mod options;
mod patterns;
mod quantities;
mod rerun;
mod secrets;
mod statuses;
mod table;
mod words;

pub use budget::{Allowance, Budget};
pub use class_set::ClassSet;
pub use flight::{Exceptions, HeapLimit, Keep, Token, Triggers};
pub use options::{Collections, Options, Start};
pub use patterns::{
    Matcher, MemberName, MemberPattern, NamePattern, Pattern, Receiver, Syntax, ensure_is_short, near_misses,
    near_types, suggestion,
};
pub use quantities::{count, duration, duration_with_unit};
pub use rerun::Rerun;
pub use statuses::Statuses;
pub use table::{OptionSpec, TABLE, markdown_table};
pub use words::excerpt;
