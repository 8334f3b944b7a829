//! Takes a literal's parts in turn.

use crate::snapshot::{Contents, Parts};
use crate::{Form, Slot, Value};

/// Makes the text of a literal within another.
pub type Inner = fn(Contents<'_>) -> Option<String>;

pub struct Reading<'s> {
    parts: Parts<'s>,
    inner: Inner,
}

impl<'s> Reading<'s> {
    pub fn of(literal: Contents<'s>, inner: Inner) -> Self {
        Reading { parts: literal.parts(), inner }
    }

    pub fn part(&mut self) -> Option<(Slot, Value<'s>)> {
        self.parts.next()
    }

    pub fn value(&mut self) -> Option<Value<'s>> {
        self.part().map(|(_, value)| value)
    }

    pub fn numbers<const N: usize>(&mut self) -> Option<[i64; N]> {
        let mut numbers = [0; N];
        for number in &mut numbers {
            *number = self.value()?.bits;
        }
        Some(numbers)
    }

    pub fn text(&mut self) -> Option<String> {
        self.value().and_then(|value| self.text_of(value))
    }

    /// For a part that may be null or absent. Nothing if it is there but was not read.
    pub fn text_if_any(&mut self) -> Option<Option<String>> {
        self.value().filter(|part| part.bits != 0).map_or(Some(None), |part| self.text_of(part).map(Some))
    }

    pub fn texts_if_any<const N: usize>(&mut self) -> Option<[Option<String>; N]> {
        (0..N).map(|_| self.text_if_any()).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// The parts of the next part.
    pub fn inner(&mut self) -> Option<Self> {
        Some(Reading::of(self.value()?.contents?, self.inner))
    }

    /// All the items of an array of primitives.
    pub fn array<T: bytemuck::Pod>(&mut self) -> Option<&'s [T]> {
        let array = self.value()?.contents?;
        Some(array.memory(usize::MAX)).filter(|items| items.len() == array.count())
    }

    /// Nothing for a text that was cut, since the whole would then read as another value.
    pub fn text_of(&self, value: Value<'_>) -> Option<String> {
        let copy = value.contents?;
        match copy.form() {
            Form::Text | Form::Printed if copy.units().len() == copy.count() => Some(copy.units().text()),
            Form::Literal => (self.inner)(copy),
            _ => None,
        }
    }
}

/// Nothing for a part that is absent.
pub fn between(before: &str, part: Option<String>, after: &str) -> String {
    part.map(|part| format!("{before}{part}{after}")).unwrap_or_default()
}
