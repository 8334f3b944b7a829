//! Finds the secrets within a text, by all the rules.

use std::borrow::Cow;
use std::ops::Range;

use crate::memory::{Fingerprint, Reach, SHORTEST};
use crate::parameters::number_of_name;
use crate::sql::{self, Secret};
use crate::templates::Filled;
use crate::text::{Span, Text};
use crate::{
    Clue, Column, Memory, Secrecy, SecretNames, SecretParameters, Sighting, addresses, assignments, columns, reach,
    shapes,
};

/// What stands in the place of a secret.
pub const HIDDEN: &str = "<redacted>";

/// Of a text: a byte, or one of UTF-16.
pub trait Unit: bytemuck::Pod + From<u8> + Into<u16> {
    /// A byte for each unit.
    fn narrowed(units: &[Self]) -> Cow<'_, [u8]>;
}

impl Unit for u8 {
    fn narrowed(units: &[u8]) -> Cow<'_, [u8]> {
        units.into()
    }
}

impl Unit for u16 {
    fn narrowed(units: &[u16]) -> Cow<'_, [u8]> {
        units.iter().map(|&unit| u8::try_from(unit).unwrap_or((unit ^ unit >> 8) as u8 | 0x80)).collect()
    }
}

/// What there is to say of a text.
pub struct Findings {
    /// Where they lie, in order and apart.
    pub secrets: Vec<Range<usize>>,
    /// It may be a secret's key, flag or template.
    pub names_secret: bool,
    /// Its identity tells whether it is that one.
    pub equals_hidden_string: bool,
}

#[derive(Clone, Copy)]
pub struct Secrets<'s> {
    pub names: &'s SecretNames,
    memory: &'s Memory,
}

impl<'s> Secrets<'s> {
    /// The memory may have served other names before, but no longer does.
    pub fn new(names: &'s SecretNames, memory: &'s Memory) -> Self {
        memory.doubt_harmless();
        Secrets { names, memory }
    }

    /// Whether it is known to hold no secret and to name none. It takes one hash, where a search takes far longer.
    #[inline(always)]
    pub fn is_harmless<U: Unit>(self, units: &[U], is_cut: bool) -> bool {
        self.memory.is_harmless(self.fingerprint(units, is_cut))
    }

    /// Nothing for a harmless text. The secrets that it finds are remembered. `is_cut` says that the text goes on.
    #[inline(always)]
    pub fn examine<U: Unit>(self, units: &[U], is_cut: bool) -> Option<Findings> {
        let fingerprint = self.fingerprint(units, is_cut);
        if self.memory.is_harmless(fingerprint) { None } else { self.examine_anew(units, is_cut, fingerprint) }
    }

    /// Where they lie, if there are any.
    pub fn within<U: Unit>(self, units: &[U], is_cut: bool) -> Option<Vec<Range<usize>>> {
        Some(self.examine(units, is_cut)?.secrets).filter(|found| !found.is_empty())
    }

    /// The text with [`HIDDEN`] for each of its secrets.
    pub fn hide_in(self, text: &str) -> Cow<'_, str> {
        let units: Vec<u16> = text.encode_utf16().collect();
        self.within(&units, false)
            .map_or(text.into(), |found| String::from_utf16_lossy(&replaced(&units, &found)).into())
    }

    /// Takes a text, or its start, that a name has hidden. From now on it is a secret under any name, if it has eight characters.
    /// Returns whether it is too common for that, so that only its identity can tell it: see [`Self::remember_string`].
    pub fn remember<U: Unit>(self, units: &[U], secrecy: Secrecy) -> bool {
        let bytes = U::narrowed(units);
        let learnt = self.learn(&bytes, secrecy);
        // It may have a part that is passed on alone, as `Bearer …` has.
        match learnt {
            Some(true) => _ = self.search_and_learn(Text { bytes: &bytes, is_cut: false }, |_| None),
            Some(false) => {}
            None => _ = self.within(units, false),
        }
        learnt.is_none() && bytes.len() >= SHORTEST && !self.names.is_word(&bytes)
    }

    /// From now on this very string is a secret. With an identity of zero, so is any equal one.
    pub fn remember_string<U: Unit>(self, units: &[U], identity: u32) {
        self.memory.remember_string(&U::narrowed(units), identity);
    }

    /// Of one that [`Findings::equals_hidden_string`]. With an identity of zero it is taken to be.
    pub fn is_hidden_string<U: Unit>(self, units: &[U], identity: u32) -> bool {
        self.memory.has_string(&U::narrowed(units), identity)
    }

    /// Takes the argument that is the clue's [`Clue::text`].
    pub fn parameters_of<U: Unit>(self, clue: Clue, units: &[U]) -> SecretParameters {
        let text = Text { bytes: &U::narrowed(units), is_cut: false };
        let number = |secret| if let Secret::Parameter(number) = secret { Some(number) } else { None };
        let numbers = match clue {
            Clue::Template { .. } => self.secret_arguments(text),
            _ => sql::secrets(self.names, text).into_iter().filter_map(number).collect(),
        };
        SecretParameters { clue, numbers }
    }

    /// Of the statement's result.
    pub fn columns_of<U: Unit>(self, sql: &[U]) -> Vec<Column> {
        columns::secrets(self.names, Text { bytes: &U::narrowed(sql), is_cut: false })
    }

    /// Whether it is a secret's key, or a template with a secret in it.
    pub fn names_secret<U: Unit>(self, units: &[U]) -> bool {
        self.is_secrets_name(units, Text { bytes: &U::narrowed(units), is_cut: false })
    }

    fn is_secrets_name<U: Unit>(self, units: &[U], narrowed: Text<'_>) -> bool {
        self.names.may_name_secret(units) || !self.secret_arguments(narrowed).is_empty()
    }

    fn secret_arguments(self, template: Text<'_>) -> Vec<u32> {
        let Some(filled) = Filled::of(template) else { return Vec::new() };
        let found = self.search(Text { bytes: &filled.bytes, is_cut: false }, |_| None, |_, _| {});
        merged(found).into_iter().flat_map(|secret| filled.arguments_in(secret)).collect()
    }

    #[inline(always)]
    fn fingerprint<U: Unit>(self, units: &[U], is_cut: bool) -> Fingerprint {
        self.memory.fingerprint(bytemuck::cast_slice(units), u64::from(is_cut) << 1 | size_of::<U>() as u64 & 1)
    }

    /// Whether it is new, if it is worth remembering. Where the password is `password`, hiding that word would only hide keys.
    fn learn(self, secret: &[u8], secrecy: Secrecy) -> Option<bool> {
        let reach = reach::of(secret, secrecy).filter(|_| !self.names.is_word(secret))?;
        let is_new = self.memory.remember(secret, reach);
        let is_certain = reach == Reach::Anywhere || secrecy >= Secrecy::OfText;
        if is_new && is_certain { Sighting::New } else { Sighting::Minor }.note();
        Some(is_new)
    }

    #[inline(never)]
    fn examine_anew<U: Unit>(self, units: &[U], is_cut: bool, fingerprint: Fingerprint) -> Option<Findings> {
        let text = Text { bytes: &U::narrowed(units), is_cut };
        let findings = Findings {
            secrets: merged(self.search_and_learn(text, |start| self.memory.secret_at(text, start))),
            names_secret: self.is_secrets_name(units, text),
            equals_hidden_string: self.memory.has_string_like(text.bytes),
        };
        if findings.secrets.is_empty() && !findings.names_secret && !findings.equals_hidden_string {
            self.memory.note_harmless(fingerprint);
            return None;
        }
        Some(findings)
    }

    fn search_and_learn(self, text: Text<'_>, remembered_at: impl Fn(usize) -> Option<Span>) -> Vec<Span> {
        self.search(text, remembered_at, |secret, secrecy| _ = self.learn(secret, secrecy))
    }

    fn search(
        self,
        text: Text<'_>,
        remembered_at: impl Fn(usize) -> Option<Span>,
        learn: impl Fn(&[u8], Secrecy),
    ) -> Vec<Span> {
        // No rule finds anything in a short word or number.
        if text.bytes.len() < SHORTEST && !text.is_cut && text.bytes.iter().all(u8::is_ascii_alphanumeric) {
            return Vec::new();
        }
        let is_sql = sql::is_statement(text);
        let in_sql = if is_sql { sql::secrets(self.names, text) } else { Vec::new() };
        let literals =
            in_sql.into_iter().filter_map(|it| if let Secret::Literal(span) = it { Some(span) } else { None });
        let mut found: Vec<_> = literals.filter(|span| !span.is_empty() && !text.has(span.start, HIDDEN)).collect();
        for span in &found {
            learn(&text.bytes[span.clone()], Secrecy::Whole);
        }
        let (mut at, mut is_data) = (0, !is_sql);
        while at < text.bytes.len() {
            is_data ^= is_sql && text.at(at) == b'\'';
            let by_rule = self.secret_at(text, at, is_data).filter(|it| !it.is_empty() && !text.has(it.start, HIDDEN));
            if let Some(span) = &by_rule {
                let (secret, is_by_name) =
                    (&text.bytes[span.clone()], b"=:>-".contains(&text.at(at)) && !text.has(at, "://"));
                learn(secret, if is_by_name { reach::secrecy_of_found(secret) } else { Secrecy::Whole });
            }
            let is_start = !text.before(at).is_ascii_alphanumeric() || !text.at(at).is_ascii_alphanumeric();
            // Nothing begins within a word.
            let word_end = text.run(at, |byte| byte.is_ascii_alphanumeric());
            let next = by_rule.as_ref().map_or(word_end, |span| span.end).max(at + 1);
            found.extend(by_rule.into_iter().chain(is_start.then(|| remembered_at(at)).flatten()));
            at = next;
        }
        found
    }

    #[inline(always)]
    fn secret_at(self, text: Text<'_>, at: usize, is_data: bool) -> Option<Span> {
        let (names, shapes) = (self.names, self.names.knows_shapes);
        match text.at(at) {
            b':' if shapes && text.at(at + 1) == b'/' => addresses::after_scheme(text, at),
            b'@' if shapes => addresses::before_host(text, at),
            // Outside its strings, SQL has columns and parameters there.
            b'=' if !is_data => {
                assignments::after_sign(names, text, at).filter(|it| is_no_column(&text.bytes[it.clone()]))
            }
            b'=' | b':' => assignments::after_sign(names, text, at),
            b'>' if is_data => assignments::in_element(names, text, at),
            _ if text.before(at).is_ascii_alphanumeric() => None,
            b'-' if !text.has(at, "---") => assignments::after_flag(names, text, at),
            _ if shapes => shapes::at(text, at),
            _ => None,
        }
    }
}

fn is_no_column(value: &[u8]) -> bool {
    value.iter().all(u8::is_ascii_alphanumeric) && value.iter().any(u8::is_ascii_digit)
}

/// What stands for a parameter such as `:p` among [`SecretParameters::numbers`]. It takes the name without the colon.
pub fn parameter_number<U: Unit>(name: &[U]) -> u32 {
    number_of_name(&U::narrowed(name))
}

pub fn labelled_column<U: Unit>(label: &[U]) -> Column {
    Column::of_label(&U::narrowed(label))
}

/// In order and apart: those that touch become one.
pub fn merged(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|later, earlier| {
        let touches = later.start <= earlier.end;
        earlier.end = if touches { earlier.end.max(later.end) } else { earlier.end };
        touches
    });
    spans
}

/// The units with [`HIDDEN`] in the place of each secret. Those may reach past the units' end.
pub fn replaced<U: Unit>(units: &[U], secrets: &[Range<usize>]) -> Vec<U> {
    let (mut out, mut done) = (Vec::new(), 0);
    for secret in secrets.iter().filter(|secret| secret.start < units.len()) {
        out.extend(&units[done..secret.start]);
        out.extend(HIDDEN.bytes().map(U::from));
        done = secret.end.min(units.len());
    }
    out.extend(&units[done..]);
    out
}
