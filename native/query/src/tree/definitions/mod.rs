//! What a tape's definitions say of methods, fields and tests, before any event is read.

mod inheritance;
pub(crate) mod landmark;
mod lookup;
mod method_lines;
mod method_table;
pub mod served;
pub mod span;
mod writers;

pub(crate) use inheritance::{Inheritance, distinct_field_names};
pub(crate) use lookup::{method, site};
pub(crate) use method_lines::{MethodLines, body_within_advice, slot_of_receiver};
pub(crate) use method_table::MethodTable;
pub(crate) use writers::Writers;
