//! Moves a track through its events, and tells a visitor of each.

use std::ops::Range;
use std::rc::Rc;

use calltape_format::CallId;
use calltape_format::chunk::{Event, Events, Run};
use calltape_format::event::Kind;
use calltape_format::value::{Scalar, Value};

use super::track::{Frame, Handover};
use super::visitor::Verdicts;
use super::{Exit, Thrown, Track, Visitor};
use crate::tree::events::{At, exception_key};
use crate::tree::links::Link;
use crate::tree::selection::Scope;
use crate::{Mark, Passage, Suspension, Thread};

/// An exception is known again if no more than this many others came in between.
const REMEMBERED_EXCEPTIONS: usize = 32;

impl Track {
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
            match Mark::of_request(&scope.links, &link) {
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
            if let Some(of) = event.counted() {
                visitor.counted(self, at, of);
                continue;
            }
            if let Some(step) = event.step() {
                if !self.is_outside_calls() && self.top().depth == depth {
                    visitor.step(self, at, step);
                }
                continue;
            }
            self.counting_since_ns = event.time_ns;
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
                Kind::Queue => visitor.queue(self, at),
                Kind::Loss => {
                    self.has_lost_calls = true;
                    visitor.mark(self, at, None);
                }
                Kind::Begin | Kind::Step | Kind::Unknown => {}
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
            is_late: at.is_late(),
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
