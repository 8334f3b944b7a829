//! The runs of the recordings with nearby ids that hang under no other.

use std::io;
use std::ops::Range;

use calltape_format::chunk::Directory;
use calltape_format::{RecordingId, Tape};

use crate::Recording;
use crate::tree::events::Stretch;
use crate::tree::links::Links;

/// Where recordings have more runs than this, only a part of their group is read at a time.
const MAX_RUNS: usize = 1 << 16;

pub(crate) struct RecordingGroup {
    pub ids: Range<u64>,
    /// By recording and then in the tape's order, each with its chunk's offset to the wall clock.
    runs: Vec<(Stretch, i64)>,
}

impl RecordingGroup {
    /// The ids that a group with this recording may have: all of the tape's shelf, a half of those, and so on.
    pub fn parts(RecordingId(id): RecordingId) -> impl Iterator<Item = Range<u64>> {
        let lengths = (0..=Tape::SHELF_SIZE.ilog2()).rev().map(|bits| 1 << bits);
        lengths.map(move |length| id - id % length..(id - id % length).saturating_add(length))
    }

    pub fn read(tape: &Tape, links: &Links, near: RecordingId) -> io::Result<Self> {
        let mut parts = Self::parts(near);
        let (mut ids, mut found) = (parts.next().expect("the whole is one"), Vec::<(Stretch, i64)>::new());
        for &chunk in tape.chunks_near(near) {
            let Directory { wall_offset_ns, runs } = tape.directory(chunk)?;
            for (index, run) in (0..).zip(runs) {
                while found.len() >= MAX_RUNS
                    && let Some(part) = parts.next()
                {
                    found.retain(|(stretch, _)| part.contains(&stretch.run.recording.0));
                    ids = part;
                }
                if ids.contains(&run.recording.0) && !tape.definitions().is_dropped(&run) && !links.has(run.recording) {
                    found.push((Stretch { run, chunk, index }, wall_offset_ns));
                }
            }
        }
        found.sort_unstable_by_key(|(stretch, _)| (stretch.run.recording, stretch.chunk));
        found.shrink_to_fit();
        Ok(RecordingGroup { ids, runs: found })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.runs.as_slice())
    }

    /// The first recording whose id is not less.
    pub fn first_from(&self, least: RecordingId, links: &Links) -> Option<Recording> {
        let runs = &self.runs[self.runs.partition_point(|(stretch, _)| stretch.run.recording < least)..];
        let ((first, wall_offset_ns), mut stretches) = (runs.first()?, Vec::with_capacity(1));
        let id = first.run.recording;
        runs.iter().take_while(|(it, _)| it.run.recording == id).for_each(|(it, _)| it.append_to(&mut stretches));
        Some(Recording::new(id, stretches, *wall_offset_ns, None, links))
    }
}
