//! One recording as it is played: its open calls and the exceptions that it has seen lately.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use calltape_format::chunk::Events;
use calltape_format::event::{Kind, Progress};
use calltape_format::value::{Scalar, Value};
use calltape_format::{CallId, RecordingId};
use rustc_hash::FxHasher;

use super::{At, Visitor};
use crate::filter::Scope;
use crate::{Call, Origin};

/// An exception is known again if no more than this many others came in between.
const REMEMBERED_EXCEPTIONS: usize = 32;

pub(crate) struct Frame {
    pub number: u64,
    pub method: u32,
    depth: u32,
    pub start_ns: u64,
    /// Spent in the callees that have ended.
    pub callee_ns: u64,
    /// The visitor's to use.
    pub note: u64,
    is_under_top: bool,
    /// It lies under one of the filter's tops, and is a call of one of its methods.
    pub is_named: bool,
    /// That holds for it or for a call around it.
    pub is_within_named: bool,
}

pub(crate) struct Track {
    pub recording: RecordingId,
    pub thread: String,
    pub frames: Vec<Frame>,
    reached: Progress,
    last_ns: u64,
    is_wanted: bool,
    exceptions: VecDeque<u64>,
}

pub(crate) struct Exit<'a> {
    /// Nothing for an unfinished call.
    pub at: Option<At<'a>>,
    pub duration_ns: u64,
    /// It passes the filter's times.
    pub is_in_time: bool,
    pub thrown: Option<Thrown>,
}

pub(crate) struct Thrown {
    pub exception: Value,
    pub key: u64,
    /// The recording has not seen it before.
    pub is_origin: bool,
}

/// Tells exceptions apart, by their words and place if the tape has no identities.
pub(crate) fn exception_key(exception: &Value) -> u64 {
    let mut hasher = FxHasher::default();
    exception.reference().map(|it| (it.type_id, it.identity)).hash(&mut hasher);
    if let Value::Object(object) = exception
        && object.reference.identity == 0
        && let Some(parts) = object.as_exception()
    {
        for part in [parts.message, parts.thrown_at] {
            if let Value::Text(text) = part {
                text.units.hash(&mut hasher);
            }
        }
    }
    hasher.finish()
}

impl Track {
    fn at(recording: RecordingId, reached: Progress, is_wanted: bool) -> Self {
        Track {
            recording,
            thread: "?".to_owned(),
            frames: Vec::new(),
            reached,
            last_ns: 0,
            is_wanted,
            exceptions: VecDeque::new(),
        }
    }

    pub(super) fn new(recording: RecordingId, scope: &Scope) -> Self {
        Self::at(recording, Progress::default(), scope.filter.thread.is_none())
    }

    pub(super) fn before(call: &Call) -> Self {
        Self::at(call.id.recording, Progress { events: 0, calls: call.id.number - 1, depth: call.depth - 1 }, true)
    }

    #[inline]
    pub fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a visitor is only called within a call")
    }

    pub fn caller(&self) -> Option<&Frame> {
        self.frames.iter().nth_back(1)
    }

    pub fn id_of(&self, frame: &Frame) -> CallId {
        CallId { recording: self.recording, number: frame.number }
    }

    /// Of the top frame.
    pub fn id(&self) -> CallId {
        CallId { recording: self.recording, number: self.frames.last().map_or(0, |frame| frame.number) }
    }

    pub(super) fn play_run(
        &mut self,
        events: &Events,
        index: usize,
        passed: &[u32],
        scope: &Scope,
        visitor: &mut impl Visitor,
    ) {
        let (run, span) = (&events.directory.runs[index], events.span(index));
        // A run that goes back on the one before is a repeat.
        if run.start.events < self.reached.events || run.start.calls < self.reached.calls {
            return;
        }
        let first = At { events, event: &events.events[span.start], passed: 0 };
        if first.event.code.kind() == Kind::Begin
            && let [Value::Scalar(Scalar::Long(id)), Value::Text(name), ..] =
                first.values().collect::<Vec<_>>().as_slice()
        {
            self.thread = Origin { thread_id: *id, thread_name: name.to_string_lossy(), ..Origin::default() }.thread();
            self.is_wanted = scope.has_thread(&self.thread);
        }
        if self.is_wanted {
            if run.start != self.reached {
                self.jump_to(run.start, scope, visitor);
            }
            visitor.resume(self);
            self.play(events, span, passed, scope, visitor);
            visitor.pause(self);
        }
    }

    /// Across a gap only the root is known to be the same call.
    pub(super) fn jump_to(&mut self, progress: Progress, scope: &Scope, visitor: &mut impl Visitor) {
        self.abandon(progress.depth.min(1), scope, visitor);
        self.reached = progress;
    }

    /// Ends the calls deeper than `depth` as unfinished.
    pub(super) fn abandon(&mut self, depth: u32, scope: &Scope, visitor: &mut impl Visitor) {
        visitor.resume(self);
        while self.frames.last().is_some_and(|frame| frame.depth > depth) {
            self.leave(None, None, scope, visitor);
        }
        visitor.pause(self);
    }

    pub(super) fn play(
        &mut self,
        events: &Events,
        span: Range<usize>,
        passed: &[u32],
        scope: &Scope,
        visitor: &mut impl Visitor,
    ) {
        for index in span {
            let event = &events.events[index];
            let at = At { events, event, passed: passed.get(index).copied().unwrap_or(0) };
            let depth = self.reached.depth;
            self.reached.advance(event.code);
            self.last_ns = event.time_ns;
            match event.code.kind() {
                Kind::Enter => self.enter(at, scope, visitor),
                // Of a call whose entry lay in a gap.
                _ if self.frames.last().is_none_or(|frame| frame.depth != depth) => {}
                Kind::Return => self.leave(Some(at), None, scope, visitor),
                Kind::Throw => {
                    let thrown = self.notice(at);
                    self.leave(Some(at), Some(thrown), scope, visitor);
                }
                Kind::Catch => {
                    let caught = self.notice(at);
                    visitor.mark(self, at, Some(&caught));
                }
                Kind::Write | Kind::Loss => visitor.mark(self, at, None),
                Kind::Begin | Kind::HandOff | Kind::Suspend | Kind::Resume | Kind::Custom | Kind::Unknown => {}
            }
        }
    }

    #[inline(always)]
    fn enter(&mut self, at: At<'_>, scope: &Scope, visitor: &mut impl Visitor) {
        let (caller, method) = (self.frames.last(), at.event.subject);
        let id = CallId { recording: self.recording, number: self.reached.calls };
        let is_under_top =
            caller.is_some_and(|it| it.is_under_top) || scope.tops.as_ref().is_none_or(|tops| tops.contains(&id));
        let is_named = is_under_top && scope.named.get(method);
        let is_within_named = is_named || caller.is_some_and(|it| it.is_within_named);
        self.frames.push(Frame {
            number: id.number,
            method,
            depth: self.reached.depth,
            start_ns: at.event.time_ns,
            callee_ns: 0,
            note: 0,
            is_under_top,
            is_named,
            is_within_named,
        });
        visitor.enter(self, at);
    }

    #[inline(always)]
    fn leave(&mut self, at: Option<At<'_>>, thrown: Option<Thrown>, scope: &Scope, visitor: &mut impl Visitor) {
        let start_ns = self.top().start_ns;
        let duration_ns = self.last_ns.saturating_sub(start_ns);
        visitor.exit(self, &Exit { at, duration_ns, is_in_time: scope.has_times(start_ns, duration_ns), thrown });
        self.frames.pop();
        if let Some(caller) = self.frames.last_mut() {
            caller.callee_ns = caller.callee_ns.saturating_add(duration_ns);
        }
    }

    #[cold]
    fn notice(&mut self, at: At<'_>) -> Thrown {
        let exception = at.values().next().unwrap_or(Value::Scalar(Scalar::Missing));
        let key = exception_key(&exception);
        let is_origin = !self.exceptions.contains(&key);
        self.exceptions.retain(|&known| known != key);
        self.exceptions.push_front(key);
        self.exceptions.truncate(REMEMBERED_EXCEPTIONS);
        Thrown { exception, key, is_origin }
    }
}
