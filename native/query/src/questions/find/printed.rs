//! A value as a command has printed it, such as `"tea"`, `Size.LARGE` or `Cart@4b1c{total=2}`.

use calltape_format::definition::Definitions;
use calltape_format::value::{Scalar, Shape, Value};

use crate::questions::identity::Identity;
use crate::render::{Detail, Renderer};

pub(super) struct Printed {
    /// An object that has one is meant whatever it held.
    identity: Option<Identity>,
    /// Up to where it was cut.
    start: String,
    is_whole: bool,
    is_case_sensitive: bool,
}

impl Printed {
    /// Nothing for a text that only a search of the plain names and contents can find.
    pub fn of(text: &str, is_case_sensitive: bool) -> Option<Self> {
        let text = text.trim();
        let is_named = |(class, _): (&str, _)| !class.contains(['"', '\'', '(', '{']) && !class.starts_with('[');
        let identity = text.split_once('@').filter(|it| is_named(*it)).and_then(|_| text.parse().ok());
        let start = text.split('…').next().filter(|start| start.len() > 1)?;
        let start = if is_case_sensitive { start.to_owned() } else { start.to_lowercase() };
        let printed = Printed { identity, start, is_whole: !text.contains('…'), is_case_sensitive };
        (text.contains(['"', '\'', '.', '(', '[', '{', '@', '<'])).then_some(printed)
    }

    pub fn is(&self, value: &Value, definitions: &Definitions) -> bool {
        if let Some(identity) = &self.identity {
            return value.reference().is_some_and(|it| identity.is(it, definitions));
        }
        let may_be = match value {
            Value::Text(_) => self.start.starts_with('"'),
            Value::Scalar(Scalar::Char(_)) => self.start.starts_with('\''),
            Value::Scalar(Scalar::Redacted) => self.start.starts_with('<'),
            Value::Bytes(_) => self.start.starts_with(['"', '[']),
            Value::Object(object) if matches!(object.shape, Shape::ENUM | Shape::CLASS) => true,
            Value::Object(_) => self.start.contains(['(', '[', '{']) || self.start.ends_with(".empty"),
            _ => false,
        };
        let is_printed_so = |detail| {
            let text = Renderer(definitions).text(value, detail);
            let text = if self.is_case_sensitive { text } else { text.to_lowercase() };
            // A nested class may come without its outer one.
            let is_end = || {
                text.strip_suffix(&self.start)
                    .is_some_and(|outer| outer.ends_with('.') && !outer.contains(['"', '(', '[', '{']))
            };
            if self.is_whole { text == self.start || is_end() } else { text.starts_with(&self.start) }
        };
        may_be && [Detail::Full, Detail::Brief].into_iter().any(is_printed_so)
    }
}
