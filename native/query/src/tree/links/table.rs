//! The links of a tape, in tables that spill to disk.

use std::ops::Range;
use std::sync::Arc;

use calltape_format::{ChunkIndex, RecordingId};
use fixedbitset::FixedBitSet;

use crate::RemoteRequest;
use crate::memory::Table;

const SEARCHED_FOR_WIDTH: usize = 1024;
/// A link to another tape has this plus its index among the remote requests for a recording. No tape can hold such an id.
pub(super) const FIRST_REMOTE: u64 = 1 << 63;

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub recording: RecordingId,
    pub parent: RecordingId,
    /// It comes after this many of the parent's events.
    pub position: u64,
    /// The times of its own first and last events.
    pub start_ns: u64,
    pub end_ns: u64,
    /// It served a request that the parent sent. Otherwise the event before `position` is its hand-off.
    pub is_request: bool,
    /// Its place when all links stand in the order of parent and position.
    pub slot: u32,
}

#[derive(Default)]
pub(crate) struct Links {
    /// By falling slot: each link, with the calls in and under it and those of later slots.
    pub(super) by_place: Table<7>,
    /// For each link within the tape: its recording, its row in `by_place`, and the recording at the root above it.
    pub(super) by_id: Table<3>,
    /// The recording, chunk and index there of each link's runs.
    pub(super) runs: Table<3>,
    pub(super) remote_requests: Vec<Arc<RemoteRequest>>,
}

impl Link {
    /// Such rows sort by falling parent, position and recording.
    pub(super) fn to_row(self, calls: u64) -> [u64; 7] {
        [!self.parent.0, !self.position, !self.recording.0, self.start_ns, self.end_ns, self.is_request.into(), calls]
    }

    pub(super) fn of_row([parent, position, recording, start_ns, end_ns, is_request, calls]: [u64; 7]) -> (Self, u64) {
        let (recording, parent, is_request) = (RecordingId(!recording), RecordingId(!parent), is_request != 0);
        (Link { recording, parent, position: !position, start_ns, end_ns, is_request, slot: 0 }, calls)
    }
}

impl Links {
    /// Those within the tape, by rising id. So parents come before their children.
    pub fn all(&self) -> impl Iterator<Item = Link> {
        self.by_id.rows().map(|[_, row, _]| self.in_row(row))
    }

    pub(super) fn slot_count(&self) -> u32 {
        self.by_place.len() as u32
    }

    /// About the greatest of the recordings that lie under these slots of one.
    pub fn late_recording(&self, parent: RecordingId, slots: &Range<u32>) -> Option<RecordingId> {
        let root = self.root_of(parent);
        let late = self.by_id.rows().rev().take(SEARCHED_FOR_WIDTH).find(|&[.., above]| above == root.0);
        let own = || Some(self.at(slots.end - 1).recording).filter(|recording| recording.0 < FIRST_REMOTE);
        late.map(|[recording, ..]| RecordingId(recording)).or_else(own)
    }

    /// For a link to another tape: its request, and the calls that served it.
    pub fn request_at(&self, link: &Link) -> Option<(Arc<RemoteRequest>, u64)> {
        let request = self.remote_requests.get(link.recording.0.checked_sub(FIRST_REMOTE)? as usize)?;
        Some((Arc::clone(request), self.calls(&(link.slot..link.slot + 1))))
    }

    pub fn is_empty(&self) -> bool {
        self.slot_count() == 0
    }

    #[inline]
    fn entry(&self, recording: RecordingId) -> Option<[u64; 3]> {
        if self.is_empty() { None } else { self.by_id.seek((recording.0, 0)).1.filter(|row| row[0] == recording.0) }
    }

    #[inline]
    pub fn has(&self, recording: RecordingId) -> bool {
        self.entry(recording).is_some()
    }

    #[inline]
    pub fn of(&self, recording: RecordingId) -> Option<Link> {
        self.entry(recording).map(|[_, row, _]| self.in_row(row))
    }

    /// The recording above it that hangs under no other, or itself.
    pub fn root_of(&self, recording: RecordingId) -> RecordingId {
        self.entry(recording).map_or(recording, |[.., root]| RecordingId(root))
    }

    fn in_row(&self, row: u64) -> Link {
        self.at(self.slot_count() - 1 - row as u32)
    }

    pub fn at(&self, slot: u32) -> Link {
        Link { slot, ..Link::of_row(self.row_at(slot).expect("the slot is taken")).0 }
    }

    fn row_at(&self, slot: u32) -> Option<[u64; 7]> {
        self.by_place.get(self.slot_count().checked_sub(slot + 1)? as usize)
    }

    /// The slots of the links that hang directly in a recording.
    #[inline]
    pub fn under(&self, parent: RecordingId) -> Range<u32> {
        if self.is_empty() {
            return 0..0;
        }
        let (row, last) = self.by_place.seek((!parent.0, 0));
        let end = self.slot_count() - row as u32;
        if last.is_some_and(|last| last[0] == !parent.0) { self.slots_up_to(parent, 0)..end } else { end..end }
    }

    /// Of one parent's slots, those that lie after the event with number `first` and before that with number `last`.
    pub fn between(&self, parent: RecordingId, first: u64, last: u64) -> Range<u32> {
        self.slots_up_to(parent, first)..self.slots_up_to(parent, last)
    }

    fn slots_up_to(&self, parent: RecordingId, position: u64) -> u32 {
        self.slot_count() - self.by_place.seek((!parent.0, !position)).0 as u32
    }

    /// In and under these links.
    #[inline]
    pub fn calls(&self, slots: &Range<u32>) -> u64 {
        let from = |slot| self.row_at(slot).map_or(0, |[.., calls]| calls);
        if slots.is_empty() { 0 } else { from(slots.start).wrapping_sub(from(slots.end)) }
    }

    /// In the tape's order. Each is a chunk, and an index among its runs.
    pub fn runs_of(&self, RecordingId(recording): RecordingId) -> impl Iterator<Item = (ChunkIndex, u16)> {
        let (start, first) = self.runs.seek((recording, 0));
        let rows = first.into_iter().chain((start + 1..).map_while(|index| self.runs.get(index)));
        rows.take_while(move |row| row[0] == recording)
            .map(|[_, chunk, index]| (ChunkIndex(chunk as u32), index as u16))
    }

    /// The slots of the links that `is_marked` holds for, and of those under a recording that it holds for.
    pub fn mark_downwards(&self, is_marked: impl Fn(RecordingId) -> bool) -> FixedBitSet {
        let mut marks = FixedBitSet::with_capacity(self.slot_count() as usize);
        for link in (0..self.slot_count()).map(|slot| self.at(slot)) {
            let is_under_mark =
                self.of(link.parent).map_or_else(|| is_marked(link.parent), |it| marks[it.slot as usize]);
            marks.set(link.slot as usize, is_under_mark || is_marked(link.recording));
        }
        marks
    }

    /// The slots of the links that `is_marked` holds for, and of those above them.
    pub fn mark_upwards(&self, is_marked: impl Fn(&Link) -> bool) -> FixedBitSet {
        let mut marks = FixedBitSet::with_capacity(self.slot_count() as usize);
        for link in (0..self.slot_count()).rev().map(|slot| self.at(slot)) {
            if marks[link.slot as usize] || is_marked(&link) {
                marks.extend(self.of(link.parent).into_iter().chain([link]).map(|it| it.slot as usize));
            }
        }
        marks
    }
}
