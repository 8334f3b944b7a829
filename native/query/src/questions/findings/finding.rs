//! A finding, and how those of one cause become one row.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use calltape_format::CallId;
use serde::Serialize;
use ts_rs::TS;

use crate::{CallBrief, Reader, Rows};

const MAX_CAUSES: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    Race,
    ConcurrentModification,
    RepeatedStatement,
    Quadratic,
}

#[derive(Serialize, TS)]
pub struct Finding {
    pub kind: FindingKind,
    /// The field, the method or the statement that it is about.
    pub subject: String,
    pub text: String,
    /// The call that it lies in; and if two threads have met, the other one's.
    pub calls: Vec<CallBrief>,
    /// The times of the two writes of a race.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub period_ns: Option<[u64; 2]>,
    /// How often the like of it was found besides.
    pub more: u64,
}

pub(super) struct Case {
    pub kind: FindingKind,
    pub subject: String,
    pub text: String,
    pub calls: Vec<CallId>,
    pub period_ns: Option<[u64; 2]>,
    /// Of one kind, the larger are listed first.
    pub size: u64,
}

/// The largest case of each kind and subject, and the number of the others.
#[derive(Default)]
pub(super) struct Found(BTreeMap<(FindingKind, String), (Case, u64)>);

impl Found {
    pub fn add(&mut self, case: Case) {
        self.add_many(case, 0);
    }

    pub fn append(&mut self, other: Found) {
        other.0.into_values().for_each(|(case, more)| self.add_many(case, more));
    }

    fn add_many(&mut self, case: Case, more: u64) {
        let (key, has_room) = ((case.kind, case.subject.clone()), self.0.len() < MAX_CAUSES);
        match self.0.get_mut(&key) {
            Some((known, others)) => {
                *others += 1 + more;
                if case.size > known.size {
                    *known = case;
                }
            }
            None if has_room => _ = self.0.insert(key, (case, more)),
            None => {}
        }
    }

    /// The largest of each kind stay first.
    pub fn into_rows(self, reader: &Reader, limit: usize) -> io::Result<Rows<Finding>> {
        let mut cases: Vec<_> = self.0.into_values().collect();
        cases.sort_by_key(|(case, _)| Reverse(case.size));
        let (total, cases) = (cases.len() as u64, firsts_of_kinds_first(cases, |(case, _)| case.kind));
        let row = |(Case { kind, subject, text, calls, period_ns, .. }, more)| {
            let calls = calls.into_iter().map(|id| CallBrief::seen(reader, id)).collect::<io::Result<_>>()?;
            Ok(Finding { kind, subject, text, calls, period_ns, more })
        };
        Ok(Rows { rows: cases.into_iter().take(limit).map(row).collect::<io::Result<_>>()?, total })
    }
}

/// Those of one kind stay in their order.
pub(crate) fn firsts_of_kinds_first<T>(items: Vec<T>, kind_of: impl Fn(&T) -> FindingKind) -> Vec<T> {
    let mut counts = BTreeMap::new();
    let place = |item| {
        let count = counts.entry(kind_of(&item)).or_insert(0);
        *count += 1;
        ((*count, kind_of(&item)), item)
    };
    items.into_iter().map(place).collect::<BTreeMap<(u64, FindingKind), T>>().into_values().collect()
}
