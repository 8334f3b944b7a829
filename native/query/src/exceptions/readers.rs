//! Looks for the calls that took notice of exceptions after those had ended their tasks.
//!
//! That needs a pass of its own: the reader may stand anywhere on the tape, and any value may hold the exception.

use std::io;

use calltape_format::value::Value;
use calltape_format::{CallId, RecordingId, SiteId};
use rustc_hash::FxHashMap;

use super::cause;
use crate::scan::{At, Exit, Thrown, Track, Visitor, exception_key, scan};
use crate::scope::Scope;
use crate::{Filter, Reader};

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

    /// Between recordings of a tape without times, this holds both ways.
    pub fn may_follow(self, other: Instant) -> bool {
        if self.recording == other.recording { self.event > other.event } else { self.time_ns >= other.time_ns }
    }
}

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

struct Listener<'a> {
    ends: &'a FxHashMap<u64, Instant>,
    reads: FxHashMap<u64, Read>,
}

/// Takes the keys of exceptions, each with the end of its task, and gives the first read of each that has one.
pub(super) fn first_reads(reader: &Reader, ends: &FxHashMap<u64, Instant>) -> io::Result<FxHashMap<u64, Read>> {
    let mut listener = Listener { ends, reads: FxHashMap::default() };
    let holds_one = |value: &Value| {
        let mut is_found = false;
        each_key(value, None, &mut |key, _| is_found |= ends.contains_key(&key));
        is_found
    };
    scan(reader, &Scope::new(reader, &Filter::default())?, Some(&holds_one), &mut listener)?;
    Ok(listener.reads)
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
    #[cold]
    fn note(&mut self, track: &Track, at: At<'_>, catch: Option<SiteId>) {
        let now = Instant::of(track, at.event.time_ns);
        for value in at.values() {
            each_key(&value, None, &mut |key, wrapper| {
                if self.ends.get(&key).is_some_and(|end| now.may_follow(*end))
                    && self.reads.get(&key).is_none_or(|read| now.time_ns < read.time_ns)
                {
                    let how = wrapper.cloned().map(Reading::CauseOf).or(catch.map(Reading::Caught));
                    let read = Read { call: track.id(), how: how.unwrap_or(Reading::Received), time_ns: now.time_ns };
                    self.reads.insert(key, read);
                }
            });
        }
    }
}

impl Visitor for Listener<'_> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        if at.passed != 0 {
            self.note(track, at, None);
        }
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        exit.at.filter(|at| at.passed != 0).into_iter().for_each(|at| self.note(track, at, None));
    }

    fn mark(&mut self, track: &mut Track, at: At<'_>, caught: Option<&Thrown>) {
        if at.passed != 0 {
            self.note(track, at, caught.map(|_| SiteId(at.event.subject)));
        }
    }
}
