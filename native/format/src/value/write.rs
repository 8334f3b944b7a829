//! Encodes values straight into a buffer.
//!
//! ```text
//! text body    | length varint | one varint for each UTF-16 unit kept |
//! object body  | shape | identity u32 | type u24 | size u40 | parts |
//! ```

use super::{Reference, Scalar, Shape, Size, Value, tag};
use crate::wire::{put_varint, short_varint};

pub(super) const SIZE_BYTES: usize = 5;
/// Where the size lies in an encoded object: after tag, length, shape, identity and type.
const SIZE_OFFSET: usize = 1 + tag::BODY_LENGTH_BYTES + 1 + 7;

/// Appends encoded values to a buffer.
pub struct ValueWriter<'a>(pub &'a mut Vec<u8>);

/// An object whose parts are being written.
#[must_use = "an open object must be closed"]
pub struct Open(usize);

impl ValueWriter<'_> {
    #[inline(always)]
    pub fn scalar(&mut self, scalar: Scalar) {
        match scalar.to_tagged() {
            (tag, _) if tag & tag::FOLLOWS != tag::VARINT => self.0.push(tag),
            (tag, number) => self.prefixed_varint(tag.into(), 1, number),
        }
    }

    /// Writes `length` bytes of `prefix`, at most four, and then a varint. The usual one takes a single store.
    #[inline(always)]
    fn prefixed_varint(&mut self, prefix: u32, length: usize, number: u64) {
        let end = self.0.len() + length;
        if number < 1 << 14 {
            let (bytes, count) = short_varint(number);
            self.0.extend_from_slice(&(u64::from(bytes) << (8 * length) | u64::from(prefix)).to_le_bytes());
            self.0.truncate(end + count);
        } else {
            self.0.extend_from_slice(&prefix.to_le_bytes());
            self.0.truncate(end);
            put_varint(self.0, number);
        }
    }

    #[inline(always)]
    fn open_text(&mut self, length: u64) -> usize {
        let start = self.0.len();
        self.prefixed_varint(tag::TEXT.into(), 1 + tag::BODY_LENGTH_BYTES, length);
        start
    }

    /// Writes the first `units` of a string that has `length` of them.
    #[inline]
    pub fn text(&mut self, units: &[u16], length: u64) {
        let start = self.open_text(length);
        if units.iter().fold(0, |all_bits, unit| all_bits | unit) < 0x80 {
            self.0.extend(units.iter().map(|&unit| unit as u8));
        } else {
            units.iter().for_each(|&unit| put_varint(self.0, unit.into()));
        }
        self.close_body(start);
    }

    /// The same for a string with a byte for each unit.
    #[inline(always)]
    pub fn latin_1(&mut self, units: &[u8], length: u64) {
        let start = self.open_text(length);
        if units.is_ascii() {
            self.0.extend_from_slice(units);
        } else {
            units.iter().for_each(|&unit| put_varint(self.0, unit.into()));
        }
        self.close_body(start);
    }

    /// Writes at most `limit` UTF-16 units of `text`.
    pub fn str(&mut self, text: &str, limit: usize) {
        let length = if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
        let start = self.open_text(length as u64);
        text.encode_utf16().take(limit).for_each(|unit| put_varint(self.0, unit.into()));
        self.close_body(start);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        let start = self.open_body(tag::BYTES);
        self.0.extend_from_slice(bytes);
        self.close_body(start);
    }

    /// Starts an object. The values written until [`Self::close`] are its parts.
    #[inline(always)]
    pub fn open(&mut self, reference: Reference, shape: Shape) -> Open {
        let start = self.0.len();
        let head = u128::from(reference.to_bits()) << 40 | u128::from(shape.0) << 32 | u128::from(tag::OBJECT);
        let mut bytes = [0; SIZE_OFFSET + SIZE_BYTES];
        bytes[..size_of::<u128>()].copy_from_slice(&head.to_le_bytes());
        self.0.extend_from_slice(&bytes);
        Open(start)
    }

    #[inline(always)]
    pub fn close(&mut self, Open(start): Open, size: Size) {
        let size = match size {
            Size::Exactly(count) => count << 1,
            Size::AtLeast(count) => count << 1 | 1,
        };
        if size != 0 {
            self.0[start + SIZE_OFFSET..][..SIZE_BYTES].copy_from_slice(&size.to_le_bytes()[..SIZE_BYTES]);
        }
        self.close_body(start);
    }

    /// Takes back an object and its parts.
    pub fn abandon(&mut self, Open(start): Open) {
        self.0.truncate(start);
    }

    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Scalar(scalar) => self.scalar(*scalar),
            Value::Text(text) => self.text(&text.units, text.length),
            Value::Bytes(bytes) => self.bytes(bytes),
            Value::Object(object) => {
                let open = self.open(object.reference, object.shape);
                object.parts.iter().for_each(|part| self.value(part));
                self.close(open, object.size);
            }
            Value::Unknown => self.scalar(Scalar::Missing),
        }
    }

    #[inline]
    fn open_body(&mut self, tag: u8) -> usize {
        let start = self.0.len();
        self.0.extend_from_slice(&[tag, 0, 0, 0]);
        start
    }

    #[inline(always)]
    fn close_body(&mut self, start: usize) {
        let length = (self.0.len() - start - 1 - tag::BODY_LENGTH_BYTES) as u32;
        self.0[start + 1..][..tag::BODY_LENGTH_BYTES].copy_from_slice(&length.to_le_bytes()[..tag::BODY_LENGTH_BYTES]);
    }
}
