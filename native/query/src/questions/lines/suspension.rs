//! Kotlin's state machines, which a path leaves out. A call that has suspended then reads like one that has returned.

use calltape_format::definition::{Flow, Operation};

/// A call of a suspend function is followed by a copy of its result, the marker of suspension, and their comparison.
const TO_COMPARISON: u32 = 3;

/// If this instruction is a call that may suspend its caller: where the code goes on with its result.
pub(super) fn rejoining_place(flow: &Flow, call: u32) -> Option<u32> {
    let callee = flow.member_of(flow.instructions.get(call as usize)?)?;
    let comparison = flow.instructions.get((call + TO_COMPARISON) as usize)?;
    let tests_result = comparison.operands.first().is_some_and(|result| result.sources.contains(&call));
    let may_suspend = callee.descriptor.ends_with(")Ljava/lang/Object;") && tests_result;
    (may_suspend && comparison.operation() == Operation::Condition).then(|| comparison.targets.first().copied())?
}

/// Whether a condition or a switch of a suspend function is the machine's own: its first switch, or one before that.
pub(super) fn is_machines_choice(flow: &Flow, instruction: u32) -> bool {
    let reads_label = |at: &u32| flow.member_of(&flow.instructions[*at as usize]).is_some_and(|it| it.name == "label");
    let is_dispatch =
        |&at: &u32| flow.instructions[at as usize].operation() == Operation::Switch && at > 0 && reads_label(&(at - 1));
    (instruction..flow.instructions.len() as u32).any(|at| is_dispatch(&at))
        || instruction.checked_sub(TO_COMPARISON).is_some_and(|call| rejoining_place(flow, call).is_some())
}
