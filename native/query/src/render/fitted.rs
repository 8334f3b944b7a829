//! Rows for a given width. A row gives up its receiver's identity first, and its arguments and result last.

use std::num::NonZeroUsize;

use calltape_format::definition::Definitions;
use calltape_format::value::{Reference, Shape, Value};
use lru::LruCache;
use unicode_width::UnicodeWidthStr;

use super::call::Style;
use super::{CallText, Detail, Renderer};
use crate::text::{cut_to, last_parts, short_name};
use crate::{Call, Outcome};

const REMEMBERED_OBJECTS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
const ANY: usize = usize::MAX;

/// One way to write a row.
#[derive(Clone, Copy)]
struct Rung {
    /// The widths of the receiver's class, of an argument and of the result.
    class: usize,
    argument: usize,
    result: usize,
    names_arguments: bool,
    /// Whether an object shows its contents though they are as they were last shown.
    repeats_contents: bool,
}

/// From the widest to the narrowest.
const RUNGS: [Rung; 12] = [
    Rung { class: ANY, argument: 100, result: 140, names_arguments: true, repeats_contents: true },
    Rung { class: 40, argument: 100, result: 140, names_arguments: true, repeats_contents: true },
    Rung { class: 20, argument: 100, result: 140, names_arguments: true, repeats_contents: true },
    Rung { class: 20, argument: 100, result: 140, names_arguments: true, repeats_contents: false },
    Rung { class: 20, argument: 64, result: 80, names_arguments: true, repeats_contents: false },
    Rung { class: 20, argument: 48, result: 60, names_arguments: true, repeats_contents: false },
    Rung { class: 20, argument: 36, result: 46, names_arguments: true, repeats_contents: false },
    Rung { class: 20, argument: 28, result: 36, names_arguments: true, repeats_contents: false },
    Rung { class: 20, argument: 28, result: 36, names_arguments: false, repeats_contents: false },
    Rung { class: 16, argument: 20, result: 30, names_arguments: false, repeats_contents: false },
    Rung { class: 16, argument: 14, result: 30, names_arguments: false, repeats_contents: false },
    Rung { class: 12, argument: 8, result: 24, names_arguments: false, repeats_contents: false },
];
/// A class's name is left out rather than cut to less.
const LEAST_NAME: usize = 20;

/// Fits the rows of one screen, and remembers the objects that they have shown.
pub struct Fitter {
    shown: LruCache<(u32, u32), Vec<Value>>,
}

impl Default for Fitter {
    fn default() -> Self {
        Fitter { shown: LruCache::new(REMEMBERED_OBJECTS) }
    }
}

impl Fitter {
    /// It may still be wider, if the method has many arguments or a long name.
    pub fn call(&mut self, call: &Call, definitions: &Definitions, width: usize) -> CallText {
        let mut text = CallText::of(call, definitions);
        let is_passed_on = matches!(call.outcome(), Outcome::Threw(it) if self.earlier(&it).is_some());
        for (index, rung) in RUNGS.into_iter().enumerate() {
            if text.to_string().width() <= width && (index > 0 || !is_passed_on) {
                break;
            }
            text = CallText::in_style(
                call,
                definitions,
                &Fitting { rung, fitter: Some(self), renderer: Renderer(definitions) },
            );
        }
        let outcome = match call.outcome() {
            Outcome::Returned(value) => value,
            Outcome::Threw(exception) => Some(exception),
            Outcome::Unfinished => None,
        };
        let (arguments, row) = (call.inputs(definitions).1.into_iter().map(|it| it.value), text.to_string());
        for value in arguments.chain(outcome) {
            let name = Renderer(definitions).name(&value);
            let has_contents = row.split(&name).skip(1).any(|rest| rest.starts_with(['{', '[', '(']));
            if let Value::Object(object) = value
                && (has_contents || object.shape == Shape::EXCEPTION && row.contains(&name))
            {
                self.shown.put(key(object.reference), object.parts);
            }
        }
        text
    }

    /// Its parts as they were last shown.
    fn earlier(&self, value: &Value) -> Option<&[Value]> {
        self.shown.peek(&key(value.reference().filter(|it| it.identity != 0)?)).map(Vec::as_slice)
    }
}

impl CallText {
    /// The last resort: it cuts the arguments first, then the outcome, and then the names.
    pub fn cut_to(mut self, width: usize) -> Self {
        const KEPT: usize = 20;
        type Part = fn(&mut CallText) -> &mut String;
        let steps: [(Part, usize); 7] = [
            (|it| &mut it.arguments, KEPT),
            (|it| &mut it.outcome, KEPT),
            (|it| &mut it.arguments, 3),
            (|it| &mut it.target, KEPT / 2),
            (|it| &mut it.outcome, " failed…".width()),
            (|it| &mut it.method, 2),
            (|it| &mut it.outcome, 2),
        ];
        for (part, least) in steps {
            let excess = self.to_string().width().saturating_sub(width);
            let text = part(&mut self);
            let room = text.width().saturating_sub(excess).max(least);
            if text.width() > room {
                // What closes a part still parts it from the next.
                let end = text.pop().filter(|end| matches!(end, ')' | '.') && !text.starts_with(' '));
                *text = format!(
                    "{}{}",
                    cut_to(&format!("{text}…"), room - usize::from(end.is_some())),
                    String::from_iter(end)
                );
            }
        }
        self
    }
}

/// A call's row in ever fewer characters.
pub(crate) fn shorter_rows(call: &Call, definitions: &Definitions) -> Vec<String> {
    let fitting = |rung| Fitting { rung, fitter: None, renderer: Renderer(definitions) };
    let mut rows: Vec<_> =
        RUNGS.iter().map(|&rung| CallText::in_style(call, definitions, &fitting(rung)).to_string()).collect();
    rows.dedup();
    rows
}

/// As much of a value as fits.
pub(crate) fn fitted_value(value: &Value, renderer: Renderer<'_>, width: usize) -> String {
    Fitting { rung: RUNGS[0], fitter: None, renderer }.within(value, width)
}

fn key(reference: Reference) -> (u32, u32) {
    (reference.type_id.0, reference.identity)
}

struct Fitting<'a> {
    rung: Rung,
    fitter: Option<&'a Fitter>,
    renderer: Renderer<'a>,
}

impl Fitting<'_> {
    fn within(&self, value: &Value, width: usize) -> String {
        let object = if let Value::Object(object) = value { Some(object) } else { None };
        let (name, earlier) = (self.renderer.name(value), self.fitter.and_then(|fitter| fitter.earlier(value)));
        let shape = object.map(|it| it.shape);
        if earlier.is_some() && shape == Some(Shape::EXCEPTION) {
            return short_name(without_identity(&name), 1, width.max(2 * LEAST_NAME));
        }
        let is_known = earlier.is_some() && earlier == object.map(|it| &it.parts[..]) && !self.rung.repeats_contents;
        let whole = Some(self.renderer.text(value, Detail::Brief)).filter(|text| !text.contains('…'));
        let ranked = (0..=width / 4).rev().map(|step| self.renderer.ranked_text(value, step * 4, earlier));
        let with_contents = whole.into_iter().chain(ranked).filter(|text| !is_known && !text.ends_with("{…}"));
        let has_identity = value.reference().is_some_and(|it| it.identity != 0);
        with_contents.chain([name.clone()]).find(|text| text.width() <= width).unwrap_or_else(|| match value {
            _ if shape == Some(Shape::ENUM) || shape == Some(Shape::CLASS) => last_parts(&name, ".").to_owned(),
            _ if has_identity => {
                let class = short_name(without_identity(&name), 1, width.max(LEAST_NAME));
                if class.width() <= width || width >= LEAST_NAME { class } else { "…".to_owned() }
            }
            Value::Text(_) => cut_to(name.trim_end_matches('"'), width - 1).into_owned() + "\"",
            Value::Scalar(_) => name,
            _ => cut_to(&name, width.max(LEAST_NAME)).into_owned(),
        })
    }
}

fn without_identity(name: &str) -> &str {
    name.rsplit_once('@')
        .filter(|(_, hash)| hash.chars().all(|it| it.is_ascii_hexdigit()))
        .map_or(name, |(class, _)| class)
}

impl Style for Fitting<'_> {
    fn target(&self, name: String, is_constant: bool) -> String {
        match (is_constant, self.rung.class) {
            (true, _) | (_, ANY) => name,
            (false, width) => short_name(without_identity(&name), 1, width),
        }
    }

    fn argument(&self, name: Option<&str>, value: &Value) -> String {
        super::call::named(name.filter(|_| self.rung.names_arguments), self.within(value, self.rung.argument))
    }

    fn outcome(&self, value: &Value) -> String {
        self.within(value, self.rung.result)
    }
}
