//! What an answer could not see. Each question gives its [`Gaps`] with its rows, and only those that bear on it.
//!
//! - `calls` finds the calls that the trees in scope lack, and `settings` what the options kept off the tape.
//! - `budget` finds what was only counted, and tells whether the question needs it. `batches` has the counts
//!   that a late call may yet claim, and `set_ups` what was counted before a failed test.
//! - `notes` has what the agent itself said of that.
//! - `names` tells a name that is on no tape from one that had no hit.
//! - `values` knows a value that was cut or hidden, and `steps` the locals that were not recorded.

mod batches;
mod budget;
mod calls;
mod names;
mod notes;
mod set_ups;
mod settings;
mod steps;
mod values;

use std::collections::BTreeSet;

pub(crate) use budget::{Needs, Sighted};
pub(crate) use calls::survey;
use serde::{Serialize, Serializer};
pub(crate) use settings::unfollowed_work;
pub(crate) use steps::MissingSteps;
use ts_rs::TS;
pub(crate) use values::{Flaws, Partials};

use crate::Reader;
use crate::text::plural;

/// Of other causes than names. Past this, only the first of each kind is listed.
const MAX_LISTED: usize = 100;

/// In the order in which gaps are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "GapKind")]
pub enum Kind {
    /// Nothing on any of the tapes has a name that the question used.
    UnknownName,
    /// A tape could not be read.
    Unread,
    /// A limit, a fault or damage took calls or events.
    Loss,
    /// The tape may yet get more, or would have.
    Unfinished,
    /// Code ran that leaves no events.
    Unwoven,
    Cut,
    Hidden,
    /// The answer has more rows than were given.
    Rows,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Gap {
    pub kind: Kind,
    pub text: String,
    /// As it was typed, if the gap is about a name in the question.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub name: Option<String>,
}

#[derive(Clone)]
struct Entry {
    /// The same on each tape that has this gap.
    cause: String,
    gap: Gap,
    further_tapes: u64,
}

/// Its JSON form is a list of [`Gap`]s.
#[must_use = "an answer is false without its gaps"]
#[derive(Clone, Default, TS)]
#[ts(as = "Vec<Gap>")]
pub struct Gaps {
    entries: Vec<Entry>,
    /// The causes of unknown names that some tape does know.
    known_names: BTreeSet<String>,
    unlisted: u64,
}

impl Gaps {
    pub fn of(kind: Kind, text: String) -> Self {
        let mut gaps = Gaps::default();
        gaps.insert(text.clone(), Gap { kind, text, name: None });
        gaps
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.entries.iter().any(|entry| entry.gap.kind == kind)
    }

    /// The weightiest first.
    pub fn list(&self) -> Vec<Gap> {
        let whole = |Entry { gap, further_tapes, .. }: &Entry| match further_tapes {
            1.. if gap.name.is_none() => Gap {
                text: format!("{}; likewise on {}", gap.text, plural(*further_tapes, "more tape")),
                ..gap.clone()
            },
            _ => gap.clone(),
        };
        let mut list: Vec<_> = self.entries.iter().map(whole).collect();
        list.sort_by_key(|gap| gap.kind);
        let text = format!("and {}; calltape info lists what each tape lacks", plural(self.unlisted, "more gap"));
        list.extend((self.unlisted > 0).then_some(Gap { kind: Kind::Loss, text, name: None }));
        list
    }

    /// Takes in those of another tape.
    pub fn merge(&mut self, Gaps { entries, known_names, unlisted }: Gaps) {
        self.known_names.extend(known_names);
        self.unlisted += unlisted;
        entries.into_iter().for_each(|entry| self.add(entry));
        self.entries.retain(|entry| !self.known_names.contains(&entry.cause));
    }

    /// Takes in further ones of the same tape.
    pub(crate) fn absorb(&mut self, mut more: Gaps) {
        more.entries.retain(|entry| self.entries.iter().all(|known| known.cause != entry.cause));
        self.merge(more);
    }

    /// Takes out those about the question's names, which only all tapes together can settle.
    pub fn take_names(&mut self) -> Gaps {
        let entries = self.entries.extract_if(.., |entry| entry.gap.name.is_some()).collect();
        Gaps { entries, known_names: std::mem::take(&mut self.known_names), unlisted: 0 }
    }

    /// For one of two runs that are compared, whose gaps must stay apart.
    pub fn of_side(self, side: &str) -> Self {
        let label = |text: &str| format!("{side}: {text}");
        let labelled = |Entry { cause, gap, further_tapes }| Entry {
            cause: label(&cause),
            gap: Gap { text: label(&gap.text), ..gap },
            further_tapes,
        };
        Gaps { entries: self.entries.into_iter().map(labelled).collect(), known_names: BTreeSet::new(), ..self }
    }

    /// Among several tapes, the text begins with this one's name.
    fn state(&mut self, reader: &Reader, kind: Kind, text: String) {
        let tape = reader.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        self.insert(text.clone(), Gap { kind, text: tape + &text, name: None });
    }

    fn insert(&mut self, cause: String, gap: Gap) {
        self.add(Entry { cause, gap, further_tapes: 0 });
    }

    fn add(&mut self, entry: Entry) {
        let has_room = self.entries.len() < MAX_LISTED || entry.gap.name.is_some() || !self.has(entry.gap.kind);
        match self.entries.iter_mut().find(|known| known.cause == entry.cause) {
            // The longer has a suggestion or a reason.
            Some(known) if entry.gap.name.is_some() && entry.gap.text.len() > known.gap.text.len() => *known = entry,
            Some(known) => known.further_tapes += 1 + entry.further_tapes,
            None if has_room => self.entries.push(entry),
            None => self.unlisted += 1,
        }
    }
}

impl Serialize for Gaps {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.list().serialize(serializer)
    }
}
