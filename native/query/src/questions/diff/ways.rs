//! Where the paths of two calls through the same code first part.

use calltape_format::definition::{Flow, Instruction, Operation};

use super::names::steady_class;
use crate::questions::lines::Path;

/// The last run that two paths have in common, by its index in each.
pub(super) struct Fork {
    pub ran: [usize; 2],
    /// Both went through passes that were not kept before it, and may have parted there unseen.
    pub follows_cut: bool,
}

/// How a path left a line.
pub(super) struct Departure {
    /// The last run on that line.
    pub last: usize,
    pub threw: bool,
    pub returned: bool,
    /// The instruction that came next, if the path has it.
    pub next: Option<u32>,
}

/// Whether an index names the same instruction in both. The lines may have moved, but not been split or joined, since a
/// throw is placed only by its line.
pub(super) fn is_same_code([a, b]: [&Flow; 2]) -> bool {
    let is_same = |(one, other): (&Instruction, &Instruction)| {
        let [of_one, of_other] = [a.member_of(one), b.member_of(other)]
            .map(|member| member.map(|it| (steady_class(&it.class), &it.name, steady_class(&it.descriptor))));
        (one.opcode, &one.targets, one.slot, of_one) == (other.opcode, &other.targets, other.slot, of_other)
    };
    let [a_breaks, b_breaks] = [a, b].map(|flow| flow.instructions.windows(2).map(|it| it[0].line != it[1].line));
    a_breaks.eq(b_breaks) && a.instructions.iter().zip(&b.instructions).all(is_same)
}

/// Nothing if they agree as far as both are known.
pub(super) fn first_fork(paths: [&Path; 2]) -> Option<Fork> {
    let mut fork = Fork { ran: [0, 0], follows_cut: false };
    loop {
        let [a, b] = [paths[0].ran.get(fork.ran[0])?, paths[1].ran.get(fork.ran[1])?];
        let [after_a, after_b] = [0, 1].map(|side| start_of(paths[side], fork.ran[side] + 1));
        match (&a.cut, &b.cut) {
            (Some(one), Some(other)) => {
                let (after_a, after_b) = (after_a?, after_b?);
                if one.passes? != other.passes? {
                    return Some(fork);
                }
                if after_a != after_b {
                    let line = |instruction| paths[0].instruction_at(instruction).line;
                    return (line(after_a) != line(after_b)).then_some(fork);
                }
                fork.follows_cut = true;
            }
            (None, None) if a.threw || b.threw => {
                let [one, other] = [0, 1].map(|side| Departure::of(paths[side], fork.ran[side]));
                if !(one.threw && other.threw) {
                    return (one.is_known() && other.is_known()).then_some(fork);
                }
                if one.next != other.next {
                    let is_told = |side: usize, it: &Departure| it.next.is_some() || paths[side].lack.is_none();
                    return (is_told(0, &one) && is_told(1, &other)).then_some(fork);
                }
                fork.ran = [one.last, other.last];
            }
            (None, None) if after_a? != after_b? => {
                let decides = matches!(paths[0].operation(fork.ran[0]), Some(Operation::Condition | Operation::Switch));
                return decides.then_some(fork);
            }
            (None, None) => {}
            // Only one of them has kept this pass.
            _ => return None,
        }
        fork.ran = fork.ran.map(|ran| ran + 1);
    }
}

/// The instruction of a run. Passes that were not kept begin at the start of their loop.
pub(super) fn start_of(path: &Path, ran: usize) -> Option<u32> {
    let ran = path.ran.get(ran)?;
    Some(ran.cut.as_ref().map_or(ran.instruction, |cut| path.flow.loops[cut.of_loop].first))
}

impl Departure {
    /// From the line of this run. A further pass of a loop on that line counts as another line.
    pub fn of(path: &Path, first: usize) -> Self {
        let line = |ran| start_of(path, ran).map(|instruction| path.instruction_at(instruction).line);
        let stays = |ran: usize| {
            let (this, next) = (&path.ran[ran], &path.ran[ran + 1]);
            !this.threw && next.cut.is_none() && next.pass <= this.pass && line(ran + 1) == line(ran)
        };
        let end = path.ran.len() - 1;
        let last = (first..end).find(|&ran| !stays(ran)).unwrap_or(end);
        let threw = path.ran[last].threw;
        let returned = !threw && path.operation(last) == Some(Operation::Return);
        Departure { last, threw, returned, next: start_of(path, last + 1) }
    }

    fn is_known(&self) -> bool {
        self.threw || self.returned || self.next.is_some()
    }
}
