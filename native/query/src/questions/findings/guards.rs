//! Whether a method's code orders its write to a field after what other threads do.

use calltape_format::definition::{Definitions, Flow, Instruction, Member, Method, Operation};

/// A wait is looked for in callees down to this depth.
const MAX_DEPTH: usize = 2;
const WAITS: [&str; 11] =
    ["await", "arrive", "take", "poll", "get", "join", "exchange", "compareAnd", "invoke", "drain", "isDone"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exposure {
    /// From the start of the call.
    Whole,
    /// It waits before a loop, so only from its first write in there.
    Repeated,
}

/// Nothing if the write is atomic, or the method takes a lock, or waits before it without having read the field by then.
pub(super) fn exposure(flow: &Flow, field: &str, definitions: &Definitions) -> Option<Exposure> {
    let last = |operation, end: usize| {
        let is_it =
            |it: &Instruction| it.operation() == operation && flow.member_of(it).is_some_and(|it| it.name == field);
        flow.instructions[..end].iter().rposition(is_it)
    };
    // A write through an updater or a handle is no such instruction.
    let write = last(Operation::PutField, flow.instructions.len())?;
    if flow.instructions.iter().any(|it| does(flow, it, takes_lock, definitions, 0)) {
        return None;
    }
    let wait = flow.instructions[..write].iter().rposition(|it| does(flow, it, waits, definitions, MAX_DEPTH));
    let Some(wait) = wait.filter(|&wait| last(Operation::GetField, write).is_none_or(|read| read > wait)) else {
        return Some(Exposure::Whole);
    };
    let mut loops = flow.loops.iter().map(|it| it.instructions());
    loops.any(|it| it.contains(&(write as u32)) && !it.contains(&(wait as u32))).then_some(Exposure::Repeated)
}

fn takes_lock(Member { name, .. }: &Member) -> bool {
    name.starts_with("lock") || name.starts_with("acquire") || name.contains("Lock") || name == "tryAcquire"
}

fn waits(member @ Member { class, name, .. }: &Member) -> bool {
    let is_concurrent = class.starts_with("java.util.concurrent.") && !class.ends_with("Map");
    takes_lock(member)
        || name == "wait"
        || name == "join" && class != "java.lang.String"
        || is_concurrent && WAITS.iter().any(|it| name.starts_with(it))
}

/// A `synchronized` block counts as both.
fn does(
    flow: &Flow,
    instruction: &Instruction,
    is_it: fn(&Member) -> bool,
    definitions: &Definitions,
    depth: usize,
) -> bool {
    let Some(callee) = flow.member_of(instruction).filter(|_| instruction.operation() == Operation::Call) else {
        return instruction.operation() == Operation::Lock;
    };
    let is_callee = |it: &&Method| it.class == callee.class && it.name == callee.name;
    let mut flows = definitions
        .methods
        .values()
        .take_while(|_| depth > 0 && !callee.is_jdks())
        .filter(is_callee)
        .filter_map(|it| it.flow());
    is_it(callee) || flows.any(|flow| flow.instructions.iter().any(|it| does(&flow, it, is_it, definitions, depth - 1)))
}
