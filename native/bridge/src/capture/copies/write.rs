//! Writes copied values just as the readers that use JNI write live ones. It calls nothing of the JVM's.

use calltape_format::ring::Draft;
use calltape_format::value::{Scalar, Shape, Size, ValueWriter};

use super::{Contents, Loaded};
use crate::capture::limits::{EVENT_BYTES, Level};
use crate::capture::objects::{MAX_KEY, MAX_NAME, with_parts};
use crate::capture::types::{Plan, Reader};
use crate::capture::{Description, Slot};
use crate::jvm::Primitive;
use crate::session::Session;

/// The `coder` of a string with one byte for each character.
const LATIN_1: usize = 0;

#[derive(Clone, Copy)]
pub struct CopyWriter(pub &'static Session);

impl CopyWriter {
    /// Drafts an event's value. If the copy lacks a part of it, this drafts and returns nothing.
    #[inline(always)]
    pub fn record(self, draft: &mut Draft, slot: Slot, value: Loaded<'_>) -> Option<()> {
        if let Some(copy) = value.copy() {
            return draft.try_value(|out| self.write_contents(out, slot, Description(value.bits), copy, Level::TOP));
        }
        if slot != Slot::Void {
            draft.scalar(slot.plain(value.bits)?);
        }
        Some(())
    }

    /// Writes exactly one value. If the copy lacks a part of it, this writes and returns nothing.
    #[inline(always)]
    pub(in crate::capture) fn write(
        self,
        out: &mut ValueWriter<'_>,
        slot: Slot,
        value: Loaded<'_>,
        level: Level,
    ) -> Option<()> {
        match value.copy() {
            Some(copy) => self.write_contents(out, slot, Description(value.bits), copy, level)?,
            None => out.scalar(slot.plain(value.bits)?),
        }
        Some(())
    }

    /// Nothing if the copy does not tell.
    #[inline(never)]
    pub fn is_secret_key(self, key: Loaded<'_>) -> Option<bool> {
        let Some(length) = Description(key.bits).string_length().filter(|length| *length <= MAX_KEY) else {
            return Some(false);
        };
        let (copy, secrets) = (key.copy()?, &self.0.options.secrets);
        Some(match copy.size {
            LATIN_1 => secrets.matches_key::<u8>(copy.memory(length)?),
            _ => secrets.matches_key::<u16>(copy.memory(length)?),
        })
    }

    #[inline(always)]
    fn write_contents(
        self,
        out: &mut ValueWriter<'_>,
        slot: Slot,
        object: Description,
        copy: Contents<'_>,
        level: Level,
    ) -> Option<()> {
        (out.0.len() < EVENT_BYTES).then_some(())?;
        let (types, id) = (&self.0.types, object.reference().type_id);
        match object.string_length() {
            length if slot == Slot::SecretObject && (length.is_some() || types.with(id, Plan::may_hold_secret)) => {
                out.scalar(Scalar::Redacted);
            }
            Some(length) => write_string(out, copy, length.min(self.0.limits.text_in(slot)), length)?,
            None => types.with(id, |plan| self.write_object(out, plan, object, copy, level))?,
        }
        Some(())
    }

    #[inline(never)]
    fn write_object(
        self,
        out: &mut ValueWriter<'_>,
        plan: &Plan,
        object: Description,
        mut copy: Contents<'_>,
        level: Level,
    ) -> Option<()> {
        let limits = &self.0.limits;
        match level.may_open().then_some(&plan.reader)? {
            Reader::Boxed(primitive) => with_parts(out, object, Shape::BOXED, |out| {
                out.scalar(primitive.scalar(copy.next_value(Slot::Long)?.bits));
                Some(Size::NONE)
            }),
            Reader::Enum(names) => with_parts(out, object, Shape::ENUM, |out| {
                out.0.extend_from_slice(names.get(copy.next_value(Slot::Int)?.bits as usize)?.get()?);
                Some(Size::NONE)
            }),
            Reader::Class => {
                with_parts(out, object, Shape::CLASS, |out| write_class_name(out, copy.next_value(Slot::Object)?))
            }
            Reader::Array(Some(element)) => with_parts(out, object, Shape::ITEMS, |out| {
                let kept = level.window(limits, limits.most_of(*element)).within(copy.size).len();
                write_primitives(out, *element, copy, kept)
            }),
            Reader::Array(None) => self.write_items(out, object, copy, limits.array_items, level),
            Reader::Collection(_) => self.write_items(out, object, copy, limits.collection_items, level),
            Reader::Fields => match level.in_field(limits) {
                Some(level) => with_parts(out, object, Shape::FIELDS, |out| {
                    for field in plan.shown_fields() {
                        self.write(out, field.slot, copy.next_value(field.slot)?, level)?;
                    }
                    Some(Size::NONE)
                }),
                None => {
                    out.scalar(Scalar::Reference(object.reference()));
                    Some(())
                }
            },
            _ => None,
        }
    }

    #[inline(always)]
    fn write_items(
        self,
        out: &mut ValueWriter<'_>,
        object: Description,
        mut copy: Contents<'_>,
        most: usize,
        level: Level,
    ) -> Option<()> {
        with_parts(out, object, Shape::ITEMS, |out| {
            for _ in level.window(&self.0.limits, most).within(copy.size) {
                self.write(out, Slot::Object, copy.next_value(Slot::Object)?, level.in_container())?;
            }
            Some(Size::Exactly(copy.size as u64))
        })
    }
}

#[inline(never)]
fn write_string(out: &mut ValueWriter<'_>, copy: Contents<'_>, kept: usize, length: usize) -> Option<()> {
    match copy.size {
        LATIN_1 => out.latin_1(copy.memory(kept)?, length as u64),
        _ => out.text(copy.memory(kept)?, length as u64),
    }
    Some(())
}

/// Arrays, lambdas and hidden classes go by other names than `Class.getName` gives, which is null until it is called.
fn write_class_name(out: &mut ValueWriter<'_>, name: Loaded<'_>) -> Option<Size> {
    let length = Description(name.bits).string_length().filter(|length| *length <= MAX_NAME)?;
    let name: &[u8] = name.copy().filter(|copy| copy.size == LATIN_1)?.memory(length)?;
    let is_special = name.iter().any(|byte| matches!(byte, b'[' | b'/')) || name.windows(3).any(|it| it == b"$$L");
    (!is_special).then(|| out.latin_1(name, length as u64))?;
    Some(Size::NONE)
}

fn write_primitives(out: &mut ValueWriter<'_>, element: Primitive, copy: Contents<'_>, kept: usize) -> Option<Size> {
    fn write_all<T: Copy + Into<i64>>(out: &mut ValueWriter<'_>, element: Primitive, items: &[T]) {
        items.iter().for_each(|&item| out.scalar(element.scalar(item.into())));
    }
    match element {
        Primitive::Byte => out.bytes(copy.memory(kept)?),
        Primitive::Char => out.text(copy.memory(kept)?, copy.size as u64),
        Primitive::Boolean => write_all::<u8>(out, element, copy.memory(kept)?),
        Primitive::Short => write_all::<i16>(out, element, copy.memory(kept)?),
        Primitive::Int | Primitive::Float => write_all::<i32>(out, element, copy.memory(kept)?),
        Primitive::Long | Primitive::Double => write_all::<i64>(out, element, copy.memory(kept)?),
    }
    Some(Size::Exactly(copy.size as u64))
}
