//! Arrays of every type.

use calltape_format::value::{Size, ValueWriter};

use super::description::Array;
use super::limits::Level;
use super::objects::text_room;
use super::{Capture, Operand, Slot};
use crate::jvm::Primitive;

impl<'a> Capture<'a> {
    pub(super) fn write_array(&mut self, out: &mut ValueWriter<'_>, value: Operand<'a>, level: Level) -> Option<Size> {
        let limits = &self.session.limits;
        let (items, text) =
            (level.window(limits, limits.array_items), level.window(limits, text_room(out, limits.array_text)));
        let length = match self.array_of(value)? {
            Array::Objects(array) => {
                for index in items.within(array.len()) {
                    if self.make_room(out).is_none() {
                        break;
                    }
                    self.expect_locals();
                    self.write_found(out, Slot::Object, array.get(index), level.in_container());
                }
                array.len()
            }
            Array::Primitives(array) => {
                match array.element {
                    Primitive::Byte => out.bytes(&array.bytes(text.within(array.len()))?),
                    Primitive::Char => out.text(&array.chars(text.within(array.len()))?, array.len() as u64),
                    element => array
                        .bits(items.within(array.len()))
                        .into_iter()
                        .for_each(|bits| out.scalar(element.scalar(bits))),
                }
                array.len()
            }
        };
        Some(Size::Exactly(length as u64))
    }
}
