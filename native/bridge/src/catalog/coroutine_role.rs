//! The objects of Kotlin's coroutine machinery that the recorder has to recognise.

use calltape_jvm::Field;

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
    pub(super) fn of<'n>(mut names: impl Iterator<Item = &'n str>) -> Option<Self> {
        names.find_map(|name| match name {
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
