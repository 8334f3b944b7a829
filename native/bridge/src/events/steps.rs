//! The steps of a recorded call through its method.

use std::cmp::Ordering;

use calltape_format::ring::Draft;
use calltape_format::value::Scalar;
use calltape_format::{MethodId, Step, StepKind};
use calltape_names::Primitive;
use calltape_secrets::Secrecy;
use calltape_values::Slot;

use super::Thread;
use crate::catalog::{Kind, StepSlot};
use crate::read::{Operand, Values};
use crate::threads::{State, Token};

/// What a step's value goes with.
#[derive(Clone, Copy)]
pub enum Beside<'a> {
    Nothing,
    /// The first argument of the call that gave it.
    Key(Operand<'a>),
    Element {
        array: Operand<'a>,
        index: i32,
    },
}

impl<'a> Thread<'a, '_> {
    /// Counts may wait: they have no place among the steps.
    pub fn step(&mut self, token: Token, step: Step, values: impl FnOnce(&mut Draft, Values<'a, '_>)) {
        let Thread { emitter, state, values: reader, .. } = self;
        match token.depth().cmp(&emitter.recording.depth()) {
            Ordering::Equal => emitter.step(step, |draft| values(draft, *reader)),
            // A suspend function is on its way out, since its callee has suspended.
            Ordering::Less if is_suspended_in_callee(state, token.depth()) => {}
            // The call has opened a span, or a callee's exit was not seen.
            Ordering::Less => state.lose_step_at(token.depth()),
            Ordering::Greater => {}
        }
    }

    pub fn step_with_value(
        &mut self,
        token: Token,
        method: MethodId,
        step: Step,
        value: Operand<'a>,
        beside: Beside<'a>,
    ) {
        let catalog = &self.context.catalog;
        let StepSlot { slot: declared, is_unread } =
            catalog.step_slot(method, step.instruction, self.context.statements.selected());
        self.step(token, step, |draft, values| {
            let slot = match beside {
                Beside::Key(key) => declared.hiding(values.secrecy_under(key, 1)),
                Beside::Element { array, .. } if has_booleans(values, array) => Slot::of(catalog.options, "Z"),
                _ => declared,
            };
            match is_unread {
                true => draft.scalar(slot.scalar(value.bits())),
                false => values.record(draft, slot, value),
            }
            match beside {
                Beside::Nothing => {}
                Beside::Key(_) if is_unread && declared.secrecy() != Secrecy::None => draft.scalar(Scalar::Missing),
                Beside::Key(key) => values.record_at(draft, Slot::of(catalog.options, "Ljava/lang/Object;"), key, 1),
                Beside::Element { array, index } => {
                    draft.scalar(array.identity().unwrap_or(Scalar::Missing));
                    let shows_index = !is_unread && declared != Slot::Withheld;
                    draft.scalar(if shows_index { Scalar::Int(index) } else { Scalar::Missing });
                }
            }
        });
    }

    /// For a suspend function's entry that makes no row.
    pub(super) fn reenter(&mut self) -> Token {
        let depth = self.emitter.recording.depth();
        if !std::mem::take(&mut self.state.linked().is_reentered) {
            return Token::new(depth, None);
        }
        self.emitter.step(Step { kind: StepKind::Resumed, instruction: 0 }, |_| {});
        Token::of_reentry(depth)
    }

    /// Follows any event. Once the innermost call is one that has lost steps, the tape says so.
    #[inline(always)]
    pub(super) fn mark_lost_steps(&mut self) {
        if self.state.take_lost_steps(self.emitter.recording.depth()) {
            self.emitter.step(Step { kind: StepKind::Lost, instruction: 0 }, |_| {});
        }
    }
}

/// One instruction stores both bytes and booleans.
fn has_booleans<'a>(values: Values<'a, '_>, array: Operand<'a>) -> bool {
    values.reader.plan_of(array).is_some_and(|plan| matches!(plan.kind, Kind::Array(Some(Primitive::Boolean))))
}

fn is_suspended_in_callee(state: &State, depth: u32) -> bool {
    state.suspend_calls().split_last().is_some_and(|(_, callers)| callers.iter().any(|call| call.depth == depth))
}
