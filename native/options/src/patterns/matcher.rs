//! The patterns of the agent's options: lists of whole names of methods, types, packages and threads.

use std::sync::atomic::{AtomicBool, Ordering};

use super::glob::{Extent, Glob};
use super::spelling::{Spelt, names};
use crate::words::list;

const MAX_PATTERN_LENGTH: usize = 500;
/// Each pattern is tried on each class that is loaded.
const MAX_LIST_LENGTH: usize = 100_000;

/// What the patterns of a list name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `com.acme.**.*Service.get*`
    Methods,
    /// `com.acme.*Dto`
    Types,
    /// `com.acme`, which takes in its subpackages.
    Packages,
    /// `pool-*`
    Threads,
}

#[derive(Debug)]
pub struct Pattern {
    /// As typed.
    pub text: String,
    /// The pattern began with `-`.
    pub excludes: bool,
    pub(super) syntax: Syntax,
    pub(super) type_text: String,
    pub(super) method_text: String,
    subject: Glob,
    method: Glob,
    has_matched: AtomicBool,
}

impl Pattern {
    fn of(spelt: Spelt, syntax: Syntax) -> Result<Self, String> {
        let Spelt { text, excludes, name, is_frame } = spelt;
        if text.len() > MAX_PATTERN_LENGTH {
            return Err(format!("a pattern may have {MAX_PATTERN_LENGTH} characters at most"));
        }
        if syntax != Syntax::Threads && !is_frame {
            ensure_is_no_expression(&name)?;
        }
        let (type_text, method_text) = match syntax {
            // Ulyp takes a regular expression here, and `.*` is nearly all that people use of one.
            Syntax::Threads => (name.replace(".*", "*"), String::new()),
            Syntax::Methods => split_method(&name),
            Syntax::Types if is_frame => (split_method(&name).0, String::new()),
            Syntax::Types => (in_any_package(&name), String::new()),
            Syntax::Packages if is_frame => (name.rsplitn(3, '.').nth(2).unwrap_or_default().to_owned(), String::new()),
            Syntax::Packages => (without_wildcard_end(&name).to_owned(), String::new()),
        };
        if type_text.is_empty() || syntax == Syntax::Methods && (method_text.is_empty() || type_text.ends_with('.')) {
            return Err(format!("{text} lacks a name"));
        }
        let subject = match syntax {
            Syntax::Threads => Glob::of_name(&type_text),
            Syntax::Packages => Glob::of_type(&format!("{type_text}.**")),
            Syntax::Methods | Syntax::Types => Glob::of_type(&type_text),
        };
        let method = Glob::of_name(&method_text);
        let has_matched = AtomicBool::new(false);
        Ok(Pattern { text, excludes, syntax, type_text, method_text, subject, method, has_matched })
    }

    /// Tests a class's name or, in a list of threads, a thread's.
    pub fn names(&self, subject: &str) -> bool {
        self.subject.matches(subject, Extent::Whole)
    }

    /// A wildcard does not match `<init>` or `<clinit>`: those have to be named.
    pub fn names_method(&self, method: &str) -> bool {
        method.starts_with('<') == self.method_text.starts_with('<') && self.method.matches(method, Extent::Whole)
    }

    /// Whether it spells some of a class's own name, and so means more than a package or a method.
    pub fn names_a_type(&self) -> bool {
        self.type_text.rsplit('.').next().is_some_and(|name| name.contains(char::is_alphanumeric))
    }

    /// Whether its method has no wildcard.
    pub fn names_one_method(&self) -> bool {
        !self.method_text.contains(['*', '?'])
    }

    pub fn has_matched(&self) -> bool {
        self.has_matched.load(Ordering::Relaxed)
    }
}

/// Matches what one of its patterns names and none of its exclusions does. It remembers which patterns ever matched.
#[derive(Debug, Default)]
pub struct Matcher {
    patterns: Vec<Pattern>,
}

impl Matcher {
    pub fn parse(text: &str, syntax: Syntax) -> Result<Self, String> {
        if text.len() > MAX_LIST_LENGTH {
            return Err(format!("a list of patterns may have {MAX_LIST_LENGTH} characters at most"));
        }
        let patterns: Result<_, _> = match syntax {
            Syntax::Threads => list(text).map(|item| Pattern::of(thread_name(item), syntax)).collect(),
            _ => names(text, syntax == Syntax::Methods).map(|name| Pattern::of(name, syntax)).collect(),
        };
        Ok(Matcher { patterns: patterns? })
    }

    pub fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Whether any pattern is not an exclusion.
    pub fn includes_any(&self) -> bool {
        self.patterns.iter().any(|pattern| !pattern.excludes)
    }

    /// For a class or thread. A list of nothing but exclusions matches all else.
    pub fn matches(&self, subject: &str) -> bool {
        self.judge_class(subject).unwrap_or(!self.is_empty() && !self.includes_any())
    }

    /// Returns nothing if no pattern names the class.
    pub(crate) fn judge_class(&self, class: &str) -> Option<bool> {
        self.judge(|pattern| pattern.names(class))
    }

    /// For a class, given with its supertypes.
    pub fn matches_any_of(&self, classes: &[impl AsRef<str>]) -> bool {
        self.judge(|pattern| classes.iter().any(|class| pattern.names(class.as_ref()))).unwrap_or(false)
    }

    /// For a method of a class that is given with its supertypes. Returns nothing if no pattern names it.
    pub fn judge_method(&self, classes: &[impl AsRef<str>], method: &str) -> Option<bool> {
        self.judge(|pattern| pattern.names_method(method) && classes.iter().any(|class| pattern.names(class.as_ref())))
    }

    /// Whether a method of this name can match, in a class with the right supertypes.
    pub fn may_match_method(&self, method: &str) -> bool {
        self.patterns.iter().any(|pattern| !pattern.excludes && pattern.names_method(method))
    }

    fn judge(&self, names: impl Fn(&Pattern) -> bool) -> Option<bool> {
        let mut verdict = None;
        for pattern in self.patterns.iter().filter(|pattern| names(pattern)) {
            pattern.has_matched.store(true, Ordering::Relaxed);
            verdict = Some(verdict.unwrap_or(true) && !pattern.excludes);
        }
        verdict
    }
}

/// A regular expression would match nothing, and that would cost a whole run.
fn ensure_is_no_expression(name: &str) -> Result<(), String> {
    let is_foreign = |character: char| character.is_whitespace() || "\\[]{}()|^+;=".contains(character);
    match name.chars().find(|&character| is_foreign(character)) {
        Some(character) => Err(format!("{character:?} cannot stand in a pattern; use *, ** and ?, and commas between")),
        None => Ok(()),
    }
}

/// Any character may stand in one.
fn thread_name(item: &str) -> Spelt {
    let name = item.strip_prefix('-').map_or(item, str::trim_start).to_owned();
    Spelt { text: item.to_owned(), excludes: item.starts_with('-'), name, is_frame: false }
}

fn split_method(name: &str) -> (String, String) {
    match name.rsplit_once('.') {
        Some((_, "**")) => (name.to_owned(), "*".to_owned()),
        Some((class, method)) => (in_any_package(class), method.to_owned()),
        None => ("**".to_owned(), name.to_owned()),
    }
}

/// People leave out the package when they mean any.
fn in_any_package(class: &str) -> String {
    if class.is_empty() || class.contains('.') || class.starts_with("**") {
        class.to_owned()
    } else {
        format!("**.{class}")
    }
}

fn without_wildcard_end(package: &str) -> &str {
    [".**", ".*", "."].into_iter().find_map(|end| package.strip_suffix(end)).unwrap_or(package)
}
