//! Values of which the tape has only a part. What is sought may lie in the rest, and two that agree may have differed.

use calltape_format::CallId;
use calltape_format::definition::Definitions;
use calltape_format::value::{Object, Scalar, Shape, Size, Value};
use calltape_secrets::HIDDEN;

use super::{Gap, Gaps, Kind};
use crate::Reader;
use crate::text::plural;

/// One of these by identity alone lacks its items.
const WITH_ITEMS: [&str; 3] = ["java.util.Collection", "java.util.Map", "com.google.common.collect.Multimap"];

/// Of a value, or any part of it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Flaws {
    pub is_cut: bool,
    pub is_hidden: bool,
}

impl Flaws {
    pub fn of(value: &Value, definitions: &Definitions) -> Self {
        match value {
            Value::Text(text) => {
                Flaws { is_cut: text.is_truncated(), is_hidden: text.units.windows(HIDDEN.len()).any(is_hidden) }
            }
            Value::Object(object) => {
                let is_cut =
                    lacks_parts(object, definitions) || object.parts.iter().any(|it| lies_too_deep(it, definitions));
                let parts = object.parts.iter().map(|part| Flaws::of(part, definitions));
                parts.fold(Flaws { is_cut, is_hidden: false }, Flaws::or)
            }
            Value::Scalar(Scalar::Reference(object)) => {
                let mut supertypes = definitions.types.get(&object.type_id).into_iter().flat_map(|it| &it.supertypes);
                Flaws { is_cut: supertypes.any(|it| WITH_ITEMS.contains(&it.as_str())), is_hidden: false }
            }
            _ => Flaws::of_whole(value),
        }
    }

    /// Those that leave nothing of a value, not even its identity.
    pub fn of_whole(value: &Value) -> Self {
        Flaws {
            is_cut: matches!(value, Value::Scalar(Scalar::Missing) | Value::Unknown),
            is_hidden: matches!(value, Value::Scalar(Scalar::Redacted)),
        }
    }

    pub fn or(self, other: Flaws) -> Self {
        Flaws { is_cut: self.is_cut || other.is_cut, is_hidden: self.is_hidden || other.is_hidden }
    }

    pub fn any(self) -> bool {
        self.is_cut || self.is_hidden
    }
}

/// The values that a question has met and could not see in full.
#[derive(Default)]
pub(crate) struct Partials {
    /// How many, and the first call that has one.
    cut: Option<(u64, CallId)>,
    hidden: Option<(u64, CallId)>,
}

impl Partials {
    #[inline]
    pub fn count(&mut self, [cut, hidden]: [u32; 2], call: CallId) {
        for (tally, values) in [(&mut self.cut, cut), (&mut self.hidden, hidden)] {
            if values > 0 {
                let (count, first) = tally.get_or_insert((0, call));
                (*count, *first) = (*count + u64::from(values), call.min(*first));
            }
        }
    }

    /// `result` says what follows for the answer.
    pub fn add_to(self, gaps: &mut Gaps, reader: &Reader, result: &str) {
        for (kind, tally, how) in [(Kind::Cut, self.cut, "cut short"), (Kind::Hidden, self.hidden, "hidden as secret")]
        {
            if let Some((values, first)) = tally {
                let text = format!("{} {how}, first in {}, {result}", plural(values, "value"), reader.id(first));
                gaps.insert(how.to_owned(), Gap { kind, text, name: None });
            }
        }
    }
}

fn is_hidden(units: &[u16]) -> bool {
    units.iter().copied().eq(HIDDEN.bytes().map(u16::from))
}

fn lacks_parts(object: &Object, definitions: &Definitions) -> bool {
    let definition = definitions.types.get(&object.reference.type_id);
    let kept = match (object.shape, object.parts.as_slice()) {
        (Shape::FIELDS, parts) => return definition.is_some_and(|it| parts.len() < it.field_names.len()),
        (Shape::ITEMS, [Value::Bytes(bytes)]) => bytes.len(),
        (Shape::ITEMS, [Value::Text(text)]) if definition.is_some_and(|it| it.name == "char[]") => text.units.len(),
        (Shape::ITEMS, parts) => parts.len(),
        (Shape::ENTRIES, parts) => parts.len() / 2,
        _ => match object.as_exception() {
            Some(exception) if exception.is_cut() => return true,
            Some(exception) => exception.suppressed.len(),
            None => return false,
        },
    };
    object.size != Size::Exactly(kept as u64)
}

/// An own object has its fields recorded, unless it lies too deep within another value.
fn lies_too_deep(part: &Value, definitions: &Definitions) -> bool {
    let Value::Scalar(Scalar::Reference(reference)) = part else { return false };
    definitions.types.get(&reference.type_id).is_some_and(|it| it.own)
}
