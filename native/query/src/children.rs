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

#[derive(Clone)]
pub struct Children<'a> {
    reader: &'a Reader,
    recording: &'a Recording,
    cursor: Cursor,
}

/// A position among a call's children. It holds no chunk, so a walk can keep one for each level of a deep tree.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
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
        Children { reader, recording, cursor: Cursor::under(parent) }
    }

    /// The root; or, if damage has taken its entry, the calls that are left.
    pub fn top_level(reader: &'a Reader, recording: &'a Recording) -> Self {
        Children { reader, recording, cursor: Cursor::top_level(recording) }
    }

    pub(crate) fn is_used_up(&self) -> bool {
        self.clone().next().is_none()
    }
}

impl Cursor {
    pub fn under(parent: &Call) -> Self {
        let stop = match &parent.end {
            End::Exit(exit) => (exit.stretch, Some(exit.index)),
            End::Before(stretch) => (*stretch, None),
        };
        Cursor { stretch: parent.entry.stretch, index: Some(parent.entry.index + 1), depth: parent.depth, stop }
    }

    pub fn top_level(recording: &Recording) -> Self {
        Cursor { stretch: 0, index: None, depth: 0, stop: (recording.stretches.len(), None) }
    }

    pub fn step(&mut self, reader: &Reader, recording: &Recording) -> io::Result<Option<Item>> {
        while (self.stretch, self.index) < self.stop {
            let start = reader.start_of(recording, self.stretch)?;
            let run = &recording.stretches[self.stretch].run;
            let Some(index) = self.index else {
                (self.index, self.depth) = (Some(start.index), run.start.depth);
                if recording.has_gap_before(self.stretch) {
                    let before =
                        self.stretch.checked_sub(1).map_or(0, |previous| recording.stretches[previous].run.end.calls);
                    return Ok(Some(Item::Mark(Mark::Gap { calls: run.start.calls - before })));
                }
                continue;
            };
            if index == start.index + run.event_count() {
                (self.stretch, self.index) = (self.stretch + 1, None);
                continue;
            }
            self.index = Some(index + 1);
            if let Some(item) = self.item_at(reader, recording, Place { index, ..start })? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    fn item_at(&mut self, reader: &Reader, recording: &Recording, place: Place) -> io::Result<Option<Item>> {
        match place.event().code.kind() {
            Kind::Enter => {
                let call = reader.call_at(recording, place, self.depth + 1)?;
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
            _ => Ok(Mark::at(place.at()).map(Item::Mark)),
        }
    }
}

impl Iterator for Children<'_> {
    type Item = io::Result<Item>;

    fn next(&mut self) -> Option<Self::Item> {
        self.cursor.step(self.reader, self.recording).inspect_err(|_| self.cursor.stop = (0, None)).transpose()
    }
}
