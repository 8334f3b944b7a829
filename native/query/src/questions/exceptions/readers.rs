//! Looks for the calls that took notice of exceptions after those had ended their tasks.
//!
//! That needs a pass of its own: the reader may stand anywhere on the tape, and any value may hold the exception.

use std::io;

use calltape_format::value::Value;
use calltape_format::{CallId, SiteId};
use rustc_hash::FxHashMap;

use super::story::{Instant, Story};
use crate::questions::causes::{cause, is_task_wrapper};
use crate::tree::events::{At, exception_key};
use crate::tree::scan::{Exit, Thrown, Track, Visitor, scan};
use crate::tree::selection::Scope;
use crate::{Filter, Reader};

pub(super) enum Reading {
    Caught(SiteId),
    CauseOf(Value),
    /// As an argument or a result, or within one.
    Received,
}

pub(super) struct Read {
    pub call: CallId,
    pub how: Reading,
    time_ns: u64,
}

/// What has been seen of one story's object since its task ended: the first of each.
#[derive(Default)]
struct Sightings {
    in_task_wrapper: Option<Read>,
    other: Option<Read>,
    /// From then on, a value that holds the object may stand for that later throw.
    thrown_again_ns: Option<u64>,
}

impl Sightings {
    fn into_first_read(self) -> Option<Read> {
        let other = self.other.filter(|read| self.thrown_again_ns.is_none_or(|again| read.time_ns < again));
        self.in_task_wrapper.into_iter().chain(other).min_by_key(|read| read.time_ns)
    }
}

struct Listener<'a> {
    reader: &'a Reader,
    stories: &'a [Story],
    /// The indices of each object's stories, by the end of their tasks.
    by_key: &'a FxHashMap<u64, Vec<usize>>,
    sightings: Vec<Sightings>,
    /// By the keys of a task's wrapper and its cause: the one story that it was made of.
    wrapped: FxHashMap<(u64, u64), usize>,
}

/// Takes stories that end with a task, and gives the first read of each.
pub(super) fn first_reads(reader: &Reader, stories: &[Story]) -> io::Result<Vec<Option<Read>>> {
    if stories.is_empty() {
        return Ok(Vec::new());
    }
    let mut by_key = FxHashMap::<_, Vec<_>>::default();
    stories.iter().enumerate().for_each(|(index, story)| by_key.entry(story.key).or_default().push(index));
    by_key.values_mut().for_each(|indices| indices.sort_by_key(|&index| stories[index].last.time_ns));
    let sightings = stories.iter().map(|_| Sightings::default()).collect();
    let mut listener = Listener { reader, stories, by_key: &by_key, sightings, wrapped: FxHashMap::default() };
    let holds_one = |value: &Value| {
        let mut is_found = false;
        each_key(value, None, &mut |key, _| is_found |= by_key.contains_key(&key));
        is_found
    };
    scan(
        reader,
        &Scope::new(reader, &Filter::default())?,
        Some(&|value| [holds_one(value), false, false]),
        &mut listener,
    )?;
    Ok(listener.sightings.into_iter().map(Sightings::into_first_read).collect())
}

/// Gives the key of each object in a value, with the exception that it is the cause of.
fn each_key<'a>(value: &'a Value, wrapper: Option<&'a Value>, visit: &mut impl FnMut(u64, Option<&'a Value>)) {
    if value.reference().is_some() {
        visit(exception_key(value), wrapper);
    }
    if let Value::Object(object) = value {
        for part in &object.parts {
            each_key(part, cause(value).is_some_and(|cause| std::ptr::eq(cause, part)).then_some(value), visit);
        }
    }
}

impl Listener<'_> {
    /// `is_in_flight` says that the event's value is being thrown or caught.
    #[cold]
    fn note(&mut self, track: &Track, at: At<'_>, catch: Option<SiteId>, is_in_flight: bool) {
        let now = Instant::of(track, at.event.time_ns);
        for value in at.values() {
            each_key(&value, None, &mut |key, wrapper| {
                let of_task = wrapper.filter(|it| is_task_wrapper(it, self.reader));
                let Some(index) = self.story_of(key, of_task, now) else { return };
                let seen = &mut self.sightings[index];
                if self.stories[index].is_reused && is_in_flight && key == exception_key(&value) {
                    seen.thrown_again_ns = Some(seen.thrown_again_ns.map_or(now.time_ns, |it| it.min(now.time_ns)));
                    return;
                }
                let first = if of_task.is_some() { &mut seen.in_task_wrapper } else { &mut seen.other };
                if first.as_ref().is_none_or(|read| now.time_ns < read.time_ns) {
                    let how = wrapper.cloned().map(Reading::CauseOf).or(catch.map(Reading::Caught));
                    *first =
                        Some(Read { call: track.id(), how: how.unwrap_or(Reading::Received), time_ns: now.time_ns });
                }
            });
        }
    }

    /// Of the tasks that an object has ended by now: the latest, or for a new `wrapper` of a task the latest that has none.
    fn story_of(&mut self, key: u64, wrapper: Option<&Value>, now: Instant) -> Option<usize> {
        let (indices, is_over) = (self.by_key.get(&key)?, |index: &usize| now.may_follow(self.stories[*index].last));
        let ended = &indices[..indices.partition_point(|&index| self.stories[index].last.time_ns <= now.time_ns)];
        let mut latest_first = ended.iter().rev().copied().filter(is_over);
        let Some(wrapper) = wrapper.filter(|_| indices.len() > 1) else { return latest_first.next() };
        let keys = (exception_key(wrapper), key);
        if let Some(&index) = self.wrapped.get(&keys) {
            return Some(index).filter(is_over);
        }
        let index = latest_first.find(|&index| self.sightings[index].in_task_wrapper.is_none())?;
        self.wrapped.insert(keys, index);
        Some(index)
    }
}

impl Visitor for Listener<'_> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        if at.passed != 0 {
            self.note(track, at, None, false);
        }
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        exit.at
            .filter(|at| at.passed != 0)
            .into_iter()
            .for_each(|at| self.note(track, at, None, exit.thrown.is_some()));
    }

    fn mark(&mut self, track: &mut Track, at: At<'_>, caught: Option<&Thrown>) {
        if at.passed != 0 {
            self.note(track, at, caught.map(|_| SiteId(at.event.subject)), caught.is_some());
        }
    }
}
