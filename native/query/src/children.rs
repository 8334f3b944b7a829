//! What lies directly under a call. Each callee's subtree is stepped over, however large it is.

use std::io;

use calltape_format::event::Kind;

use crate::reader::{End, Place};
use crate::{Call, Mark, Reader, Recording};

#[derive(Clone)]
pub enum Item {
    Call(Call),
    Mark(Mark),
}

/// Holds no chunk between steps, so a walk can keep one for each level of a deep tree.
#[derive(Clone)]
pub struct Children<'a> {
    reader: &'a Reader,
    recording: &'a Recording,
    /// The next event. No index is the stretch's first, before any gap has been reported.
    stretch: usize,
    index: Option<usize>,
    /// The calls open before that event.
    depth: u32,
    /// The parent's exit, or the first stretch that is not its own.
    stop: (usize, Option<usize>),
}

impl<'a> Children<'a> {
    pub fn of(reader: &'a Reader, recording: &'a Recording, parent: &Call) -> Self {
        let stop = match &parent.end {
            End::Exit(exit) => (exit.stretch, Some(exit.index)),
            End::Before(stretch) => (*stretch, None),
        };
        Children {
            reader,
            recording,
            stretch: parent.entry.stretch,
            index: Some(parent.entry.index + 1),
            depth: parent.depth,
            stop,
        }
    }

    /// The root; or, if damage has taken its entry, the calls that are left.
    pub fn top_level(reader: &'a Reader, recording: &'a Recording) -> Self {
        Children { reader, recording, stretch: 0, index: None, depth: 0, stop: (recording.stretches.len(), None) }
    }

    pub(crate) fn is_used_up(&self) -> bool {
        self.clone().next().is_none()
    }

    fn step(&mut self) -> io::Result<Option<Item>> {
        while (self.stretch, self.index) < self.stop {
            let start = self.reader.start_of(self.recording, self.stretch)?;
            let run = &self.recording.stretches[self.stretch].run;
            let Some(index) = self.index else {
                (self.index, self.depth) = (Some(start.index), run.start.depth);
                if self.recording.has_gap_before(self.stretch) {
                    let before = self
                        .stretch
                        .checked_sub(1)
                        .map_or(0, |previous| self.recording.stretches[previous].run.end.calls);
                    return Ok(Some(Item::Mark(Mark::Gap { calls: run.start.calls - before })));
                }
                continue;
            };
            if index == start.index + run.event_count() {
                (self.stretch, self.index) = (self.stretch + 1, None);
                continue;
            }
            self.index = Some(index + 1);
            if let Some(item) = self.item_at(Place { index, ..start })? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    fn item_at(&mut self, place: Place) -> io::Result<Option<Item>> {
        match place.event().code.kind() {
            Kind::Enter => {
                let call = self.reader.call_at(self.recording, place, self.depth + 1)?;
                (self.stretch, self.index) = match &call.end {
                    End::Exit(exit) => (exit.stretch, Some(exit.index + 1)),
                    End::Before(stretch) => (*stretch, None),
                };
                Ok(Some(Item::Call(call)))
            }
            // Of a call whose entry lay in a gap.
            Kind::Return | Kind::Throw => {
                self.depth = self.depth.saturating_sub(1);
                Ok(None)
            }
            _ => Ok(Mark::at(&place).map(Item::Mark)),
        }
    }
}

impl Iterator for Children<'_> {
    type Item = io::Result<Item>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step().inspect_err(|_| self.stop = (0, None)).transpose()
    }
}
