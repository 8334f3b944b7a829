//! Handing work off, and ending the branch that does it.

use calltape_format::definition::{Lack, Note, NoteKind};
use calltape_format::event::{Code, HandOffKind, LossReason};
use calltape_format::value::Scalar;
use calltape_jvm::Object;

use super::Thread;
use crate::catalog::{POSITIONS, Sites};
use crate::read::Operand;
use crate::threads::{Keeper, Link, Ticket};

/// Of a periodic task.
const MAX_RUNS: u8 = 10;

impl<'a> Thread<'a, '_> {
    pub fn hand_off(&mut self, task: Object<'a>, kind: HandOffKind, keeper: Keeper) -> Option<Ticket> {
        let (env, context) = (self.env(), self.context);
        let link = Link { keeper, ..self.link(kind)? };
        let table = if link.lineage.earlier_runs == MAX_RUNS {
            &context.links.spent_tasks
        } else {
            &context.links.tasks.linked
        };
        let ticket = table.insert(env, context.links.key(env, task), link);
        if ticket.is_none() {
            context.note_full_table();
        }
        ticket
    }

    /// Notes a hand-off in the innermost call. What a test framework hands off between tests is none.
    pub fn link(&mut self, kind: HandOffKind) -> Option<Link> {
        if let Some(container) = self.state.waiting_container.take_if(|_| kind == HandOffKind::Inline) {
            self.enter_span(*container);
        }
        self.begin_if_branch().then_some(())?;
        (!self.state.is_frameworks(kind, self.emitter.recording.depth())).then_some(())?;
        let mut lineage = self.state.lineage();
        lineage.earlier_runs = if kind == HandOffKind::Repeat { lineage.earlier_runs + 1 } else { 0 };
        if lineage.earlier_runs == MAX_RUNS {
            let remark = format!("a periodic task is recorded for its first {MAX_RUNS} runs only");
            self.context.catalog.notes.add(Note::new(NoteKind::Remark, remark).lacking(Lack::Runs));
            self.emitter.mark(Code::LOSS, LossReason::Repeats as u32, |draft| draft.scalar(Scalar::Long(0)));
        }
        Some(Link {
            hand_off: self.emitter.hand_off(kind)?,
            kind,
            lineage,
            budget: self.budget().cloned(),
            keeper: Keeper::Jdk,
            unclaimed: None,
        })
    }

    /// For the next turn of the same work. A branch that has not begun passes its own link on.
    pub fn link_to_sequel(&mut self) -> Option<Link> {
        self.state.take_awaited_link().or_else(|| self.link(HandOffKind::Resumption))
    }

    pub fn await_next_signal(&mut self, subscriber: Object<'a>) -> Option<()> {
        let (env, links, exchange) = (self.env(), &self.context.links, self.state.exchange().cloned()?);
        let link = (!exchange.is_answered()).then(|| self.link_to_sequel())?;
        links.streams.own(env, links.key(env, subscriber), exchange, link)
    }

    /// Returns whether a call is open afterwards.
    pub fn begin_if_branch(&mut self) -> bool {
        self.emitter.recording.depth() > 0 || self.state.awaited_branch().is_some() && self.begin(Sites::TASK)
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
        if self.emitter.recording.depth() > 0 {
            self.unwind_to(1, None);
            if self.context.watch.is_on {
                self.judge(None);
            }
            self.emitter.exit(Code::RETURN, |_| {});
        }
    }

    /// Its open calls go on unrecorded, as a server's loop.
    pub fn retire(&mut self) {
        if self.emitter.recording.depth() > 0 {
            self.emitter.mark(Code::LOSS, LossReason::ServerLoop as u32, |draft| draft.scalar(Scalar::Long(0)));
            self.emitter.pin();
        }
    }
}
