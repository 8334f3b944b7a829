//! Encodes values straight into a buffer.
//!
//! ```text
//! text body    | length varint | one varint for each UTF-16 unit kept |
//! object body  | shape | identity u32 | type u24 | size u40 | parts |
//! ```

use super::{Recipe, Reference, Scalar, Shape, Size, Value, tag};
use crate::buffer::Buffer;

pub(super) const SIZE_BYTES: usize = 5;
/// A tag and a length.
const BODY_OFFSET: usize = 1 + tag::BODY_LENGTH_BYTES;
/// Where the size lies in an encoded object: after tag, length, shape, identity and type.
const SIZE_OFFSET: usize = BODY_OFFSET + 1 + 7;

/// Appends encoded values to a buffer.
#[derive(Default)]
pub struct ValueWriter(pub(crate) Buffer);

/// A value whose body is being written.
#[must_use = "an open value must be closed"]
pub struct Open {
    start: usize,
    tag: u8,
}

impl ValueWriter {
    /// How many bytes it has.
    #[inline(always)]
    pub fn written(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn scalar(&mut self, scalar: Scalar) {
        let (tag, number) = scalar.to_tagged();
        self.0.tagged(tag, number);
    }

    /// Writes the scalar that the recipe makes of `bits`, if it makes one. It takes no branch on the type.
    #[inline(always)]
    pub fn try_plain(&mut self, recipe: &Recipe, bits: i64) -> Option<()> {
        let word = recipe.word(bits)?;
        self.0.tagged(word as u8, word >> 8);
        Some(())
    }

    /// Writes the first `units` of a string that has `length` of them.
    pub fn text(&mut self, units: &[u16], length: u64) {
        let open = self.open_text(length);
        if units.iter().fold(0, |all_bits, unit| all_bits | unit) < 0x80 {
            self.0.spare(units.len()).iter_mut().zip(units).for_each(|(byte, &unit)| *byte = unit as u8);
            self.0.set_len(self.0.len() + units.len());
        } else {
            units.iter().for_each(|&unit| self.0.varint(unit.into()));
        }
        self.close(open);
    }

    /// The same for a string with a byte for each unit, of which `words` hold at least the first `kept`.
    #[inline(always)]
    pub fn latin_1(&mut self, words: &[u64], kept: usize, length: u64) {
        let (open, words) = (self.open_text(length), &words[..kept.div_ceil(8)]);
        let mut all_bits = 0;
        for (bytes, word) in self.0.spare(size_of_val(words)).as_chunks_mut().0.iter_mut().zip(words) {
            *bytes = word.to_ne_bytes();
            all_bits |= word;
        }
        if all_bits & 0x8080_8080_8080_8080 == 0 {
            self.0.set_len(self.0.len() + kept);
        } else {
            self.units_beyond_ascii(&bytemuck::cast_slice(words)[..kept]);
        }
        self.close(open);
    }

    #[inline(never)]
    fn units_beyond_ascii(&mut self, units: &[u8]) {
        units.iter().for_each(|&unit| self.0.varint(unit.into()));
    }

    /// Writes at most `limit` UTF-16 units of `text`.
    pub fn str(&mut self, text: &str, limit: usize) {
        let length = if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
        let open = self.open_text(length as u64);
        match text.as_bytes() {
            ascii if ascii.len() == length => self.0.put(&ascii[..length.min(limit)]),
            _ => text.encode_utf16().take(limit).for_each(|unit| self.0.varint(unit.into())),
        }
        self.close(open);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        let open = self.open_body(tag::BYTES);
        self.0.put(bytes);
        self.close(open);
    }

    /// Starts an object. The values written until [`Self::close`] are its parts.
    #[inline(always)]
    pub fn open(&mut self, reference: Reference, shape: Shape, size: Size) -> Open {
        let size = match size {
            Size::Exactly(count) => count << 1,
            Size::AtLeast(count) => count << 1 | 1,
        };
        let (start, spare) = (self.0.len(), self.0.spare(SIZE_OFFSET + 8));
        spare[BODY_OFFSET..SIZE_OFFSET].copy_from_slice(&(reference.to_bits() << 8 | u64::from(shape.0)).to_le_bytes());
        spare[SIZE_OFFSET..].copy_from_slice(&size.to_le_bytes());
        self.0.set_len(start + SIZE_OFFSET + SIZE_BYTES);
        Open { start, tag: tag::OBJECT }
    }

    #[inline(always)]
    pub fn close(&mut self, Open { start, tag }: Open) {
        let length = (self.0.len() - start - BODY_OFFSET) as u32;
        self.0.replace(start, &(length << 8 | u32::from(tag)).to_le_bytes());
    }

    /// Takes back an object and its parts.
    pub fn abandon(&mut self, open: Open) {
        self.0.set_len(open.start);
    }

    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Scalar(scalar) => self.scalar(*scalar),
            Value::Text(text) => self.text(&text.units, text.length),
            Value::Bytes(bytes) => self.bytes(bytes),
            Value::Object(object) => {
                let open = self.open(object.reference, object.shape, object.size);
                object.parts.iter().for_each(|part| self.value(part));
                self.close(open);
            }
            Value::Unknown => self.scalar(Scalar::Missing),
        }
    }

    #[inline(always)]
    fn open_text(&mut self, length: u64) -> Open {
        let open = self.open_body(tag::TEXT);
        self.0.varint(length);
        open
    }

    #[inline(always)]
    fn open_body(&mut self, tag: u8) -> Open {
        let start = self.0.len();
        self.0.set_len(start + BODY_OFFSET);
        self.0.spare(0);
        Open { start, tag }
    }
}
