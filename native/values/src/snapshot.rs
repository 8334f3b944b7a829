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
//! parts   | slots | up to 12 values | slots | …      fields; a word of slots has five bits for each value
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
    /// The size says which field names another: see [`Header::naming`]. The detail is one for a mere wrapper.
    Fields,
    /// The same, of a library's small object.
    Value,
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
    const ALL: [Form; 18] = {
        use Form::*;
        [
            Nothing, Text, Enum, Class, Printed, Primitives, Array, Items, Entries, Exception, Fields, Value, Boxed,
            Holder, Optional, Pair, Builder, Literal,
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
    pub const SLOTS_IN_WORD: usize = 64 / Slot::BITS;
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

    /// For fields of which one, as in a header, may say that another is a secret. Both are below 256.
    pub fn naming(self, name: usize, value: usize) -> Self {
        self.sized(Size::Exactly((name << 8 | value) as u64))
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
    pub(crate) contents: Option<Contents<'s>>,
}

impl<'s> Value<'s> {
    /// `words` begin where its copy would.
    #[inline(always)]
    pub fn new(slot: Slot, bits: i64, words: &'s [u64]) -> Self {
        let copy = || words.get(..1 + Header(*words.first()?).bytes().div_ceil(8)).map(Contents);
        Value { bits, contents: if slot.is_object() && Description(bits).is_copied() { copy() } else { None } }
    }

    pub fn bits(self) -> i64 {
        self.bits
    }
}

/// The copy of one object: its header and its body. As one slice, it is passed in registers.
#[derive(Clone, Copy)]
pub(crate) struct Contents<'s>(&'s [u64]);

impl<'s> Contents<'s> {
    #[inline(always)]
    fn header(self) -> u64 {
        self.0.first().copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn body(self) -> &'s [u64] {
        self.0.get(1..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn is(self, form: Form) -> bool {
        self.header() % (1 << Header::DETAIL_SHIFT) == form as u64
    }

    #[inline(always)]
    pub fn form(self) -> Form {
        Form::ALL.get(self.header() as usize % (1 << Header::DETAIL_SHIFT)).copied().unwrap_or(Form::Nothing)
    }

    #[inline(always)]
    pub fn element(self) -> Primitive {
        Primitive::ALL[usize::from(self.header() as u8 >> Header::DETAIL_SHIFT)]
    }

    #[inline(always)]
    pub fn is_utf_16(self) -> bool {
        self.header() as u8 >> Header::DETAIL_SHIFT != 0
    }

    /// Whether fields go by the name of their object, as a container's items do.
    pub fn is_wrapper(self) -> bool {
        self.header() as u8 >> Header::DETAIL_SHIFT != 0
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        ((self.header() & !Header::AT_LEAST) >> Header::SIZE_SHIFT) as usize
    }

    /// See [`Header::naming`].
    #[inline(always)]
    pub fn naming(self) -> Option<(usize, usize)> {
        (self.count() != 0).then(|| (self.count() >> 8, self.count() % 256))
    }

    #[inline(always)]
    pub fn size(self) -> Size {
        let count = self.count() as u64;
        if self.header() & Header::AT_LEAST == 0 { Size::Exactly(count) } else { Size::AtLeast(count) }
    }

    /// No more than `most` items.
    #[inline(always)]
    pub fn memory<T: bytemuck::Pod>(self, most: usize) -> &'s [T] {
        &bytemuck::cast_slice(self.body())[..(Header(self.header()).bytes() / size_of::<T>()).min(most)]
    }

    #[inline(always)]
    pub fn units(self) -> Units<'s> {
        if self.is_utf_16() { Units::Utf16(self.memory(usize::MAX)) } else { Units::Latin1(self.memory(usize::MAX)) }
    }

    #[inline(always)]
    pub fn values(self) -> Values<'s> {
        Values(self.body())
    }

    #[inline(always)]
    pub fn parts(self) -> Parts<'s> {
        Parts { values: self.values(), slots: 0, left_in_word: 0 }
    }
}

#[derive(Clone)]
pub(crate) struct Values<'s>(&'s [u64]);

impl<'s> Values<'s> {
    /// Takes the copy that follows these bits, if there is one.
    #[inline(always)]
    fn finish(&mut self, slot: Slot, bits: i64) -> Value<'s> {
        let value = Value::new(slot, bits, self.0);
        match value.contents {
            Some(copy) => self.0 = &self.0[copy.0.len()..],
            // What follows a copy that is cut short cannot be told from it.
            None if slot.is_object() && Description(bits).is_copied() => self.0 = &[],
            None => {}
        }
        value
    }
}

impl<'s> Iterator for Values<'s> {
    type Item = Value<'s>;

    #[inline(always)]
    fn next(&mut self) -> Option<Value<'s>> {
        let bits = *self.0.split_off_first()?;
        Some(self.finish(Slot::Object, bits as i64))
    }
}

#[derive(Clone)]
pub(crate) struct Parts<'s> {
    values: Values<'s>,
    slots: u64,
    left_in_word: usize,
}

impl<'s> Parts<'s> {
    /// The next part's slot in the low bits of a number, and its bits. If it may have a copy, [`Self::finish`] must follow.
    #[inline(always)]
    pub fn begin(&mut self) -> Option<(u32, i64)> {
        if self.left_in_word == 0 {
            (self.slots, self.left_in_word) = (*self.values.0.split_off_first()?, Header::SLOTS_IN_WORD);
        }
        let number = self.slots as u32;
        (self.slots, self.left_in_word) = (self.slots >> Slot::BITS, self.left_in_word - 1);
        Some((number, *self.values.0.split_off_first()? as i64))
    }

    #[inline(always)]
    pub fn finish(&mut self, number: u32, bits: i64) -> (Slot, Value<'s>) {
        let slot = Slot::numbered(number);
        (slot, self.values.finish(slot, bits))
    }
}

impl<'s> Iterator for Parts<'s> {
    type Item = (Slot, Value<'s>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (number, bits) = self.begin()?;
        Some(self.finish(number, bits))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Units<'s> {
    Latin1(&'s [u8]),
    Utf16(&'s [u16]),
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
