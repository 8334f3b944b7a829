//! Which calls a filter selects, and a walk through the trees that begin at them.

mod filter;
mod methods;
mod scope;
mod top_calls;
mod walk;

pub use filter::{Filter, Moment};
pub(crate) use methods::{Fit, MethodName, Methods, as_constant, is_on_tape, lineage};
pub(crate) use scope::{Scope, calls_of};
pub use top_calls::{ParkedTopCall, Standing, TopCall, TopCalls};
pub use walk::{Row, Walk};
