//! The block of an events chunk. Like goes with like, so that LZ4 finds the repeats.
//!
//! ```text
//! block    | four lengths | heads | values | objects | times |
//! heads    for each event: code, subject, number of values
//! values   scalars in place; for any object a RECALL
//! objects  the objects that RECALL 0 stands for, in order
//! times    for each event: nanoseconds since the one before it in its run
//! ```
//!
//! Events come in batches, and each column has a loop of its own. One loop for all has more to keep than there are registers.

use super::recall::Recall;
use super::{MAX_EVENTS, Run};
use crate::TickRate;
use crate::buffer::{Buffer, Room};
use crate::ring::record::{Head, WIDE};
use crate::value::tag;
use crate::wire::put_varint;

pub(super) const BATCH_EVENTS: usize = 128;
/// A chunk is closed once its values and objects take this much.
const FULL_BYTES: usize = 1 << 20;

/// A record's head and its ticks.
pub(super) type Stamped = [u64; 2];

pub(super) struct Columns {
    events: usize,
    full_events: usize,
    full_bytes: usize,
    heads: Buffer,
    values: Buffer,
    /// It has the objects.
    recall: Recall,
    times: Buffer,
}

impl Columns {
    pub fn new() -> Self {
        let (heads, values, times) = Default::default();
        Columns {
            events: 0,
            full_events: MAX_EVENTS,
            full_bytes: FULL_BYTES,
            heads,
            values,
            recall: Recall::new(),
            times,
        }
    }

    pub fn limit_to(&mut self, bytes: usize) {
        const TYPICAL_EVENT_BYTES: usize = 8;
        self.full_bytes = bytes.clamp(1, FULL_BYTES);
        self.full_events = (bytes / TYPICAL_EVENT_BYTES).clamp(1, MAX_EVENTS);
    }

    pub fn is_empty(&self) -> bool {
        self.events == 0
    }

    pub fn is_full(&self) -> bool {
        self.events >= self.full_events || self.values.len() + self.recall.objects.len() >= self.full_bytes
    }

    pub fn clear(&mut self) {
        self.events = 0;
        [&mut self.heads, &mut self.values, &mut self.times].into_iter().for_each(|column| column.set_len(0));
        self.recall.clear();
    }

    pub fn write_block(&self, block: &mut Vec<u8>) {
        let columns = [&self.heads, &self.values, &self.recall.objects, &self.times].map(Buffer::bytes);
        block.clear();
        columns.iter().for_each(|column| put_varint(block, column.len() as u64));
        columns.iter().for_each(|column| block.extend_from_slice(column));
    }

    /// Takes records until they end or the batch or the chunk is full, and returns how many. Nothing if one is malformed.
    #[inline(never)]
    pub fn add_values(&mut self, records: &mut &[u64], batch: &mut [Stamped; BATCH_EVENTS]) -> Option<usize> {
        // A record's bytes in the ring are about the most that it adds, so the room is looked at once for all.
        let room = self.full_bytes.saturating_sub(self.values.len() + self.recall.objects.len());
        let (all, end) = (*records, records.len().min(room.div_ceil(size_of::<u64>())));
        let (mut start, mut count) = (0, 0);
        for stamped in batch.iter_mut().take(self.full_events - self.events) {
            let Some(head) = all[..end].get(start).copied().map(Head) else { break };
            let (first, mut words) = all.get(start..start + head.words())?.split_first_chunk()?;
            (*stamped, start, count) = (*first, start + head.words(), count + 1);
            for _ in 0..head.values() {
                words = self.add_value(words)?;
            }
        }
        (*records, self.events) = (&all[start..], self.events + count);
        Some(count)
    }

    /// Returns the words after it.
    #[inline(always)]
    fn add_value<'w>(&mut self, words: &'w [u64]) -> Option<&'w [u64]> {
        let (&word, rest) = words.split_first()?;
        let (tag, number) = (word as u8, word >> 8);
        if tag == tag::REFERENCE {
            self.values.tagged(tag::RECALL, self.recall.reference(number).into());
        } else if tag & (WIDE | tag::BODY) == 0 {
            self.values.tagged(tag, number);
        } else {
            return self.add_longer_value(words);
        }
        Some(rest)
    }

    #[inline(never)]
    fn add_longer_value<'w>(&mut self, mut words: &'w [u64]) -> Option<&'w [u64]> {
        let (tag, number) = (*words.first()? as u8, words.first()? >> 8);
        if tag & tag::FOLLOWS == tag::BODY {
            let length = 1 + tag::BODY_LENGTH_BYTES + (number & 0xff_ffff) as usize;
            let padded = words.split_off(..length.div_ceil(8))?;
            self.values.tagged(tag::RECALL, self.recall.encoded(&bytemuck::cast_slice(padded)[..length]).into());
        } else {
            let wide = *words.split_off(..2)?.last()?;
            (tag & tag::BODY == 0).then(|| self.values.tagged(tag & !WIDE, wide))?;
        }
        Some(words)
    }

    #[inline(never)]
    pub fn add_heads(&mut self, batch: &[Stamped], run: &mut Run) {
        let (mut end, mut least_depth) = (run.end, run.least_depth);
        self.heads.add_each(batch, |&[head, _], room| {
            let head = Head(head);
            end.advance(head.code());
            least_depth = least_depth.min(end.depth);
            match (head.code().0, head.subject()) {
                (code @ ..0x80, subject @ ..0x80) => put_first(room, [code as u8, subject as u8, head.values(), 0], 3),
                (code @ ..0x80, subject @ ..0x4000) => {
                    put_first(room, [code as u8, subject as u8 | 0x80, (subject >> 7) as u8, head.values()], 4)
                }
                _ => put_long_head(room, head),
            }
        });
        (run.end, run.least_depth) = (end, least_depth);
    }

    #[inline(never)]
    pub fn add_times(&mut self, batch: &[Stamped], run: &mut Run, rate: TickRate) {
        let mut end_ns = run.end_ns;
        self.times.add_each(batch, |&[_, ticks], room| {
            // A thread that moves to another core may read an earlier counter.
            let now_ns = rate.to_ns(ticks).max(end_ns);
            put_varint_in(room, now_ns - std::mem::replace(&mut end_ns, now_ns))
        });
        run.end_ns = end_ns;
    }
}

#[inline(always)]
fn put_first(room: &mut Room, bytes: [u8; 4], kept: usize) -> usize {
    room[..4].copy_from_slice(&bytes);
    kept
}

#[inline(never)]
fn put_long_head(room: &mut Room, head: Head) -> usize {
    let code = put_varint_in(room, head.code().0.into());
    let length = code + put_varint_in(&mut room[code..], head.subject().into());
    room[length] = head.values();
    length + 1
}

/// Returns its length.
#[inline(always)]
fn put_varint_in(room: &mut [u8], mut number: u64) -> usize {
    let mut last = 0;
    while number >= 0x80 {
        room[last] = number as u8 | 0x80;
        (number, last) = (number >> 7, last + 1);
    }
    room[last] = number as u8;
    last + 1
}
