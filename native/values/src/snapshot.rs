//! The layout of a snapshot: what a value held at one moment, in words of 64 bits. It says all that the encoder needs.
//!
//! ```text
//! value   | a primitive's bits, or a description | a copy, if the description says so |
//! copy    | header | body |
//!
//!          63        62     32 31               8 7      5 4    0
//! header  | at least | size    | the body's bytes | detail | form |
//!
//! memory  | bytes, padded |                          text, and arrays of primitives
//! values  | value | value | …                        items; keys and values in turn; an exception's parts
//! parts   | slots | up to 16 values | slots | …      fields; a word of slots has four bits for each value
//! ```

use calltape_format::value::Size;
use calltape_names::Primitive;

use crate::{Description, Slot};

/// What a copy's body is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Form {
    /// The object is not laid out as its reader expects, or lies too deep. It is recorded by identity.
    Nothing,

    // Memory. The size is the whole length. The detail is an array's `Primitive`, and for text one if that is UTF-16.
    Text,
    /// The constant's name.
    Enum,
    /// What `Class.getName` gives, or the name in source code.
    Class,
    /// What `toString` gave.
    Printed,
    Primitives,

    // Values. The size is how many items there are in all.
    Array,
    Items,
    Entries,
    /// Those of `calltape_format::value::ExceptionParts`.
    Exception,

    // Parts.
    Fields,
    Boxed,
    Holder,
    /// Whether it is present, if that is not told by null; then the value.
    Optional,
    /// The first may be the name of a secret.
    Pair,
    /// A string builder's count and array; then, for an array of bytes, whether those are UTF-16.
    Builder,
    /// The size is the number of a `Literal`.
    Literal,
}

impl Form {
    /// By their numbers.
    const ALL: [Form; 17] = {
        use Form::*;
        [
            Nothing, Text, Enum, Class, Printed, Primitives, Array, Items, Entries, Exception, Fields, Boxed, Holder,
            Optional, Pair, Builder, Literal,
        ]
    };
}

#[derive(Clone, Copy)]
pub struct Header(pub u64);

impl Header {
    pub const DETAIL_SHIFT: u32 = 5;
    pub const BYTES_SHIFT: u32 = 8;
    pub const SIZE_SHIFT: u32 = 32;
    /// The values that one word has the slots of.
    pub const SLOTS_IN_WORD: usize = 16;
    const AT_LEAST: u64 = 1 << 63;

    pub const fn new(form: Form, detail: u8) -> Self {
        Header(form as u64 | (detail as u64) << Self::DETAIL_SHIFT)
    }

    pub fn sized(self, size: Size) -> Self {
        let (count, flag) = match size {
            Size::Exactly(count) if count <= i32::MAX as u64 => (count, 0),
            Size::Exactly(count) | Size::AtLeast(count) => (count.min(i32::MAX as u64), Self::AT_LEAST),
        };
        Header(self.0 | count << Self::SIZE_SHIFT | flag)
    }

    #[inline(always)]
    fn bytes(self) -> usize {
        (self.0 as u32 >> Self::BYTES_SHIFT) as usize
    }
}

/// A value within a snapshot.
#[derive(Clone, Copy)]
pub struct Value<'s> {
    pub(crate) bits: i64,
    /// Its copy and what follows that. Empty if it has none.
    words: &'s [u64],
}

impl<'s> Value<'s> {
    /// `words` begin where its copy would.
    #[inline(always)]
    pub fn new(slot: Slot, bits: i64, words: &'s [u64]) -> Self {
        Value { bits, words: if slot.is_object() && Description(bits).is_copied() { words } else { &[] } }
    }

    #[inline(always)]
    pub(crate) fn contents(self) -> Option<Contents<'s>> {
        let (&header, rest) = self.words.split_first()?;
        Some(Contents { header: Header(header), body: rest.get(..Header(header).bytes().div_ceil(8))? })
    }
}

/// The copy of one object.
#[derive(Clone, Copy)]
pub(crate) struct Contents<'s> {
    header: Header,
    body: &'s [u64],
}

pub(crate) enum Units<'s> {
    Latin1(&'s [u8]),
    Utf16(&'s [u16]),
}

impl<'s> Contents<'s> {
    #[inline(always)]
    pub fn form(self) -> Form {
        Form::ALL.get(self.header.0 as usize % (1 << Header::DETAIL_SHIFT)).copied().unwrap_or(Form::Nothing)
    }

    #[inline(always)]
    pub fn element(self) -> Primitive {
        Primitive::ALL[usize::from(self.header.0 as u8 >> Header::DETAIL_SHIFT)]
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        ((self.header.0 & !Header::AT_LEAST) >> Header::SIZE_SHIFT) as usize
    }

    #[inline(always)]
    pub fn size(self) -> Size {
        let count = self.count() as u64;
        if self.header.0 & Header::AT_LEAST == 0 { Size::Exactly(count) } else { Size::AtLeast(count) }
    }

    /// No more than `most` items.
    #[inline(always)]
    pub fn memory<T: bytemuck::Pod>(self, most: usize) -> &'s [T] {
        let items: &[T] = bytemuck::cast_slice(self.body);
        &items[..(self.header.bytes() / size_of::<T>()).min(most).min(items.len())]
    }

    #[inline(always)]
    pub fn units(self, most: usize) -> Units<'s> {
        match self.header.0 as u8 >> Header::DETAIL_SHIFT {
            0 => Units::Latin1(self.memory(most)),
            _ => Units::Utf16(self.memory(most)),
        }
    }

    /// For a body of values.
    #[inline(always)]
    pub fn next(&mut self) -> Option<Value<'s>> {
        self.next_in(Slot::Object)
    }

    #[inline(always)]
    fn next_in(&mut self, slot: Slot) -> Option<Value<'s>> {
        let value = Value::new(slot, *self.body.split_off_first()? as i64, self.body);
        if let Some(&header) = value.words.first() {
            self.body = self.body.get(1 + Header(header).bytes().div_ceil(8)..)?;
        }
        Some(value)
    }

    #[inline(always)]
    pub fn parts(self) -> Parts<'s> {
        Parts { contents: self, slots: 0, taken: 0 }
    }
}

#[derive(Clone)]
pub(crate) struct Parts<'s> {
    contents: Contents<'s>,
    slots: u64,
    taken: usize,
}

impl<'s> Iterator for Parts<'s> {
    type Item = (Slot, Value<'s>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.taken.is_multiple_of(Header::SLOTS_IN_WORD) {
            self.slots = *self.contents.body.split_off_first()?;
        }
        let slot = Slot::numbered(self.slots as u32);
        (self.slots, self.taken) = (self.slots >> Slot::BITS, self.taken + 1);
        Some((slot, self.contents.next_in(slot)?))
    }
}

impl Units<'_> {
    pub fn len(&self) -> usize {
        match self {
            Units::Latin1(units) => units.len(),
            Units::Utf16(units) => units.len(),
        }
    }

    pub fn text(&self) -> String {
        match self {
            Units::Latin1(units) => units.iter().map(|&unit| char::from(unit)).collect(),
            Units::Utf16(units) => String::from_utf16_lossy(units),
        }
    }
}
