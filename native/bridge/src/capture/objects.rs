//! Writes a value by the reader that its class's plan names, and has the readers that need no file of their own.
//!
//! A reader returns nothing if the object is not laid out as it expects. The object is then written by identity.

use std::sync::OnceLock;

use calltape_format::value::{Scalar, Shape, Size, ValueWriter};

use super::copies::{Contents, CopyWriter};
use super::limits::{EVENT_BYTES, Level};
use super::types::{Plan, Reader};
use super::{Capture, Description, Operand, Slot};
use crate::jvm::{FieldValue, Instance, JavaString, Object};

pub(super) const MAX_NAME: usize = 1000;
/// A longer string is data, not the name of a secret.
pub(super) const MAX_KEY: usize = 100;

impl<'a> Capture<'a> {
    /// Writes exactly one value.
    #[inline]
    pub(super) fn write(&mut self, out: &mut ValueWriter<'_>, slot: Slot, value: Operand<'a>, level: Level) {
        if let Some(scalar) = slot.plain(value.bits()) {
            out.scalar(scalar);
        } else if slot == Slot::SecretObject && self.plan_of(value).is_none_or(Plan::may_hold_secret) {
            out.scalar(Scalar::Redacted);
        } else if let Some(string) = value.string() {
            self.write_string(out, string, self.session.limits.text_in(slot));
        } else if self.write_object(out, value, level).is_none() {
            out.scalar(Scalar::Reference(value.description().reference()));
        }
    }

    /// Writes an object that was found inside another.
    pub(super) fn write_found(
        &mut self,
        out: &mut ValueWriter<'_>,
        slot: Slot,
        found: Option<Object<'a>>,
        level: Level,
    ) {
        match self.describe(found) {
            Some(value) => self.write(out, slot, value, level),
            None => out.scalar(Scalar::Missing),
        }
    }

    #[inline]
    pub(super) fn write_string(&self, out: &mut ValueWriter<'_>, string: JavaString<'a>, limit: usize) {
        string.with_units(self.env, text_room(out, limit), |units| out.text(units, string.len() as u64));
    }

    /// Takes a step, unless the event is full.
    pub(super) fn make_room(&mut self, out: &ValueWriter<'_>) -> Option<()> {
        (out.0.len() < EVENT_BYTES).then(|| self.step())?
    }

    pub fn is_secret_key(&self, key: Operand<'_>) -> bool {
        let key = key.string().filter(|key| key.len() <= MAX_KEY);
        key.is_some_and(|key| {
            key.with_units(self.env, MAX_KEY, |units| self.session.options.secrets.matches_key(units))
        })
    }

    #[inline(never)]
    fn write_object(&mut self, out: &mut ValueWriter<'_>, value: Operand<'a>, level: Level) -> Option<()> {
        let (plan, object) = (self.plan_of(value)?, self.instance_of(value)?);
        level.may_open().then(|| self.make_room(out))??;
        let limits = &self.session.limits;
        match &plan.reader {
            Reader::Opaque => None,
            Reader::Boxed(_) => with_parts(out, value, Shape::BOXED, |out| {
                let FieldValue::Primitive(primitive, bits) = object.field("value")?.1 else { return None };
                out.scalar(primitive.scalar(bits));
                Some(Size::NONE)
            }),
            Reader::Enum(names) => with_parts(out, value, Shape::ENUM, |out| write_constant(out, object, names)),
            Reader::Class => with_parts(out, value, Shape::CLASS, |out| {
                let class = self.session.known.as_class(self.env, object.object)?;
                out.str(&self.session.inspector.class_name(self.env, class)?, MAX_NAME);
                Some(Size::NONE)
            }),
            Reader::Array(_) => with_parts(out, value, Shape::ITEMS, |out| self.write_array(out, value, level)),
            Reader::Collection(walk) => self.write_collection(out, value, Some(*walk), level),
            Reader::Iterated => self.write_collection(out, value, None, level),
            Reader::Literal(literal) => with_parts(out, value, Shape::LITERAL, |out| {
                self.expect_locals();
                out.str(&(literal.text)(self, object)?, text_room(out, limits.text.max(MAX_NAME)));
                Some(Size::NONE)
            }),
            Reader::Holder(holder) => {
                with_parts(out, value, holder.shape, |out| (holder.write)(self, out, object, level))
            }
            Reader::Exception { .. } => {
                with_parts(out, value, Shape::EXCEPTION, |out| self.write_exception(out, value, level))
            }
            Reader::Fields => self.write_fields(out, value, None, level),
            Reader::Printed => with_parts(out, value, Shape::PRINTED, |out| {
                self.expect_locals();
                self.write_string(out, self.session.known.to_string.string(self.env, object.object)?, limits.text);
                Some(Size::NONE)
            }),
        }
    }

    /// Returns nothing beyond `record-fields.depth`. It reads only those fields that `copy` lacks.
    pub(super) fn write_fields(
        &mut self,
        out: &mut ValueWriter<'_>,
        value: Operand<'a>,
        mut copy: Option<Contents<'_>>,
        level: Level,
    ) -> Option<()> {
        let (plan, copies) = (self.plan_of(value)?, CopyWriter(self.session));
        let (object, level) = (self.instance_of(value)?, level.in_field(&self.session.limits)?);
        self.expect_locals();
        with_parts(out, value, Shape::FIELDS, |out| {
            for field in plan.shown_fields() {
                if self.make_room(out).is_none() {
                    break;
                }
                let copied = copy.as_mut().and_then(|copy| copy.next_value(field.slot));
                if copied.and_then(|copied| copies.write(out, field.slot, copied, level)).is_some() {
                    continue;
                }
                match self.operand_of(object.read(field.index)) {
                    Some(value) => self.write(out, field.slot, value, level),
                    None => out.scalar(Scalar::Missing),
                }
            }
            Some(Size::NONE)
        })
    }
}

/// Writes an object whose parts `parts` writes, or nothing at all if that returns nothing.
#[inline(always)]
pub(super) fn with_parts(
    out: &mut ValueWriter<'_>,
    object: impl Into<Description>,
    shape: Shape,
    parts: impl FnOnce(&mut ValueWriter<'_>) -> Option<Size>,
) -> Option<()> {
    let open = out.open(object.into().reference(), shape);
    let Some(size) = parts(out) else {
        out.abandon(open);
        return None;
    };
    out.close(open, size);
    Some(())
}

/// How many characters may still be written: `limit`, unless the event is nearly full. One takes three bytes at most.
#[inline]
pub(super) fn text_room(out: &ValueWriter<'_>, limit: usize) -> usize {
    limit.min(EVENT_BYTES.saturating_sub(out.0.len()) / 3)
}

fn write_constant(out: &mut ValueWriter<'_>, constant: Instance<'_>, names: &[OnceLock<Vec<u8>>]) -> Option<Size> {
    let cached = names.get(constant.count("ordinal")?);
    if let Some(name) = cached.and_then(OnceLock::get) {
        out.0.extend_from_slice(name);
    } else {
        let start = out.0.len();
        constant.string("name")?.with_units(constant.env, MAX_NAME, |name| out.text(name, name.len() as u64));
        cached.map(|cached| cached.set(out.0[start..].to_vec()));
    }
    Some(Size::NONE)
}
