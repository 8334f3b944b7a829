//! Values. Whatever was cut short, by the recorder or here, ends in `…` and gives its true size.

use std::fmt::Write;

use calltape_format::definition::{Definitions, Type};
use calltape_format::value::{ExceptionParts, Object, Reference, Scalar, Shape, Size, Text, Value};

use crate::text::{as_text, count, floating, plural, printable, push_units, simple_name, unboxed, without_cut_pair};
use crate::tree::definitions::distinct_field_names;

/// About how many characters a brief value has.
const BRIEF: usize = 72;
/// A string in a brief value keeps this many, however little room is left.
const LEAST_TEXT: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// All that the tape has.
    Full,
    /// For a row of a tree.
    Brief,
}

#[derive(Clone, Copy)]
pub struct Renderer<'a>(pub &'a Definitions);

impl<'a> Renderer<'a> {
    pub fn text(self, value: &Value, detail: Detail) -> String {
        let mut writer = Writer {
            renderer: self,
            out: String::new(),
            room: if detail == Detail::Brief { BRIEF } else { usize::MAX },
            ranking: None,
        };
        writer.value(value);
        writer.out
    }

    /// In about `room` characters, with the most telling fields first. `earlier` has its parts as they were last shown.
    pub(super) fn ranked_text(self, value: &Value, room: usize, earlier: Option<&[Value]>) -> String {
        let mut writer =
            Writer { renderer: self, out: String::new(), room, ranking: Some(earlier.unwrap_or_default()) };
        writer.value(value);
        writer.out
    }

    /// A value without its contents, where it has an identity or is an own object: for a receiver.
    pub fn name(self, value: &Value) -> String {
        match value {
            Value::Object(object) if object.reference.identity != 0 || object.shape == Shape::FIELDS => {
                self.reference(object.reference)
            }
            _ => self.text(value, Detail::Brief),
        }
    }

    /// The Java type of the value itself, such as `int` or `java.util.ArrayList`.
    pub fn type_name(self, value: &Value) -> &'a str {
        match value {
            Value::Scalar(Scalar::Reference(reference)) | Value::Object(Object { reference, .. }) => {
                self.class(*reference)
            }
            Value::Text(_) => "java.lang.String",
            Value::Bytes(_) => "byte[]",
            Value::Scalar(Scalar::Null) => "null",
            Value::Scalar(Scalar::Boolean(_)) => "boolean",
            Value::Scalar(Scalar::Byte(_)) => "byte",
            Value::Scalar(Scalar::Short(_)) => "short",
            Value::Scalar(Scalar::Char(_)) => "char",
            Value::Scalar(Scalar::Int(_)) => "int",
            Value::Scalar(Scalar::Long(_)) => "long",
            Value::Scalar(Scalar::Float(_)) => "float",
            Value::Scalar(Scalar::Double(_)) => "double",
            Value::Scalar(Scalar::Unboxed(kind, _)) => kind.class(),
            Value::Scalar(Scalar::Redacted | Scalar::Missing) | Value::Unknown => "?",
        }
    }

    /// The names of an object's fields.
    pub fn field_names(self, object: &Object) -> &'a [String] {
        self.definition(object.reference).map_or(&[], |definition| &definition.field_names)
    }

    /// Nothing if two fields have that name.
    pub(crate) fn field<'v>(self, object: &'v Value, name: &str) -> Option<&'v Value> {
        let Value::Object(object) = object else { return None };
        let names = self.field_names(object);
        let mut named = (0..names.len()).filter(|&index| names[index] == name);
        object.parts.get(named.next().filter(|_| named.next().is_none() && object.shape == Shape::FIELDS)?)
    }

    pub(crate) fn definition(self, reference: Reference) -> Option<&'a Type> {
        self.0.types.get(&reference.type_id)
    }

    fn class(self, reference: Reference) -> &'a str {
        self.definition(reference).map_or("?", |definition| &definition.name)
    }

    fn reference(self, reference: Reference) -> String {
        let name = match self.stand_in(reference) {
            Some((role, class)) => format!("{role} {}", simple_name(class)),
            None => simple_name(self.class(reference)),
        };
        if reference.identity == 0 { name } else { format!("{name}@{:x}", reference.identity) }
    }

    /// Whether it is a `proxy`, a `mock` or a `spy`, and of what.
    pub(crate) fn stand_in(self, reference: Reference) -> Option<(&'static str, &'a str)> {
        let class = self.definition(reference)?;
        let role = match self.0.mocks.get(&(reference.type_id.0, reference.identity)) {
            Some(mock) if mock.is_spy => "spy",
            None if class.stands_for.is_empty() => return None,
            None if !class.is_mock => "proxy",
            _ => "mock",
        };
        Some((role, if class.stands_for.is_empty() { &class.name } else { &class.stands_for }))
    }

    /// For an exception that makes its message of them.
    pub(crate) fn fields_of_message(self, exception: &ExceptionParts<'_>) -> Option<String> {
        let mut writer = Writer { renderer: self, out: String::new(), room: 4 * BRIEF, ranking: None };
        writer.fields_of_message(exception);
        Some(writer.out).filter(|text| !text.is_empty())
    }

    /// A mock's fields are empty, whatever its methods answer.
    pub(crate) fn shows_parts(self, object: &Object) -> bool {
        self.0.mocks.get(&(object.reference.type_id.0, object.reference.identity)).is_none_or(|mock| mock.is_spy)
    }
}

struct Writer<'a> {
    renderer: Renderer<'a>,
    out: String,
    /// Once the text is this long, the remaining items are left out.
    room: usize,
    /// If fields go by their interest: the outermost object's earlier parts.
    ranking: Option<&'a [Value]>,
}

impl Writer<'_> {
    fn is_brief(&self) -> bool {
        self.room != usize::MAX
    }

    fn push(&mut self, text: impl std::fmt::Display) {
        let _ = write!(self.out, "{text}");
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Scalar(scalar) => self.scalar(*scalar),
            Value::Text(text) => self.string(text, Some('"')),
            Value::Bytes(bytes) => self.bytes(bytes, bytes.len() as u64),
            Value::Object(object) => self.object(object),
            Value::Unknown => self.push("<unknown kind of value>"),
        }
    }

    fn scalar(&mut self, scalar: Scalar) {
        match scalar {
            Scalar::Null => self.push("null"),
            Scalar::Redacted => self.push("<redacted>"),
            Scalar::Missing => self.push("?"),
            Scalar::Boolean(value) => self.push(value),
            Scalar::Byte(value) => self.push(value),
            Scalar::Short(value) => self.push(value),
            Scalar::Int(value) => self.push(value),
            Scalar::Long(value) => self.push(value),
            Scalar::Float(value) => self.push(floating(value)),
            Scalar::Double(value) => self.push(floating(value)),
            Scalar::Unboxed(kind, bits) => self.push(unboxed(kind, bits)),
            Scalar::Char(unit) => self.string(&Text { units: vec![unit], length: 1 }, Some('\'')),
            Scalar::Reference(reference) => self.push(self.renderer.reference(reference)),
        }
    }

    /// How much of a text fits.
    fn text_room(&self) -> usize {
        self.room.saturating_sub(self.out.len()).max(LEAST_TEXT)
    }

    fn string(&mut self, text: &Text, quote: Option<char>) {
        let kept = &text.units[..text.units.len().min(self.text_room())];
        self.units(kept, quote, ((kept.len() as u64) < text.length).then_some((text.length, "char")));
    }

    /// `whole` is the true length and its unit, if the text is cut.
    fn units(&mut self, units: &[u16], quote: Option<char>, whole: Option<(u64, &str)>) {
        self.out.extend(quote);
        push_units(&mut self.out, if whole.is_some() { without_cut_pair(units) } else { units }, quote);
        self.out.extend(whole.map(|_| '…').into_iter().chain(quote));
        if let Some((length, unit)) = whole {
            self.push(format_args!(" ({})", plural(length, unit)));
        }
    }

    /// A buffer is mostly text followed by unused zeros, which are left to the `…`.
    fn bytes(&mut self, bytes: &[u8], length: u64) {
        let kept = &bytes[..bytes.len().min(self.text_room())];
        let used = &kept[..kept.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let whole = |shown: &[u8]| ((shown.len() as u64) < length).then_some((length, "byte"));
        match as_text(used, (kept.len() as u64) < length).filter(|_| used.len() == kept.len() || used.len() >= 4) {
            Some(units) => self.units(&units, Some('"'), whole(used)),
            None => {
                let kept = &kept[..kept.len().min(self.text_room() / 3)];
                let hex: Vec<_> = kept.iter().map(|byte| format!("{byte:02x}")).collect();
                let rest = whole(kept).map(|_| format!("… {}", plural(length, "byte")));
                self.push(format_args!("[{}]", hex.into_iter().chain(rest).collect::<Vec<_>>().join(" ")));
            }
        }
    }

    fn object(&mut self, object: &Object) {
        let (name, class) = (self.renderer.reference(object.reference), self.renderer.class(object.reference));
        match (object.shape, object.parts.as_slice()) {
            _ if !self.renderer.shows_parts(object) => self.push(name),
            (Shape::BOXED, [primitive]) => self.value(primitive),
            (Shape::ENUM, [Value::Text(constant)]) => {
                self.push(format_args!("{name}.{}", printable(&constant.to_string_lossy())))
            }
            (Shape::CLASS, [Value::Text(class)]) if self.is_brief() => {
                self.push(simple_name(&class.to_string_lossy()) + ".class")
            }
            (Shape::CLASS, [Value::Text(class)]) => self.push(printable(&class.to_string_lossy()) + ".class"),
            (Shape::LITERAL, [Value::Text(text)]) if object.reference.identity == 0 => self.string(text, None),
            (Shape::LITERAL | Shape::PRINTED, [Value::Text(text)]) => {
                self.push(format_args!("{name}("));
                self.string(text, None);
                self.push(')');
            }
            (Shape::HOLDER, []) => self.push(format_args!("{name}.empty")),
            (Shape::HOLDER, parts) => {
                // Pairs, triples and map entries are known by their brackets.
                self.push(if parts.len() > 1 {
                    ""
                } else if class.starts_with("java.util.Optional") {
                    "Optional"
                } else {
                    &name
                });
                self.list(['(', ')'], parts.iter(), None, Self::value);
            }
            (Shape::ITEMS, [Value::Text(text)]) if class == "char[]" => {
                self.push(format_args!("{name} "));
                let used = text.units.iter().rposition(|&unit| unit != 0).map_or(0, |last| last + 1);
                self.string(&Text { units: text.units[..used].to_vec(), length: text.length }, Some('"'));
            }
            (Shape::ITEMS, parts) => {
                self.push(name);
                self.items(parts, object.size);
            }
            (Shape::ENTRIES, parts) => {
                self.push(name);
                self.list(
                    ['{', '}'],
                    parts.as_chunks().0.iter(),
                    Some((object.size, "entries")),
                    |writer, [key, value]| {
                        writer.value(key);
                        writer.push('=');
                        writer.value(value);
                    },
                );
            }
            (Shape::FIELDS, _) => {
                self.push(name);
                self.fields(object);
            }
            _ => {
                self.push(name);
                object.as_exception().into_iter().for_each(|exception| self.exception(&exception, object.size));
            }
        }
    }

    fn items(&mut self, parts: &[Value], size: Size) {
        match (parts, size) {
            ([Value::Bytes(bytes)], Size::Exactly(length)) => {
                let start = self.out.len();
                self.bytes(bytes, length);
                if self.out[start..].starts_with('"') {
                    self.out.insert(start, ' ');
                }
            }
            _ => self.list(['[', ']'], parts.iter(), Some((size, "items")), Self::value),
        }
    }

    fn fields(&mut self, object: &Object) {
        let names = self.renderer.definition(object.reference).map(distinct_field_names).unwrap_or_default();
        let fields = self.order_of(object).map(|index| (names.get(index).map_or("?", |it| it), &object.parts[index]));
        self.list(['{', '}'], fields, Some((Size::Exactly(names.len() as u64), "")), Self::field);
    }

    /// If ranked: the fields that have changed, then those of the class itself, and then those that it inherits.
    fn order_of(&mut self, object: &Object) -> impl Iterator<Item = usize> + use<> {
        let mut order: Vec<_> = (0..object.parts.len()).collect();
        if let Some(earlier) = self.ranking.as_mut().map(std::mem::take) {
            let class = self.renderer.definition(object.reference);
            let distance = |index: usize| {
                let (class, declarer) = class.and_then(|it| Some((it, it.field_classes.get(index)?)))?;
                class.superclasses.iter().position(|it| it == declarer)
            };
            order.sort_by_key(|&index| {
                (earlier.get(index).is_none_or(|it| *it == object.parts[index]), distance(index))
            });
        }
        order.into_iter()
    }

    /// If the exception makes its message of its fields: those that hold more than an identity.
    fn fields_of_message(&mut self, exception: &ExceptionParts<'_>) {
        let Value::Object(fields) = exception.fields else { return };
        let class = self.renderer.definition(fields.reference).filter(|it| it.composes_message);
        let named = class.into_iter().flat_map(|class| class.field_names.iter().map(String::as_str)).zip(&fields.parts);
        let mut telling =
            named.filter(|(_, it)| !matches!(it, Value::Scalar(Scalar::Null | Scalar::Reference(_)))).peekable();
        if telling.peek().is_some() {
            self.list(['{', '}'], telling, None, Self::field);
        }
    }

    fn field(&mut self, (name, value): (&str, &Value)) {
        self.push(format_args!("{}=", printable(name)));
        self.value(value);
    }

    /// `whole` is how many there are in truth, and what to call them if that is worth saying.
    fn list<T>(
        &mut self,
        [open, close]: [char; 2],
        items: impl Iterator<Item = T>,
        whole: Option<(Size, &str)>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        self.push(open);
        let (mut shown, mut is_cut) = (0, false);
        for item in items {
            is_cut = (shown > 0 || self.room == 0) && self.out.len() >= self.room;
            if is_cut {
                break;
            }
            self.push(if shown > 0 { ", " } else { "" });
            write(self, item);
            shown += 1;
        }
        let rest = match whole {
            Some((Size::Exactly(size), "")) if size > shown => Some("…".to_owned()),
            Some((Size::Exactly(1), "items")) if shown == 0 => Some("… 1 item".to_owned()),
            Some((Size::Exactly(1), _)) if shown == 0 => Some("… 1 entry".to_owned()),
            Some((Size::Exactly(size), noun)) if size > shown => Some(format!("… {} {noun}", count(size))),
            Some((Size::AtLeast(size), noun)) => Some(format!("… at least {} {noun}", count(size))),
            _ => is_cut.then(|| "…".to_owned()),
        };
        rest.into_iter().for_each(|rest| self.push(format_args!("{}{rest}", if shown > 0 { ", " } else { "" })));
        self.push(close);
    }

    fn exception(&mut self, exception: &ExceptionParts<'_>, suppressed: Size) {
        if let Value::Text(message) = exception.message {
            self.push('(');
            self.room = self.room.saturating_add(BRIEF / 2);
            self.string(message, Some('"'));
            self.push(')');
        }
        if self.is_brief() {
            self.room += BRIEF / 2;
            return self.fields_of_message(exception);
        }
        if let Value::Object(fields) = exception.fields {
            self.fields(fields);
        }
        for (word, frame) in [(" at ", exception.thrown_at), (" from ", exception.called_from)] {
            if let Value::Text(frame) = frame {
                self.push(word);
                self.string(frame, None);
            }
        }
        if suppressed != Size::NONE {
            self.push(", suppressed ");
            self.items(exception.suppressed, suppressed);
        }
        if *exception.cause != Value::Scalar(Scalar::Null) {
            self.push(", caused by ");
            self.value(exception.cause);
        }
        if exception.is_cut() {
            self.push("…");
        }
    }
}
