//! Decodes an events chunk, and checks it against its directory. Values stay encoded until they are asked for.

use std::ops::Range;

use super::{Directory, Run};
use crate::event::{Code, Kind};
use crate::value::{Reference, Value, read_reference, read_value, skip_value, tag};
use crate::wire::{Cursor, Malformed};

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub code: Code,
    /// A method, site, stack or reason, as the [`Kind`] says.
    pub subject: u32,
    pub time_ns: u64,
    first_value: u32,
    value_count: u8,
}

/// The events of one chunk.
pub struct Events {
    pub directory: Directory,
    /// Run after run, in the directory's order.
    pub events: Vec<Event>,
    /// For each run, where its events start.
    run_starts: Vec<u32>,
    /// For each value, where its bytes lie in the block.
    value_offsets: Vec<u32>,
    block: Vec<u8>,
}

impl Events {
    pub(crate) fn decode(directory: Directory, block: Vec<u8>) -> Result<Self, Malformed> {
        let mut columns = Columns::split(&block)?;
        let mut events = Vec::with_capacity(directory.runs.iter().map(Run::event_count).sum());
        let mut run_starts = Vec::with_capacity(directory.runs.len());
        for run in &directory.runs {
            run_starts.push(events.len() as u32);
            columns.decode_run(run, &mut events)?;
        }
        Ok(Events { value_offsets: columns.value_offsets, directory, events, run_starts, block })
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        let offsets = size_of_val(self.run_starts.as_slice()) + size_of_val(self.value_offsets.as_slice());
        size_of_val(self.directory.runs.as_slice()) + size_of_val(self.events.as_slice()) + offsets + self.block.len()
    }

    /// Where the events of the directory's run number `run` lie in [`Self::events`].
    pub fn span(&self, run: usize) -> Range<usize> {
        let start = self.run_starts[run] as usize;
        start..start + self.directory.runs[run].event_count()
    }

    pub fn values(&self, event: &Event) -> impl Iterator<Item = Result<Value, Malformed>> {
        let offsets = &self.value_offsets[event.first_value as usize..][..event.value_count.into()];
        offsets.iter().map(|&offset| read_value(&mut Cursor(&self.block[offset as usize..]), 0))
    }

    /// The object that is an event's first value, without decoding what it holds.
    pub fn first_reference(&self, event: &Event) -> Option<Reference> {
        let offset = self.value_offsets[event.first_value as usize..][..event.value_count.into()].first()?;
        read_reference(&mut Cursor(&self.block[*offset as usize..]))
    }

    pub(crate) fn encoded_values(&self, event: &Event) -> impl Iterator<Item = &[u8]> {
        let offsets = &self.value_offsets[event.first_value as usize..][..event.value_count.into()];
        offsets.iter().map(|&offset| {
            let start = &self.block[offset as usize..];
            let mut rest = Cursor(start);
            skip_value(&mut rest).expect("it was stepped over when the chunk was decoded");
            &start[..start.len() - rest.0.len()]
        })
    }

    /// For each event, a bit for each of its values that passes `test`; the last bit stands for all further values.
    /// An object that the chunk repeats is decoded and tested once.
    pub fn test_values(&self, mut test: impl FnMut(&Value) -> bool) -> Vec<u32> {
        self.judge_values(|value| [test(value)]).into_flattened()
    }

    /// The same for several tests at once.
    pub fn judge_values<const N: usize>(&self, mut tests: impl FnMut(&Value) -> [bool; N]) -> Vec<[u32; N]> {
        let mut verdicts = vec![None; self.block.len()];
        let mut judge = |offset: usize| {
            let read = || read_value(&mut Cursor(&self.block[offset..]), 0);
            *verdicts[offset].get_or_insert_with(|| read().map_or([false; N], |it| tests(&it)))
        };
        let bits = |event: &Event| {
            let offsets = &self.value_offsets[event.first_value as usize..][..event.value_count.into()];
            (0..).zip(offsets).fold([0; N], |bits, (index, &offset)| {
                let passes = judge(offset as usize);
                std::array::from_fn(|test| bits[test] | u32::from(passes[test]) << index.min(31))
            })
        };
        self.events.iter().map(bits).collect()
    }
}

struct Columns<'a> {
    block: &'a [u8],
    heads: Cursor<'a>,
    values: Cursor<'a>,
    objects: Cursor<'a>,
    times: Cursor<'a>,
    value_offsets: Vec<u32>,
    object_offsets: Vec<u32>,
}

impl<'a> Columns<'a> {
    fn split(block: &'a [u8]) -> Result<Self, Malformed> {
        let mut cursor = Cursor(block);
        let lengths = [cursor.varint_as()?, cursor.varint_as()?, cursor.varint_as()?, cursor.varint_as()?];
        let [heads, values, objects, times] = lengths.map(|length| cursor.bytes(length).map(Cursor));
        Ok(Columns {
            block,
            heads: heads?,
            values: values?,
            objects: objects?,
            times: times?,
            value_offsets: Vec::new(),
            object_offsets: Vec::new(),
        })
    }

    fn decode_run(&mut self, run: &Run, events: &mut Vec<Event>) -> Result<(), Malformed> {
        let mut seen = Run { end: run.start, least_depth: run.start.depth, end_ns: run.start_ns, ..*run };
        for _ in 0..run.event_count() {
            let code = Code(self.heads.varint_as()?);
            match code.kind() {
                Kind::Unknown if code.has(Code::ESSENTIAL) => {
                    return Err(Malformed("an event is of an essential kind that this version does not know"));
                }
                Kind::Return | Kind::Throw if seen.end.depth == 0 => return Err(Malformed("an exit has no call")),
                _ => seen.end.advance(code),
            }
            seen.least_depth = seen.least_depth.min(seen.end.depth);
            seen.end_ns = seen.end_ns.saturating_add(self.times.varint()?);
            let (subject, value_count) = (self.heads.varint_as()?, self.heads.byte()?);
            let first_value = self.value_offsets.len() as u32;
            for _ in 0..value_count {
                let offset = self.locate_value()?;
                self.value_offsets.push(offset);
            }
            events.push(Event { code, subject, time_ns: seen.end_ns, first_value, value_count });
        }
        (seen == *run).then_some(()).ok_or(Malformed("events disagree with their directory"))
    }

    #[inline]
    fn locate_value(&mut self) -> Result<u32, Malformed> {
        if self.values.0.first() != Some(&tag::RECALL) {
            return take_value(self.block, &mut self.values);
        }
        self.values.byte()?;
        let offset = match self.values.varint_as::<usize>()? {
            0 => take_value(self.block, &mut self.objects)?,
            distance => {
                let earlier = self.object_offsets.len().checked_sub(distance);
                self.object_offsets[earlier.ok_or(Malformed("a value recalls one that never stood"))?]
            }
        };
        self.object_offsets.push(offset);
        Ok(offset)
    }
}

/// Steps over the next value of a column, and returns its offset in the block.
#[inline]
fn take_value(block: &[u8], column: &mut Cursor<'_>) -> Result<u32, Malformed> {
    let offset = column.0.as_ptr().addr() - block.as_ptr().addr();
    skip_value(column).map(|()| offset as u32)
}
