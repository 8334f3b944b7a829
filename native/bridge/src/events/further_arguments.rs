//! The arguments after the fourth. The probe hands them over one by one, before the entry.

use calltape_format::MethodId;
use calltape_format::ring::Draft;
use calltape_format::value::Scalar;
use calltape_secrets::SecretParameters;

use super::Thread;
use crate::catalog::{CallPlan, POSITIONS};
use crate::read::{Operand, Values};
use crate::threads::State;

const FIRST_INDEX: usize = POSITIONS - 1;

impl<'a> Thread<'a, '_> {
    pub fn stage_argument(&mut self, method: MethodId, index: usize, value: Operand<'a>) {
        let (index, plan) = (index - FIRST_INDEX, self.context.catalog.staging_plan(method));
        let slot = plan.further_slots[index];
        self.values.is_near_own_code = self.state.is_in_own_code || plan.is_own;
        self.watching(method.0, |Thread { state, values, .. }| {
            let staged = state.further_arguments.get_or_insert_default();
            if index == 0 {
                staged.method = method;
                staged.clear();
            }
            match plan.clue.text() {
                _ if !staged.has(method, index) => {}
                // Only the entry has the template or the statement that tells whether it is a secret.
                Some(_) => staged.copies.push(values.copy(slot, value)),
                None => values.record(&mut staged.draft, slot, value),
            }
        });
    }
}

#[inline(never)]
pub(super) fn append(
    draft: &mut Draft,
    (state, values): (&State, Values<'_, '_>),
    (method, plan): (MethodId, &CallPlan),
    secrets: &SecretParameters,
) {
    match state.further_arguments.as_deref().filter(|staged| staged.has(method, plan.further_slots.len())) {
        Some(staged) => {
            draft.append(&staged.draft);
            for ((copy, &slot), index) in staged.copies.iter().zip(&plan.further_slots).zip(FIRST_INDEX..) {
                values.record_copy(draft, slot, copy, index, secrets);
            }
        }
        // The recording began between the staging and the entry.
        None => plan.further_slots.iter().for_each(|_| draft.scalar(Scalar::Missing)),
    }
}
