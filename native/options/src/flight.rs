//! The options of a flight recorder: what to keep, and what sets off a recording or a dump.

use std::fmt;
use std::time::Duration;

use crate::quantities::{bytes, count, duration_with_unit};
use crate::words::{is_none, list, unquoted};
use crate::{Matcher, Pattern, Statuses, Syntax};

const SHORTEST_TOKEN: usize = 16;
const LONGEST_TOKEN: usize = 1000;
const TRIGGERS: [&str; 5] = ["exception:TYPE", "caught:TYPE", "status:5xx", "slow:2s", "heap:80%"];

/// Exceptions of some types, or of any.
#[derive(Debug, Default)]
pub struct Exceptions(Matcher);

impl Exceptions {
    pub fn patterns(&self) -> &[Pattern] {
        self.0.patterns()
    }

    /// For a catch. Libraries catch all the time, so theirs count only if a type is named.
    pub fn matches_catch(&self, types: &[impl AsRef<str>], is_in_own_code: bool) -> bool {
        (is_in_own_code || self.0.includes_any()) && self.matches(types)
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
    pub caught: Option<Exceptions>,
    /// Of the request that it served.
    pub statuses: Statuses,
}

impl Keep {
    /// Otherwise all recordings stay.
    pub fn is_set(&self) -> bool {
        self.slow.is_some() || self.threw.is_some() || self.caught.is_some() || !self.statuses.is_empty()
    }

    /// Exceptions aside. The status is zero for a recording that served no request.
    pub fn wants(&self, lasted: Duration, status: u32) -> bool {
        !self.is_set() || self.slow.is_some_and(|slow| lasted >= slow) || self.statuses.contains(status)
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("all") {
            return Ok(Keep::default());
        }
        let forms = ["slow:200ms", "threw", "threw:TYPE", "caught", "caught:TYPE", "status:5xx", "all"];
        let Triggers { slow, exception, caught, statuses, .. } = conditions(text, &forms)?;
        Ok(Keep { slow, threw: exception, caught, statuses })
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
    pub caught: Option<Exceptions>,
    /// A recorded request is answered with one.
    pub statuses: Statuses,
    /// A start method lasts this long.
    pub slow: Option<Duration>,
    pub heap: Option<HeapLimit>,
    pub exit: bool,
}

impl Triggers {
    pub fn is_set(&self) -> bool {
        self.heeds_exceptions() || !self.statuses.is_empty() || self.slow.is_some() || self.heap.is_some() || self.exit
    }

    pub fn heeds_exceptions(&self) -> bool {
        self.exception.is_some() || self.caught.is_some()
    }

    pub(crate) fn to_start(text: &str) -> Result<Self, String> {
        conditions(if is_none(text) { "" } else { text }, &TRIGGERS)
    }

    pub(crate) fn to_dump(text: &str) -> Result<Self, String> {
        conditions(if is_none(text) { "" } else { text }, &[&TRIGGERS[..], &["exit"]].concat())
    }
}

/// The types that one kind of condition has listed so far.
#[derive(Default)]
struct Types<'a> {
    names: Vec<&'a str>,
    takes_any: bool,
}

impl<'a> Types<'a> {
    fn add(&mut self, name: &'a str) {
        self.takes_any |= name.is_empty();
        self.names.extend(Some(name).filter(|it| !it.is_empty()));
    }

    fn finish(mut self) -> Result<Option<Exceptions>, String> {
        let is_set = self.takes_any || !self.names.is_empty();
        self.names.retain(|name| !self.takes_any || name.starts_with('-'));
        is_set.then(|| Matcher::parse(&self.names.join(","), Syntax::Types).map(Exceptions)).transpose()
    }
}

/// The conditions that take a list: after `threw:A`, a further `B` is a type too.
#[derive(Clone, Copy, PartialEq)]
enum Listing {
    Thrown,
    Caught,
    Statuses,
}

/// Reads those of the conditions that `forms` has an example of.
fn conditions(text: &str, forms: &[&'static str]) -> Result<Triggers, String> {
    let is_offered = |word: &str| forms.iter().any(|form| form.starts_with(word));
    let (mut triggers, mut thrown, mut caught) = (Triggers::default(), Types::default(), Types::default());
    let mut listing = None;
    for item in list(text) {
        let (word, argument) = item.split_once([':', '=', '>']).unwrap_or((item, ""));
        let mut argument = argument.trim_start_matches(['=', '>', ' ']).trim();
        let is_type = item.contains(|it: char| it.is_uppercase() || ".*".contains(it));
        listing = match word.trim().to_ascii_lowercase().as_str() {
            "slow" => {
                let time =
                    duration_with_unit(argument).map_err(|_| "expected a time with a unit, such as slow:200ms")?;
                triggers.slow = Some(triggers.slow.map_or(time, |other| other.min(time)));
                None
            }
            "threw" | "throws" | "throw" | "thrown" | "exception" | "exceptions" => Some(Listing::Thrown),
            "caught" | "catch" | "catches" => Some(Listing::Caught),
            "status" => Some(Listing::Statuses),
            "heap" if is_offered("heap") => {
                triggers.heap = Some(heap_limit(argument)?);
                None
            }
            "exit" if is_offered("exit") && argument.is_empty() => {
                triggers.exit = true;
                None
            }
            _ if argument.is_empty() && listing.is_some_and(|it| is_type || it == Listing::Statuses) => {
                argument = item;
                listing
            }
            _ => return Err(format!("expected one of {}", forms.join(", "))),
        };
        match listing {
            Some(Listing::Thrown) => thrown.add(argument),
            Some(Listing::Caught) => caught.add(argument),
            Some(Listing::Statuses) => triggers.statuses.add(argument)?,
            None => {}
        }
    }
    Ok(Triggers { exception: thrown.finish()?, caught: caught.finish()?, ..triggers })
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
