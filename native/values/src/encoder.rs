//! Turns a snapshot into a value of the tape. It cuts it to the limits and hides the secrets, so nothing that it leaves
//! out reaches a ring.

use calltape_format::ring::Draft;
use calltape_format::value::{Scalar, Shape, Size, ValueWriter};
use calltape_names::{Primitive, source_name_of_binary};
use calltape_options::{Options, SecretNames};

use crate::limits::{EVENT_BYTES, Level, Limits};
use crate::literals::literal_text;
use crate::snapshot::{Contents, Units};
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
        match value.contents() {
            Some(text) if slot == Slot::LongText && text.form() == Form::Text => {
                text.units(usize::MAX).len() >= text.count().min(self.limits.long_text)
            }
            Some(_) => true,
            None => !slot.is_object() || !Description(value.bits).has_contents(),
        }
    }

    /// Adds one value to an event, or none for [`Slot::Void`].
    #[inline(always)]
    pub fn record(&self, draft: &mut Draft, slot: Slot, value: Value<'_>) {
        match value.contents() {
            Some(contents) => {
                draft.value(|out| self.write_copied(out, slot, Description(value.bits), contents, Level::TOP))
            }
            None if slot == Slot::Void => {}
            None => draft.scalar(slot.scalar(value.bits)),
        }
    }

    /// Whether it is a string that looks like the name of a secret.
    pub fn is_secret_key(&self, key: Value<'_>) -> bool {
        let key = key.contents().filter(|key| key.form() == Form::Text && key.count() <= Limits::MAX_KEY);
        key.is_some_and(|key| match key.units(usize::MAX) {
            Units::Latin1(units) => self.secrets.matches_key(units),
            Units::Utf16(units) => self.secrets.matches_key(units),
        })
    }

    /// Writes exactly one value.
    #[inline(always)]
    fn write(&self, out: &mut ValueWriter<'_>, slot: Slot, value: Value<'_>, level: Level) {
        match value.contents() {
            Some(contents) => self.write_copied(out, slot, Description(value.bits), contents, level),
            None => out.scalar(slot.scalar(value.bits)),
        }
    }

    #[inline(never)]
    fn write_copied(
        &self,
        out: &mut ValueWriter<'_>,
        slot: Slot,
        object: Description,
        copy: Contents<'_>,
        level: Level,
    ) {
        let form = copy.form();
        if slot == Slot::SecretObject && !matches!(form, Form::Enum | Form::Class) {
            return out.scalar(Scalar::Redacted);
        }
        if form == Form::Text {
            return write_text(out, copy, self.limits.text_in(slot));
        }
        if level.may_open() && has_room(out) {
            let open = out.open(object.reference(), shape_of(form));
            match self.write_parts(out, copy, level) {
                Some(size) => return out.close(open, size),
                None => out.abandon(open),
            }
        }
        out.scalar(Scalar::Reference(object.reference()));
    }

    /// Returns nothing for an object that is to be recorded by identity.
    #[inline(always)]
    fn write_parts(&self, out: &mut ValueWriter<'_>, copy: Contents<'_>, level: Level) -> Option<Size> {
        let limits = &self.limits;
        match copy.form() {
            Form::Nothing | Form::Text => return None,
            Form::Enum => write_text(out, copy, Limits::MAX_NAME),
            Form::Class => write_class_name(out, copy),
            Form::Printed => write_text(out, copy, limits.text),
            Form::Primitives => {
                write_primitives(out, copy, level.window(limits, limits.most_of(copy.element())).count(copy.count()));
                return Some(copy.size());
            }
            Form::Array => return self.write_items(out, copy, limits.array_items, level),
            Form::Items => return self.write_items(out, copy, limits.collection_items, level),
            Form::Entries => return self.write_entries(out, copy, level),
            Form::Exception => return self.write_exception(out, copy, level),
            Form::Fields => {
                let level = level.in_field(limits)?;
                for (slot, field) in copy.parts() {
                    if has_room(out) {
                        self.write(out, slot, field, level);
                    }
                }
            }
            Form::Boxed => out.scalar(copy.parts().next().map(|(slot, it)| slot.scalar(it.bits))?),
            Form::Holder | Form::Optional | Form::Pair => self.write_held(out, copy, level)?,
            Form::Builder => write_builder(out, copy, limits.text)?,
            Form::Literal => write_literal(out, copy, limits.text.max(Limits::MAX_NAME))?,
        }
        Some(Size::NONE)
    }

    #[inline(always)]
    fn write_items(
        &self,
        out: &mut ValueWriter<'_>,
        mut copy: Contents<'_>,
        most: usize,
        level: Level,
    ) -> Option<Size> {
        for _ in 0..level.window(&self.limits, most).count(copy.count()) {
            let Some(item) = copy.next().filter(|_| has_room(out)) else { break };
            self.write(out, Slot::Object, item, level.in_container());
        }
        Some(copy.size())
    }

    #[inline(never)]
    fn write_entries(&self, out: &mut ValueWriter<'_>, mut copy: Contents<'_>, level: Level) -> Option<Size> {
        for _ in 0..level.window(&self.limits, self.limits.collection_items).count(copy.count()) {
            let Some((key, value)) = copy.next().zip(copy.next()).filter(|_| has_room(out)) else { break };
            self.write_entry(out, key, value, level.in_container());
        }
        Some(copy.size())
    }

    fn write_entry(&self, out: &mut ValueWriter<'_>, key: Value<'_>, value: Value<'_>, level: Level) {
        self.write(out, Slot::Object, key, level);
        self.write(out, if self.is_secret_key(key) { Slot::SecretObject } else { Slot::Object }, value, level);
    }

    #[inline(never)]
    fn write_held(&self, out: &mut ValueWriter<'_>, copy: Contents<'_>, level: Level) -> Option<()> {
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
    fn write_exception(&self, out: &mut ValueWriter<'_>, mut copy: Contents<'_>, level: Level) -> Option<Size> {
        let related = level.in_cause()?;
        for _message_and_two_frames in 0..3 {
            self.write(out, Slot::LongText, copy.next()?, level);
        }
        match copy.next()? {
            fields if fields.contents().is_some() && level.in_field(&self.limits).is_some() && has_room(out) => {
                self.write(out, Slot::Object, fields, level.in_part());
            }
            _ => out.scalar(Scalar::Null),
        }
        self.write(out, Slot::Object, copy.next()?, related);
        for suppressed in std::iter::from_fn(|| copy.next()).take(Limits::MAX_SUPPRESSED) {
            self.write(out, Slot::Object, suppressed, related);
        }
        Some(copy.size())
    }
}

#[inline(always)]
fn shape_of(form: Form) -> Shape {
    match form {
        Form::Enum => Shape::ENUM,
        Form::Class => Shape::CLASS,
        Form::Printed => Shape::PRINTED,
        Form::Primitives | Form::Array | Form::Items => Shape::ITEMS,
        Form::Entries => Shape::ENTRIES,
        Form::Exception => Shape::EXCEPTION,
        Form::Fields => Shape::FIELDS,
        Form::Boxed => Shape::BOXED,
        Form::Holder | Form::Optional | Form::Pair | Form::Builder => Shape::HOLDER,
        Form::Literal | Form::Text | Form::Nothing => Shape::LITERAL,
    }
}

#[inline(always)]
fn has_room(out: &ValueWriter<'_>) -> bool {
    out.0.len() < EVENT_BYTES
}

/// How many characters may still be written: `limit`, unless the event is nearly full. One takes three bytes at most.
#[inline(always)]
fn text_room(out: &ValueWriter<'_>, limit: usize) -> usize {
    limit.min(EVENT_BYTES.saturating_sub(out.0.len()) / 3)
}

#[inline(always)]
fn write_text(out: &mut ValueWriter<'_>, text: Contents<'_>, limit: usize) {
    write_units(out, text.units(text_room(out, limit)), text.count());
}

#[inline(always)]
fn write_units(out: &mut ValueWriter<'_>, units: Units<'_>, length: usize) {
    match units {
        Units::Latin1(units) => out.latin_1(units, length as u64),
        Units::Utf16(units) => out.text(units, length as u64),
    }
}

#[inline(never)]
fn write_class_name(out: &mut ValueWriter<'_>, name: Contents<'_>) {
    let units = name.units(usize::MAX);
    let as_text = |units| if let &Units::Latin1(bytes) = units { str::from_utf8(bytes).ok() } else { None };
    match as_text(&units).filter(|text| text.is_ascii()) {
        Some(text) => out.str(&source_name_of_binary(text), Limits::MAX_NAME),
        None => out.str(&source_name_of_binary(&units.text()), Limits::MAX_NAME),
    }
}

#[inline(never)]
fn write_builder(out: &mut ValueWriter<'_>, builder: Contents<'_>, limit: usize) -> Option<()> {
    let mut parts = builder.parts().map(|(_, part)| part);
    let (length, array) = (usize::try_from(parts.next()?.bits).ok()?, parts.next()?.contents()?);
    let kept = length.min(text_room(out, limit));
    let is_latin_1 = parts.next().is_some_and(|coder| coder.bits == 0);
    write_units(
        out,
        if is_latin_1 { Units::Latin1(array.memory(kept)) } else { Units::Utf16(array.memory(kept)) },
        length,
    );
    Some(())
}

#[inline(never)]
fn write_literal(out: &mut ValueWriter<'_>, literal: Contents<'_>, limit: usize) -> Option<()> {
    out.str(&literal_text(literal)?, text_room(out, limit));
    Some(())
}

#[inline(never)]
fn write_primitives(out: &mut ValueWriter<'_>, array: Contents<'_>, kept: usize) {
    fn write_all<T: Copy + Into<i64>>(out: &mut ValueWriter<'_>, element: Primitive, items: &[T]) {
        items.iter().for_each(|&item| out.scalar(Slot::from(element).scalar(item.into())));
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
