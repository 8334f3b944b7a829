//! Remembers the secrets of calls and writes that are only counted, since they may turn up under other names in one that is
//! recorded. The encoder remembers what it hides, so their values are encoded and thrown away.

use calltape_format::MethodId;
use calltape_format::ring::Draft;
use calltape_secrets::{Secrecy, Sighting};
use calltape_values::Slot;

use super::{Thread, further_arguments};
use crate::catalog::{CallPlan, Counted, POSITIONS, carriers};
use crate::read::Operand;
use crate::threads::Token;

impl<'a> Thread<'a, '_> {
    /// Returns the token for the result. Without a search, it reads only what a name makes a secret.
    pub(super) fn learn_from_arguments(
        &mut self,
        (method, plan): (MethodId, &CallPlan),
        operands: &[Operand<'a>; POSITIONS],
        searches: bool,
    ) -> Token {
        let slots = plan.slots(self.secrecy_of_arguments(plan, operands));
        let secrets = self.values.secret_parameters(plan.clue, operands);
        let reads_all = searches || !secrets.numbers.is_empty() || plan.counted == Counted::AfterSearch;
        self.watching(method.0, |thread| {
            for position in plan.positions() {
                let (slot, value) = (slots.operands[position], operands[position]);
                if value.object().is_some() && (reads_all || slot.secrecy() != Secrecy::None) {
                    thread.values.record_operand(&mut Draft::new(), slot, value, position, &secrets);
                }
            }
            if reads_all && !plan.further_slots.is_empty() {
                further_arguments::append(&mut Draft::new(), (thread.state, thread.values), (method, plan), &secrets);
            }
        });
        let is_secret = slots.result != plan.slots(Secrecy::None).result || slots.result.secrecy() != Secrecy::None;
        if is_secret || searches && slots.result.is_object() { Token::for_secret(slots.result) } else { Token(0) }
    }

    /// For the counted call that has just ended.
    pub fn learn_from_result(&mut self, slot: Slot, value: Operand<'a>) {
        let ended = self.counting.as_ref().map(|counting| counting.sheet.last_left().method);
        self.learn_from(ended.map_or(0, |method| method.0), slot, value);
    }

    /// Takes the id of a method or of a write's site.
    pub(super) fn learn_from(&mut self, id: u32, slot: Slot, value: Operand<'a>) {
        if value.object().is_some() {
            self.watching(id, |thread| thread.values.record(&mut Draft::new(), slot, value));
        }
    }

    /// For work that encodes values of this id. A secret among them has later ones searched.
    pub(super) fn watching(&mut self, id: u32, work: impl FnOnce(&mut Self)) {
        if !self.context.counts_calls {
            return work(self);
        }
        let sighting = carriers::watch(id, self.emitter.recording.depth(), || work(self));
        if let Some(budget) = self.budget().filter(|_| sighting == Sighting::New) {
            budget.note_new_secret(id);
        }
    }
}
