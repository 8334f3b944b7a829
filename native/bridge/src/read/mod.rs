//! Reads objects through JNI, and fills a snapshot where the probe has not. It takes a bounded number of steps, and runs
//! no application code unless an option asks for it. `docs/values.md` has the table of what is recorded.
//!
//! - `reader` looks at single objects, and `steps` counts that against a value's budget.
//! - `found`, `lists`, `maps`, `libraries` and `collections` find a collection's items.
//! - `origins` finds where an exception was thrown, and `dates` the zone of a date.
//! - `copier` fills a snapshot, and `memory` is where the probe fills its own.
//! - `values` gives the encoder the one or the other, and `column_values` what a driver has made of a secret.

mod collections;
mod column_values;
mod copier;
mod dates;
mod found;
mod libraries;
mod lists;
mod maps;
#[allow(unsafe_code)]
pub mod memory;
mod origins;
#[allow(unsafe_code)]
mod reader;
mod steps;
mod thread_name;
mod values;

pub use memory::Memory;
pub use origins::forget_origins;
pub use reader::{Operand, Reader};
pub use thread_name::ThreadName;
pub use values::{Request, Values, copy_for_probe};
