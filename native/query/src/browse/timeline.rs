//! What each thread did, and when. Stacks are sampled at the picture's resolution, so its cost does not grow with the
//! calls in a recording, and no call wider than a step is missed.

use std::io;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use calltape_format::CallId;
use calltape_format::event::Kind;
use rustc_hash::FxHashMap;
use serde::Serialize;
use ts_rs::TS;

use super::first_call;
use crate::questions::activity::on_tape;
use crate::render::method_name;
use crate::text::printable;
use crate::tree::definitions::landmark::is_own;
use crate::{Call, Outcome, Reader, Recording, span};

/// Further threads share a lane.
const MAX_LANES: usize = 100;
const MAX_ACTIVITY_LANES: usize = 20;
const STEPS: u64 = 400;
const MAX_LEVELS: usize = 12;
/// With more busy lanes than this, all of them are sampled less often.
const FULLY_SAMPLED_LANES: u64 = 25;

#[derive(Serialize, TS)]
pub struct Timeline {
    /// From the first event of the tape to the last.
    pub whole_ns: [u64; 2],
    /// The threads, and then each kind of the JVM's activity.
    pub lanes: Vec<Lane>,
}

#[derive(Default, Serialize, TS)]
pub struct Lane {
    pub name: String,
    pub bars: Vec<Bar>,
    #[serde(skip)]
    thread: Option<i64>,
    #[serde(skip)]
    busy_until_ns: u64,
    /// For each step of time: the bar that stands for all the short ones that began in it.
    #[serde(skip)]
    short: FxHashMap<u64, usize>,
}

#[derive(Default, Serialize, TS)]
pub struct Bar {
    /// Nothing for the JVM's activity.
    pub id: Option<String>,
    pub name: String,
    pub level: usize,
    pub start_ns: u64,
    pub end_ns: u64,
    pub own: bool,
    pub threw: bool,
    /// How many it stands for.
    pub count: u64,
}

struct Painter<'a> {
    reader: &'a Reader,
    window: RangeInclusive<u64>,
    step_ns: u64,
    only_own: bool,
    lanes: Vec<Lane>,
    /// Those that are wide enough to show callees.
    wide: Vec<Wide>,
}

struct Wide {
    recording: Rc<Recording>,
    lane: usize,
    /// Within the window.
    period_ns: RangeInclusive<u64>,
    /// The last bar of each level.
    drawn: Vec<CallId>,
}

/// With `only_own`, the levels under the outermost have own calls alone.
pub fn timeline(reader: &Reader, window: Option<RangeInclusive<u64>>, only_own: bool) -> io::Result<Timeline> {
    let (links, mut whole_ns, mut wall_offset_ns) = (reader.links()?, [u64::MAX, 0], 0);
    for recording in reader.recordings() {
        let recording = recording?;
        whole_ns = [whole_ns[0].min(recording.start_ns()), whole_ns[1].max(recording.last().end_ns)];
        wall_offset_ns = recording.wall_offset_ns;
    }
    whole_ns[1] = links.all().map(|link| link.end_ns).fold(whole_ns[1], u64::max);
    whole_ns[0] = whole_ns[0].min(whole_ns[1]);

    let window = window.unwrap_or(whole_ns[0]..=whole_ns[1]);
    let (from, to) = (*window.start(), *window.end());
    let step_ns = (to.saturating_sub(from) / STEPS).max(1);
    let mut painter = Painter { reader, window, step_ns, only_own, lanes: Vec::new(), wide: Vec::new() };
    let mut linked = links.all().filter(|link| link.start_ns <= to && link.end_ns >= from).peekable();
    for recording in reader.recordings() {
        let recording = recording?;
        while let Some(link) = linked.next_if(|link| link.recording < recording.id) {
            painter.add(&reader.linked(&link)?)?;
        }
        painter.add(&recording)?;
    }
    linked.try_for_each(|link| painter.add(&reader.linked(&link)?))?;
    painter.add_callees()?;
    painter.add_activity(wall_offset_ns)?;
    Ok(Timeline { whole_ns, lanes: painter.lanes })
}

impl Painter<'_> {
    fn add(&mut self, recording: &Rc<Recording>) -> io::Result<()> {
        let (reader, step_ns) = (self.reader, self.step_ns);
        let (from, to) =
            (recording.start_ns().max(*self.window.start()), recording.last().end_ns.min(*self.window.end()));
        let first = (from <= to).then(|| first_call(reader, recording)).transpose()?.flatten();
        let Some(first) = first.filter(|first| first.id.recording == recording.id) else { return Ok(()) };
        let place = self.lane_for(recording)?;
        let lane = &mut self.lanes[place];
        if to - from < step_ns || place == MAX_LANES {
            lane.add_short(from / step_ns, Bar { end_ns: recording.last().end_ns, ..Bar::of(reader, &first, 0) });
            return Ok(());
        }
        lane.bars.push(Bar::of(reader, &first, 0));
        self.wide.push(Wide {
            recording: Rc::clone(recording),
            lane: place,
            period_ns: from..=to,
            drawn: vec![first.id],
        });
        Ok(())
    }

    /// It goes by time and not by lane, since the threads that ran at once share their chunks.
    fn add_callees(&mut self) -> io::Result<()> {
        let (reader, (from, to)) = (self.reader, self.window.clone().into_inner());
        let busy_steps: u64 =
            self.wide.iter().map(|it| (it.period_ns.end() - it.period_ns.start()) / self.step_ns).sum();
        let step_ns = self.step_ns * busy_steps.div_ceil(FULLY_SAMPLED_LANES * STEPS).max(1);
        let is_own = |call: &Call| !self.only_own || is_own(call.method(reader.definitions()));
        for time_ns in (from..=to).step_by(step_ns as usize) {
            for Wide { recording, lane, drawn, .. } in self.wide.iter_mut().filter(|it| it.period_ns.contains(&time_ns))
            {
                let stack = stack_at(reader, recording, time_ns)?;
                let shown =
                    stack.iter().filter(|call| call.is_outermost() || call.duration_ns >= step_ns && is_own(call));
                for (level, call) in shown.take(MAX_LEVELS).enumerate() {
                    if drawn.get(level) != Some(&call.id) {
                        drawn.truncate(level);
                        drawn.push(call.id);
                        self.lanes[*lane].bars.push(Bar::of(reader, call, level));
                    }
                }
            }
        }
        self.lanes.iter_mut().for_each(|lane| lane.bars.sort_by_key(|bar| (bar.start_ns, bar.level)));
        Ok(())
    }

    /// Coroutines that began on one thread overlap in time, so a thread may need several lanes.
    fn lane_for(&mut self, recording: &Recording) -> io::Result<usize> {
        let thread = self.reader.origin(recording)?.thread;
        let is_free = |lane: &Lane| lane.thread == Some(thread.id) && lane.busy_until_ns <= recording.start_ns();
        let place = self.lanes.iter().position(is_free).unwrap_or(self.lanes.len().min(MAX_LANES));
        if place == self.lanes.len() {
            let name = if place < MAX_LANES { thread.to_string() } else { "(other threads)".to_owned() };
            self.lanes.push(Lane { name, thread: Some(thread.id), ..Lane::default() });
        }
        self.lanes[place].busy_until_ns = recording.last().end_ns;
        Ok(place)
    }

    fn add_activity(&mut self, wall_offset_ns: i64) -> io::Result<()> {
        let unix_ns = |time_ns: &u64| wall_offset_ns.saturating_add_unsigned(*time_ns);
        let mut lanes = Vec::<Lane>::new();
        for activity in self.reader.tape.activity_during(unix_ns(self.window.start())..=unix_ns(self.window.end())) {
            let activity = activity?;
            let name = printable(activity.name.trim_start_matches("jdk.")).into_owned();
            let place = lanes.iter().position(|lane| lane.name == name).unwrap_or(lanes.len());
            if place == lanes.len() && place < MAX_ACTIVITY_LANES {
                lanes.push(Lane { name: name.clone(), ..Lane::default() });
            }
            let Range { start: start_ns, end: end_ns } = on_tape(&activity, wall_offset_ns);
            let name = Some(printable(&activity.thread_name)).filter(|it| !it.is_empty()).map_or(name, String::from);
            let bar = Bar { name, start_ns, end_ns, count: 1, ..Bar::default() };
            if let Some(lane) = lanes.get_mut(place) {
                lane.add_short(start_ns.max(*self.window.start()) / self.step_ns, bar);
            }
        }
        self.lanes.append(&mut lanes);
        Ok(())
    }
}

impl Lane {
    fn add_short(&mut self, step: u64, bar: Bar) {
        let place = *self.short.entry(step).or_insert(self.bars.len());
        match self.bars.get_mut(place) {
            Some(all) => {
                (all.count, all.end_ns, all.threw) = (all.count + 1, all.end_ns.max(bar.end_ns), all.threw | bar.threw)
            }
            None => self.bars.push(bar),
        }
    }
}

impl Bar {
    fn of(reader: &Reader, call: &Call, level: usize) -> Self {
        let (span, method) = (call.span(reader.definitions()), call.method(reader.definitions()));
        Bar {
            id: Some(reader.id(call.id)),
            name: span.map_or_else(|| method_name(method, reader.definitions()), span::label),
            level,
            start_ns: call.start_ns,
            end_ns: call.start_ns + call.duration_ns,
            own: is_own(method) || span.is_some(),
            threw: matches!(call.outcome(), Outcome::Threw(_)),
            count: 1,
        }
    }
}

/// The calls of one recording that are open at a time, the outermost first.
fn stack_at(reader: &Reader, recording: &Rc<Recording>, time_ns: u64) -> io::Result<Vec<Call>> {
    let stretch = recording.stretches.partition_point(|it| it.run.start_ns <= time_ns).saturating_sub(1);
    let place = reader.start_of(recording, stretch)?;
    let events = place.chunk.decoded.events[place.run_span(recording)].iter();
    let entered = events.take_while(|it| it.time_ns <= time_ns).filter(|it| it.code.kind() == Kind::Enter).count();
    let number = recording.stretches[stretch].run.start.calls + entered as u64;
    let Some(latest) = reader.call(recording, number)? else { return Ok(Vec::new()) };
    let mut stack = reader.nearest_ancestors(&latest, latest.depth.saturating_sub(recording.top_depth()) as usize)?;
    stack.push(latest);
    stack.retain(|call| call.start_ns + call.duration_ns >= time_ns);
    Ok(stack)
}
