//! Calls and values as JSON, and as text that reads like code. The text never holds a control character.

mod call;
pub mod json;
mod value;

pub use call::{CallText, Ending, crossing, mark, method_name};
pub(crate) use call::{event, limit_name};
pub use value::{Detail, Renderer};
