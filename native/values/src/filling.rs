//! Fills a snapshot from Rust, as the probe's `Snapshot` does from Java.

use calltape_format::value::Size;
use calltape_names::Primitive;

use crate::{Description, Form, Header, Slot, Value};

#[derive(Default)]
pub struct Snapshot(Vec<u64>);

/// A copy whose body is being filled.
#[must_use = "an open copy must be closed"]
pub struct OpenCopy {
    header_at: usize,
    slots_at: usize,
    parts: usize,
}

impl Snapshot {
    pub const fn new() -> Self {
        Snapshot(Vec::new())
    }

    /// It gives back the memory that an unusually large value took.
    pub fn clear(&mut self) {
        const USUAL_WORDS: usize = 1024;
        self.0.clear();
        self.0.shrink_to(USUAL_WORDS);
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    /// The first.
    pub fn value(&self, slot: Slot) -> Value<'_> {
        self.value_at(0, slot)
    }

    /// The one that begins at this word.
    pub fn value_at(&self, index: usize, slot: Slot) -> Value<'_> {
        let (bits, words) = self.0[index..].split_first().unwrap_or((&0, &[]));
        Value::new(slot, *bits as i64, words)
    }

    /// Begins a value: a primitive, or an object that has no copy so far.
    pub fn push(&mut self, bits: i64) {
        self.0.push(bits as u64);
    }

    /// Begins the copy of the object that was pushed last.
    pub fn open(&mut self) -> OpenCopy {
        self.0.push(0);
        OpenCopy { header_at: self.0.len() - 1, slots_at: 0, parts: 0 }
    }

    /// Announces the next value of a body of parts.
    pub fn part(&mut self, copy: &mut OpenCopy, slot: Slot) {
        let index = copy.parts % Header::SLOTS_IN_WORD;
        if index == 0 {
            copy.slots_at = self.0.len();
            self.0.push(0);
        }
        self.0[copy.slots_at] |= (slot as u64) << (Slot::BITS * index);
        copy.parts += 1;
    }

    pub fn close(&mut self, copy: OpenCopy, header: Header) {
        let bytes = size_of_val(&self.0[copy.header_at + 1..]);
        self.close_with(copy, header, bytes);
    }

    fn close_with(&mut self, copy: OpenCopy, header: Header, bytes: usize) {
        self.0[copy.header_at - 1] |= Description::COPIED as u64;
        self.0[copy.header_at] = header.0 | (bytes as u64) << Header::BYTES_SHIFT;
    }

    /// Gives the object that was pushed last a copy of so many bytes.
    pub fn memory(&mut self, header: Header, bytes: usize, fill: impl FnOnce(&mut [u64])) {
        let copy = self.open();
        self.0.resize(self.0.len() + bytes.div_ceil(8), 0);
        fill(&mut self.0[copy.header_at + 1..]);
        self.close_with(copy, header, bytes);
    }

    /// The same for the first `kept` items of an array.
    pub fn primitives(&mut self, element: Primitive, length: usize, kept: usize, fill: impl FnOnce(&mut [u64])) {
        let header = Header::new(Form::Primitives, element as u8).sized(Size::Exactly(length as u64));
        self.memory(header, kept * element.size(), fill);
    }

    /// The same for the first `kept` UTF-16 units of a text.
    pub fn units(&mut self, form: Form, length: usize, kept: usize, fill: impl FnOnce(&mut [u16])) {
        let header = Header::new(form, 1).sized(Size::Exactly(length as u64));
        self.memory(header, 2 * kept, |words| fill(&mut bytemuck::cast_slice_mut(words)[..kept]));
    }

    pub fn text(&mut self, form: Form, text: &str) {
        let length = text.encode_utf16().count();
        self.units(form, length, length, |units| {
            units.iter_mut().zip(text.encode_utf16()).for_each(|(to, it)| *to = it)
        });
    }
}
