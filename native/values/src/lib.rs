//! How a value gets from a snapshot to its bytes on the tape. It knows no JVM.
//!
//! The probe or a JNI reader fills a snapshot. The [`Encoder`] alone decides what is recorded of it.
//!
//! Each module uses only those before it: `description`, `slot`, `limits`, `snapshot`, `filling`, `literals`, `texts`, `writing`,
//! `encoder`, `traces`.

mod description;
mod encoder;
mod filling;
mod limits;
mod literals;
mod slot;
mod snapshot;
mod texts;
mod traces;
mod writing;

pub use description::Description;
pub use encoder::Encoder;
pub use filling::{OpenCopy, Snapshot};
pub use limits::{EVENT_BYTES, Level, Limits, Window};
pub use literals::{Literal, UNKNOWN_OFFSET};
pub use slot::Slot;
pub use snapshot::{Form, Header, Value};
pub use texts::{column_of_label, number_of_parameter};
pub use traces::{Trace, traces_of_secrets};
