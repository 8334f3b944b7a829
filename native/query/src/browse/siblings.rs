//! Finds one's way among a call's children without going through them from the first.

use std::io;
use std::rc::Rc;

use super::{Position, first_call};
use crate::tree::calls::Cursor;
use crate::{Call, Reader, Recording};

/// So many linked recordings without a call are stepped over.
const MAX_EMPTY_LINKS: usize = 1000;

#[derive(Clone, Copy)]
pub(super) struct Siblings<'a> {
    pub reader: &'a Reader,
    pub recording: &'a Rc<Recording>,
    /// Nothing for the recording's top level.
    pub parent: Option<&'a Call>,
}

impl<'a> Siblings<'a> {
    pub fn under(reader: &'a Reader, parent: &'a Call) -> Self {
        Siblings { reader, recording: &parent.recording, parent: Some(parent) }
    }

    pub fn cursor_at(&self, position: Position) -> io::Result<Cursor> {
        let mut cursor = self.parent.map_or_else(|| Cursor::top_level(self.recording), Cursor::under);
        if let Some(after) = position.after {
            cursor = cursor.after(self.reader, &super::call(self.reader, after)?)?;
        }
        for _ in 0..position.skip {
            if cursor.step(self.reader)?.is_none() {
                break;
            }
        }
        Ok(cursor)
    }

    /// The sibling that is, or lies around, a call.
    pub fn around(&self, call: Call) -> io::Result<Option<Call>> {
        // Within one recording, no ancestor above the parent has to be looked up.
        let most = match self.parent {
            Some(parent) if parent.id.recording == call.id.recording => {
                call.depth.saturating_sub(parent.depth) as usize
            }
            _ => usize::MAX,
        };
        let mut path = self.reader.nearest_ancestors(&call, most)?.into_iter().chain([call]);
        Ok(match self.parent {
            Some(parent) => path.skip_while(|it| it.id != parent.id).nth(1),
            None => path.next(),
        })
    }

    /// The sibling before `next`, or the last one. Of a linked recording with several it may be an earlier one.
    pub fn shortly_before(&self, next: Option<&Call>) -> io::Result<Option<Call>> {
        let (mut recording, mut entered, mut slot) = match (next, self.parent) {
            (Some(next), _) => (Rc::clone(&next.recording), next.id.number - 1, next.slots.start),
            (None, Some(parent)) => (Rc::clone(self.recording), parent.last_number, parent.slots.end),
            (None, None) => (Rc::clone(self.recording), self.recording.last().end.calls, self.recording.slots.end),
        };
        loop {
            if let Some(found) = self.last_within(&recording, entered, slot)? {
                return Ok(Some(found));
            }
            let Some(link) = recording.link.filter(|_| recording.id != self.recording.id) else { return Ok(None) };
            recording = self.reader.known_recording(link.parent)?;
            let hand_off = self.reader.place_of_event(&recording, link.position - 1)?;
            (entered, slot) = (hand_off.map_or(0, |place| place.calls_so_far(&recording)), link.slot);
        }
    }

    /// Among the first `entered` calls of a recording, and its links before `slot`.
    fn last_within(&self, recording: &Rc<Recording>, entered: u64, slot: u32) -> io::Result<Option<Call>> {
        let home = self.parent.filter(|parent| parent.id.recording == recording.id);
        let latest = self.reader.call(recording, entered)?.filter(|_| home.is_none_or(|it| entered > it.id.number));
        let own = latest.map(|call| self.around(call)).transpose()?.flatten();
        let first_slot = own.as_ref().map(|own| own.slots.end).or(home.map(|parent| parent.slots.start));
        for slot in (first_slot.unwrap_or(recording.slots.start)..slot).rev().take(MAX_EMPTY_LINKS) {
            if let Some(call) = first_call(self.reader, &self.reader.linked(&self.reader.links()?.at(slot))?)? {
                return Ok(Some(call));
            }
        }
        Ok(own)
    }
}
