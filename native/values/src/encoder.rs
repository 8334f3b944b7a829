//! Turns a snapshot into a value of the tape. It cuts it to the limits and hides the secrets, so nothing that it leaves
//! out reaches a ring.

use calltape_format::ring::Draft;
use calltape_format::value::{Scalar, Shape, Size, ValueWriter};
use calltape_names::{Primitive, source_name_of_binary};
use calltape_options::{Options, SecretNames};

use crate::limits::{EVENT_BYTES, Level, Limits};
use crate::literals::literal_start;
use crate::snapshot::{Contents, Units, Values};
use crate::{Description, Form, Slot, Value};

pub struct Encoder<'o> {
    limits: Limits,
    secrets: &'o SecretNames,
}

impl<'o> Encoder<'o> {
    pub fn new(options: &'o Options) -> Self {
        Encoder { limits: Limits::of(options), secrets: &options.secrets }
    }

    /// Whether the snapshot has all that is recorded of the value. The probe does not know an argument's slot, so it
    /// may have cut SQL as short as any string.
    #[inline(always)]
    pub fn is_whole(&self, slot: Slot, value: Value<'_>) -> bool {
        match value.contents {
            Some(text) if slot == Slot::LongText && text.is(Form::Text) => {
                text.units().len() >= text.count().min(self.limits.long_text)
            }
            Some(_) => true,
            None => !slot.is_object() || !Description(value.bits).has_contents(),
        }
    }

    /// Adds one value to an event, or none for [`Slot::Void`].
    #[inline(always)]
    pub fn record(&self, draft: &mut Draft, slot: Slot, value: Value<'_>) {
        match value.contents {
            Some(_) => draft.value(|out| self.write(out, slot, value, Level::TOP)),
            None if slot == Slot::Void => {}
            None => draft.scalar(slot.scalar(value.bits)),
        }
    }

    /// The same, if `words` begin with all that is recorded of it.
    #[inline(never)]
    pub fn try_record(&self, draft: &mut Draft, slot: Slot, bits: i64, words: &[u64]) -> Option<()> {
        let value = Value::new(slot, bits, words);
        self.is_whole(slot, value).then(|| self.record(draft, slot, value))
    }

    /// Whether it is a string or an enum's constant that looks like the name of a secret, or a string that could not be read.
    pub fn is_secret_key(&self, key: Value<'_>) -> bool {
        let Some(key) = key.contents else { return Description(key.bits).is_string() };
        let key = Some(key).filter(|key| (key.is(Form::Text) || key.is(Form::Enum)) && key.count() <= Limits::MAX_KEY);
        key.is_some_and(|key| match key.units() {
            Units::Latin1(units) => self.secrets.matches_key(units),
            Units::Utf16(units) => self.secrets.matches_key(units),
        })
    }

    /// The slot of an entry's value.
    pub fn slot_under(&self, key: Value<'_>) -> Slot {
        if self.is_secret_key(key) { Slot::SecretObject } else { Slot::Object }
    }

    /// Writes exactly one value. The commonest forms have functions of their own, which save few registers.
    #[inline(always)]
    fn write(&self, out: &mut ValueWriter, slot: Slot, value: Value<'_>, level: Level) {
        let object = Description(value.bits);
        match value.contents {
            None => write_scalar(out, slot, value.bits),
            Some(copy) if slot == Slot::SecretObject && !copy.is(Form::Enum) && !copy.is(Form::Class) => {
                out.scalar(Scalar::Redacted);
            }
            Some(copy) if copy.is(Form::Text) => write_text(out, copy, self.limits.text_in(slot)),
            Some(_) if !level.may_open() || !has_room(out) => write_identity(out, object),
            Some(copy) if copy.is(Form::Fields) => self.write_fields(out, object, copy, level),
            Some(copy) if copy.is(Form::Array) || copy.is(Form::Items) => {
                let open = out.open(object.reference(), Shape::ITEMS, copy.size());
                if !copy.body().is_empty() {
                    self.write_items(out, copy, level);
                }
                out.close(open);
            }
            Some(copy) => self.write_other(out, object, copy, level),
        }
    }

    #[inline(never)]
    fn write_fields(&self, out: &mut ValueWriter, object: Description, copy: Contents<'_>, level: Level) {
        let Some(level) = level.in_field(&self.limits) else { return write_identity(out, object) };
        let (open, mut parts) = (out.open(object.reference(), Shape::FIELDS, Size::NONE), copy.parts());
        while let Some((number, bits)) = parts.begin().filter(|_| has_room(out)) {
            if out.try_plain(Slot::recipe(number), bits).is_none() {
                let (slot, field) = parts.finish(number, bits);
                self.write(out, slot, field, level);
            }
        }
        out.close(open);
    }

    #[inline(never)]
    fn write_items(&self, out: &mut ValueWriter, copy: Contents<'_>, level: Level) {
        let most = if copy.is(Form::Array) { self.limits.array_items } else { self.limits.collection_items };
        for item in copy.values().take(level.window(&self.limits, most).count(copy.count())) {
            if has_room(out) {
                self.write(out, Slot::Object, item, level.in_container());
            }
        }
    }

    #[inline(never)]
    fn write_other(&self, out: &mut ValueWriter, object: Description, copy: Contents<'_>, level: Level) {
        let (shape, size) = shape_and_size(copy);
        let open = out.open(object.reference(), shape, size);
        if self.write_parts(out, copy, level).is_some() {
            return out.close(open);
        }
        out.abandon(open);
        write_identity(out, object);
    }

    /// Returns nothing for an object that is to be recorded by identity.
    #[inline(always)]
    fn write_parts(&self, out: &mut ValueWriter, copy: Contents<'_>, level: Level) -> Option<()> {
        let limits = &self.limits;
        match copy.form() {
            Form::Nothing | Form::Text | Form::Fields | Form::Array | Form::Items => return None,
            Form::Enum => write_text(out, copy, Limits::MAX_NAME),
            Form::Class => write_class_name(out, copy),
            Form::Printed => write_text(out, copy, limits.text),
            Form::Primitives => {
                write_primitives(out, copy, level.window(limits, limits.most_of(copy.element())).count(copy.count()));
            }
            Form::Entries => self.write_entries(out, copy, level),
            Form::Exception => self.write_exception(out, copy.values(), level)?,
            Form::Boxed => copy.parts().next().map(|(slot, it)| write_scalar(out, slot, it.bits))?,
            Form::Holder | Form::Optional | Form::Pair => self.write_held(out, copy, level)?,
            Form::Builder => write_builder(out, copy, limits.text)?,
            Form::Literal => write_literal(out, copy, limits.text.max(Limits::MAX_NAME))?,
        }
        Some(())
    }

    #[inline(never)]
    fn write_entries(&self, out: &mut ValueWriter, copy: Contents<'_>, level: Level) {
        let mut values = copy.values();
        for _ in 0..level.window(&self.limits, self.limits.collection_items).count(copy.count()) {
            let Some((key, value)) = values.next().zip(values.next()).filter(|_| has_room(out)) else { break };
            self.write_entry(out, key, value, level.in_container());
        }
    }

    fn write_entry(&self, out: &mut ValueWriter, key: Value<'_>, value: Value<'_>, level: Level) {
        self.write(out, Slot::Object, key, level);
        self.write(out, self.slot_under(key), value, level);
    }

    #[inline(never)]
    fn write_held(&self, out: &mut ValueWriter, copy: Contents<'_>, level: Level) -> Option<()> {
        let mut parts = copy.parts();
        match (copy.form(), parts.clone().next()?) {
            (Form::Pair, _) => self.write_entry(out, parts.next()?.1, parts.next()?.1, level.in_holder()?),
            (Form::Optional, (_, absent)) if absent.bits == 0 => {}
            (form, (first, _)) => {
                for (slot, part) in parts.skip(usize::from(form == Form::Optional && first == Slot::Boolean)) {
                    self.write(out, slot, part, if slot.is_object() { level.in_holder()? } else { level });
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
            fields if fields.contents.is_some() && level.in_field(&self.limits).is_some() && has_room(out) => {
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
}

#[inline(always)]
fn shape_and_size(copy: Contents<'_>) -> (Shape, Size) {
    match copy.form() {
        Form::Primitives | Form::Array | Form::Items => (Shape::ITEMS, copy.size()),
        Form::Entries => (Shape::ENTRIES, copy.size()),
        Form::Exception => (Shape::EXCEPTION, copy.size()),
        Form::Enum => (Shape::ENUM, Size::NONE),
        Form::Class => (Shape::CLASS, Size::NONE),
        Form::Printed => (Shape::PRINTED, Size::NONE),
        Form::Fields => (Shape::FIELDS, Size::NONE),
        Form::Boxed => (Shape::BOXED, Size::NONE),
        Form::Holder | Form::Optional | Form::Pair | Form::Builder => (Shape::HOLDER, Size::NONE),
        Form::Literal | Form::Text | Form::Nothing => (Shape::LITERAL, Size::NONE),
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

/// How many characters may still be written: `limit`, unless the event is nearly full. One takes three bytes at most.
#[inline(always)]
fn text_room(out: &ValueWriter, limit: usize) -> usize {
    limit.min(EVENT_BYTES.saturating_sub(out.written()) / 3)
}

#[inline(never)]
fn write_text(out: &mut ValueWriter, text: Contents<'_>, limit: usize) {
    write_units(out, text, text.is_utf_16(), text_room(out, limit), text.count());
}

#[inline(always)]
fn write_units(out: &mut ValueWriter, units: Contents<'_>, is_utf_16: bool, most: usize, length: usize) {
    match is_utf_16 {
        true => out.text(units.memory(most), length as u64),
        false => out.latin_1(units.body(), units.memory::<u8>(most).len(), length as u64),
    }
}

#[inline(never)]
fn write_class_name(out: &mut ValueWriter, name: Contents<'_>) {
    let units = name.units();
    let as_text = |units| if let &Units::Latin1(bytes) = units { str::from_utf8(bytes).ok() } else { None };
    match as_text(&units).filter(|text| text.is_ascii()) {
        Some(text) => out.str(&source_name_of_binary(text), Limits::MAX_NAME),
        None => out.str(&source_name_of_binary(&units.text()), Limits::MAX_NAME),
    }
}

#[inline(never)]
fn write_builder(out: &mut ValueWriter, builder: Contents<'_>, limit: usize) -> Option<()> {
    let mut parts = builder.parts().map(|(_, part)| part);
    let (length, array) = (usize::try_from(parts.next()?.bits).ok()?, parts.next()?.contents?);
    let kept = length.min(text_room(out, limit));
    let is_latin_1 = parts.next().is_some_and(|coder| coder.bits == 0);
    write_units(out, array, !is_latin_1, kept, length);
    Some(())
}

#[inline(never)]
fn write_literal(out: &mut ValueWriter, literal: Contents<'_>, limit: usize) -> Option<()> {
    match (literal_start(literal)?, text_room(out, limit)) {
        ((whole, 0), most) => out.str(&whole, most),
        ((start, lacking), most) => {
            let units: Vec<u16> = start.encode_utf16().collect();
            out.text(&units[..units.len().min(most)], (units.len() + lacking) as u64);
        }
    }
    Some(())
}

#[inline(never)]
fn write_primitives(out: &mut ValueWriter, array: Contents<'_>, kept: usize) {
    fn write_all<T: Copy + Into<i64>>(out: &mut ValueWriter, element: Primitive, items: &[T]) {
        items.iter().for_each(|&item| write_scalar(out, element.into(), item.into()));
    }
    match array.element() {
        Primitive::Byte => out.bytes(array.memory(text_room(out, kept))),
        Primitive::Char => out.text(array.memory(text_room(out, kept)), array.count() as u64),
        element @ Primitive::Boolean => write_all::<u8>(out, element, array.memory(kept)),
        element @ Primitive::Short => write_all::<i16>(out, element, array.memory(kept)),
        element @ (Primitive::Int | Primitive::Float) => write_all::<i32>(out, element, array.memory(kept)),
        element @ (Primitive::Long | Primitive::Double) => write_all::<i64>(out, element, array.memory(kept)),
    }
}
