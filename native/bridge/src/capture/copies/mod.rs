//! Values that the probe has copied just before the event, since loads cost ten times less in Java than through JNI.
//!
//! ```text
//! value   | a primitive's bits, or a description | a copy, if the description says so |
//! copy    | header | bytes, padded; or values |
//!
//!          63         32 31        16 15          0
//! header  | size        | kept       | words       |   kept counts the bytes or values; words includes the header
//! ```
//!
//! A string's size is its coder. The probe only loads: [`write`] applies the limits and hides the secrets, and where a
//! copy lacks what that needs, the value is read through JNI.

mod loads;
#[allow(unsafe_code)]
mod slate;
mod write;

pub use loads::{loads_of, loads_of_strings};
pub use slate::Slate;
pub use write::CopyWriter;

use super::{Description, Slot};

/// A value as the probe has left it.
#[derive(Clone, Copy)]
pub struct Loaded<'s> {
    pub bits: i64,
    /// Its copy and what follows. Empty unless it is an object whose description says that it has one.
    words: &'s [u64],
}

/// The copy of one object.
#[derive(Clone, Copy)]
pub struct Contents<'s> {
    size: usize,
    kept: usize,
    rest: &'s [u64],
}

impl<'s> Loaded<'s> {
    #[inline(always)]
    fn new(slot: Slot, bits: i64, words: &'s [u64]) -> Self {
        Loaded { bits, words: if slot.is_object() && Description(bits).is_copied() { words } else { &[] } }
    }

    /// An event's value at `position`.
    #[inline(always)]
    pub fn on(slate: Option<&'s Slate>, position: usize, slot: Slot, bits: i64) -> Self {
        Loaded::new(slot, bits, slate.map_or(&[], |slate| slate.region(position)))
    }

    #[inline(always)]
    pub fn copy(self) -> Option<Contents<'s>> {
        let header = *self.words.first()?;
        let rest = self.words.get(1..usize::from(header as u16))?;
        Some(Contents { size: (header >> 32) as usize, kept: usize::from((header >> 16) as u16), rest })
    }
}

impl<'s> Contents<'s> {
    /// Takes the next field or item.
    #[inline(always)]
    pub fn next_value(&mut self, slot: Slot) -> Option<Loaded<'s>> {
        let value = Loaded::new(slot, *self.rest.split_off_first()? as i64, self.rest);
        self.rest = self.rest.get(value.words.first().map_or(0, |header| usize::from(*header as u16))..)?;
        Some(value)
    }

    /// The first `count` items of a string or an array.
    #[inline(always)]
    fn memory<T: bytemuck::Pod>(self, count: usize) -> Option<&'s [T]> {
        bytemuck::cast_slice(self.rest).get(..count).filter(|items| size_of_val(*items) <= self.kept)
    }
}
