//! Finds a call's steps, and where they say that it stands.

use std::io;
use std::ops::Range;
use std::rc::Rc;

use calltape_format::CallId;
use calltape_format::event::Kind;

use super::Place;
use super::stand::{Latest, Stand};
use crate::tree::definitions::{MethodLines, method};
use crate::tree::events::Stretch;
use crate::{Call, Reader, Recording};

/// A look for one step decodes no more. The JDK may call back millions of times from one instruction.
const MAX_CHUNKS_BACK: usize = 256;

impl Reader {
    pub(crate) fn has_flows(&self) -> bool {
        *self.stands.has_flows.get_or_init(|| self.definitions().methods.values().any(|it| !it.flow.is_empty()))
    }

    /// The first event from this one on that is no step.
    pub(crate) fn after_steps(&self, recording: &Recording, number: u64) -> io::Result<Option<Place>> {
        let mut places = (number..).map_while(|number| self.place_of_event(recording, number).transpose());
        places.find(|place| !matches!(place, Ok(place) if place.event().code.kind() == Kind::Step)).transpose()
    }

    /// The first of a call's own steps that comes after one of its events.
    pub(crate) fn next_step(&self, call: &Call, after: &Place) -> io::Result<Option<Place>> {
        let recording = &call.recording;
        let (mut number, stop) = (after.number(recording) + 1, call.end.position(recording).1);
        while number < stop {
            let Some(place) = self.place_of_event(recording, number)? else {
                let mut starts = recording.stretches.iter().map(|it| it.run.start.events);
                number = starts.find(|&start| start > number).unwrap_or(stop);
                continue;
            };
            let depth = place.depth();
            number = match place.event().code.kind() {
                Kind::Step if depth == call.depth => return Ok(Some(place)),
                Kind::Enter => self.call_at(recording, place, depth)?.end.position(recording).1,
                _ => number + 1,
            };
        }
        Ok(None)
    }

    /// Of the call with this entry, if its steps tell them.
    pub(super) fn lines_of(&self, entry: &Place) -> Option<Rc<MethodLines>> {
        let (definitions, id) = (self.definitions(), entry.event().subject);
        let method = Some(method(definitions, id)).filter(|it| !it.flow.is_empty() && !entry.at().is_late())?;
        let decode = || MethodLines::of(method).map(|it| self.stands.methods.put(id, it.bytes(), Rc::new(it)));
        let lines = self.stands.methods.get(id).or_else(decode)?;
        if !lines.is_rewritten && definitions.mocks.is_empty() {
            return Some(lines);
        }
        // A spy's real code runs in a second entry, which has no row and so no steps.
        let receiver = method.enters_with_receiver().then(|| entry.at().values().next()?.reference()).flatten();
        let may_be_mocked = match receiver.filter(|it| it.identity != 0) {
            Some(receiver) => definitions.mocks.contains_key(&(receiver.type_id.0, receiver.identity)),
            None => lines.is_rewritten,
        };
        (!may_be_mocked).then_some(lines)
    }

    /// Of the call at `depth`, among the `open` ones just before an event.
    pub(super) fn stand_before(
        &self,
        recording: &Recording,
        place: &Place,
        open: u32,
        depth: u32,
    ) -> io::Result<Option<Stand>> {
        let Some(levels) = open.checked_sub(depth).filter(|_| depth > 0) else { return Ok(None) };
        let call = place.chunk.open_call(recording.stretches[place.stretch].index.into(), place.index, levels);
        let at = |index| Place { index, ..place.clone() };
        let stand = match call.entry() {
            Some(entry) => Some(self.stand_on_entry(recording, &at(entry))),
            None => self.stand_at_start(recording, place.stretch, depth)?,
        };
        let latest = call.step().map(|step| Latest::of(&at(step), recording));
        Ok(stand.map(|stand| Stand { latest: latest.unwrap_or(stand.latest), ..stand }))
    }

    fn stand_on_entry(&self, recording: &Recording, entry: &Place) -> Stand {
        let call = CallId { recording: recording.id, number: entry.calls_so_far(recording) };
        Stand { call, lines: self.lines_of(entry), latest: Latest::Entry }
    }

    fn stand_at_start(&self, recording: &Recording, stretch: usize, depth: u32) -> io::Result<Option<Stand>> {
        let key = (recording.id, stretch, depth);
        if let Some(known) = self.stands.starts.get(key) {
            return Ok((*known).clone());
        }
        let mut unbroken = (0..stretch).rev().take_while(|&earlier| !recording.has_damage_before(earlier + 1));
        let mut stand = None;
        if let Some(first) = unbroken.find(|&earlier| recording.stretches[earlier].run.least_depth < depth) {
            let mut entry = self.start_of(recording, first)?;
            entry.index = entry.chunk.entry_at_depth(recording.stretches[first].index.into(), depth);
            let stand = stand.insert(self.stand_on_entry(recording, &entry));
            if stand.lines.is_some() {
                stand.latest = self.latest_within(recording, first..stretch, depth)?;
            }
        }
        self.stands.starts.put(key, size_of::<Stand>(), Rc::new(stand.clone()));
        Ok(stand)
    }

    /// For a call that is entered in the first of these stretches, and is still open after the last.
    fn latest_within(&self, recording: &Recording, stretches: Range<usize>, depth: u32) -> io::Result<Latest> {
        let (first, mut decoded) = (stretches.start, 0);
        for stretch in stretches.rev() {
            let Stretch { run, index, .. } = recording.stretches[stretch];
            if recording.has_gap_before(stretch + 1) || decoded == MAX_CHUNKS_BACK {
                return Ok(Latest::Unknown);
            }
            if run.least_depth <= depth {
                let (start, levels) = (self.start_of(recording, stretch)?, run.end.depth.saturating_sub(depth));
                if let Some(step) = start.chunk.open_call(index.into(), start.run_span(recording).end, levels).step() {
                    return Ok(Latest::of(&Place { index: step, ..start }, recording));
                }
                decoded += 1;
            }
            let known = self.stands.starts.get((recording.id, stretch, depth)).filter(|_| stretch > first);
            if let Some(Some(known)) = known.as_deref() {
                return Ok(known.latest);
            }
        }
        Ok(Latest::Entry)
    }
}
