//! The objects of Kotlin's coroutine machinery that the recorder has to recognise.

use super::{Capture, Operand};
use crate::jvm::{Field, Instance, Object};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CoroutineRole {
    /// A suspend function's continuation, or a suspend lambda.
    StateMachine,
    /// `COROUTINE_SUSPENDED`.
    Suspension,
    /// The result with which a continuation is given an exception.
    Failure,
    Unit,
}

impl CoroutineRole {
    /// Takes the names of a class and its supertypes.
    pub(super) fn of(names: &[&str]) -> Option<Self> {
        names.iter().find_map(|name| match *name {
            "kotlin.coroutines.jvm.internal.BaseContinuationImpl" => Some(Self::StateMachine),
            "kotlin.coroutines.intrinsics.CoroutineSingletons" => Some(Self::Suspension),
            "kotlin.Result$Failure" => Some(Self::Failure),
            "kotlin.Unit" => Some(Self::Unit),
            _ => None,
        })
    }

    /// Of a suspend lambda's fields, the program knows only what it has captured.
    pub(super) fn is_captured(field: &Field) -> bool {
        field.name.strip_prefix('$').is_some_and(|name| !name.contains('$'))
    }
}

impl<'a> Capture<'a> {
    pub fn coroutine_role(&self, value: Operand<'_>) -> Option<CoroutineRole> {
        self.plan_of(value)?.coroutine_role
    }

    pub fn state_machine(&self, object: Object<'a>) -> Option<Instance<'a>> {
        let operand = self.describe(Some(object))?;
        self.instance_of(operand).filter(|_| self.coroutine_role(operand) == Some(CoroutineRole::StateMachine))
    }

    pub fn failure_in(&self, result: Operand<'a>) -> Option<Operand<'a>> {
        let failure =
            self.instance_of(result).filter(|_| self.coroutine_role(result) == Some(CoroutineRole::Failure))?;
        self.describe(failure.reference("exception")?)
    }
}
