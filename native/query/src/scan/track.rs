//! One recording as it is played: its open calls and the exceptions that it has seen lately.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use calltape_format::chunk::{Event, Events, Run};
use calltape_format::event::{Kind, Progress};
use calltape_format::value::{Scalar, Value};
use calltape_format::{CallId, RecordingId};

use super::{At, Exit, Thrown, Verdicts, Visitor, exception_key};
use crate::links::Link;
use crate::scope::Scope;
use crate::{Call, Mark, Passage, Suspension, Thread};

/// An exception is known again if no more than this many others came in between.
const REMEMBERED_EXCEPTIONS: usize = 32;

#[derive(Clone)]
pub(crate) struct Frame {
    pub id: CallId,
    pub method: u32,
    depth: u32,
    pub start_ns: u64,
    /// Spent on its thread in the callees that have ended.
    callee_ns: u64,
    suspended_ns: u64,
    /// Spent in the set-up under it that has ended, if the scope sets that apart.
    set_up_ns: u64,
    is_set_up: bool,
    /// The visitor's to use.
    pub note: u64,
    is_under_top: bool,
    /// It or a call around it lies under one of the filter's tops, and is a call of one of its methods.
    is_under_named: bool,
    /// That holds for the call itself, and it is in a wanted recording and on a wanted thread.
    pub is_named: bool,
    /// The same, but for it or a call around it.
    pub is_within_named: bool,
}

/// What a linked recording takes over from the place where it hangs.
#[derive(Default)]
pub(super) struct Handover {
    caller: Option<Frame>,
    own_caller: Option<(CallId, u32)>,
    is_detached: bool,
}

impl Handover {
    pub const NUMBERS: usize = 12;

    /// Calls are numbered from 1, so zeros stand for none.
    pub fn to_numbers(&self) -> [u64; Self::NUMBERS] {
        let call = |id: CallId, method: u32| [id.recording.0, id.number, method.into()];
        let mut numbers = [0; Self::NUMBERS];
        numbers[0] = self.is_detached.into();
        numbers[1..4].copy_from_slice(&self.own_caller.map_or([0; 3], |(id, method)| call(id, method)));
        if let Some(it) = &self.caller {
            let flags = [it.is_under_top, it.is_under_named, it.is_within_named];
            let flags = flags.iter().fold(0, |bits, &flag| bits << 1 | u64::from(flag));
            numbers[4..7].copy_from_slice(&call(it.id, it.method));
            numbers[7..].copy_from_slice(&[it.start_ns, it.callee_ns, it.suspended_ns, it.note, flags]);
        }
        numbers
    }

    /// Its caller is fit only to be a stand-in, which has a depth of its own and is never named.
    pub fn of_numbers(numbers: [u64; Self::NUMBERS]) -> Self {
        let call = |at: usize| {
            let id = CallId { recording: RecordingId(numbers[at]), number: numbers[at + 1] };
            (id.number > 0).then_some((id, numbers[at + 2] as u32))
        };
        let [is_detached, .., start_ns, callee_ns, suspended_ns, note, flags] = numbers;
        let caller = call(4).map(|(id, method)| Frame {
            id,
            method,
            depth: 0,
            start_ns,
            callee_ns,
            suspended_ns,
            set_up_ns: 0,
            is_set_up: false,
            note,
            is_under_top: flags & 4 != 0,
            is_under_named: flags & 2 != 0,
            is_named: false,
            is_within_named: flags & 1 != 0,
        });
        Handover { caller, own_caller: call(1), is_detached: is_detached != 0 }
    }
}

pub(crate) struct Track {
    pub recording: RecordingId,
    pub thread: Rc<Thread>,
    /// In a linked recording the first stands in for the call that it hangs under. No visitor sees that enter or exit.
    pub frames: Vec<Frame>,
    pub(super) exceptions: VecDeque<u64>,
    /// The links that it has yet to come to.
    slots: Range<u32>,
    handover: Option<Rc<Handover>>,
    /// How many frames are stand-ins.
    floor: usize,
    /// Calls that hand off much work share one.
    last_handover: Option<Rc<Handover>>,
    reached: Progress,
    last_ns: u64,
    is_branch: bool,
    is_before_cut: bool,
    has_lost_calls: bool,
    is_all_under_top: bool,
    is_wanted: bool,
    suspended_since_ns: Option<u64>,
    has_been_suspended: bool,
    /// The times of an inline branch that has just begun under the top frame.
    inline_ns: Option<Range<u64>>,
}

impl Track {
    pub(super) fn new(run: &Run, handover: Option<Rc<Handover>>, scope: &Scope) -> Self {
        let (recording, is_branch, thread) = (run.recording, run.branch_of.is_some(), Thread::unknown());
        let caller = handover.as_ref().and_then(|it| it.caller.clone());
        let frames: Vec<_> =
            caller.map(|it| Frame { depth: is_branch.into(), is_named: false, ..it }).into_iter().collect();
        let task = CallId { recording, number: 1 };
        let mut track = Track {
            recording,
            thread: Rc::clone(&thread),
            floor: frames.len(),
            frames,
            exceptions: VecDeque::new(),
            slots: scope.links.under(recording),
            handover,
            last_handover: None,
            reached: Progress::default(),
            last_ns: 0,
            is_branch,
            is_before_cut: false,
            has_lost_calls: false,
            is_all_under_top: scope.tops.as_ref().is_none_or(|tops| is_branch && tops.contains(&task)),
            is_wanted: false,
            suspended_since_ns: None,
            has_been_suspended: false,
            inline_ns: None,
        };
        track.move_to(thread, scope);
        track
    }

    pub(super) fn before(call: &Call, thread: Rc<Thread>, scope: &Scope) -> Self {
        let (run, events) = (&call.recording.stretches[call.entry.stretch].run, call.entry.number(&call.recording));
        Track {
            reached: Progress { events, calls: call.id.number - 1, depth: call.depth - 1 },
            thread,
            slots: call.slots.clone(),
            is_before_cut: run.precedes_cut,
            ..Track::new(run, None, scope)
        }
    }

    #[inline]
    pub fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a visitor is only called within a call")
    }

    pub fn caller(&self) -> Option<&Frame> {
        self.frames.iter().nth_back(1)
    }

    /// Of the top frame.
    pub fn id(&self) -> CallId {
        self.frames.last().map_or(CallId { recording: self.recording, number: 0 }, |frame| frame.id)
    }

    /// How many events have been played, the one in hand included.
    pub fn events(&self) -> u64 {
        self.reached.events
    }

    /// It grows with each hand-off that has a branch.
    pub fn hand_offs(&self) -> u32 {
        self.slots.start
    }

    /// Of the latest event that has been played.
    pub fn time_ns(&self) -> u64 {
        self.last_ns
    }

    /// Whether a limit, a cut or damage has taken any of its calls so far.
    pub fn has_lost_calls(&self) -> bool {
        self.has_lost_calls
    }

    /// Whether the top frame only stands in for a call of another recording, or there is none.
    pub fn is_outside_calls(&self) -> bool {
        self.frames.len() == self.floor
    }

    /// Whether the top frame's is the only call that this recording has open.
    pub fn is_in_outermost_call(&self) -> bool {
        self.frames.len() == self.floor + 1
    }

    /// Whether no caller waits for the top frame's call, though it hangs under one, or did before a cut.
    pub fn is_in_task_root(&self) -> bool {
        self.is_in_outermost_call() && (self.is_detached() || self.is_branch && self.handover.is_none())
    }

    fn is_detached(&self) -> bool {
        self.handover.as_ref().is_some_and(|it| it.is_detached || self.has_been_suspended)
    }

    /// Whether a mark at this point passes the filter, times aside.
    pub fn is_in_scope(&self, scope: &Scope) -> bool {
        let is_all_named = self.is_all_under_top && scope.filter.method.is_none();
        self.is_wanted && (is_all_named || self.frames.last().is_some_and(|frame| frame.is_under_named))
    }

    /// Whether this point lies in one of the filter's trees, whatever the methods, thread and time.
    pub fn is_in_trees(&self, scope: &Scope) -> bool {
        scope.has_recording(self.recording)
            && (self.is_all_under_top || self.frames.last().is_some_and(|frame| frame.is_under_top))
    }

    /// The nearest open call of an own method, through all links, and that method.
    pub fn own_caller(&self, is_own: impl Fn(u32) -> bool) -> Option<(CallId, u32)> {
        let near = self.frames.iter().rev().find(|frame| is_own(frame.method));
        near.map(|frame| (frame.id, frame.method)).or_else(|| self.handover.as_ref()?.own_caller)
    }

    fn move_to(&mut self, thread: Rc<Thread>, scope: &Scope) {
        self.is_wanted = scope.has_recording(self.recording) && scope.has_thread(&thread);
        self.thread = thread;
    }

    /// Goes to the start of a run. Returns false for one that is not to be played.
    pub(super) fn reach(&mut self, events: &Events, index: usize, scope: &Scope, visitor: &mut impl Visitor) -> bool {
        let run = &events.directory.runs[index];
        // A run that goes back on the one before is a repeat.
        if run.start.events < self.reached.events || run.start.calls < self.reached.calls {
            return false;
        }
        let first = At::untested(events, &events.events[events.span(index).start]);
        if first.event.code.kind() == Kind::Begin {
            self.move_to(Rc::new(Thread::named_by(first)), scope);
        }
        if !self.is_wanted && !scope.has_moving_work {
            return false;
        }
        if run.start != self.reached {
            self.jump_to(run, scope, visitor);
        }
        self.is_before_cut = run.precedes_cut;
        true
    }

    /// Across damage only the root is known to be the same call.
    fn jump_to(&mut self, run: &Run, scope: &Scope, visitor: &mut impl Visitor) {
        let (calls, is_cut) =
            (run.start.calls - self.reached.calls, self.is_before_cut && run.start.depth == self.reached.depth);
        if !is_cut {
            self.abandon(run.start.depth.min(1), scope, visitor);
        }
        (self.reached, self.has_lost_calls) = (run.start, true);
        if let Some(top) = self.frames.last_mut() {
            if is_cut {
                top.callee_ns = top.callee_ns.saturating_add(run.start_ns.saturating_sub(self.last_ns));
            }
            visitor.remark(self, if is_cut { Mark::Dropped { calls } } else { Mark::Gap { calls } });
        }
    }

    /// Ends the calls deeper than `depth` as unfinished.
    pub(super) fn abandon(&mut self, depth: u32, scope: &Scope, visitor: &mut impl Visitor) {
        visitor.resume(self);
        if let Some(start_ns) = self.suspended_since_ns.take().filter(|_| !self.is_outside_calls()) {
            visitor.remark(self, Mark::Suspended(Suspension { start_ns, resumed: None }));
        }
        while !self.is_outside_calls() && self.top().depth > depth {
            self.leave(None, None, scope, visitor);
        }
        visitor.pause(self);
    }

    /// Plays events off the front of `span`, up to its end or to the next link within the tape, which it returns.
    pub(super) fn play_to_link(
        &mut self,
        chunk: (&Events, &[Verdicts]),
        span: &mut Range<usize>,
        scope: &Scope,
        visitor: &mut impl Visitor,
    ) -> Option<(Link, Rc<Handover>)> {
        loop {
            let (link, handover) = self.play_to_slot(chunk, span, scope, visitor)?;
            match scope.links.request_at(&link) {
                Some(_) if self.frames.is_empty() => {}
                Some(request) => visitor.remark(self, request),
                None => return Some((link, handover)),
            }
        }
    }

    fn play_to_slot(
        &mut self,
        (events, passed): (&Events, &[Verdicts]),
        span: &mut Range<usize>,
        scope: &Scope,
        visitor: &mut impl Visitor,
    ) -> Option<(Link, Rc<Handover>)> {
        let ahead = |link: &Link| link.position.saturating_sub(self.reached.events);
        let link =
            self.slots.clone().next().map(|slot| scope.links.at(slot)).filter(|it| ahead(it) <= span.len() as u64);
        let played = span.start..link.map_or(span.end, |link| span.start + ahead(&link) as usize);
        span.start = played.end;
        if let Some(next) = events.events[played.clone()].first()
            && let Some((inline_ns, top)) = self.inline_ns.take().zip(self.frames.last_mut())
        {
            // A coroutine may go on elsewhere, long after its caller has got the thread back.
            top.callee_ns =
                top.callee_ns.saturating_add(inline_ns.end.min(next.time_ns).saturating_sub(inline_ns.start));
        }
        self.play(events, played.clone(), passed, scope, visitor);
        let link = link?;
        self.slots.start += 1;
        Some((link, self.hand_over(&link, events.events[played].last(), scope)))
    }

    fn hand_over(&mut self, link: &Link, event: Option<&Event>, scope: &Scope) -> Rc<Handover> {
        let is_inline =
            |it: &Event| it.code.kind() == Kind::HandOff && Passage::of_subject(it.subject) == Passage::Inline;
        let is_inline = !link.is_request && event.is_some_and(is_inline);
        self.inline_ns = is_inline.then_some(link.start_ns..link.end_ns);
        let is_detached = !is_inline || self.is_outside_calls() && self.is_detached();
        let caller = self.frames.last().map(|frame| frame.id);
        let is_same = |it: &Rc<Handover>| (it.caller.as_ref().map(|it| it.id), it.is_detached) == (caller, is_detached);
        let handover = self.last_handover.take().filter(is_same).unwrap_or_else(|| {
            let own_caller = scope.own.as_ref().and_then(|own| self.own_caller(|method| own.get(method)));
            let caller =
                self.frames.last().map(|it| Frame { is_under_top: it.is_under_top || self.is_all_under_top, ..*it });
            Rc::new(Handover { caller, own_caller, is_detached })
        });
        Rc::clone(self.last_handover.insert(handover))
    }

    fn play(
        &mut self,
        events: &Events,
        span: Range<usize>,
        passed: &[Verdicts],
        scope: &Scope,
        visitor: &mut impl Visitor,
    ) {
        for index in span {
            let event = &events.events[index];
            let [passed, partial @ ..] = passed.get(index).copied().unwrap_or_default();
            let at = At { events, event, passed, partial };
            let depth = self.reached.depth;
            self.reached.advance(event.code);
            self.last_ns = event.time_ns;
            match event.code.kind() {
                // The root of a task or of a lone event is no method's call.
                Kind::Enter if depth == 0 && (self.is_branch || scope.event_roots.contains(&event.subject)) => {}
                Kind::Enter => self.enter(at, scope, visitor),
                Kind::Suspend => self.suspended_since_ns = Some(event.time_ns),
                Kind::Resume => self.resume(at, scope, visitor),
                Kind::Custom => visitor.custom(self, at),
                Kind::HandOff => visitor.hand_off(self),
                // Of a call whose entry lay in a gap.
                _ if self.frames.last().is_none_or(|frame| frame.depth != depth) => {}
                Kind::Return | Kind::Throw if self.is_outside_calls() => {}
                Kind::Return => self.leave(Some(at), None, scope, visitor),
                Kind::Throw => {
                    let thrown = self.notice(at);
                    self.leave(Some(at), Some(thrown), scope, visitor);
                }
                Kind::Catch => {
                    let caught = self.notice(at);
                    visitor.mark(self, at, Some(&caught));
                }
                Kind::Write => visitor.mark(self, at, None),
                Kind::Loss => {
                    self.has_lost_calls = true;
                    visitor.mark(self, at, None);
                }
                Kind::Begin | Kind::Unknown => {}
            }
        }
    }

    #[inline(always)]
    fn enter(&mut self, at: At<'_>, scope: &Scope, visitor: &mut impl Visitor) {
        let (caller, method) = (self.frames.last(), at.event.subject);
        let id = CallId { recording: self.recording, number: self.reached.calls };
        let is_set_up = scope.set_ups.as_ref().is_some_and(|it| it.has(method, id));
        let caller = caller.filter(|_| !(is_set_up && scope.leaves_set_up_out));
        let is_under_top = self.is_all_under_top
            || caller.is_some_and(|it| it.is_under_top)
            || scope.tops.as_ref().is_some_and(|tops| tops.contains(&id));
        let is_named = is_under_top && scope.named.has(at);
        let is_under_named = is_named || caller.is_some_and(|it| it.is_under_named);
        self.frames.push(Frame {
            id,
            method,
            depth: self.reached.depth,
            start_ns: at.event.time_ns,
            callee_ns: 0,
            suspended_ns: 0,
            set_up_ns: 0,
            is_set_up,
            note: 0,
            is_under_top,
            is_under_named,
            is_named: is_named && self.is_wanted,
            is_within_named: is_under_named && self.is_wanted,
        });
        visitor.enter(self, at);
    }

    #[inline(always)]
    fn leave(&mut self, at: Option<At<'_>>, thrown: Option<Thrown>, scope: &Scope, visitor: &mut impl Visitor) {
        let Frame { start_ns, callee_ns, suspended_ns, set_up_ns, is_set_up, .. } = *self.top();
        let duration_ns = self.last_ns.saturating_sub(start_ns);
        let running_ns = duration_ns.saturating_sub(suspended_ns).saturating_sub(set_up_ns);
        let (self_ns, is_in_time) = (running_ns.saturating_sub(callee_ns), scope.has_times(start_ns, duration_ns));
        visitor.exit(self, &Exit { at, duration_ns, set_up_ns, running_ns, self_ns, is_in_time, thrown });
        self.frames.pop();
        if let Some(caller) = self.frames.last_mut() {
            let (charged_ns, set_up_ns) = if is_set_up { (0, running_ns) } else { (running_ns, set_up_ns) };
            caller.callee_ns = caller.callee_ns.saturating_add(charged_ns);
            caller.set_up_ns = caller.set_up_ns.saturating_add(set_up_ns);
            caller.suspended_ns = caller.suspended_ns.saturating_add(suspended_ns);
        }
    }

    #[cold]
    fn resume(&mut self, at: At<'_>, scope: &Scope, visitor: &mut impl Visitor) {
        let thread = Rc::new(Thread::named_by(at));
        if let Some(start_ns) = self.suspended_since_ns.take().filter(|_| !self.is_outside_calls()) {
            let top = self.top();
            top.suspended_ns = top.suspended_ns.saturating_add(at.event.time_ns.saturating_sub(start_ns));
            let resumed = Some((at.event.time_ns, Rc::clone(&thread)));
            visitor.remark(self, Mark::Suspended(Suspension { start_ns, resumed }));
        }
        visitor.pause(self);
        self.has_been_suspended = true;
        self.move_to(thread, scope);
        visitor.resume(self);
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
