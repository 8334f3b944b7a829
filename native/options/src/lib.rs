//! The agent's options and matchers, shared by the JNI library and the `calltape` command. It does no I/O.

mod flight;
mod glob;
mod matcher;
mod near_miss;
mod options;
mod secrets;
mod table;
mod values;

pub use flight::{Exceptions, HeapLimit, Keep, Token, Triggers};
pub use matcher::{Matcher, Pattern, Syntax};
pub use near_miss::{near_misses, near_types, suggestion};
pub use options::{Collections, Options, RecordFields, Start};
pub use secrets::SecretNames;
pub use table::{OptionSpec, TABLE, markdown_table};
pub use values::{duration, excerpt};
