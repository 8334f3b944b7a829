//! Writes one value of an event, with all that it holds.

use std::cell::Cell;

use calltape_format::value::{Scalar, Shape, Size, ValueWriter};
use calltape_names::Primitive;
use calltape_secrets::{Secrecy, SecretParameters};

use crate::limits::{EVENT_BYTES, LOOKAHEAD, Level, Limits};
use crate::literals::{literal_of, literal_start, sole_string};
use crate::snapshot::{Contents, Values};
use crate::texts::{Start, Texts, number_of_parameter, text_room, write_as_it_is, write_class_name};
use crate::{Description, Form, Slot, Value};

pub(crate) struct Writing<'e> {
    pub limits: &'e Limits,
    pub texts: Texts<'e>,
    pub identities: Cell<Identities>,
}

/// Those of strings. A snapshot has them only on demand, since taking one costs more than all else about a string.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Identities {
    /// There will be no others than the snapshot has.
    Final,
    Obtainable,
    /// What has been written is to be thrown away.
    Wanted,
}

impl Writing<'_> {
    /// Takes the secrecy of all the values too. A batch is a list of such arrays, or has such maps.
    pub fn write_parameters(
        &self,
        out: &mut ValueWriter,
        values: Value<'_>,
        (secrecy, secrets): (Secrecy, &SecretParameters),
        level: Level,
    ) {
        let Some(copy) = values.contents.filter(|it| matches!(it.form(), Form::Array | Form::Items | Form::Entries))
        else {
            self.write(out, Slot::SecretObject, values, level);
            return;
        };
        let is_row = |row: Contents<'_>| {
            copy.is(Form::Items) && row.is(Form::Array) || secrets.have_names() && row.is(Form::Entries)
        };
        let shape = if copy.is(Form::Entries) { Shape::ENTRIES } else { Shape::ITEMS };
        let open = out.open(Description(values.bits).reference(), shape, copy.size());
        if copy.is(Form::Entries) {
            let of_name = |name| number_of_parameter(name).map_or(Secrecy::Whole, |it| secrets.of_number(it));
            self.write_entries(out, copy, secrecy, of_name, level);
        } else if level.is_top() && copy.values().all(|row| row.contents.is_some_and(is_row)) {
            let rows = copy.values().take(self.limits.collection_items);
            rows.for_each(|row| self.write_parameters(out, row, (secrecy, secrets), level.in_container()));
        } else {
            self.write_items(out, copy, secrecy, |number| secrets.of_number(number), level);
        }
        out.close(open);
    }

    /// Writes exactly one value, and returns whether that may be the name of a secret. The commonest forms have functions
    /// of their own, which save few registers.
    #[inline(always)]
    pub fn write(&self, out: &mut ValueWriter, slot: Slot, value: Value<'_>, level: Level) -> bool {
        let (object, secrecy) = (Description(value.bits), slot.secrecy());
        let Some(copy) = value.contents else {
            write_scalar(out, slot, value.bits);
            return object.is_string();
        };
        match copy {
            _ if secrecy != Secrecy::None && is_hidden(copy, secrecy) => {
                self.texts.remember(copy, secrecy, move || self.identity_of(object));
                out.scalar(Scalar::Redacted);
            }
            _ if copy.is(Form::Text) => {
                return self.texts.string(out, copy, self.limits.text_in(slot), move || self.identity_of(object));
            }
            _ if !level.may_open() || !has_room(out) => write_identity(out, object),
            _ if copy.is(Form::Fields) => self.write_fields(out, object, copy, secrecy, level.in_field(self.limits)),
            _ if copy.is(Form::Array) || copy.is(Form::Items) => {
                let open = out.open(object.reference(), Shape::ITEMS, copy.size());
                if !copy.body().is_empty() {
                    self.write_items(out, copy, secrecy, |_| Secrecy::None, level);
                }
                out.close(open);
            }
            _ => self.write_other(out, object, copy, secrecy, level),
        }
        secrecy != Secrecy::None || copy.is(Form::Enum)
    }

    /// Nothing if the value has to be read again for it.
    fn identity_of(&self, string: Description) -> Option<u32> {
        if self.identities.get() == Identities::Final {
            return Some(string.reference().identity);
        }
        self.identities.set(Identities::Wanted);
        None
    }

    #[inline(never)]
    fn write_fields(
        &self,
        out: &mut ValueWriter,
        object: Description,
        copy: Contents<'_>,
        secrecy: Secrecy,
        level: Option<Level>,
    ) {
        let Some(level) = level else { return write_identity(out, object) };
        let (open, mut parts) = (out.open(object.reference(), Shape::FIELDS, Size::NONE), copy.parts());
        if copy.naming().is_some() || secrecy != Secrecy::None && copy.is_wrapper() {
            self.write_fields_with_secrets(out, copy, secrecy, level);
            return out.close(open);
        }
        while let Some((number, bits)) = parts.begin().filter(|_| has_room(out)) {
            if out.try_plain(Slot::recipe(number), bits).is_none() {
                let (slot, field) = parts.finish(number, bits);
                self.write(out, slot, field, level);
            }
        }
        out.close(open);
    }

    /// For fields that may be secrets whatever their own names are.
    #[inline(never)]
    fn write_fields_with_secrets(&self, out: &mut ValueWriter, copy: Contents<'_>, secrecy: Secrecy, level: Level) {
        let under = |name| copy.parts().nth(name).map_or(Secrecy::Whole, |(_, name)| self.texts.secrecy_under(name));
        for (index, (slot, field)) in copy.parts().enumerate() {
            let secrecy = match copy.naming() {
                Some((name, value)) if index == value => secrecy.max(under(name)),
                None => secrecy,
                Some(_) => Secrecy::None,
            };
            if has_room(out) {
                self.write(out, slot.hiding(secrecy), field, level);
            }
        }
    }

    /// Takes the secrecy of all items, and what gives each one's by its number.
    #[inline(never)]
    fn write_items(
        &self,
        out: &mut ValueWriter,
        copy: Contents<'_>,
        secrecy: Secrecy,
        of_number: impl Fn(u32) -> Secrecy,
        level: Level,
    ) {
        let most = if copy.is(Form::Array) { self.limits.array_items } else { self.limits.collection_items };
        let (of_all, mut name) = (Slot::Object.hiding(secrecy), None);
        for (item, number) in copy.values().take(level.window(self.limits, most).count(copy.count())).zip(1..) {
            if has_room(out) {
                let slot = match of_number(number) {
                    _ if name.is_some_and(|it| self.texts.is_announced(it, item)) => Slot::SecretObject,
                    Secrecy::None => of_all,
                    own => of_all.hiding(own),
                };
                name = self.write(out, slot, item, level.in_container()).then_some(item);
            }
        }
    }

    #[inline(never)]
    fn write_other(
        &self,
        out: &mut ValueWriter,
        object: Description,
        copy: Contents<'_>,
        secrecy: Secrecy,
        level: Level,
    ) {
        let (shape, size) = match copy.form() {
            Form::Primitives => return self.write_primitives(out, object, copy, level),
            Form::Value => return self.write_fields(out, object, copy, secrecy, level.in_value(self.limits)),
            Form::Entries => (Shape::ENTRIES, copy.size()),
            Form::Exception => (Shape::EXCEPTION, copy.size()),
            Form::Boxed => (Shape::BOXED, Size::NONE),
            Form::Enum => (Shape::ENUM, Size::NONE),
            Form::Class => (Shape::CLASS, Size::NONE),
            Form::Literal => (Shape::LITERAL, Size::NONE),
            Form::Printed => (Shape::PRINTED, Size::NONE),
            _ => (Shape::HOLDER, Size::NONE),
        };
        let open = out.open(object.reference(), shape, size);
        if self.write_parts(out, copy, secrecy, level).is_some() {
            return out.close(open);
        }
        out.abandon(open);
        write_identity(out, object);
    }

    /// Returns nothing for an object that is to be recorded by identity.
    #[inline(always)]
    fn write_parts(&self, out: &mut ValueWriter, copy: Contents<'_>, secrecy: Secrecy, level: Level) -> Option<()> {
        match copy.form() {
            Form::Boxed => match copy.parts().next()? {
                (slot, value) if slot.is_object() => _ = self.write(out, slot.hiding(secrecy), value, level.in_part()),
                (slot, value) => write_scalar(out, slot, value.bits),
            },
            Form::Enum => write_as_it_is(out, copy, Limits::MAX_NAME),
            Form::Class => write_class_name(out, copy),
            Form::Entries => self.write_entries(out, copy, secrecy, |_| Secrecy::None, level),
            Form::Exception => self.write_exception(out, copy.values(), level)?,
            Form::Holder | Form::Optional | Form::Pair => self.write_held(out, copy, secrecy, level)?,
            Form::Builder | Form::Printed => self.texts.search_and_write(out, Start::of(copy)?, self.limits.text),
            Form::Literal => self.write_literal(out, copy)?,
            _ => return None,
        }
        Some(())
    }

    /// `of_key` tells what else than its name makes a secret of a key's value.
    #[inline(never)]
    fn write_entries<'s>(
        &self,
        out: &mut ValueWriter,
        copy: Contents<'s>,
        secrecy: Secrecy,
        of_key: impl Fn(Value<'s>) -> Secrecy,
        level: Level,
    ) {
        let mut values = copy.values();
        for _ in 0..level.window(self.limits, self.limits.collection_items).count(copy.count()) {
            let Some(entry) = values.next().zip(values.next()).filter(|_| has_room(out)) else { break };
            self.write_entry(out, entry, [secrecy, of_key(entry.0)], level.in_container());
        }
    }

    fn write_entry(
        &self,
        out: &mut ValueWriter,
        (key, value): (Value<'_>, Value<'_>),
        [secrecy, of_value]: [Secrecy; 2],
        level: Level,
    ) {
        // Among secrets a key may be one too. More often it is a name, and so it is not remembered.
        let may_name_secret = if secrecy != Secrecy::None && Description(key.bits).is_string() {
            out.scalar(Scalar::Redacted);
            true
        } else {
            self.write(out, Slot::Object.hiding(secrecy), key, level)
        };
        let secrecy = if may_name_secret { secrecy.max(self.texts.secrecy_under(key)) } else { secrecy };
        self.write(out, Slot::Object.hiding(secrecy.max(of_value)), value, level);
    }

    #[inline(never)]
    fn write_held(&self, out: &mut ValueWriter, copy: Contents<'_>, secrecy: Secrecy, level: Level) -> Option<()> {
        let mut parts = copy.parts();
        match (copy.form(), parts.clone().next()?) {
            (Form::Pair, _) => {
                self.write_entry(out, (parts.next()?.1, parts.next()?.1), [secrecy; 2], level.in_holder()?)
            }
            (Form::Optional, (_, absent)) if absent.bits == 0 => {}
            (form, (first, _)) => {
                for (slot, part) in parts.skip(usize::from(form == Form::Optional && first == Slot::Boolean)) {
                    self.write(
                        out,
                        slot.hiding(secrecy),
                        part,
                        if slot.is_object() { level.in_holder()? } else { level },
                    );
                }
            }
        }
        Some(())
    }

    #[inline(never)]
    fn write_exception(&self, out: &mut ValueWriter, mut copy: Values<'_>, level: Level) -> Option<()> {
        let related = level.in_cause()?;
        for _message_and_two_frames in 0..3 {
            self.write(out, Slot::LongText, copy.next()?, level);
        }
        match copy.next()? {
            fields if fields.contents.is_some() && level.in_field(self.limits).is_some() && has_room(out) => {
                self.write(out, Slot::Object, fields, level.in_part());
            }
            _ => out.scalar(Scalar::Null),
        }
        self.write(out, Slot::Object, copy.next()?, related);
        for suppressed in copy.take(Limits::MAX_SUPPRESSED) {
            self.write(out, Slot::Object, suppressed, related);
        }
        Some(())
    }

    #[inline(never)]
    fn write_literal(&self, out: &mut ValueWriter, literal: Contents<'_>) -> Option<()> {
        let limit = self.limits.text.max(Limits::MAX_NAME);
        // A long `Pattern` in a field comes with each call of its object, so it is neither converted nor searched whole.
        if let Some(string) = sole_string(literal).and_then(Start::of) {
            self.texts.search_and_write(out, string.up_to(limit + LOOKAHEAD), limit);
            return Some(());
        }
        let (text, lacking) = literal_start(literal)?;
        if literal_of(literal)?.has_free_text() {
            self.texts.composed(out, (&text, lacking), limit);
        } else {
            out.str(&text, text_room(out, limit));
        }
        Some(())
    }

    #[inline(never)]
    fn write_primitives(&self, out: &mut ValueWriter, object: Description, array: Contents<'_>, level: Level) {
        fn write_all<T: Copy + Into<i64>>(out: &mut ValueWriter, element: Primitive, items: &[T]) {
            items.iter().for_each(|&item| write_scalar(out, element.into(), item.into()));
        }
        let kept = level.window(self.limits, self.limits.most_of(array.element())).count(array.count());
        if kept > 0 && self.texts.try_hide_in_array(out, object.reference(), array, kept).is_some() {
            return;
        }
        let open = out.open(object.reference(), Shape::ITEMS, array.size());
        match array.element() {
            Primitive::Byte => out.bytes(array.memory(text_room(out, kept))),
            Primitive::Char => out.text(array.memory(text_room(out, kept)), array.count() as u64),
            element @ Primitive::Boolean => write_all::<u8>(out, element, array.memory(kept)),
            element @ Primitive::Short => write_all::<i16>(out, element, array.memory(kept)),
            element @ (Primitive::Int | Primitive::Float) => write_all::<i32>(out, element, array.memory(kept)),
            element @ (Primitive::Long | Primitive::Double) => write_all::<i64>(out, element, array.memory(kept)),
        }
        out.close(open);
    }
}

/// Under a secret's name. What holds other values is not, and passes the secrecy on to those.
#[inline(never)]
fn is_hidden(copy: Contents<'_>, secrecy: Secrecy) -> bool {
    match copy.form() {
        Form::Text | Form::Printed | Form::Builder => true,
        Form::Literal => !literal_of(copy).is_some_and(|literal| literal.is_time()),
        Form::Primitives => secrecy.hides_numbers() || matches!(copy.element(), Primitive::Byte | Primitive::Char),
        Form::Boxed => copy.parts().next().is_some_and(|(slot, _)| slot.hiding(secrecy) == Slot::SecretPrimitive),
        _ => false,
    }
}

/// For a value without a copy.
#[inline(always)]
fn write_scalar(out: &mut ValueWriter, slot: Slot, bits: i64) {
    #[inline(never)]
    fn write_unusual(out: &mut ValueWriter, slot: Slot, bits: i64) {
        out.scalar(slot.scalar(bits));
    }
    out.try_plain(Slot::recipe(slot as u32), bits).unwrap_or_else(|| write_unusual(out, slot, bits));
}

#[inline(never)]
fn write_identity(out: &mut ValueWriter, object: Description) {
    out.scalar(Scalar::Reference(object.reference()));
}

#[inline(always)]
fn has_room(out: &ValueWriter) -> bool {
    out.written() < EVENT_BYTES
}
