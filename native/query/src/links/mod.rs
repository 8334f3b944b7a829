//! Which recordings hang under a call of another, and where.
//!
//! A linked recording has a greater id than its parent, so links form no cycle, and one pass by falling id sums up
//! every subtree. The index takes about 80 bytes for each linked recording, and none on a tape without any.

mod build;
mod crossing;

use std::io;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use calltape_format::{CallId, ChunkIndex, RecordingId};
pub use crossing::{Crossing, Passage};

use crate::network::{Requests, Tie};
use crate::{Call, Mark, Reader};

const SEARCHED_FOR_WIDTH: usize = 1024;
/// A link to another tape has this plus its index among the ties for a recording. No tape can hold such an id.
const FIRST_TIE: u64 = 1 << 63;

/// Is built when first needed. Readers of one tape can share it.
#[derive(Clone, Default)]
pub struct LinkIndex(Arc<OnceLock<Arc<Links>>>);

#[derive(Clone, Copy, Default)]
pub(crate) struct Link {
    pub recording: RecordingId,
    pub parent: RecordingId,
    /// The recording above it that hangs under no other.
    pub root: RecordingId,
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
    /// By rising id.
    all: Vec<Link>,
    /// For each slot, an index into `all`.
    slots: Vec<u32>,
    /// For each slot and the end, the calls in and under the links before it.
    calls_before: Vec<u64>,
    /// Where the links' runs lie, by slot and then in the tape's order.
    runs: Vec<(u32, ChunkIndex, u16)>,
    ties: Vec<Arc<Tie>>,
}

impl LinkIndex {
    pub(crate) fn with(reader: &Reader, requests: &Requests) -> io::Result<Self> {
        build::index(reader, requests).map(Self::of)
    }

    pub(crate) fn of(links: Links) -> Self {
        LinkIndex(Arc::new(Arc::new(links).into()))
    }
}

impl Reader {
    pub(crate) fn links(&self) -> io::Result<&Arc<Links>> {
        if let Some(links) = self.link_index.0.get() {
            return Ok(links);
        }
        let links = build::index(self, &Requests::of(self)?)?;
        Ok(self.link_index.0.get_or_init(|| Arc::new(links)))
    }

    /// An id about as long as the longest under a call, for the width of a column.
    pub fn greatest_id(&self, top: &Call) -> CallId {
        let links = self.links().ok().filter(|_| top.has_links());
        let root = top.recording.link.map_or(top.id.recording, |link| link.root);
        let last = links.and_then(|links| links.all().iter().rev().take(SEARCHED_FOR_WIDTH).find(|it| it.root == root));
        let last = last.or(links.map(|links| links.at(top.slots.end - 1)).filter(|link| link.recording.0 < FIRST_TIE));
        let number = top.last_number.max(top.calls.saturating_sub(top.slots.len() as u64));
        CallId { recording: last.map_or(top.id.recording, |link| link.recording), number }
    }

    /// The recording that `list` shows this one as a part of.
    pub fn root_of(&self, recording: RecordingId) -> io::Result<RecordingId> {
        Ok(self.links()?.root_of(recording))
    }
}

impl Links {
    /// Those within the tape. Parents come before their children.
    pub fn all(&self) -> &[Link] {
        &self.all[..self.all.len() - self.ties.len()]
    }

    pub fn slot_count(&self) -> usize {
        self.all.len()
    }

    /// What stands for a link to another tape.
    pub fn request_at(&self, link: &Link) -> Option<Mark> {
        let tie = self.ties.get(link.recording.0.checked_sub(FIRST_TIE)? as usize)?;
        Some(Mark::Request { tie: Arc::clone(tie), calls: self.calls(&(link.slot..link.slot + 1)) })
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    #[inline]
    pub fn of(&self, recording: RecordingId) -> Option<&Link> {
        self.all().binary_search_by_key(&recording, |link| link.recording).ok().map(|index| &self.all[index])
    }

    pub fn root_of(&self, recording: RecordingId) -> RecordingId {
        self.of(recording).map_or(recording, |link| link.root)
    }

    pub fn at(&self, slot: u32) -> &Link {
        &self.all[self.slots[slot as usize] as usize]
    }

    /// The slots of the links that hang directly in a recording.
    #[inline]
    pub fn under(&self, parent: RecordingId) -> Range<u32> {
        if self.is_empty() {
            return 0..0;
        }
        let every = 0..self.slots.len() as u32;
        self.split(&every, |link| link.parent < parent)..self.split(&every, |link| link.parent <= parent)
    }

    /// Of one parent's slots, those that lie after the event with number `first` and before that with number `last`.
    pub fn between(&self, slots: &Range<u32>, first: u64, last: u64) -> Range<u32> {
        self.split(slots, |link| link.position <= first)..self.split(slots, |link| link.position <= last)
    }

    fn split(&self, slots: &Range<u32>, is_before: impl Fn(&Link) -> bool) -> u32 {
        let indices = &self.slots[slots.start as usize..slots.end as usize];
        slots.start + indices.partition_point(|&index| is_before(&self.all[index as usize])) as u32
    }

    /// In and under these links.
    #[inline]
    pub fn calls(&self, slots: &Range<u32>) -> u64 {
        if slots.is_empty() {
            return 0;
        }
        self.calls_before[slots.end as usize].wrapping_sub(self.calls_before[slots.start as usize])
    }

    /// Each is a chunk, and an index among its runs.
    pub fn runs_of(&self, link: &Link) -> impl ExactSizeIterator<Item = (ChunkIndex, u16)> {
        let start = self.runs.partition_point(|run| run.0 < link.slot);
        let length = self.runs[start..].partition_point(|run| run.0 == link.slot);
        self.runs[start..][..length].iter().map(|&(_, chunk, index)| (chunk, index))
    }

    /// For each slot: whether `is_marked` holds for the link or for one above it.
    pub fn mark_downwards(&self, is_marked: impl Fn(RecordingId) -> bool) -> Vec<bool> {
        let mut marks = vec![false; self.all.len()];
        for link in &self.all {
            let is_under_mark =
                self.of(link.parent).map_or_else(|| is_marked(link.parent), |it| marks[it.slot as usize]);
            marks[link.slot as usize] = is_under_mark || is_marked(link.recording);
        }
        marks
    }

    /// The rising slots of the links that `is_marked` holds for, and of those above them.
    pub fn mark_upwards(&self, is_marked: impl Fn(&Link) -> bool) -> Vec<u32> {
        let mut marks = vec![false; self.all.len()];
        for link in self.all.iter().rev() {
            if marks[link.slot as usize] || is_marked(link) {
                self.of(link.parent).into_iter().chain([link]).for_each(|it| marks[it.slot as usize] = true);
            }
        }
        (0..).zip(marks).filter_map(|(slot, is_marked)| is_marked.then_some(slot)).collect()
    }
}
