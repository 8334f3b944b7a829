//! The patterns of the reading commands. They match a part of a name, and letter case never matters.

use std::str::FromStr;

use super::glob::{Extent, Glob};
use super::printed::{Receiver, name_in_row, plain_name};
use super::spelling::{Spelt, frame, names};

/// Each name of a list is tried on each method of a tape.
const MAX_CHARACTERS: usize = 10_000;
const MAX_NAMES: usize = 500;

/// For all that is searched for on a tape.
pub fn ensure_is_short(pattern: &str) -> Result<(), String> {
    match pattern.chars().nth(MAX_CHARACTERS) {
        Some(_) => Err(format!("a pattern may have {MAX_CHARACTERS} characters at most")),
        None => Ok(()),
    }
}

/// Packages, classes and their members: `add`, `Cart`, `Cart.add`, `com.acme.**.*Service.get*`, `Cart#add(String)`.
/// Each pattern of the list matches any run of whole name parts, and a leading `-` excludes.
#[derive(Clone)]
pub struct MemberPattern {
    pub text: String,
    items: Vec<MemberName>,
}

#[derive(Clone)]
pub struct MemberName {
    pub text: String,
    pub excludes: bool,
    /// It means only the members of this object.
    pub receiver: Option<Receiver>,
    name: String,
    parts: Glob,
    /// The ways in which it spells a type: with a member after it, or with none for all.
    types: Vec<(Glob, Option<Glob>)>,
}

impl FromStr for MemberPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        ensure_is_short(text)?;
        let items: Vec<_> = names(name_in_row(text), true).map(MemberName::of).collect();
        match items.len() {
            0 => Err("expected a name, such as Cart.add".to_owned()),
            1..=MAX_NAMES => Ok(MemberPattern { text: text.to_owned(), items }),
            _ => Err(format!("a pattern may list {MAX_NAMES} names at most")),
        }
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

    pub fn items(&self) -> &[MemberName] {
        &self.items
    }

    pub fn matches(&self, class: &str, member: &str) -> bool {
        self.matches_any_of(&[class], member)
    }

    /// False if each of its names is about another object.
    pub fn allows_object(&self, identity: Option<u32>) -> bool {
        let mut receivers = self.items.iter().filter(|item| !item.excludes).map(|item| &item.receiver).peekable();
        receivers.peek().is_none() || receivers.any(|it| it.is_none() || *it == identity.map(Receiver::Identity))
    }

    /// For a member that each of these classes has. To exclude one of them excludes it.
    pub fn matches_any_of(&self, classes: &[&str], member: &str) -> bool {
        let fits = |item: &MemberName| classes.iter().any(|class| item.matches(class, member));
        let (excluded, included): (Vec<_>, Vec<_>) = self.items.iter().partition(|item| item.excludes);
        (included.is_empty() || included.into_iter().any(fits)) && !excluded.into_iter().any(fits)
    }
}

impl MemberName {
    fn of(Spelt { text, excludes, name, .. }: Spelt) -> Self {
        let (name, identity) = plain_name(&name);
        Self::named(text, excludes, &name.replace('$', "."), identity.map(Receiver::Identity))
    }

    /// `Size.LARGE.label` as the method `Size.label` of that constant. Only a tape tells that from a nested class.
    pub fn as_constant(&self) -> Option<Self> {
        let (owner, member) = self.name.rsplit_once('.').filter(|_| self.receiver.is_none())?;
        let (class, constant) = owner.rsplit_once('.').filter(|(class, _)| class.contains(char::is_uppercase))?;
        let receiver = Some(Receiver::Constant(constant.to_owned()));
        // A constant with a body has a class of its own.
        let parts = Glob::of_type(&format!("{class}.**.{member}")).ignoring_case();
        Some(MemberName {
            parts,
            ..Self::named(self.text.clone(), self.excludes, &format!("{class}.{member}"), receiver)
        })
    }

    fn named(text: String, excludes: bool, name: &str, receiver: Option<Receiver>) -> Self {
        let (name, dotted) = (name.trim_matches('.'), |name| Glob::of_type(name).ignoring_case());
        let first_letter = |name: &str| name.rsplit('.').next()?.chars().find(|it| it.is_alphanumeric());
        let mut types = Vec::new();
        if let Some((class, member)) = name.rsplit_once('.').filter(|(class, _)| first_letter(class).is_some()) {
            types.push((dotted(class), Some(Glob::of_name(member).ignoring_case())));
        }
        // Or else `map` and `filter` would mean every method of each `Map` and `Filter`.
        if first_letter(name).is_some_and(char::is_uppercase) {
            types.push((dotted(name), None));
        }
        MemberName { text, excludes, receiver, name: name.to_owned(), parts: dotted(name), types }
    }

    pub fn matches(&self, class: &str, member: &str) -> bool {
        self.parts.matches(&[class, member].join("."), Extent::AnyParts)
    }

    /// Whether it spells this type, and not just its package.
    pub fn spells_type(&self, class: &str) -> bool {
        self.types.iter().any(|(it, _)| it.matches(class, Extent::LastParts))
    }

    /// Whether it spells any type, and this member after it.
    pub fn spells_member(&self, member: &str) -> bool {
        self.types.iter().any(|(_, name)| name.as_ref().is_some_and(|name| name.matches(member, Extent::Whole)))
    }

    /// Whether it spells this type, with this member or with none.
    pub fn spells_member_of(&self, class: &str, member: &str) -> bool {
        let has_member = |name: &Option<Glob>| name.as_ref().is_none_or(|name| name.matches(member, Extent::Whole));
        self.types.iter().any(|(it, name)| has_member(name) && it.matches(class, Extent::LastParts))
    }
}

/// A part of the name of a thread, a test or an event. Those may have commas and dashes, so it is no list.
#[derive(Clone)]
pub struct NamePattern {
    pub text: String,
    glob: Glob,
    /// `Class.method()`, if it can be read as a line of a stack trace.
    frame: Option<Glob>,
}

impl FromStr for NamePattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        ensure_is_short(text)?;
        let (text, glob) = (text.trim(), |text: &str| Glob::of_name(text).ignoring_case());
        if text.is_empty() {
            return Err("expected a part of a name".to_owned());
        }
        Ok(NamePattern { text: text.to_owned(), glob: glob(text), frame: frame(text).map(|it| glob(&(it + "()"))) })
    }
}

impl NamePattern {
    pub fn matches(&self, name: &str) -> bool {
        let is_method =
            |frame: &Glob| [name, &format!("{name}()")].iter().any(|it| frame.matches(it, Extent::LastParts));
        self.glob.matches(name, Extent::Anywhere) || self.frame.as_ref().is_some_and(is_method)
    }

    /// Whether it matches all of a name, or all of its last dotted parts.
    pub fn matches_end(&self, name: &str) -> bool {
        self.glob.matches(name, Extent::LastParts)
    }
}
