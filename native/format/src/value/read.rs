//! Decodes what [`super::ValueWriter`] wrote.

use super::write::SIZE_BYTES;
use super::{MAX_NESTING, Object, Reference, Scalar, Shape, Size, Text, Value, tag};
use crate::wire::{Cursor, Malformed};

/// What follows a tag.
enum Payload<'a> {
    Number(u64),
    Body(Cursor<'a>),
}

#[inline]
fn split<'a>(cursor: &mut Cursor<'a>) -> Result<(u8, Payload<'a>), Malformed> {
    let tag = cursor.byte()?;
    let payload = match tag & tag::FOLLOWS {
        tag::NOTHING => Payload::Number(0),
        tag::VARINT => Payload::Number(cursor.varint()?),
        tag::BODY => {
            let length = little_endian(cursor.bytes(tag::BODY_LENGTH_BYTES)?);
            Payload::Body(Cursor(cursor.bytes(length as usize)?))
        }
        _ => return Err(Malformed("a value is of an essential kind that this version does not know")),
    };
    Ok((tag, payload))
}

#[inline]
pub(crate) fn skip_value(cursor: &mut Cursor<'_>) -> Result<(), Malformed> {
    split(cursor).map(drop)
}

pub(crate) fn read_value(cursor: &mut Cursor<'_>, nesting: usize) -> Result<Value, Malformed> {
    Ok(match split(cursor)? {
        (tag, Payload::Number(number)) => Scalar::from_tagged(tag, number).map_or(Value::Unknown, Value::Scalar),
        (tag::TEXT, Payload::Body(body)) => Value::Text(read_text(body)?),
        (tag::BYTES, Payload::Body(body)) => Value::Bytes(body.0.to_vec()),
        (tag::OBJECT, Payload::Body(body)) => Value::Object(read_object(body, nesting)?),
        (_, Payload::Body(_)) => Value::Unknown,
    })
}

pub(crate) fn read_reference(cursor: &mut Cursor<'_>) -> Option<Reference> {
    match split(cursor).ok()? {
        (tag, Payload::Number(number)) => Value::Scalar(Scalar::from_tagged(tag, number)?).reference(),
        (tag::OBJECT, Payload::Body(mut body)) => read_head(&mut body).ok().map(|(_, reference)| reference),
        (_, Payload::Body(_)) => None,
    }
}

fn read_head(body: &mut Cursor<'_>) -> Result<(Shape, Reference), Malformed> {
    Ok((Shape(body.byte()?), Reference::from_bits(little_endian(body.bytes(7)?))))
}

fn read_text(mut body: Cursor<'_>) -> Result<Text, Malformed> {
    let length = body.varint()?;
    let mut units = Vec::with_capacity(body.0.len());
    while !body.is_empty() {
        units.push(body.varint_as()?);
    }
    Ok(Text { units, length })
}

fn read_object(mut body: Cursor<'_>, nesting: usize) -> Result<Object, Malformed> {
    if nesting >= MAX_NESTING {
        return Err(Malformed("values nest too deeply"));
    }
    let (shape, reference) = read_head(&mut body)?;
    let size = little_endian(body.bytes(SIZE_BYTES)?);
    let size = if size & 1 == 0 { Size::Exactly(size >> 1) } else { Size::AtLeast(size >> 1) };
    let mut parts = Vec::new();
    while !body.is_empty() {
        parts.push(read_value(&mut body, nesting + 1)?);
    }
    Ok(Object { reference, shape, size, parts })
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
