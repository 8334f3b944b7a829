//! What the user has asked to hide, and whether each was found.

use std::ops::Range;

use calltape_format::definition::Definitions;
use calltape_format::value::Scalar;
use calltape_secrets::{Secrecy, SecretNames, Unit};

use crate::text::excerpt;
use crate::tree::definitions::landmark::EVENT_CLASS;

/// A shorter beginning of an item is hidden too, but is too likely chance to count as a match.
const TELLING_BEGINNING: usize = 4;

pub(super) struct Items(Vec<Item>);

struct Item {
    text: String,
    utf_16: Vec<u16>,
    /// It has this one alone.
    name: SecretNames,
    /// Such as `pin`, which is no secret in `shipping`.
    is_short_word: bool,
    integer: Option<i64>,
    real: Option<f64>,
    has_matched_text: bool,
    has_matched_name: bool,
    /// A class or a method with the text in its name.
    in_code: Option<String>,
}

impl Items {
    pub fn parse(given: &[String]) -> Self {
        let mut texts: Vec<_> = given.iter().flat_map(|it| split(it)).filter(|it| !it.is_empty()).collect();
        texts.sort_unstable();
        texts.dedup();
        Items(texts.into_iter().map(Item::new).collect())
    }

    pub fn with_built_in_names(&self) -> SecretNames {
        let mut names = SecretNames::default();
        self.0.iter().for_each(|item| names.add(&item.text));
        names
    }

    /// Takes a rule that has called something secret, to learn which items are behind that.
    pub fn credit(&mut self, rule: impl Fn(&SecretNames) -> Secrecy) {
        for item in self.0.iter_mut().filter(|item| !item.has_matched_name) {
            item.has_matched_name = rule(&item.name) != Secrecy::None;
        }
    }

    /// Adds where they lie in a text, or in bytes as UTF-8. If it is cut, its end may be the beginning of one.
    pub fn find<U: Unit + PartialEq>(&mut self, units: &[U], is_cut: bool, found: &mut Vec<Range<usize>>) {
        for item in &mut self.0 {
            let length = if size_of::<U>() == 1 { item.text.len() } else { item.utf_16.len() };
            let unit = |at: usize| if size_of::<U>() == 1 { item.text.as_bytes()[at].into() } else { item.utf_16[at] };
            let first = unit(0);
            for start in (0..units.len()).filter(|&start| units[start].into() == first) {
                let span = start..units.len().min(start + length);
                let agrees = || units[span.clone()].iter().enumerate().all(|(at, &it)| it.into() == unit(at));
                let is_letter = |at: usize| {
                    units.get(at).is_some_and(|&it| u8::try_from(it.into()).is_ok_and(|it| it.is_ascii_lowercase()))
                };
                let is_within_word = item.is_short_word && (is_letter(start.wrapping_sub(1)) || is_letter(span.end));
                if (is_cut || span.len() == length) && agrees() && !is_within_word {
                    item.has_matched_text |= span.len() >= length.min(TELLING_BEGINNING);
                    found.push(span);
                }
            }
        }
    }

    pub fn has_number(&mut self, number: Scalar) -> bool {
        let equals = |item: &Item| match number {
            Scalar::Float(number) => item.real.map(|it| it as f32) == Some(number),
            Scalar::Double(number) => item.real == Some(number),
            _ => item.integer.is_some() && item.integer == integer(number),
        };
        self.0.iter_mut().filter(|item| equals(item)).map(|item| item.has_matched_text = true).count() > 0
    }

    pub fn look_for_in_code(&mut self, definitions: &Definitions) {
        for item in self.0.iter_mut().filter(|item| item.in_code.is_none()) {
            let methods = definitions.methods.values().filter(|it| it.class != EVENT_CLASS);
            let of_methods = methods.flat_map(|it| [&it.class, &it.name]);
            let names = of_methods.chain(definitions.types.values().map(|it| &it.name));
            item.in_code = names.filter(|name| name.contains(&item.text)).min().cloned();
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let warning = |item: &Item| {
            let given = format!("--redact {}", excerpt(&item.text));
            let stays = |name| format!("the names of classes and methods stay as they are, such as {name}");
            match (&item.in_code, item.has_matched_text) {
                _ if item.has_matched_name => None,
                (None, true) => None,
                (None, false) => Some(format!("{given} matched nothing")),
                (Some(name), true) => Some(format!("{given} is hidden in texts, but {}", stays(name))),
                (Some(name), false) => Some(format!("{given} matched nothing; {}", stays(name))),
            }
        };
        self.0.iter().filter_map(warning).collect()
    }
}

impl Item {
    fn new(text: &str) -> Self {
        let mut name = SecretNames::none();
        name.add(text);
        Item {
            text: text.to_owned(),
            utf_16: text.encode_utf16().collect(),
            name,
            is_short_word: text.len() <= 4 && text.bytes().all(|it| it.is_ascii_lowercase()),
            integer: text.parse().ok(),
            real: text.parse().ok().filter(|it: &f64| it.is_finite()),
            has_matched_text: false,
            has_matched_name: false,
            in_code: None,
        }
    }
}

pub(super) fn integer(number: Scalar) -> Option<i64> {
    match number {
        Scalar::Byte(number) => Some(number.into()),
        Scalar::Short(number) => Some(number.into()),
        Scalar::Int(number) => Some(number.into()),
        Scalar::Long(number) => Some(number),
        Scalar::Unboxed(_, bits) => Some(bits as i64),
        _ => None,
    }
}

/// `pin,iban` is a list. `1,250.00` and `12 High Street, Leeds` are not.
fn split(given: &str) -> Vec<&str> {
    let parts: Vec<_> = given.split(',').map(str::trim).collect();
    let are_words = !parts.iter().any(|part| part.contains(char::is_whitespace));
    let has_name = parts.iter().any(|part| part.starts_with(char::is_alphabetic));
    if parts.len() > 1 && are_words && has_name { parts } else { vec![given] }
}
