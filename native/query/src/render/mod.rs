//! Calls and values as text that reads like code. It never holds a control character, whatever was recorded.

mod call;
mod numbers;
mod text;
mod value;

pub use call::{CallText, Ending, crossing, mark, method_name};
pub(crate) use call::{event, limit_name};
pub(crate) use numbers::floating;
pub use numbers::{count, duration, plural, timestamp};
pub use text::{excerpt, last_parts, printable, shortened};
pub use value::{Detail, Renderer};

/// `java.util.Map$Entry` is `Map.Entry`. Anonymous and generated classes keep their `$`.
pub fn simple_name(class: &str) -> String {
    let name = printable(class.rsplit('.').next().unwrap_or(class));
    let is_written_name = |part: &str| part.starts_with(char::is_alphabetic);
    if name.split('$').all(is_written_name) { name.replace('$', ".") } else { name.into_owned() }
}
