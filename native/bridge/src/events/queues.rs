//! Objects that pass through the application's own queues.

use calltape_format::definition::NoteKind;
use calltape_format::event::Code;
use calltape_format::value::Scalar;
use calltape_values::Slot;

use super::Thread;
use crate::read::Operand;

/// In one recording that has a budget.
const MAX_EVENTS: u32 = 1000;

impl<'a> Thread<'a, '_> {
    pub fn may_note_queue(&mut self) -> bool {
        let is_spent = self.budget().is_some() && self.state.linked().queue_events >= MAX_EVENTS;
        if is_spent {
            let remark = format!("under a budget, only a thread's first {MAX_EVENTS} puts and takes are linked");
            self.context.catalog.notes.note(NoteKind::Remark, remark);
        }
        !is_spent
    }

    pub fn note_queue(&mut self, serial: u64, item: Operand<'a>, is_taken: bool) {
        if self.emitter.recording.depth() == 0 || !self.may_note_queue() {
            return;
        }
        self.catch_up();
        self.state.linked().queue_events = self.state.linked().queue_events.saturating_add(1);
        let slot = if self.context.catalog.options.values { Slot::Object } else { Slot::Withheld };
        let Thread { emitter, values, .. } = self;
        emitter.mark(Code::QUEUE, is_taken.into(), |draft| {
            draft.scalar(Scalar::Long(serial as i64));
            values.record(draft, slot, item);
        });
    }
}
