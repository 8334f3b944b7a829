//! What a reader remembers of the set-up within tests, and which calls lie in it.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use calltape_format::{CallId, RecordingId};
use rustc_hash::FxHashMap;

use crate::tree::links::Links;

#[derive(Default)]
pub(super) struct SetUpIndex {
    pub marked_by_test: OnceCell<FxHashMap<RecordingId, Vec<CallId>>>,
    pub latest: RefCell<Option<(RecordingId, Rc<[Outermost]>)>>,
}

/// Set-up that lies under no other.
pub(super) struct Outermost {
    pub id: CallId,
    pub method: u32,
    pub last_number: u64,
    pub slots: Range<u32>,
    pub calls: u64,
    pub duration_ns: u64,
}

pub(super) fn is_within(all: &[Outermost], call: CallId, links: &Links) -> bool {
    let before = all[..all.partition_point(|it| it.id <= call)].last();
    let has_handed_off = |(parent, slot)| {
        let of_parent = &all[all.partition_point(|it| it.id.recording < parent)..];
        let last = of_parent.partition_point(|it| it.id.recording == parent && it.slots.start <= slot);
        of_parent[..last].last().is_some_and(|it| it.slots.contains(&slot))
    };
    before.is_some_and(|it| it.id.recording == call.recording && call.number <= it.last_number)
        || !all.is_empty() && places_above(call.recording, links).any(has_handed_off)
}

/// Each recording that this one hangs under, with the slot by which it does.
pub(super) fn places_above(recording: RecordingId, links: &Links) -> impl Iterator<Item = (RecordingId, u32)> {
    std::iter::successors(links.of(recording), |link| links.of(link.parent)).map(|link| (link.parent, link.slot))
}
