//! Numbers, names and recorded strings as text for people. It knows nothing of tapes.

mod kotlin;
mod names;
mod numbers;
mod strings;
mod width;

pub(crate) use kotlin::unboxed;
pub use names::{last_parts, simple_name};
pub use numbers::{count, duration, plural, timestamp};
pub(crate) use numbers::{floating, is_zero};
pub(crate) use strings::{as_text, push_units, without_cut_pair};
pub use strings::{excerpt, on_one_line, printable, shortened};
pub use width::{cut_to, short_name};
