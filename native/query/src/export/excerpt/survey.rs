//! Reads the chosen events once, to learn what must go with them.

use std::io;

use calltape_format::ChunkIndex;
use calltape_format::definition::DefinitionId;
use calltape_format::event::{Code, Kind};
use rustc_hash::FxHashSet;

use super::choice::Choice;
use crate::Reader;

#[derive(Default)]
pub(super) struct Survey {
    /// Those with a chosen run.
    pub chunks: Vec<ChunkIndex>,
    pub used: FxHashSet<DefinitionId>,
    pub has_marked_loss: bool,
    pub has_counts_or_late_calls: bool,
    pub has_unfinished_calls: bool,
}

impl Survey {
    pub fn of(reader: &Reader, choice: &Choice<'_>) -> io::Result<Self> {
        let (tape, mut survey, mut open) = (&reader.tape, Survey::default(), FxHashSet::default());
        for chunk in tape.event_chunks() {
            if !tape.directory(chunk)?.runs.iter().any(|run| choice.has_run(run)) {
                continue;
            }
            (reader.on_chunk)();
            survey.chunks.push(chunk);
            let events = tape.events(chunk)?;
            for (number, run) in events.directory.runs.iter().enumerate().filter(|(_, run)| choice.has_run(run)) {
                _ = if run.ends_recording() { open.remove(&run.recording) } else { open.insert(run.recording) };
                events.open_run(number, |it| {
                    let has_counts = it.event.counted().is_some();
                    survey.has_marked_loss |= it.event.code.kind() == Kind::Loss && !has_counts;
                    survey.has_counts_or_late_calls |= has_counts || it.event.code.has(Code::LATE);
                    DefinitionId::each_named_by(&events, it.event, &mut |id| _ = survey.used.insert(id));
                    for value in it.values {
                        DefinitionId::each_in(value, &mut |id| _ = survey.used.insert(id));
                    }
                })?;
            }
        }
        Ok(Survey { has_unfinished_calls: !open.is_empty(), ..survey })
    }
}
