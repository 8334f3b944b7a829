//! Names as people type them. Letter case never matters.

use std::str::FromStr;

use calltape_format::definition::Span;
use regex::{Regex, RegexBuilder};

use crate::methods::MethodName;
use crate::render::count;
use crate::span;

/// Compiling takes some 600 bytes for each character, and more for each name of a list.
const MAX_CHARACTERS: usize = 10_000;
const MAX_NAMES: usize = 500;

pub(crate) fn ensure_is_short(pattern: &str) -> Result<(), String> {
    match pattern.chars().nth(MAX_CHARACTERS) {
        Some(_) => Err(format!("a pattern may have {} characters at most", count(MAX_CHARACTERS as u64))),
        None => Ok(()),
    }
}

fn compile(expression: &str) -> Result<Regex, String> {
    let regex = RegexBuilder::new(expression).case_insensitive(true).dot_matches_new_line(true).build();
    regex.map_err(|_| "the pattern is too long".to_owned())
}

/// `one` is the expression for a character that `*` and `?` may stand for; `**` stands for any.
fn with_wildcards(pattern: &str, one: &str) -> String {
    let escaped = regex::escape(pattern).replace(r"\*\*\.", "(?:.*[.])?").replace(r"\*\*", ".*");
    escaped.replace(r"\*", &format!("{one}*")).replace(r"\?", one)
}

/// Packages, classes and their members: `add`, `Cart`, `Cart.add`, `com.acme.**.*Service.get*`, `Cart#add(String)`.
/// Each pattern of the list matches any run of whole name parts, and a leading `-` excludes.
#[derive(Clone)]
pub struct MemberPattern {
    pub text: String,
    items: Vec<MemberName>,
}

#[derive(Clone)]
pub(crate) struct MemberName {
    text: String,
    excludes: bool,
    parts: Regex,
    /// The ways in which it spells a type: with a member after it, or with none for all.
    types: Vec<(Regex, Option<Regex>)>,
}

impl FromStr for MemberPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        ensure_is_short(text)?;
        let without_parameters = compile(r"\([^)]*\)")?.replace_all(text, "");
        if without_parameters.split(',').count() > MAX_NAMES {
            return Err(format!("a pattern may list {MAX_NAMES} names at most"));
        }
        let items = without_parameters.split(',').map(str::trim).filter(|item| !item.is_empty());
        let items: Vec<_> = items.map(MemberName::parse).collect::<Result<_, _>>()?;
        if items.is_empty() {
            return Err("expected a name, such as Cart.add".to_owned());
        }
        Ok(MemberPattern { text: text.to_owned(), items })
    }
}

impl MemberPattern {
    /// Several lists as one.
    pub fn any_of(patterns: &[MemberPattern]) -> Option<Self> {
        patterns.iter().cloned().reduce(|mut all, next| {
            all.text = format!("{},{}", all.text, next.text);
            all.items.extend(next.items);
            all
        })
    }

    pub(crate) fn items(&self) -> &[MemberName] {
        &self.items
    }

    pub fn matches(&self, class: &str, member: &str) -> bool {
        self.matches_any_of(&[class], member)
    }

    /// For a member that each of these classes has. To exclude one of them excludes it.
    pub fn matches_any_of(&self, classes: &[&str], member: &str) -> bool {
        let fits = |item: &MemberName| classes.iter().any(|class| item.names_declared(class, member));
        let (excluded, included): (Vec<_>, Vec<_>) = self.items.iter().partition(|item| item.excludes);
        (included.is_empty() || included.into_iter().any(fits)) && !excluded.into_iter().any(fits)
    }
}

impl MemberName {
    fn parse(text: &str) -> Result<Self, String> {
        let name = text.trim_start_matches(['-', ' ']).replace("::", ".").replace(['$', '#', '/'], ".");
        let name = name.trim_matches('.');
        let between = |start, name, end| compile(&format!("{start}{}{end}", with_wildcards(name, "[^.]")));
        let first_letter = |name: &str| name.rsplit('.').next()?.chars().find(|it| it.is_alphanumeric());
        let mut types = Vec::new();
        if let Some((class, member)) = name.rsplit_once('.').filter(|(class, _)| first_letter(class).is_some()) {
            types.push((between("(^|[.])", class, "$")?, Some(between("^", member, "$")?)));
        }
        // Or else `map` and `filter` would mean every method of each `Map` and `Filter`.
        if first_letter(name).is_some_and(char::is_uppercase) {
            types.push((between("(^|[.])", name, "$")?, None));
        }
        let parts = between("(^|[.])", name, "($|[.])")?;
        Ok(MemberName { text: text.to_owned(), excludes: text.starts_with('-'), parts, types })
    }
}

impl MethodName for MemberName {
    fn text(&self) -> &str {
        &self.text
    }

    fn excludes(&self) -> bool {
        self.excludes
    }

    fn names_declared(&self, class: &str, member: &str) -> bool {
        self.parts.is_match(&format!("{class}.{member}").replace('$', "."))
    }

    fn names_type(&self, class: &str) -> bool {
        self.types.iter().any(|(it, _)| it.is_match(&class.replace('$', ".")))
    }

    fn names_member(&self, member: &str) -> bool {
        self.types.iter().any(|(_, name)| name.as_ref().is_some_and(|name| name.is_match(member)))
    }

    fn names_member_of(&self, class: &str, member: &str) -> bool {
        let has_member = |name: &Option<Regex>| name.as_ref().is_none_or(|name| name.is_match(member));
        self.types.iter().any(|(it, name)| has_member(name) && it.is_match(&class.replace('$', ".")))
    }
}

/// A part of a thread's or a test's name, with `*` and `?` as wildcards.
#[derive(Clone)]
pub struct NamePattern {
    pub text: String,
    regex: Regex,
    end: Regex,
}

impl FromStr for NamePattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        ensure_is_short(text)?;
        match text.trim() {
            "" => Err("expected a part of a name".to_owned()),
            text => {
                let expression = with_wildcards(text, ".");
                let (regex, end) = (compile(&expression)?, compile(&format!("(^|[.$]){expression}$"))?);
                Ok(NamePattern { text: text.to_owned(), regex, end })
            }
        }
    }
}

impl NamePattern {
    pub fn matches(&self, name: &str) -> bool {
        self.regex.is_match(name)
    }

    /// Whether it matches all of a name, or all of its last dotted parts.
    pub fn matches_end(&self, name: &str) -> bool {
        self.end.is_match(name)
    }

    /// A unique id has to be whole: that of a class begins those of its tests.
    pub fn matches_span(&self, span: &Span) -> bool {
        let Span { id, name, class, method, .. } = span;
        let spellings = || {
            let dotted = class.replace('$', ".");
            [
                span::label(span),
                format!("{dotted}.{method}()"),
                format!("{class}.{method}()"),
                format!("{class}#{method}()"),
            ]
        };
        let is_named = *id == self.text || self.matches(name) || self.matches(&span.title());
        is_named || !class.is_empty() && spellings().iter().any(|it| self.matches(it))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_member_pattern_matches_whole_name_parts() {
        let matches = |text: &str| text.parse::<MemberPattern>().unwrap().matches("com.acme.Cart$Line", "price");
        let good =
            ["price", "line.PRICE", "Cart$Line#price(int, long)", "com.acme", "**.Line.p*", "com.**.price", "-Order"];
        assert_eq!(good.map(matches), [true; 7]);
        assert_eq!(["pri", "Cart.price", "com.*.price", "Cart, -price"].map(matches), [false; 4]);
    }
}
