//! Follows each throw through a scan, in bounded memory.

use std::collections::VecDeque;
use std::io;
use std::num::NonZeroUsize;

use calltape_format::chunk::Counted;
use calltape_format::definition::SpanOutcome;
use calltape_format::event::{Kind, LossReason};
use calltape_format::{CallId, RecordingId, SiteId, Step, StepKind};
use lru::LruCache;
use rustc_hash::FxHashMap;

use super::expecting::{Taker, by_test};
use super::fate::{End, rank};
use super::readers::{Read, Reading, first_reads};
use super::story::{Instant, Story, join};
use super::{ExceptionRow, Expectation, Fate};
use crate::questions::Varied;
use crate::questions::causes::{cause, causes, is_task_wrapper};
use crate::render::Renderer;
use crate::tree::definitions::MethodTable;
use crate::tree::definitions::landmark::is_own;
use crate::tree::events::{At, exception_key};
use crate::tree::scan::{Exit, Thrown, Track, Visitor};
use crate::tree::selection::Scope;
use crate::{Mark, Reader, Rows};

/// For each recording that is being played.
const OPEN_STORIES: usize = 32;
/// An object is taken not to come back once this many others have been seen since.
const SHELVED_OBJECTS: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
/// With this many stories of one object, all but the latest quarter are taken to be over.
const SHELVED_STORIES: usize = 64;
/// So many exceptions that ended tasks share one search for their readers.
const SEARCHED_AT_ONCE: usize = 1 << 16;

/// The throw of one exception that a call has a part in, and all those of its causes and wrappers.
pub(super) struct Sought<'a> {
    pub call: CallId,
    pub exception: u64,
    pub causes: &'a [u64],
}

impl Sought<'_> {
    fn has(&self, call: CallId, thrown: &Thrown) -> bool {
        (self.call, self.exception) == (call, thrown.key)
            || self.causes.contains(&thrown.key)
            || causes(&thrown.exception).any(|cause| exception_key(cause) == self.exception)
    }
}

pub(crate) struct ThrowTracker<'a> {
    reader: &'a Reader,
    scope: &'a Scope,
    own: MethodTable<bool>,
    takers: MethodTable<Option<Taker>>,
    only_own: bool,
    /// It takes the place of the scope in selecting stories.
    pub(super) sought: Option<Sought<'a>>,
    /// The next event of their recording may continue them. The latest is last.
    open: FxHashMap<RecordingId, VecDeque<Story>>,
    /// By object. They wait for their rethrows, since recordings are not played in the order of time.
    shelved: LruCache<u64, Vec<Story>>,
    /// They ended tasks, and wait for the search for their readers.
    in_doubt: Vec<Story>,
    error: Option<io::Error>,
    ended: Varied<u64, Story>,
    pub escaped: u64,
    pub unread: u64,
    pub in_libraries: u64,
}

impl<'a> ThrowTracker<'a> {
    pub fn new(reader: &'a Reader, scope: &'a Scope, only_own: bool, limit: usize) -> Self {
        ThrowTracker {
            reader,
            scope,
            own: MethodTable::new(reader.definitions(), is_own),
            takers: MethodTable::new(reader.definitions(), Taker::of),
            only_own,
            sought: None,
            open: FxHashMap::default(),
            shelved: LruCache::new(SHELVED_OBJECTS),
            in_doubt: Vec::new(),
            error: None,
            ended: Varied::new(limit),
            escaped: 0,
            unread: 0,
            in_libraries: 0,
        }
    }

    /// `end` is what became of it, unless something later is known.
    fn follow(&mut self, track: &mut Track, thrown: &Thrown, time_ns: u64, end: End, is_in_scope: bool) -> &mut Story {
        let now = Instant::of(track, time_ns);
        let open = self.open.entry(track.recording).or_default();
        let known = continued(open, thrown.key, track.id(), end.caught_at)
            .filter(|&index| !open[index].is_thrown_anew(now, self.reader))
            .and_then(|index| open.remove(index));
        if let Some(oldest) = (open.len() == OPEN_STORIES).then(|| open.pop_front()).flatten() {
            self.shelve(oldest);
        }
        let mut story = known.unwrap_or_else(|| self.begin(track, thrown, now));
        story.is_own |= self.own.get(track.top().method);
        story.is_selected |= self.sought.as_ref().map_or(is_in_scope, |sought| sought.has(track.id(), thrown));
        story.go_on(now, end);
        story.hand_offs = track.hand_offs();
        let open = self.open.entry(track.recording).or_default();
        open.push_back(story);
        open.back_mut().expect("it was just put there")
    }

    fn begin(&mut self, track: &mut Track, thrown: &Thrown, now: Instant) -> Story {
        let mut story = Story::begin(self.reader, track, thrown, now);
        let open = self.open.entry(track.recording).or_default();
        let wrapper = open.iter().rfind(|it| it.end.call == story.origin && it.has_as_cause(thrown.key));
        story.unwrapped_from = wrapper.map(|it| Renderer(self.reader.definitions()).name(&it.exception));

        let Some(key) = cause(&thrown.exception).map(exception_key) else { return story };
        // Which of several throws of an object elsewhere is meant is left to the search for readers.
        let elsewhere = self.shelved.get_mut(&key).and_then(|stories| match stories.as_mut_slice() {
            [first, ..] if first.is_reused => None,
            [_, .., last] if last.end.fate == Fate::Unread => None,
            stories => stories.last_mut(),
        });
        let is_of_task = is_task_wrapper(&thrown.exception, self.reader);
        if let Some(cause) = wrapped(open, key, track, is_of_task).map(|index| &mut open[index]).or(elsewhere) {
            story.is_own = cause.is_own;
            if cause.end.fate != Fate::Wrapped {
                cause.wrapped_in = Some(Renderer(self.reader.definitions()).name(&thrown.exception));
                if cause.end.fate != Fate::Escaped {
                    (cause.end.fate, cause.end.expected) = (Fate::Wrapped, None);
                }
            }
        }
        story
    }

    /// The top frame has returned. What it took, or gives as its result, was expected.
    #[cold]
    fn accept(&mut self, track: &Track, taker: Taker, exit: At<'_>) {
        let (call, result) = (track.id(), exit.values().next().as_ref().map(exception_key));
        let has_failed = self.reader.span_around(call).is_some_and(|it| it.outcome() == SpanOutcome::Failed);
        let is_taken = |story: &&mut Story| {
            matches!(story.end.fate, Fate::Caught | Fate::CaughtUnseen)
                && (story.end.call == call || Some(story.key) == result)
        };
        if let Some(story) = self.open.get_mut(&track.recording).and_then(|open| open.iter_mut().rfind(is_taken)) {
            let is_expected = taker == Taker::Checks || !has_failed;
            story.end =
                if is_expected { End::expected(call, Expectation::Assertion) } else { End::of(Fate::Caught, call) };
        }
    }

    #[cold]
    fn leave_by_throwing(&mut self, track: &mut Track, exit: &Exit<'_>, thrown: &Thrown) {
        let time_ns = track.top().start_ns + exit.duration_ns;
        let is_selected = track.is_in_scope(self.scope) && exit.is_in_time && self.scope.times.contains(&time_ns);
        let end = if track.is_in_task_root() {
            End::of(Fate::Unread, track.id())
        } else {
            by_test(self.reader.definitions(), track).unwrap_or_else(|| match track.caller() {
                Some(caller) => End::of(Fate::CaughtUnseen, caller.id),
                None => End::of(Fate::Escaped, track.id()),
            })
        };
        self.follow(track, thrown, time_ns, end, is_selected).calls_left += 1;
    }

    /// The tape breaks off in these calls, so what was on its way to one of them may have arrived.
    #[cold]
    fn lose_sight(&mut self, recording: RecordingId, is_broken_off: impl Fn(CallId) -> bool) {
        for Story { end, .. } in self.open.get_mut(&recording).into_iter().flatten() {
            if end.fate == Fate::CaughtUnseen && is_broken_off(end.call) {
                end.fate = Fate::Unknown;
            }
        }
    }

    fn lose_sight_in(&mut self, track: &Track) {
        self.lose_sight(track.recording, |call| track.frames.iter().any(|frame| frame.id == call));
    }

    fn close(&mut self, recording: RecordingId) {
        self.open.remove(&recording).into_iter().flatten().for_each(|story| self.shelve(story));
    }

    fn shelve(&mut self, story: Story) {
        let (key, mut stories) = (story.key, self.shelved.pop(&story.key).unwrap_or_default());
        stories.push(story);
        if stories.len() == SHELVED_STORIES {
            stories = join(stories, self.reader, &self.scope.links);
            let over = stories.len().saturating_sub(SHELVED_STORIES / 4);
            stories.drain(..over).for_each(|story| self.end(story));
        }
        if let Some((_, oldest)) = self.shelved.push(key, stories) {
            self.end_object(oldest);
        }
    }

    fn end_object(&mut self, stories: Vec<Story>) {
        join(stories, self.reader, &self.scope.links).into_iter().for_each(|story| self.end(story));
    }

    fn end(&mut self, story: Story) {
        match story.end.fate {
            _ if !story.is_selected => {}
            Fate::Unread => self.in_doubt.push(story),
            _ => self.count(story),
        }
        if self.in_doubt.len() == SEARCHED_AT_ONCE {
            self.error = self.settle_doubts().err().or(self.error.take());
        }
    }

    fn settle_doubts(&mut self) -> io::Result<()> {
        let stories = std::mem::take(&mut self.in_doubt);
        let reads = first_reads(self.reader, &stories)?;
        for (mut story, read) in stories.into_iter().zip(reads) {
            if let Some(Read { call, how, .. }) = read {
                story.end = match how {
                    Reading::Caught(site) => End { caught_at: Some(site), ..End::of(Fate::Caught, call) },
                    Reading::Received => End::of(Fate::Received, call),
                    Reading::CauseOf(wrapper) => {
                        story.wrapped_in = Some(Renderer(self.reader.definitions()).name(&wrapper));
                        End::of(Fate::Wrapped, call)
                    }
                };
            }
            self.count(story);
        }
        Ok(())
    }

    fn count(&mut self, mut story: Story) {
        if story.is_in_finally && story.end.fate == Fate::CaughtUnseen {
            story.end.fate = Fate::Dropped;
        }
        let End { fate, expected, .. } = story.end;
        self.escaped += u64::from(fate == Fate::Escaped);
        self.unread += u64::from(fate == Fate::Unread);
        self.in_libraries += u64::from(!fate.is_loose() && !story.is_own);
        if fate.is_loose() || story.is_own || !self.only_own {
            let is_sought = self.sought.as_ref().is_some_and(|it| it.exception == story.key);
            let rank = if is_sought { 0 } else { 1 + rank(fate, story.is_own, expected) };
            self.ended.offer((rank, story.first.time_ns), Some(story.kind()), || story);
        }
    }

    pub fn end_all(&mut self) -> io::Result<()> {
        std::mem::take(&mut self.open).into_values().flatten().for_each(|story| self.shelve(story));
        while let Some((_, stories)) = self.shelved.pop_lru() {
            self.end_object(stories);
        }
        self.error.take().map_or_else(|| self.settle_doubts(), Err)
    }

    pub fn into_rows(mut self) -> io::Result<Rows<ExceptionRow>> {
        self.end_all()?;
        self.ended.into_rows(|story, likeness| ExceptionRow::of(story, likeness, self.reader))
    }
}

/// The story that goes on when a call throws or catches an object. One that is in flight may have waited for a `finally`.
fn continued(open: &VecDeque<Story>, key: u64, call: CallId, catch: Option<SiteId>) -> Option<usize> {
    let is_it = |story: &Story| story.key == key && story.leads_to(call, catch);
    open.iter().rposition(|it| is_it(it) && it.is_in_flight()).or_else(|| {
        let latest = open.iter().rposition(is_it)?;
        // The call has since caught a wrapper of another throw of the object.
        let is_unwrapped = |it: &Story| it.end.call == call && it.has_as_cause(key);
        (open[latest].end.fate == Fate::Wrapped || !open.range(latest..).any(is_unwrapped)).then_some(latest)
    })
}

/// The story of a new exception's cause, if that lies in the same recording.
fn wrapped(open: &VecDeque<Story>, key: u64, track: &Track, is_of_task: bool) -> Option<usize> {
    let may_be_it = |story: &Story| {
        story.key == key
            && !(is_of_task && story.is_reused && (!story.is_in_flight() || story.hand_offs != track.hand_offs()))
    };
    let is_in_hand = |story: &Story| story.end.call == track.id();
    open.iter().rposition(|it| may_be_it(it) && is_in_hand(it)).or_else(|| open.iter().rposition(may_be_it))
}

impl Visitor for ThrowTracker<'_> {
    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        if let Some(thrown) = &exit.thrown {
            self.leave_by_throwing(track, exit, thrown);
        } else if self.open.is_empty() {
            return;
        } else if exit.at.is_none() {
            self.lose_sight(track.recording, |call| call == track.id());
        } else if let Some((taker, at)) = self.takers.get(track.top().method).zip(exit.at) {
            self.accept(track, taker, at);
        }
        if track.is_in_outermost_call() {
            self.close(track.recording);
        }
    }

    fn mark(&mut self, track: &mut Track, at: At<'_>, caught: Option<&Thrown>) {
        if let Some(caught) = caught {
            let is_selected = track.is_in_scope(self.scope) && self.scope.has_times(at.event.time_ns, 0);
            let end = End { caught_at: Some(SiteId(at.event.subject)), ..End::of(Fate::Caught, track.id()) };
            self.follow(track, caught, at.event.time_ns, end, is_selected);
            if track.is_outside_calls() {
                self.close(track.recording);
            }
        } else if at.event.code.kind() == Kind::Loss {
            Mark::at(at).into_iter().for_each(|loss| self.remark(track, loss));
        }
    }

    /// A `catch` has an event of its own before these steps, so a handler that they lead to is a `finally`.
    #[inline]
    fn step(&mut self, track: &mut Track, at: At<'_>, step: Step) {
        if !matches!(step.kind, StepKind::Caught | StepKind::Left | StepKind::LeftWith) {
            return;
        }
        let (now, latest) = (Instant::of(track, at.event.time_ns), self.open.get_mut(&track.recording));
        if let Some(story) = latest.and_then(VecDeque::back_mut)
            && story.is_in_flight()
            && now.comes_right_after(story.last)
        {
            story.last = now;
            story.is_in_finally |= step.kind == StepKind::Caught;
        }
    }

    fn counted(&mut self, track: &mut Track, _: At<'_>, of: Counted) {
        if of == Counted::Throws {
            self.lose_sight_in(track);
        }
    }

    fn remark(&mut self, track: &mut Track, mark: Mark) {
        // The other limits keep each catch.
        let takes_catches = matches!(mark, Mark::LeftOut { reason: LossReason::MaxCalls | LossReason::Stall, .. });
        if takes_catches || matches!(mark, Mark::Gap { .. } | Mark::Dropped { .. }) {
            self.lose_sight_in(track);
        }
    }
}
