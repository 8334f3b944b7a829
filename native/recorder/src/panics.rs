//! Words for a panic that was caught.

use std::any::Any;

/// The reason to give [`crate::Recorder::fail`] for a caught panic.
pub fn describe_panic(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<&str>().copied().or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    format!("internal error ({})", text.unwrap_or("unknown"))
}
