//! Where one recording stands as it is played: its open calls and the exceptions that it has seen lately.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use calltape_format::chunk::Run;
use calltape_format::event::Progress;
use calltape_format::{CallId, RecordingId};

use crate::tree::selection::Scope;
use crate::{Call, Thread};

#[derive(Clone)]
pub(crate) struct Frame {
    pub id: CallId,
    pub method: u32,
    pub(super) depth: u32,
    pub start_ns: u64,
    /// Spent on its thread in the callees that have ended.
    pub(super) callee_ns: u64,
    pub(super) suspended_ns: u64,
    /// Spent in the set-up under it that has ended, if the scope sets that apart.
    pub(super) set_up_ns: u64,
    pub(super) is_set_up: bool,
    /// It was past the budget, and began before `start_ns`.
    pub is_late: bool,
    /// The visitor's to use.
    pub note: u64,
    pub(super) is_under_top: bool,
    /// It or a call around it lies under one of the filter's tops, and is a call of one of its methods.
    pub(super) is_under_named: bool,
    /// That holds for the call itself, and it is in a wanted recording and on a wanted thread.
    pub is_named: bool,
    /// The same, but for it or a call around it.
    pub is_within_named: bool,
}

/// What a linked recording takes over from the place where it hangs.
#[derive(Default)]
pub(super) struct Handover {
    pub(super) caller: Option<Frame>,
    pub(super) own_caller: Option<(CallId, u32)>,
    pub(super) is_detached: bool,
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
            is_late: false,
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
    pub(super) slots: Range<u32>,
    pub(super) handover: Option<Rc<Handover>>,
    /// How many frames are stand-ins.
    pub(super) floor: usize,
    /// Calls that hand off much work share one.
    pub(super) last_handover: Option<Rc<Handover>>,
    pub(super) reached: Progress,
    pub(super) last_ns: u64,
    /// Of the latest event that has no counts.
    pub(super) counting_since_ns: u64,
    pub(super) is_branch: bool,
    pub(super) is_before_cut: bool,
    pub(super) has_lost_calls: bool,
    pub(super) is_all_under_top: bool,
    pub(super) is_wanted: bool,
    pub(super) suspended_since_ns: Option<u64>,
    pub(super) has_been_suspended: bool,
    /// The times of an inline branch that has just begun under the top frame.
    pub(super) inline_ns: Option<Range<u64>>,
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
            counting_since_ns: 0,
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

    /// For an event with counts: when the things that it counts happened.
    pub fn counting_period_ns(&self) -> RangeInclusive<u64> {
        self.counting_since_ns..=self.last_ns
    }

    /// Whether a limit, a cut or damage has taken any of its calls so far.
    pub fn has_lost_calls(&self) -> bool {
        self.has_lost_calls
    }

    /// If the scope sets a test's set-up apart.
    pub fn is_in_set_up(&self) -> bool {
        self.frames.iter().any(|frame| frame.is_set_up)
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

    pub(super) fn is_detached(&self) -> bool {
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

    /// The same, but only on a wanted thread.
    #[inline]
    pub fn is_in_wanted_trees(&self) -> bool {
        self.is_wanted && (self.is_all_under_top || self.frames.last().is_some_and(|frame| frame.is_under_top))
    }

    /// Whether one of the filter's trees begins at the top frame's call, and not at a root.
    pub fn is_at_top(&self) -> bool {
        !self.is_all_under_top && self.is_in_wanted_trees() && self.caller().is_none_or(|it| !it.is_under_top)
    }

    /// The nearest open call of an own method, through all links, and that method.
    pub fn own_caller(&self, is_own: impl Fn(u32) -> bool) -> Option<(CallId, u32)> {
        let near = self.frames.iter().rev().find(|frame| is_own(frame.method));
        near.map(|frame| (frame.id, frame.method)).or_else(|| self.handover.as_ref()?.own_caller)
    }

    pub(super) fn move_to(&mut self, thread: Rc<Thread>, scope: &Scope) {
        self.is_wanted = scope.has_recording(self.recording) && scope.has_thread(&thread);
        self.thread = thread;
    }
}
