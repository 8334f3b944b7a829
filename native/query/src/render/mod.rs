//! Calls and values as JSON, and as text that reads like code. The text never holds a control character.

mod call;
mod counts;
mod counts_json;
mod fitted;
pub mod json;
mod names;
mod request_json;
mod value;

pub use call::{CallText, Ending, call_duration, crossing, mark};
pub(crate) use call::{event, limit_name, write};
pub(crate) use counts::{most_counted, throws};
pub use fitted::Fitter;
pub(crate) use fitted::{fitted_value, shorter_rows};
pub use names::method_name;
pub use request_json::RequestJson;
pub use value::{Detail, Renderer};
