//! Tells secrets by their names, by their content, and by having seen them before. It knows no JVM and no tape.
//!
//! Each module uses only those before it: `words`, `names`, `derived_queries`, `signature`, `parameters`, `text`, `memory`, `reach`, `sighting`, `shapes`, `addresses`, `assignments`,
//! `sql`, `columns`, `templates`, `finder`, `statements`, `fields`.

mod addresses;
mod assignments;
mod columns;
mod derived_queries;
mod fields;
mod finder;
mod memory;
mod names;
mod parameters;
mod reach;
mod shapes;
mod sighting;
mod signature;
mod sql;
mod statements;
mod templates;
mod text;
mod words;

pub use columns::Column;
pub use fields::{is_wrapper, name_and_value};
pub use finder::{Findings, HIDDEN, Secrets, Unit, labelled_column, merged, parameter_number, replaced};
pub use memory::Memory;
pub use names::{Secrecy, SecretNames};
pub use parameters::SecretParameters;
pub use sighting::Sighting;
pub use signature::{Clue, Signature};
pub use statements::{Naming, Outcome, Reading, Selected, Statements};
