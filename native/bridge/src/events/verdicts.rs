//! Shows exceptions and the ends of recordings to the triggers, and keeps or discards a recording as they say.

use super::Thread;
use crate::policy::Ending;
use crate::read::Operand;
use crate::threads::Enclosure;

impl<'a> Thread<'a, '_> {
    /// Comes before the innermost call's exit.
    #[inline(always)]
    pub fn watch_exit(&mut self, thrown: Option<Operand<'a>>) {
        let recording = &self.emitter.recording;
        if thrown.is_some() && recording.depth() == 1 && recording.trunk() == recording.id() {
            self.emitter.recorder.note_failure();
        }
        if self.context.watch.is_on {
            thrown.into_iter().for_each(|thrown| self.watch_exception(thrown));
            if self.emitter.recording.depth() == 1 {
                self.judge(thrown);
            }
        }
    }

    /// Called where an exception leaves a call, or is caught.
    #[cold]
    pub fn watch_exception(&mut self, exception: Operand<'a>) {
        if self.context.watch.see_exception(self.values.reader.exception_types(exception)) {
            self.emitter.spare();
        }
    }

    #[cold]
    pub fn watch_catch(&mut self, exception: Operand<'a>, is_in_own_code: bool) {
        self.watch_exception(exception);
        if self.context.watch.see_catch(self.values.reader.exception_types(exception), is_in_own_code) {
            self.emitter.spare();
        }
    }

    /// Called before the root's exit. Tests and labelled blocks were asked for, so they always stay.
    #[cold]
    pub fn judge(&mut self, thrown: Option<Operand<'a>>) {
        self.judge_root(thrown, false);
    }

    /// `is_request` if the root stands for one, and so lasts until its answer.
    #[cold]
    pub fn judge_root(&mut self, thrown: Option<Operand<'a>>, is_request: bool) {
        let recording = &self.emitter.recording;
        if recording.trunk() != recording.id() || matches!(self.state.enclosures.first(), Some((1, Enclosure::Span(_))))
        {
            return;
        }
        let types = thrown.map_or(&[][..], |thrown| self.values.reader.exception_types(thrown));
        let (trunk, watch) = (recording.trunk(), &self.context.watch);
        let ending =
            Ending { trunk, lasted: self.emitter.elapsed(), has_thrown_wanted: watch.wants_thrown(types), is_request };
        let due = match self.state.exchange().filter(|_| is_request || watch.heeds_statuses()) {
            Some(exchange) => exchange.end(ending),
            None => Some((ending, None)),
        };
        if due.is_some_and(|(ending, answer)| !watch.keeps(&ending, answer)) {
            self.emitter.discard();
        }
    }
}
