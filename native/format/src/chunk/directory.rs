//! The uncompressed part of an events chunk. With it a reader finds a call, or the end of one, without decoding
//! the chunks in between.

use super::MAX_EVENTS;
use crate::RecordingId;
use crate::event::Progress;
use crate::run::Run;
use crate::wire::{Cursor, Malformed, put_varint, unzigzag, zigzag};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Directory {
    /// Added to an event's time, this gives nanoseconds since 1970.
    pub wall_offset_ns: i64,
    /// By rising recording id, so one at most for each recording.
    pub runs: Vec<Run>,
}

impl Directory {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        put_varint(out, zigzag(self.wall_offset_ns));
        put_varint(out, self.runs.len() as u64);
        let mut previous = Run::default();
        for run in &self.runs {
            let fields = [
                run.recording.0 - previous.recording.0,
                run.start.events,
                run.event_count() as u64,
                run.start.calls,
                run.call_count(),
                run.start.depth.into(),
                run.least_depth.into(),
                run.end.depth.into(),
                zigzag(run.start_ns.wrapping_sub(previous.end_ns) as i64),
                run.end_ns - run.start_ns,
            ];
            fields.into_iter().for_each(|field| put_varint(out, field));
            previous = *run;
        }
        if self.runs.iter().any(|run| run.branch_of.is_some() || run.precedes_cut) {
            for run in &self.runs {
                put_varint(out, (run.recording.0 - run.trunk().0) << 1 | u64::from(run.precedes_cut));
            }
        }
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Malformed> {
        let mut cursor = Cursor(bytes);
        let mut directory = Directory { wall_offset_ns: unzigzag(cursor.varint()?), runs: Vec::new() };
        let (count, mut events) = (cursor.varint()?, 0);
        directory.runs.reserve_exact(count.min(MAX_EVENTS as u64) as usize);
        for _ in 0..count {
            let run = parse_run(&mut cursor, directory.runs.last().unwrap_or(&Run::default()))?;
            events += run.event_count();
            if events > MAX_EVENTS {
                return Err(Malformed("a chunk has more events than the format allows"));
            }
            directory.runs.push(run);
        }
        if !cursor.0.is_empty() {
            directory.runs.iter_mut().try_for_each(|run| parse_ties(&mut cursor, run))?;
        }
        Ok(directory)
    }
}

fn parse_ties(cursor: &mut Cursor<'_>, run: &mut Run) -> Result<(), Malformed> {
    let ties = cursor.varint()?;
    let trunk = run.recording.0.checked_sub(ties >> 1).ok_or(Malformed("a branch belongs to no recording"))?;
    run.branch_of = (trunk != run.recording.0).then_some(RecordingId(trunk));
    run.precedes_cut = ties & 1 != 0;
    Ok(())
}

fn parse_run(cursor: &mut Cursor<'_>, previous: &Run) -> Result<Run, Malformed> {
    const IMPOSSIBLE: Malformed = Malformed("a directory describes an impossible run");
    // Staying below 2^63 lets readers add to these numbers without checking each sum.
    let sum = |a: u64, b: u64| a.checked_add(b).filter(|sum| sum >> 63 == 0).ok_or(IMPOSSIBLE);

    let recording = RecordingId(sum(previous.recording.0, cursor.varint()?)?);
    let (first_event, events) = (cursor.varint()?, cursor.varint_as::<u16>()?);
    let (first_call, calls) = (cursor.varint()?, cursor.varint_as::<u16>()?);
    let (start_depth, least_depth, end_depth) = (cursor.varint_as()?, cursor.varint_as()?, cursor.varint_as()?);
    let start_ns = previous.end_ns.wrapping_add_signed(unzigzag(cursor.varint()?));
    let end_ns = sum(start_ns, cursor.varint()?)?;
    let start = Progress { events: first_event, calls: first_call, depth: start_depth };
    let end =
        Progress { events: sum(first_event, events.into())?, calls: sum(first_call, calls.into())?, depth: end_depth };
    let possible = recording > previous.recording
        && events >= calls.max(1)
        && least_depth <= start_depth.min(end_depth)
        && start_depth >> 31 == 0;
    possible.then_some(Run { recording, start, end, least_depth, start_ns, end_ns, ..Run::default() }).ok_or(IMPOSSIBLE)
}
