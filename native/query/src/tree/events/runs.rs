//! What the directories of chunks tell without any decoding.

use std::io;

use calltape_format::chunk::Run;
use calltape_format::{ChunkIndex, Tape};

const LAST_CHUNKS: usize = 16;

/// A run, and where it lies.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub run: Run,
    pub chunk: ChunkIndex,
    /// Among the runs of the chunk.
    pub index: u16,
}

/// A run's calls without the one that stands for a branch's task.
pub(crate) fn shown_calls(run: &Run) -> u64 {
    run.call_count() - u64::from(run.branch_of.is_some() && run.start.calls == 0 && run.end.calls > 0)
}

impl Stretch {
    /// Appends it, unless it goes back on the one before: that is a repeat, as in two tapes joined into one file.
    pub fn append_to(self, stretches: &mut Vec<Stretch>) {
        let Run { start, .. } = self.run;
        if stretches.last().is_none_or(|last| last.run.end.events <= start.events && last.run.end.calls <= start.calls)
        {
            stretches.push(self);
        }
    }
}

/// The time of the latest event in a tape's last chunks, which are not in the order of time.
pub fn latest_ns(tape: &Tape) -> io::Result<u64> {
    let chunks: Vec<_> = tape.event_chunks().collect();
    chunks.iter().rev().take(LAST_CHUNKS).try_fold(0, |latest_ns, &chunk| {
        Ok(tape.directory(chunk)?.runs.iter().map(|run| run.end_ns).fold(latest_ns, u64::max))
    })
}
