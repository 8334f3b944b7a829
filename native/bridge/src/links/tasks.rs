//! Handing work off, and taking it up.

use calltape_format::definition::{Lack, Note, NoteKind};
use calltape_format::event::{Code, HandOffKind, LossReason};
use calltape_format::value::Scalar;
use calltape_recorder::HandOff;

use super::table::Key;
use super::{Running, Ticket, Traceparent};
use crate::capture::{Operand, POSITIONS};
use crate::jvm::{Env, Object};
use crate::session::Session;
use crate::thread::Thread;
use crate::weave::Sites;

/// Of a periodic task.
const MAX_RUNS: u8 = 10;

#[derive(Clone, Copy)]
pub struct Link {
    pub hand_off: HandOff,
    pub kind: HandOffKind,
    pub lineage: Lineage,
    /// A stage may be fired before it can run, and by two threads. So it stays in the table until its branch begins.
    unclaimed: Option<Ticket>,
}

/// What a branch inherits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Lineage {
    /// Of the request that is being served, or zeros.
    pub trace_id: [u8; 16],
    earlier_runs: u8,
}

impl Lineage {
    pub fn serving(self, traceparent: Option<&Traceparent>) -> Self {
        Lineage { trace_id: traceparent.map_or(self.trace_id, Traceparent::trace_id), ..self }
    }
}

impl Session {
    pub fn key<'a>(&self, env: Env<'_>, object: Object<'a>) -> Key<'a> {
        Key { object, hash: self.inspector.identity_hash(env, object) }
    }

    /// The link that the oldest hand-off of this task has left.
    pub fn take_link(&'static self, env: Env<'_>, task: Object<'_>) -> Option<(Link, Option<Box<Running>>)> {
        let tasks = &self.links.tasks;
        let key = (!tasks.is_empty()).then(|| self.key(env, task))?;
        loop {
            let (ticket, link) = tasks.oldest(env, key)?;
            let running = self.links.running.add(link.hand_off);
            if link.kind == HandOffKind::Stage {
                return Some((Link { unclaimed: Some(ticket), ..link }, running));
            }
            if tasks.remove(env, ticket).is_some() {
                return Some((link, running));
            }
        }
    }

    pub fn take_spent_link(&self, env: Env<'_>, task: Object<'_>) -> Option<Link> {
        let tasks = &self.links.spent_tasks;
        let (ticket, _) = tasks.oldest(env, (!tasks.is_empty()).then(|| self.key(env, task))?)?;
        tasks.remove(env, ticket)
    }

    pub fn note_full_table(&self) {
        let text = "more than a million tasks or suspended calls were waiting, so some are not followed";
        self.note(NoteKind::Loss, text.to_owned());
    }
}

impl Link {
    pub fn claim(self, env: Env<'_>, session: &Session) -> Option<Self> {
        self.unclaimed.map_or(Some(self), |ticket| session.links.tasks.remove(env, ticket))
    }
}

impl<'a> Thread<'a, '_> {
    pub fn hand_off(&mut self, task: Object<'a>, kind: HandOffKind) {
        let (env, session) = (self.capture.env, self.capture.session);
        let Some(link) = self.link(kind) else { return };
        let table =
            if link.lineage.earlier_runs == MAX_RUNS { &session.links.spent_tasks } else { &session.links.tasks };
        if table.insert(env, session.key(env, task), link).is_none() {
            session.note_full_table();
        }
    }

    /// Notes a hand-off in the innermost call. What a test framework hands off between tests is none.
    pub fn link(&mut self, kind: HandOffKind) -> Option<Link> {
        if let Some(container) = self.state.waiting_container.take_if(|_| kind == HandOffKind::Inline) {
            self.enter_span(*container);
        }
        self.begin_if_branch().then_some(())?;
        (!self.state.is_frameworks(kind, self.pen.recording.depth())).then_some(())?;
        let mut lineage = self.state.lineage();
        lineage.earlier_runs = if kind == HandOffKind::Repeat { lineage.earlier_runs + 1 } else { 0 };
        if lineage.earlier_runs == MAX_RUNS {
            let remark = format!("a periodic task is recorded for its first {MAX_RUNS} runs only");
            self.capture.session.add_note(Note::new(NoteKind::Remark, remark).lacking(Lack::Runs));
            self.pen.mark(Code::LOSS, LossReason::Repeats as u32, |draft| draft.scalar(Scalar::Long(0)));
        }
        Some(Link { hand_off: self.pen.hand_off(kind)?, kind, lineage, unclaimed: None })
    }

    /// Returns whether a call is open afterwards.
    pub fn begin_if_branch(&mut self) -> bool {
        self.pen.recording.depth() > 0 || self.state.awaited_branch().is_some() && self.begin(Sites::TASK)
    }

    /// The task has thrown. If it has made no recorded call, the JDK's call of it gets a row.
    pub fn fail_unseen(&mut self, thrown: Operand<'a>) -> Option<()> {
        let method = Sites::callable().filter(|_| self.state.awaited_branch().is_some())?;
        let token = self.enter(method, &[Operand::NULL; POSITIONS]);
        token.is_recorded().then(|| self.exit(token, true, thrown))
    }

    /// The task is over, so any call that is still open must have thrown.
    pub fn end_branch(&mut self) {
        self.state.take_origin();
        if self.pen.recording.depth() > 0 {
            self.unwind_to(1, None);
            self.pen.exit(Code::RETURN, |_| {});
        }
    }
}
