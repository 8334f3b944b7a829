//! Locales, the members of classes, and Groovy's strings.

use calltape_names::{simple_name, source_name_of_binary};

use super::reading::{Reading, between};
use crate::snapshot::Contents;
use crate::{Form, Slot, Value};

pub fn locale(mut locale: Reading<'_>) -> Option<String> {
    let [language, script, region, variant] = locale.inner()?.texts_if_any()?.map(|it| it.filter(|it| !it.is_empty()));
    let (extensions, is_named) =
        (locale.text_if_any()?.filter(|it| !it.is_empty()), language.is_some() || region.is_some());
    let tail: Vec<_> = script.into_iter().chain(extensions).collect();
    let rest = between("_", variant, "") + &between("_#", (!tail.is_empty()).then(|| tail.join("_")), "");
    let rest = if is_named { rest } else { String::new() };
    let region = region.or_else(|| (!rest.is_empty()).then(String::new));
    Some(language.unwrap_or_default() + &between("_", region, "") + &rest)
}

/// Such as `Cart.add(String, int)`. Without a name, the parts have one after the class.
pub fn member(mut member: Reading<'_>, name: Option<&str>) -> Option<String> {
    let (class, name) = (class_of(member.value()?)?, name.map(str::to_owned).or_else(|| member.text())?);
    let Some(parameters) = member.value() else { return Some(format!("{class}.{name}")) };
    let parameters = parameters.contents?;
    let mut values = parameters.values();
    let names: Option<Vec<_>> = (0..parameters.count()).map(|_| class_of(values.next()?)).collect();
    Some(format!("{class}.{name}({})", names?.join(", ")))
}

fn class_of(value: Value<'_>) -> Option<String> {
    let name = value.contents.filter(|copy| copy.form() == Form::Class)?.units().text();
    Some(simple_name(&source_name_of_binary(&name)).to_owned())
}

/// A `GString`. A value whose text only its own code can give stays a gap.
pub fn interpolated(mut string: Reading<'_>, is_as_printed: fn(Contents<'_>) -> bool) -> Option<String> {
    let (pieces, values) = (string.value()?.contents?, string.value()?.contents?);
    let (mut text, mut values) =
        (String::new(), values.values().map(Some).chain(std::iter::repeat(None)).take(values.count()));
    let is_printable = |value: &Value<'_>| value.contents.is_none_or(|it| !it.is(Form::Literal) || is_as_printed(it));
    for piece in pieces.values().map(Some).chain(std::iter::repeat(None)).take(pieces.count()) {
        text += &string.text_of(piece?)?;
        text.extend(
            values
                .next()
                .map(|value| value.filter(is_printable).and_then(|it| plain(&string, it)).unwrap_or("${…}".to_owned())),
        );
    }
    Some(text)
}

fn plain(string: &Reading<'_>, value: Value<'_>) -> Option<String> {
    let Some(boxed) = value.contents.filter(|copy| copy.is(Form::Boxed)) else {
        return if value.bits == 0 { Some("null".to_owned()) } else { string.text_of(value) };
    };
    let (slot, Value { bits, .. }) = boxed.parts().next()?;
    // Outside this range Java and Rust print a fraction differently.
    let fraction = |wide: f64, text| (wide == 0.0 || (1e-3..1e7).contains(&wide.abs())).then_some(text);
    match (slot, f32::from_bits(bits as u32), f64::from_bits(bits as u64)) {
        (Slot::Boolean, ..) => Some((bits != 0).to_string()),
        (Slot::Char, ..) => char::from_u32((bits as u16).into()).map(String::from),
        (Slot::Byte | Slot::Short | Slot::Int | Slot::Long, ..) => Some(bits.to_string()),
        (Slot::Float, number, _) => fraction(number.into(), format!("{number:?}")),
        (Slot::Double, _, number) => fraction(number, format!("{number:?}")),
        _ => None,
    }
}
