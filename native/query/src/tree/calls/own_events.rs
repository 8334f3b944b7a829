//! The events that lie directly in a call, within its own recording.

use std::io;

use calltape_format::event::Kind;

use super::{End, Place};
use crate::{Call, Reader};

pub(crate) enum OwnEvent {
    Callee(Call),
    Other(Place),
    /// Events are missing from here on.
    Gap,
}

impl Reader {
    /// Between its entry and its exit. They end at the first gap, or when `visit` returns false.
    pub(crate) fn each_own_event(&self, call: &Call, mut visit: impl FnMut(OwnEvent) -> bool) -> io::Result<()> {
        let recording = &call.recording;
        let (mut number, end) = (call.entry.number(recording) + 1, call.end.position(recording).1);
        while number < end {
            let event = match self.place_of_event(recording, number)? {
                Some(entry) if entry.event().code.kind() == Kind::Enter && entry.depth() == call.depth + 1 => {
                    let callee = self.call_at(recording, entry, call.depth + 1)?;
                    number = callee.end.position(recording).1 + u64::from(matches!(callee.end, End::Exit(_)));
                    OwnEvent::Callee(callee)
                }
                Some(place) if place.depth() == call.depth => {
                    number += 1;
                    OwnEvent::Other(place)
                }
                _ => {
                    number = end;
                    OwnEvent::Gap
                }
            };
            if !visit(event) {
                break;
            }
        }
        Ok(())
    }
}
