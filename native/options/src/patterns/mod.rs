//! The one grammar of patterns. `spelling` and `printed` read names, and `glob` their wildcards. An option's [`Matcher`] then has to
//! match a whole name, and a filter's [`MemberPattern`] or [`NamePattern`] a part of one, in either letter case.

mod filter;
mod glob;
mod matcher;
mod near_miss;
mod printed;
mod spelling;

pub use filter::{MemberName, MemberPattern, NamePattern, ensure_is_short};
pub use matcher::{Matcher, Pattern, Syntax};
pub use near_miss::{near_misses, near_types, suggestion};
pub use printed::Receiver;
