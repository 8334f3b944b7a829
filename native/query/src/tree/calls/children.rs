//! What lies directly under a call. Each callee's subtree is stepped over, however large it is, and the outermost
//! calls of a linked recording stand where it was handed off.

use std::io;
use std::rc::Rc;

use calltape_format::event::Kind;

use super::{End, Place, only_closes};
use crate::tree::links::Link;
use crate::{Call, Mark, Reader, Recording, Suspension, Thread};

#[derive(Clone)]
pub enum Item {
    Call(Call),
    Mark(Mark),
}

#[derive(Clone)]
pub struct Children<'a> {
    reader: &'a Reader,
    /// Nothing after an error.
    cursor: Option<Cursor>,
}

/// A position among a call's children. It holds no chunk, so a walk can keep one for each level of a deep tree, and no
/// stack: the way back out of a linked recording is its link.
#[derive(Clone)]
pub(crate) struct Cursor {
    /// In the parent's own recording.
    home: Spot,
    /// The number of the parent's exit, or of the first event that is not its own.
    stop: u64,
    /// In a recording that is linked to it, directly or through others.
    away: Option<Spot>,
}

#[derive(Clone)]
struct Spot {
    recording: Rc<Recording>,
    stretch: usize,
    /// The number of the next event.
    event: u64,
    /// The stretch is yet to be entered, and a gap before it to be reported.
    is_before_stretch: bool,
    /// The calls open before the next event.
    depth: u32,
    /// Of the recording's next link.
    slot: u32,
}

enum Step {
    Item(Item),
    Into(Link),
    End,
}

impl<'a> Children<'a> {
    pub fn of(reader: &'a Reader, parent: &Call) -> Self {
        Children { reader, cursor: Some(Cursor::under(parent)) }
    }

    /// The root; the outermost calls of a branch; or, if damage has taken the root's entry, the calls that are left.
    pub fn top_level(reader: &'a Reader, recording: &Rc<Recording>) -> Self {
        Children { reader, cursor: Some(Cursor::top_level(recording)) }
    }

    /// Goes on just behind one of the calls that it gives.
    pub fn after(self, sibling: &Call) -> io::Result<Self> {
        Ok(Children { cursor: self.cursor.map(|it| it.after(self.reader, sibling)).transpose()?, ..self })
    }

    /// Steps over the marks before it.
    pub fn next_call(&mut self) -> io::Result<Option<Call>> {
        let call = |item: io::Result<Item>| item.map(|it| if let Item::Call(call) = it { Some(call) } else { None });
        self.find_map(|item| call(item).transpose()).transpose()
    }

    pub(crate) fn is_used_up(&self) -> bool {
        self.clone().next().is_none()
    }
}

impl Cursor {
    pub fn under(parent: &Call) -> Self {
        let Call { recording, entry, depth, slots, end, .. } = parent;
        let home = Spot {
            recording: Rc::clone(recording),
            stretch: entry.stretch,
            event: entry.number(recording) + 1,
            is_before_stretch: false,
            depth: *depth,
            slot: slots.start,
        };
        Cursor { home, stop: end.position(recording).1, away: None }
    }

    pub fn top_level(recording: &Rc<Recording>) -> Self {
        Cursor { home: Spot::start_of(Rc::clone(recording)), stop: recording.last().end.events, away: None }
    }

    /// Moves to just behind one of the calls that it gives.
    pub fn after(mut self, reader: &Reader, sibling: &Call) -> io::Result<Self> {
        let links = reader.links()?;
        let mut way_up = std::iter::successors(sibling.recording.link, |link| links.of(link.parent));
        let is_away = sibling.id.recording != self.home.recording.id;
        let behind = Spot::behind(sibling);
        match is_away.then(|| way_up.find(|link| link.parent == self.home.recording.id)).flatten() {
            Some(link) => (self.home, self.away) = (Spot::behind_link(reader, &link)?, Some(behind)),
            None if is_away => {}
            None => (self.home, self.away) = (behind, None),
        }
        Ok(self)
    }

    /// Counts of one kind that follow each other are one item.
    pub fn step(&mut self, reader: &Reader) -> io::Result<Option<Item>> {
        let mut item = self.step_once(reader)?;
        while let Some(Item::Mark(Mark::Counted(counts))) = &mut item {
            let mut ahead = self.clone();
            match ahead.step_once(reader)? {
                Some(Item::Mark(Mark::Counted(more))) if more.of == counts.of => counts.append(&more),
                _ => break,
            }
            *self = ahead;
        }
        Ok(item)
    }

    fn step_once(&mut self, reader: &Reader) -> io::Result<Option<Item>> {
        loop {
            let step = match &mut self.away {
                Some(away) => away.step(reader, away.recording.last().end.events)?,
                None => self.home.step(reader, self.stop)?,
            };
            self.away = match step {
                Step::Item(item) => return Ok(Some(item)),
                Step::Into(link) => Some(Spot::start_of(reader.linked(&link)?)),
                Step::End => {
                    let Some(away) = &self.away else { return Ok(None) };
                    let link = away.recording.link.filter(|link| link.parent != self.home.recording.id);
                    link.map(|link| Spot::behind_link(reader, &link)).transpose()?
                }
            };
        }
    }
}

impl Spot {
    fn start_of(recording: Rc<Recording>) -> Self {
        Spot { stretch: 0, event: 0, is_before_stretch: true, depth: 0, slot: recording.slots.start, recording }
    }

    fn behind(call: &Call) -> Self {
        let (stretch, event) = call.end.position(&call.recording);
        Spot {
            recording: Rc::clone(&call.recording),
            stretch,
            event: event + u64::from(matches!(call.end, End::Exit(_))),
            is_before_stretch: false,
            depth: call.depth - 1,
            slot: call.slots.end,
        }
    }

    /// In the link's parent.
    fn behind_link(reader: &Reader, link: &Link) -> io::Result<Self> {
        let recording = reader.known_recording(link.parent)?;
        let stretch = recording.stretches.partition_point(|it| it.run.end.events < link.position);
        let before = reader.place_of_event(&recording, link.position - 1)?;
        Ok(Spot {
            stretch: stretch.min(recording.stretches.len() - 1),
            event: link.position,
            is_before_stretch: false,
            depth: before.map_or(0, |before| before.depth()),
            slot: link.slot + 1,
            recording,
        })
    }

    fn step(&mut self, reader: &Reader, stop: u64) -> io::Result<Step> {
        loop {
            let recording = &self.recording;
            if self.slot < recording.slots.end {
                let links = reader.links()?;
                let link = links.at(self.slot);
                if link.position <= self.event.min(stop) {
                    self.slot += 1;
                    return Ok(Mark::of_request(links, &link).map_or(Step::Into(link), |it| Step::Item(Item::Mark(it))));
                }
            }
            if self.event >= stop && !self.is_before_stretch {
                return Ok(Step::End);
            }
            let run = &recording.stretches[self.stretch].run;
            if std::mem::take(&mut self.is_before_stretch) {
                (self.event, self.depth) = (run.start.events, run.start.depth);
                if recording.has_gap_before(self.stretch) {
                    return Ok(Step::Item(Item::Mark(Mark::gap_before(recording, self.stretch))));
                }
            } else if self.event >= run.end.events {
                (self.stretch, self.is_before_stretch) = (self.stretch + 1, true);
            } else {
                let start = reader.start_of(recording, self.stretch)?;
                let place =
                    Place { index: start.index + self.event.saturating_sub(run.start.events) as usize, ..start };
                let ahead = &place.chunk.decoded.events[place.index..place.run_span(recording).end];
                let steps = ahead.iter().take_while(|event| event.code.kind() == Kind::Step).count();
                self.event += steps.max(1) as u64;
                if let Some(item) = self.item_at(reader, place)? {
                    return Ok(Step::Item(item));
                }
            }
        }
    }

    fn item_at(&mut self, reader: &Reader, place: Place) -> io::Result<Option<Item>> {
        let is_outside_calls = self.depth < self.recording.top_depth();
        Ok(match place.event().code.kind() {
            Kind::Enter if self.depth + 1 < self.recording.top_depth() => {
                self.depth += 1;
                None
            }
            Kind::Enter => {
                let call = reader.call_at(&self.recording, place, self.depth + 1)?;
                *self = Spot::behind(&call);
                Some(Item::Call(call))
            }
            // Of a task, or of a call whose entry lay in a gap.
            Kind::Return | Kind::Throw => {
                self.depth = self.depth.saturating_sub(1);
                None
            }
            Kind::Suspend if !is_outside_calls => {
                let next = reader.after_steps(&self.recording, self.event)?;
                let resume = next.filter(|next| next.event().code.kind() == Kind::Resume);
                let resumed = resume.map(|it| (it.event().time_ns, Rc::new(Thread::named_by(it.at()))));
                Some(Item::Mark(Mark::Suspended(Suspension { start_ns: place.event().time_ns, resumed })))
            }
            Kind::Catch if only_closes(reader, &self.recording, &place)? => None,
            _ => reader.mark_at(place.at())?.map(Item::Mark),
        })
    }
}

impl Iterator for Children<'_> {
    type Item = io::Result<Item>;

    fn next(&mut self) -> Option<Self::Item> {
        self.cursor.as_mut()?.step(self.reader).inspect_err(|_| self.cursor = None).transpose()
    }
}
