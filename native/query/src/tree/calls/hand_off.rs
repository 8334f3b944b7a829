//! Finds the hand-off between a call and its parent.

use std::io;

use calltape_format::CallId;
use calltape_format::event::Kind;

use crate::tree::links::Link;
use crate::{Call, Crossing, Passage, Reader};

/// So many inline branches in a row are looked through for the hand-off that changed the thread.
const MAX_INLINE_STEPS: usize = 16;

impl Reader {
    /// The hand-off between a call and the one that it is shown under, which in a folded tree may be far above it.
    pub fn crossing(&self, call: &Call, shown_under: Option<CallId>) -> io::Result<Option<Crossing>> {
        let is_across = shown_under.map_or(call.is_outermost(), |parent| parent.recording != call.id.recording);
        let Some(mut link) = call.recording.link.filter(|_| is_across) else { return Ok(None) };
        let mut crossing = self.crossing_at(&link)?;
        for _ in 0..MAX_INLINE_STEPS {
            let goes_on = crossing.kind == Passage::Inline && shown_under.is_some_and(|it| it.recording != link.parent);
            let Some(above) = self.links()?.of(link.parent).filter(|_| goes_on) else { break };
            (link, crossing) = (above, self.crossing_at(&above)?);
        }
        Ok(Some(crossing))
    }

    fn crossing_at(&self, link: &Link) -> io::Result<Crossing> {
        let place = self.place_of_event(&*self.known_recording(link.parent)?, link.position - 1)?;
        let event = place.as_ref().map(|place| place.event());
        let kind = match event {
            _ if link.is_request => Passage::Request,
            Some(event) if event.code.kind() == Kind::HandOff => Passage::of_subject(event.subject),
            _ => Passage::Task,
        };
        Ok(Crossing { kind, waited_ns: event.map_or(0, |event| link.start_ns.saturating_sub(event.time_ns)) })
    }
}
