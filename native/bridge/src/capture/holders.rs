//! Objects that hold a value or a few: optionals, atomics, tuples, string builders and byte buffers.

use calltape_format::value::{Shape, Size, ValueWriter};
use calltape_options::Options;

use super::limits::Level;
use super::objects::text_room;
use super::{Capture, Slot};
use crate::jvm::{FieldValue, Instance, Primitive};
use crate::platform::read_foreign_memory;

type Write = for<'a> fn(&mut Capture<'a>, &mut ValueWriter<'_>, Instance<'a>, Level) -> Option<Size>;

pub struct Holder {
    pub shape: Shape,
    pub has_identity: bool,
    pub write: Write,
}

pub fn holder_for(class: &str, options: &Options) -> Option<Holder> {
    let value = |write: Write| Holder { shape: Shape::HOLDER, has_identity: false, write };
    let mutable = |write: Write| Holder { has_identity: true, ..value(write) };
    Some(match class.strip_prefix("java.util.").map_or(class, |name| name.trim_start_matches("concurrent.")) {
        "Optional" | "OptionalInt" | "OptionalLong" | "OptionalDouble" => value(optional),
        "atomic.AtomicInteger" | "atomic.AtomicLong" | "atomic.AtomicReference" => {
            mutable(|capture, out, it, level| fields(capture, out, it, &["value"], level))
        }
        "atomic.AtomicBoolean" => mutable(|_, out, it, _| {
            out.scalar(Primitive::Boolean.scalar(it.number("value")?));
            Some(Size::NONE)
        }),
        "java.lang.StringBuilder" | "java.lang.StringBuffer" => mutable(string_builder),
        "java.nio.HeapByteBuffer"
        | "java.nio.HeapByteBufferR"
        | "java.nio.DirectByteBuffer"
        | "java.nio.DirectByteBufferR"
            if options.arrays =>
        {
            Holder { shape: Shape::ITEMS, ..mutable(byte_buffer) }
        }
        "AbstractMap$SimpleEntry"
        | "AbstractMap$SimpleImmutableEntry"
        | "KeyValueHolder"
        | "HashMap$Node"
        | "LinkedHashMap$Entry"
        | "TreeMap$Entry"
            if options.collections.jdk =>
        {
            value(|capture, out, it, level| pair(capture, out, it, ["key", "value"], level))
        }
        "kotlin.Pair" if options.collections.kotlin => {
            value(|capture, out, it, level| pair(capture, out, it, ["first", "second"], level))
        }
        "kotlin.Triple" if options.collections.kotlin => {
            value(|capture, out, it, level| fields(capture, out, it, &["first", "second", "third"], level))
        }
        _ => return None,
    })
}

fn fields<'a>(
    capture: &mut Capture<'a>,
    out: &mut ValueWriter<'_>,
    holder: Instance<'a>,
    names: &[&str],
    level: Level,
) -> Option<Size> {
    for name in names {
        match holder.field(name)?.1 {
            FieldValue::Primitive(primitive, bits) => out.scalar(primitive.scalar(bits)),
            FieldValue::Reference(object) => {
                let level = level.in_holder()?;
                capture.expect_locals();
                capture.write_found(out, Slot::Object, object, level);
            }
        }
    }
    Some(Size::NONE)
}

/// The first may be the name of a secret.
fn pair<'a>(
    capture: &mut Capture<'a>,
    out: &mut ValueWriter<'_>,
    pair: Instance<'a>,
    [key, value]: [&str; 2],
    level: Level,
) -> Option<Size> {
    capture.expect_locals();
    capture.write_entry(out, pair.reference(key)?, pair.reference(value)?, level.in_holder()?);
    Some(Size::NONE)
}

fn optional<'a>(
    capture: &mut Capture<'a>,
    out: &mut ValueWriter<'_>,
    optional: Instance<'a>,
    level: Level,
) -> Option<Size> {
    let is_present =
        optional.number("isPresent").map(|flag| flag != 0).or_else(|| Some(optional.reference("value")?.is_some()))?;
    fields(capture, out, optional, if is_present { &["value"] } else { &[] }, level)
}

/// JDK 8 keeps characters. Later ones keep bytes: one for each character, or two if `coder` is set.
fn string_builder<'a>(
    capture: &mut Capture<'a>,
    out: &mut ValueWriter<'_>,
    builder: Instance<'a>,
    _: Level,
) -> Option<Size> {
    capture.expect_locals();
    let (array, length) = (builder.primitives("value")?, builder.count("count")?);
    let kept = length.min(text_room(out, capture.session.limits.text));
    let units = match builder.number("coder") {
        None => array.chars(0..kept)?,
        Some(0) => array.bytes(0..kept)?.into_iter().map(u16::from).collect(),
        Some(_) => array.bytes(0..kept * 2)?.as_chunks().0.iter().map(|unit| u16::from_ne_bytes(*unit)).collect(),
    };
    out.text(&units, length as u64);
    Some(Size::NONE)
}

/// What remains between position and limit. A direct buffer may have been freed, so it is read through the OS.
fn byte_buffer<'a>(
    capture: &mut Capture<'a>,
    out: &mut ValueWriter<'_>,
    buffer: Instance<'a>,
    level: Level,
) -> Option<Size> {
    capture.expect_locals();
    let (position, limits) = (buffer.count("position")?, &capture.session.limits);
    let remaining = buffer.count("limit")?.checked_sub(position)?;
    let kept = level.window(limits, text_room(out, limits.array_text)).within(remaining).len();
    let bytes = match buffer.primitives("hb") {
        Some(array) => {
            let start = buffer.count("offset")? + position;
            array.bytes(start..start + kept)?
        }
        None => {
            let mut bytes = vec![0; kept];
            let address = (buffer.number("address")? as u64).checked_add(position as u64)?;
            read_foreign_memory(address, &mut bytes).map_or_else(Vec::new, |()| bytes)
        }
    };
    out.bytes(&bytes);
    Some(Size::Exactly(remaining as u64))
}
