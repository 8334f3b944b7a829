//! What became of one throw, and which sightings of an object belong to one.
//!
//! A tape has no event for `throw`, and one object may be thrown many times: HotSpot reuses one in hot code, and
//! programs keep one in a field. So a story first covers one unbroken way up the stack, and [`join`] puts those together
//! where the later is a rethrow.

use std::hash::Hash;

use calltape_format::definition::Method;
use calltape_format::value::Value;
use calltape_format::{CallId, RecordingId, SiteId};

use super::Fate;
use super::fate::End;
use crate::Reader;
use crate::questions::causes::cause;
use crate::tree::definitions::method;
use crate::tree::events::exception_key;
use crate::tree::links::Links;
use crate::tree::scan::{Thrown, Track};

/// When an event happened.
#[derive(Clone, Copy)]
pub(super) struct Instant {
    pub time_ns: u64,
    recording: RecordingId,
    event: u64,
}

impl Instant {
    pub fn of(track: &Track, time_ns: u64) -> Self {
        Instant { time_ns, recording: track.recording, event: track.events() }
    }

    /// Of its event, if that lies in this recording.
    pub fn number_in(self, recording: RecordingId) -> Option<u64> {
        self.event.checked_sub(1).filter(|_| self.recording == recording)
    }

    pub fn comes_right_after(self, other: Instant) -> bool {
        (self.recording, self.event) == (other.recording, other.event + 1)
    }

    /// Between recordings of a tape without times, this holds both ways.
    pub fn may_follow(self, other: Instant) -> bool {
        if self.recording == other.recording { self.event > other.event } else { self.time_ns >= other.time_ns }
    }
}

pub(super) struct Story {
    pub exception: Value,
    pub key: u64,
    pub first: Instant,
    pub last: Instant,
    pub origin: CallId,
    origin_start_ns: u64,
    origin_caller: Option<CallId>,
    /// How often its recording had handed work off when it was last seen.
    pub hand_offs: u32,
    /// The origin's method, and then the own methods that threw it again.
    throwers: Vec<u32>,
    /// The object serves for several throws, or looks made to.
    pub is_reused: bool,
    /// An exception with this one as its cause, which its origin had caught.
    pub unwrapped_from: Option<String>,
    /// Those that it has come to in the call that it ended in.
    catches: Vec<SiteId>,
    /// It has come to a `finally` of the call that it was on its way to.
    pub is_in_finally: bool,
    pub calls_left: u64,
    pub is_own: bool,
    pub is_selected: bool,
    pub end: End,
    pub wrapped_in: Option<String>,
}

impl Story {
    /// The same for exceptions of one type that one method threw, and that ended alike.
    pub fn kind(&self) -> impl Hash + use<> {
        (
            self.exception.reference().map(|it| it.type_id),
            self.throwers.first().copied(),
            self.end.fate as u8,
            self.end.caught_at,
        )
    }

    pub fn begin(reader: &Reader, track: &mut Track, thrown: &Thrown, now: Instant) -> Self {
        let (origin_caller, hand_offs) = (track.caller().map(|it| it.id), track.hand_offs());
        let origin = track.top();
        Story {
            exception: thrown.exception.clone(),
            key: thrown.key,
            first: now,
            last: now,
            origin: origin.id,
            origin_start_ns: origin.start_ns,
            origin_caller,
            hand_offs,
            throwers: vec![origin.method],
            is_reused: is_made_for_reuse(&thrown.exception, method(reader.definitions(), origin.method)),
            unwrapped_from: None,
            catches: Vec::new(),
            is_in_finally: false,
            calls_left: 0,
            is_own: false,
            is_selected: false,
            end: End::of(Fate::Caught, origin.id),
            wrapped_in: None,
        }
    }

    /// Whether this call has it in hand. Only a new throw comes to a `catch` a second time.
    pub fn leads_to(&self, call: CallId, catch: Option<SiteId>) -> bool {
        self.end.call == call && catch.is_none_or(|site| !self.catches.contains(&site))
    }

    pub fn is_in_flight(&self) -> bool {
        matches!(self.end.fate, Fate::CaughtUnseen | Fate::Unknown)
    }

    pub fn has_as_cause(&self, key: u64) -> bool {
        cause(&self.exception).is_some_and(|cause| exception_key(cause) == key)
    }

    pub fn go_on(&mut self, now: Instant, end: End) {
        match end.caught_at {
            Some(site) => self.catches.push(site),
            None => self.catches.clear(),
        }
        (self.last, self.end, self.is_in_finally) = (now, end, false);
    }

    /// Whether this later sighting, in the call that caught it, is known to come from a throw of its own.
    pub fn is_thrown_anew(&self, now: Instant, reader: &Reader) -> bool {
        let recording = self.end.call.recording;
        let has_caught_reused = self.is_reused && self.end.caught_at.is_some();
        let events = self.last.number_in(recording).zip(now.number_in(recording)).filter(|_| has_caught_reused);
        events.is_some_and(|(catch, later)| {
            reader.seen(self.end.call).and_then(|call| reader.throws_anew(&call, catch, later)).unwrap_or(false)
        })
    }

    /// Whether `next` begins where this was on its way to, or in a call that took it from its task.
    fn hands_over_to(&self, next: &Story, links: &Links) -> bool {
        let parent = |recording: &RecordingId| links.of(*recording).map(|link| link.parent);
        let is_awaited = || {
            next.origin_start_ns <= self.last.time_ns
                && std::iter::successors(parent(&self.end.call.recording), parent).any(|it| it == next.origin.recording)
        };
        next.first.may_follow(self.last)
            && match self.end.fate {
                Fate::CaughtUnseen | Fate::Unknown => self.end.call == next.origin,
                Fate::Wrapped => next.unwrapped_from.is_some(),
                Fate::Unread => next.unwrapped_from.is_some() || is_awaited(),
                _ => false,
            }
    }

    /// An ordinary exception may come back by any way, such as a field or a queue. A reused one has to be seen to.
    fn is_rethrown_by(&self, next: &Story, is_reused: bool, reader: &Reader) -> bool {
        let thrower = next.throwers[0];
        let needs_proof = is_reused || self.throwers.contains(&thrower);
        self.end.fate != Fate::Escaped && thrower != self.throwers[0] && (!needs_proof || next.was_argument(reader))
    }

    fn was_argument(&self, reader: &Reader) -> bool {
        reader.seen(self.origin).is_ok_and(|call| {
            call.inputs(reader.definitions()).1.iter().any(|argument| exception_key(&argument.value) == self.key)
        })
    }

    fn append(&mut self, next: Story, reader: &Reader) {
        if next.last.may_follow(self.last) || next.end.fate == Fate::Escaped {
            (self.last, self.end, self.is_in_finally) = (next.last, next.end, next.is_in_finally);
        }
        for thrower in next.throwers {
            if method(reader.definitions(), thrower).own && !self.throwers.contains(&thrower) {
                self.throwers.push(thrower);
            }
        }
        self.calls_left += next.calls_left;
        self.is_own |= next.is_own;
        self.is_selected |= next.is_selected;
        self.wrapped_in = next.wrapped_in.or(next.unwrapped_from).or(self.wrapped_in.take());
    }
}

/// It has no stack trace, or one from a static initialiser or from another method near the own one that throws it.
fn is_made_for_reuse(exception: &Value, thrower: &Method) -> bool {
    let Value::Object(object) = exception else { return false };
    let Some(parts) = object.as_exception() else { return false };
    let Value::Text(place) = parts.thrown_at else { return true };
    let (place, package) = (place.to_string_lossy(), thrower.class.rsplit_once('.').map_or("", |it| it.0));
    let is_near = thrower.own && place.starts_with(package) && !matches!(parts.called_from, Value::Text(_));
    place.contains(".<clinit>") || is_near && !place.starts_with(&format!("{}.{}", thrower.class, thrower.name))
}

/// Takes stories of one object, and gives one for each throw, the earliest first.
pub(super) fn join(mut parts: Vec<Story>, reader: &Reader, links: &Links) -> Vec<Story> {
    parts.sort_by_key(|part| part.first.time_ns);
    let mut stories = Vec::<Story>::new();
    for part in parts {
        let is_reused = stories.len() > 1 || stories.first().is_some_and(|first| first.is_reused);
        let earlier = stories.iter().rposition(|story| story.hands_over_to(&part, links)).or_else(|| {
            let nearest = stories.iter().rposition(|story| story.end.call.recording == part.origin.recording);
            let in_hand = stories.iter().rposition(|story| Some(story.end.call) == part.origin_caller);
            let candidate = in_hand.filter(|_| is_reused).or(nearest).or(stories.len().checked_sub(1))?;
            stories[candidate].is_rethrown_by(&part, is_reused, reader).then_some(candidate)
        });
        match earlier {
            Some(index) => stories[index].append(part, reader),
            None => stories.push(part),
        }
    }
    if stories.len() > 1 {
        stories.iter_mut().for_each(|story| story.is_reused = true);
    }
    stories
}
