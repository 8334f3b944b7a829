//! The calls that are open at a point of a recording, and in those that it hangs under.

use std::io;
use std::rc::Rc;

use calltape_format::RecordingId;
use calltape_format::event::Kind;

use super::Place;
use crate::tree::events::Stretch;
use crate::{Call, Reader, Recording};

impl Reader {
    /// The calls around `call`, through all links, the root first.
    pub fn ancestors(&self, call: &Call) -> io::Result<Vec<Call>> {
        self.nearest_ancestors(call, usize::MAX)
    }

    pub fn parent(&self, call: &Call) -> io::Result<Option<Call>> {
        Ok(self.nearest_ancestors(call, 1)?.pop())
    }

    /// The last `most` of [`Self::ancestors`].
    pub(crate) fn nearest_ancestors(&self, call: &Call, most: usize) -> io::Result<Vec<Call>> {
        let mut ancestors = Vec::new();
        self.add_open_calls(&call.recording, &call.entry, call.depth - 1, (&mut ancestors, most))?;
        self.climb(call.recording.link.map(|link| (link.parent, link.position)), ancestors, most)
    }

    /// The nearest `most` of the calls that are open after so many events of a recording, the root first.
    pub(crate) fn calls_open_at(&self, position: (RecordingId, u64), most: usize) -> io::Result<Vec<Call>> {
        self.climb(Some(position), Vec::new(), most)
    }

    fn climb(&self, mut next: Option<(RecordingId, u64)>, mut calls: Vec<Call>, most: usize) -> io::Result<Vec<Call>> {
        while let Some((recording, position)) = next.filter(|_| calls.len() < most) {
            let recording = self.known_recording(recording)?;
            if let Some(before) = self.place_of_event(&recording, position - 1)? {
                let (depth, after) = (before.depth(), Place { index: before.index + 1, ..before });
                self.add_open_calls(&recording, &after, depth, (&mut calls, most))?;
            }
            next = recording.link.map(|link| (link.parent, link.position));
        }
        calls.reverse();
        Ok(calls)
    }

    /// Adds the shown ones among the `depth` calls that are open before `place`, the deepest first.
    fn add_open_calls(
        &self,
        recording: &Rc<Recording>,
        place: &Place,
        mut depth: u32,
        (calls, most): (&mut Vec<Call>, usize),
    ) -> io::Result<()> {
        let mut wanted = depth;
        let is_done = |wanted, calls: &[Call]| wanted < recording.top_depth() || calls.len() >= most;
        for index in (place.run_span(recording).start..place.index).rev() {
            match place.chunk.decoded.events[index].code.kind() {
                _ if is_done(wanted, calls) => return Ok(()),
                Kind::Enter if depth == wanted => {
                    calls.push(self.call_at(recording, Place { index, ..place.clone() }, depth)?);
                    (wanted, depth) = (wanted - 1, depth - 1);
                }
                Kind::Enter => depth -= 1,
                Kind::Return | Kind::Throw => depth += 1,
                _ => {}
            }
        }
        for earlier in (0..place.stretch).rev() {
            let Stretch { run, index, .. } = recording.stretches[earlier];
            if recording.has_damage_before(earlier + 1) {
                wanted = wanted.min(1).min(run.end.depth);
            }
            while wanted > run.least_depth && !is_done(wanted, calls) {
                let mut place = self.start_of(recording, earlier)?;
                place.index = place.chunk.entry_at_depth(index.into(), wanted);
                calls.push(self.call_at(recording, place, wanted)?);
                wanted -= 1;
            }
        }
        Ok(())
    }
}
