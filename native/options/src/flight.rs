//! The options of a flight recorder: what to keep, and what sets off a recording or a dump.

use std::fmt;
use std::time::Duration;

use crate::quantities::{bytes, count, duration_with_unit};
use crate::words::{is_none, list, unquoted};
use crate::{Matcher, Pattern, Syntax};

const SHORTEST_TOKEN: usize = 16;
const LONGEST_TOKEN: usize = 1000;

/// Exceptions of some types, or of any.
#[derive(Debug, Default)]
pub struct Exceptions(Matcher);

impl Exceptions {
    pub fn patterns(&self) -> &[Pattern] {
        self.0.patterns()
    }

    /// `types` has the exception's class and then its superclasses.
    pub fn matches(&self, types: &[impl AsRef<str>]) -> bool {
        types.iter().find_map(|name| self.0.judge_class(name.as_ref())).unwrap_or(!self.0.includes_any())
    }
}

/// Which recordings stay. One that meets any of the conditions does.
#[derive(Debug, Default)]
pub struct Keep {
    pub slow: Option<Duration>,
    pub threw: Option<Exceptions>,
}

impl Keep {
    /// Otherwise all recordings stay.
    pub fn is_set(&self) -> bool {
        self.slow.is_some() || self.threw.is_some()
    }

    /// `thrown` has the class of what the root threw and then its superclasses, and is empty if the root returned.
    pub fn wants(&self, lasted: Duration, thrown: &[impl AsRef<str>]) -> bool {
        !self.is_set()
            || self.slow.is_some_and(|slow| lasted >= slow)
            || !thrown.is_empty() && self.threw.as_ref().is_some_and(|threw| threw.matches(thrown))
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("all") {
            return Ok(Keep::default());
        }
        let Triggers { slow, exception, .. } = conditions(text, &["slow:200ms", "threw", "threw:TYPE", "all"])?;
        Ok(Keep { slow, threw: exception })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HeapLimit {
    /// Of the most that the heap may grow to, from 0 to 1.
    Share(f64),
    Bytes(u64),
}

impl HeapLimit {
    pub fn is_exceeded(self, used_bytes: u64, max_bytes: u64) -> bool {
        match self {
            HeapLimit::Share(share) => used_bytes as f64 > share * max_bytes as f64,
            HeapLimit::Bytes(bytes) => used_bytes > bytes,
        }
    }
}

/// Any one of these fires.
#[derive(Debug, Default)]
pub struct Triggers {
    pub exception: Option<Exceptions>,
    /// A start method lasts this long.
    pub slow: Option<Duration>,
    pub heap: Option<HeapLimit>,
    pub exit: bool,
}

impl Triggers {
    pub fn is_set(&self) -> bool {
        self.exception.is_some() || self.slow.is_some() || self.heap.is_some() || self.exit
    }

    pub(crate) fn to_start(text: &str) -> Result<Self, String> {
        conditions(if is_none(text) { "" } else { text }, &["exception:TYPE", "slow:2s", "heap:80%"])
    }

    pub(crate) fn to_dump(text: &str) -> Result<Self, String> {
        conditions(if is_none(text) { "" } else { text }, &["exception:TYPE", "slow:2s", "heap:80%", "exit"])
    }
}

/// Reads those of the conditions that `forms` has an example of. After `threw:A`, a further `B` is a type too.
fn conditions(text: &str, forms: &[&'static str]) -> Result<Triggers, String> {
    let is_offered = |word: &str| forms.iter().any(|form| form.starts_with(word));
    let (mut triggers, mut types, mut takes_any, mut is_in_types) = (Triggers::default(), Vec::new(), false, false);
    for item in list(text) {
        let (word, argument) = item.split_once([':', '=', '>']).unwrap_or((item, ""));
        let argument = argument.trim_start_matches(['=', '>', ' ']).trim();
        let was_in_types = std::mem::take(&mut is_in_types);
        match word.trim().to_ascii_lowercase().as_str() {
            "slow" => {
                let time =
                    duration_with_unit(argument).map_err(|_| "expected a time with a unit, such as slow:200ms")?;
                triggers.slow = Some(triggers.slow.map_or(time, |other| other.min(time)));
            }
            "threw" | "throws" | "throw" | "thrown" | "exception" | "exceptions" => {
                (takes_any, is_in_types) = (takes_any || argument.is_empty(), true);
                types.extend(Some(argument).filter(|it| !it.is_empty()));
            }
            "heap" if is_offered("heap") => triggers.heap = Some(heap_limit(argument)?),
            "exit" if is_offered("exit") && argument.is_empty() => triggers.exit = true,
            _ if was_in_types
                && argument.is_empty()
                && item.contains(|it: char| it.is_uppercase() || ".*".contains(it)) =>
            {
                is_in_types = true;
                types.push(item);
            }
            _ => return Err(format!("expected one of {}", forms.join(", "))),
        }
    }
    if takes_any || !types.is_empty() {
        types.retain(|name| !takes_any || name.starts_with('-'));
        triggers.exception = Some(Exceptions(Matcher::parse(&types.join(","), Syntax::Types)?));
    }
    Ok(triggers)
}

fn heap_limit(text: &str) -> Result<HeapLimit, String> {
    let limit = match text.strip_suffix('%') {
        Some(percent) => {
            let percent = percent.trim().parse().ok().filter(|percent| 0.0 < *percent && *percent < 100.0);
            percent.map(|percent: f64| HeapLimit::Share(percent / 100.0))
        }
        None => bytes(text).filter(|bytes| *bytes >= 1 << 20).map(HeapLimit::Bytes),
    };
    limit.ok_or_else(|| "expected a share or a size, such as heap:80% or heap:2g".to_owned())
}

/// Such as `100`, `1/100`, `1 in 100` or `1%`.
pub(crate) fn sample(text: &str) -> Result<u64, String> {
    let one_in = ["1/", "1:", "1 in "].iter().find_map(|start| text.strip_prefix(start)).unwrap_or(text);
    let sample = match text.strip_suffix('%') {
        _ if text.eq_ignore_ascii_case("all") || is_none(text) => Some(1),
        Some(percent) => percent.trim().parse().ok().and_then(|percent: f64| {
            let one_in = 100.0 / percent;
            (one_in >= 1.0 && (one_in - one_in.round()).abs() < 1e-6).then_some(one_in.round() as u64)
        }),
        None => count(one_in, 1..=u64::MAX).ok(),
    };
    sample.ok_or_else(|| "expected a whole number N, to record one start in N".to_owned())
}

/// `HOST:PORT`. A port alone is on the loopback address, and `*` is every address.
pub(crate) fn address(text: &str) -> Result<Option<String>, String> {
    if is_none(text) {
        return Ok(None);
    }
    let text = text.strip_prefix("tcp://").unwrap_or(text);
    let (host, port) = text.rsplit_once(':').unwrap_or(("", text));
    let is_host = !host.contains(['/', ' ', '@']) && (!host.contains(':') || host.starts_with('['));
    let port = port.parse::<u16>().ok().filter(|_| is_host);
    let host = match host {
        "" => "127.0.0.1",
        "*" => "0.0.0.0",
        host => host,
    };
    port.map(|port| Some(format!("{host}:{port}"))).ok_or_else(|| "expected HOST:PORT, such as 0.0.0.0:7091".to_owned())
}

/// The secret that the control channel's TCP address asks for. It prints as stars.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    /// Also for what a token's file holds. The error never has the text.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = unquoted(text);
        match text.chars().count() {
            SHORTEST_TOKEN..=LONGEST_TOKEN if !text.contains(char::is_control) => Ok(Token(text.to_owned())),
            _ => Err(format!("a token is one line of {SHORTEST_TOKEN} to {LONGEST_TOKEN} characters")),
        }
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("***")
    }
}
