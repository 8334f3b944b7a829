//! What a writer keeps in memory so that a tape can go on after someone has cut it: the names that later events may use,
//! the calls that are open, and the newest events.

use std::collections::HashSet;
use std::io;

use crate::chunk;
use crate::definition::{Batch, DefinitionId};
use crate::{Bounds, Tape, TapeHeader};

/// The recent chunks are trimmed at the first size, to the second.
const MOST_RECENT_BYTES: usize = 4 << 20;
const KEPT_RECENT_BYTES: u64 = 1 << 18;
/// A trim takes memory for each open recording, and a program may have a million.
const MOST_OPEN_RECORDINGS: usize = 20_000;
/// Below this, retired names are not worth looking for.
const LEAST_PRUNED_BYTES: usize = 1 << 18;

pub struct Backup {
    /// Each is a small tape. Methods, types, sites and stacks move to the second, so that a trim need not copy them.
    recent: Vec<u8>,
    names: Vec<u8>,
    /// Their lengths after they last shrank.
    trimmed_bytes: usize,
    pruned_bytes: usize,
    retired: HashSet<DefinitionId>,
}

impl Backup {
    pub fn beginning_with(first: &Batch) -> Self {
        let mut recent = empty_tape();
        chunk::append_definitions(&mut recent, first);
        Backup { recent, names: empty_tape(), trimmed_bytes: 0, pruned_bytes: 0, retired: HashSet::new() }
    }

    /// Takes the chunks that have gone to the tape.
    pub fn add(&mut self, chunks: &[u8]) -> io::Result<()> {
        if self.recent.len() > MOST_RECENT_BYTES.max(2 * self.trimmed_bytes) {
            self.trim()?;
        }
        if self.names.len() > LEAST_PRUNED_BYTES.max(2 * self.pruned_bytes) && !self.retired.is_empty() {
            self.prune()?;
        }
        self.recent.extend_from_slice(chunks);
        Ok(())
    }

    /// No later event will use these.
    pub fn retire(&mut self, ids: &[DefinitionId]) {
        self.retired.extend(ids);
    }

    /// Those of a whole tape, without its header.
    pub fn to_chunks(&self) -> Vec<u8> {
        [&self.names, &self.recent].map(|tape| &tape[TapeHeader::LENGTH..]).concat()
    }

    fn trim(&mut self) -> io::Result<()> {
        let mut tape = Tape::from_own_bytes(std::mem::replace(&mut self.recent, empty_tape()))?;
        chunk::append_batches(&mut self.names, tape.definitions_mut().take_names());
        if is_crowded(&tape)? {
            let mut definitions = std::mem::take(tape.definitions_mut());
            definitions.spans.clear();
            definitions.requests.clear();
            definitions.served.clear();
            definitions.set_ups.clear();
            chunk::append_batches(&mut self.recent, definitions.into_batches());
        } else {
            tape.write_trimmed(&Bounds { bytes: KEPT_RECENT_BYTES, ..Bounds::default() }, &mut self.recent)?;
        }
        self.trimmed_bytes = self.recent.len();
        Ok(())
    }

    /// Some of the retired may not have moved to the names yet.
    fn prune(&mut self) -> io::Result<()> {
        self.trim()?;
        let mut tape = Tape::from_own_bytes(std::mem::replace(&mut self.names, empty_tape()))?;
        let definitions = tape.definitions_mut();
        std::mem::take(&mut self.retired).into_iter().for_each(|id| definitions.forget(id));
        chunk::append_batches(&mut self.names, definitions.take_names());
        self.pruned_bytes = self.names.len();
        Ok(())
    }
}

fn is_crowded(tape: &Tape) -> io::Result<bool> {
    let mut open = HashSet::new();
    for chunk in tape.event_chunks() {
        for run in tape.directory(chunk)?.runs {
            _ = if run.ends_recording() { open.remove(&run.recording) } else { open.insert(run.recording) };
        }
        if open.len() > MOST_OPEN_RECORDINGS {
            return Ok(true);
        }
    }
    Ok(false)
}

fn empty_tape() -> Vec<u8> {
    TapeHeader::new(0).to_bytes()
}
