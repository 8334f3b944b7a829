//! Lists of patterns for methods, types, packages and threads.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::glob::Glob;
use crate::values::list;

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
    pub(crate) syntax: Syntax,
    pub(crate) type_text: String,
    pub(crate) method_text: String,
    subject: Glob,
    method: Glob,
    has_matched: AtomicBool,
}

impl Pattern {
    fn parse(text: &str, syntax: Syntax) -> Result<Self, String> {
        if text.len() > MAX_PATTERN_LENGTH {
            return Err(format!("a pattern may have {MAX_PATTERN_LENGTH} characters at most"));
        }
        let (excludes, body) = text.strip_prefix('-').map_or((false, text), |body| (true, body.trim_start()));
        let (type_text, method_text) = match syntax {
            // Ulyp takes a regular expression here, and `.*` is nearly all that people use of one.
            Syntax::Threads => (body.replace(".*", "*"), String::new()),
            Syntax::Methods => split_method(&java_name(body)?),
            Syntax::Types => (in_any_package(&java_name(body)?), String::new()),
            Syntax::Packages => (without_wildcard_end(&java_name(body)?).to_owned(), String::new()),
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
        Ok(Pattern { text: text.to_owned(), excludes, syntax, type_text, method_text, subject, method, has_matched })
    }

    /// Tests a class's name or, in a list of threads, a thread's.
    pub fn names(&self, subject: &str) -> bool {
        self.subject.matches(subject)
    }

    /// A wildcard does not match `<init>` or `<clinit>`: those have to be named.
    pub fn names_method(&self, method: &str) -> bool {
        method.starts_with('<') == self.method_text.starts_with('<') && self.method.matches(method)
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
        let text = if syntax == Syntax::Methods { without_parameters(text) } else { text.to_owned() };
        let patterns = list(&text).map(|item| Pattern::parse(item, syntax)).collect::<Result<_, _>>()?;
        Ok(Matcher { patterns })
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

/// Accepts the ways in which IDEs, Javadoc and class files write a name.
fn java_name(text: &str) -> Result<String, String> {
    let name = text.replace("::", ".").replace(['#', '/'], ".");
    let is_foreign = |character: char| character.is_whitespace() || "\\[]{}()|^+;=".contains(character);
    match name.chars().find(|&character| is_foreign(character)) {
        Some(character) => Err(format!("{character:?} cannot stand in a pattern; use *, ** and ?, and commas between")),
        None => Ok(name),
    }
}

/// Drops each `(…)`, since overloads are not told apart.
fn without_parameters(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, after)) =
        rest.split_once('(').and_then(|(before, open)| Some((before, open.split_once(')')?.1)))
    {
        kept.push_str(before);
        rest = after;
    }
    kept + rest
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
