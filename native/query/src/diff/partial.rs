//! Values of which the tape has only a part. Two of them may agree on the tapes and still have differed.

use calltape_format::definition::Definitions;
use calltape_format::value::{Object, Scalar, Shape, Size, Value};

/// What stands in a URI for its password.
const HIDDEN: &str = "<redacted>";

/// Whether any of it was cut or hidden.
pub(super) fn is_partial(value: &Value, definitions: &Definitions) -> bool {
    match value {
        Value::Scalar(Scalar::Redacted | Scalar::Missing) | Value::Unknown => true,
        Value::Text(text) => text.is_truncated() || text.units.windows(HIDDEN.len()).any(is_hidden),
        Value::Object(object) => {
            lacks_parts(object, definitions)
                || object.parts.iter().any(|part| is_partial(part, definitions) || lies_too_deep(part, definitions))
        }
        Value::Scalar(_) | Value::Bytes(_) => false,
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
