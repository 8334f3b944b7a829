//! Writes text and bytes, cut to their limits and without the secrets that lie within them.

use std::ops::Range;

use calltape_format::value::{Reference, Scalar, Shape, Size, ValueWriter};
use calltape_names::{Primitive, source_name_of_binary};
use calltape_secrets::{
    Clue, Column, Secrecy, SecretParameters, Secrets, Unit, labelled_column, parameter_number, replaced,
};

use crate::limits::{EVENT_BYTES, Limits};
use crate::snapshot::{Contents, Units};
use crate::{Form, Value};

/// The start of a text.
#[derive(Clone, Copy)]
pub(crate) struct Start<'s> {
    pub units: Units<'s>,
    /// Of the whole.
    pub length: usize,
}

/// Does the same for either kind of unit.
macro_rules! with_units {
    ($start:expr, $units:ident => $work:expr) => {
        match $start.units {
            Units::Latin1($units) => $work,
            Units::Utf16($units) => $work,
        }
    };
}

impl<'s> Start<'s> {
    /// Of a string, a builder, or an array of bytes or characters.
    pub fn of(copy: Contents<'s>) -> Option<Self> {
        let (units, length) = match (copy.form(), copy.element()) {
            (Form::Text | Form::Enum | Form::Printed, _) => {
                return Some(Start { units: copy.units(), length: copy.count() });
            }
            (Form::Builder, _) => return Self::of_builder(copy),
            (Form::Primitives, Primitive::Byte) => (Units::Latin1(copy.memory(usize::MAX)), copy.count()),
            (Form::Primitives, Primitive::Char) => (Units::Utf16(copy.memory(usize::MAX)), copy.count()),
            _ => return None,
        };
        Some(Start { units, length })
    }

    fn of_builder(builder: Contents<'s>) -> Option<Self> {
        let mut parts = builder.parts().map(|(_, part)| part);
        let (length, array) = (usize::try_from(parts.next()?.bits).ok()?, parts.next()?.contents?);
        let is_latin_1 = parts.next().is_some_and(|coder| coder.bits == 0);
        Some(Start {
            units: if is_latin_1 { Units::Latin1(array.memory(length)) } else { Units::Utf16(array.memory(length)) },
            length,
        })
    }

    /// A buffer's unused end is no part of its text.
    fn without_zeros(self) -> Self {
        let units = match self.units {
            Units::Latin1(units) => Units::Latin1(without_zeros(units)),
            Units::Utf16(units) => Units::Utf16(without_zeros(units)),
        };
        Start { units, ..self }
    }

    pub fn up_to(self, most: usize) -> Self {
        let units = match self.units {
            Units::Latin1(units) => Units::Latin1(&units[..units.len().min(most)]),
            Units::Utf16(units) => Units::Utf16(&units[..units.len().min(most)]),
        };
        Start { units, ..self }
    }

    fn is_cut(self) -> bool {
        self.units.len() < self.length
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Texts<'o>(pub Secrets<'o>);

impl Texts<'_> {
    /// Returns whether the string may be the name of a secret. Where `identity` gives nothing, it is hidden.
    #[inline(never)]
    pub fn string(
        self,
        out: &mut ValueWriter,
        text: Contents<'_>,
        limit: usize,
        identity: impl FnOnce() -> Option<u32>,
    ) -> bool {
        let start = Start { units: text.units(), length: text.count() };
        let Some(findings) = with_units!(start, units => self.0.examine(units, start.is_cut())) else {
            write_as_it_is(out, text, limit);
            return false;
        };
        let is_that_string = |identity| with_units!(start, units => self.0.is_hidden_string(units, identity));
        let is_hidden = findings.equals_hidden_string && identity().is_none_or(is_that_string);
        match &findings.secrets[..] {
            _ if is_hidden => out.scalar(Scalar::Redacted),
            [only] if *only == (0..start.units.len()) => out.scalar(Scalar::Redacted),
            [] => write_as_it_is(out, text, limit),
            secrets => write_start(out, start, limit, secrets),
        }
        findings.names_secret
    }

    #[inline(never)]
    pub fn search_and_write(self, out: &mut ValueWriter, start: Start<'_>, limit: usize) {
        match (self.secrets_in(start), start.units, text_room(out, limit)) {
            (None, Units::Latin1(units), most) if units.is_ascii() && !start.is_cut() => {
                out.str(str::from_utf8(units).unwrap_or_default(), most);
            }
            (None, Units::Utf16(units), most) => out.text(&units[..units.len().min(most)], start.length as u64),
            (secrets, ..) => write_start(out, start, limit, &secrets.unwrap_or_default()),
        }
    }

    /// Takes the start of a text that the encoder has composed, and how many units it lacks.
    pub fn composed(self, out: &mut ValueWriter, (text, lacking): (&str, usize), limit: usize) {
        if text.is_ascii() && lacking == 0 && self.0.within(text.as_bytes(), false).is_none() {
            return out.str(text, text_room(out, limit));
        }
        let units: Vec<u16> = text.encode_utf16().collect();
        let secrets = self.0.within(&units, lacking > 0).unwrap_or_default();
        write_without(out, &units[..units.len().min(text_room(out, limit))], units.len() + lacking, &secrets);
    }

    /// Writes an array of bytes or characters as text if it has a secret, since its items then no longer have their places.
    pub fn try_hide_in_array(
        self,
        out: &mut ValueWriter,
        array: Reference,
        copy: Contents<'_>,
        kept: usize,
    ) -> Option<()> {
        let start = Start::of(copy)?;
        let (secrets, start, most) = (self.secrets_in(start)?, start.without_zeros(), text_room(out, kept));
        let open = out.open(array, Shape::HOLDER, Size::NONE);
        let units: Vec<u16> = match start.units {
            Units::Latin1(bytes) => {
                String::from_utf8_lossy(&replaced(&bytes[..bytes.len().min(most)], &secrets)).encode_utf16().collect()
            }
            Units::Utf16(units) => replaced(&units[..units.len().min(most)], &secrets),
        };
        write_changed(out, &units, (start.units.len().min(most) < start.length).then_some(start.length));
        out.close(open);
        Some(())
    }

    /// A buffer that is too large to copy is most often a parser's, and no secret of its own.
    #[inline(never)]
    pub fn remember(self, copy: Contents<'_>, secrecy: Secrecy, identity: impl FnOnce() -> Option<u32>) {
        let is_whole = |start: &Start<'_>| !copy.is(Form::Primitives) || start.length <= Limits::MAX_NAME;
        let Some(start) = Start::of(copy).filter(is_whole) else { return };
        let goes_by_identity = with_units!(start.without_zeros(), units => self.0.remember(units, secrecy));
        if let Some(identity) = (goes_by_identity && copy.is(Form::Text)).then(identity).flatten() {
            with_units!(start, units => self.0.remember_string(units, identity));
        }
    }

    /// Of the value under this key: a string or an enum's constant. One that could not be read may be any.
    pub fn secrecy_under(self, key: Value<'_>) -> Secrecy {
        match key.contents {
            Some(key) if key.is(Form::Text) || key.is(Form::Enum) => {
                let start = Start { units: key.units(), length: key.count() };
                let is_plain = start.is_cut() || with_units!(start, units => self.0.is_harmless(units, false));
                if is_plain { Secrecy::None } else { with_units!(start, units => self.0.names.of_key(units)) }
            }
            None if crate::Description(key.bits).is_string() => Secrecy::Whole,
            _ => Secrecy::None,
        }
    }

    /// Whether `item` follows a flag or a header's name that makes it a secret. After `-p` it may be a port or a path.
    pub fn is_announced(self, before: Value<'_>, item: Value<'_>) -> bool {
        let [before, item] = [before, item].map(|it| it.contents.filter(|it| it.is(Form::Text)).and_then(Start::of));
        let Some((before, item)) = before.zip(item) else { return false };
        let is_port_or_path =
            |item: &str| item.contains('/') || item.split(':').all(|port| port.parse::<u16>().is_ok());
        let is_value = |item: String| !item.starts_with("--") && (before.length > 2 || !is_port_or_path(&item));
        with_units!(before, units => self.0.names.announces(units)) && is_value(item.units.text())
    }

    /// Whether it is known to say nothing of the arguments after it. A template that is cut may.
    pub fn is_plain_name(self, name: Value<'_>) -> bool {
        match name.contents.filter(|it| it.is(Form::Text)).and_then(Start::of) {
            Some(start) if start.is_cut() => false,
            Some(start) => with_units!(start, units => self.0.is_harmless(units, false) || !self.0.names_secret(units)),
            None => self.secrecy_under(name) == Secrecy::None,
        }
    }

    pub fn secret_parameters(self, clue: Clue, text: Value<'_>) -> SecretParameters {
        let is_plain_template = matches!(clue, Clue::Template { .. }) && self.is_plain_name(text);
        let text = text.contents.filter(|_| !is_plain_template).and_then(Start::of);
        text.map_or(SecretParameters::NONE, |text| with_units!(text, units => self.0.parameters_of(clue, units)))
    }

    pub fn secret_columns(self, sql: Value<'_>) -> Vec<Column> {
        sql.contents
            .and_then(Start::of)
            .map_or_else(Vec::new, |sql| with_units!(sql, units => self.0.columns_of(units)))
    }

    fn secrets_in(self, start: Start<'_>) -> Option<Vec<Range<usize>>> {
        with_units!(start, units => self.0.within(units, start.is_cut()))
    }
}

/// Of the parameter that has this name.
pub fn number_of_parameter(name: Value<'_>) -> Option<u32> {
    name.contents.and_then(Start::of).map(|name| with_units!(name, units => parameter_number(units)))
}

pub fn column_of_label(label: Value<'_>) -> Option<Column> {
    label.contents.and_then(Start::of).map(|label| with_units!(label, units => labelled_column(units)))
}

/// How many characters may still be written: `limit`, unless the event is nearly full. One takes three bytes at most.
#[inline(always)]
pub(crate) fn text_room(out: &ValueWriter, limit: usize) -> usize {
    limit.min(EVENT_BYTES.saturating_sub(out.written()) / 3)
}

#[inline(always)]
pub(crate) fn write_as_it_is(out: &mut ValueWriter, text: Contents<'_>, limit: usize) {
    let (most, length) = (text_room(out, limit), text.count() as u64);
    match text.is_utf_16() {
        true => out.text(text.memory(most), length),
        false => out.latin_1(text.body(), text.memory::<u8>(most).len(), length),
    }
}

#[inline(never)]
pub(crate) fn write_class_name(out: &mut ValueWriter, name: Contents<'_>) {
    let units = name.units();
    let as_text = |units| if let Units::Latin1(bytes) = units { str::from_utf8(bytes).ok() } else { None };
    match as_text(units).filter(|text| text.is_ascii()) {
        Some(text) => out.str(&source_name_of_binary(text), Limits::MAX_NAME),
        None => out.str(&source_name_of_binary(&units.text()), Limits::MAX_NAME),
    }
}

fn write_start(out: &mut ValueWriter, start: Start<'_>, limit: usize, secrets: &[Range<usize>]) {
    let most = text_room(out, limit);
    with_units!(start, units => write_without(out, &units[..units.len().min(most)], start.length, secrets));
}

fn write_without<U: Unit>(out: &mut ValueWriter, kept: &[U], length: usize, secrets: &[Range<usize>]) {
    let units: Vec<u16> = replaced(kept, secrets).into_iter().map(U::into).collect();
    write_changed(out, &units, (kept.len() < length).then_some(length));
}

/// A text that was cut keeps its true length, unless what stands for its secrets has outgrown that.
fn write_changed(out: &mut ValueWriter, units: &[u16], length_if_cut: Option<usize>) {
    out.text(units, length_if_cut.map_or(units.len(), |length| length.max(units.len() + 1)) as u64);
}

fn without_zeros<U: Unit>(units: &[U]) -> &[U] {
    &units[..units.iter().rposition(|&unit| unit.into() != 0).map_or(0, |last| last + 1)]
}
