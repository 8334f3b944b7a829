//! What a call tells of its way through its method. With the method's [`Flow`](crate::definition::Flow), these give each
//! instruction that ran: the call begins at the first, and a conditional jump is taken unless a step says that it fell.

use crate::chunk::Event;
use crate::event::Kind;

/// The subject of a [`Kind::Step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub kind: StepKind,
    /// By its index in the flow.
    pub instruction: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum StepKind {
    /// The call has come to this instruction. It is written only if an entry, an exit, a hand-off or a handler is next.
    /// That may also come of a later instruction of the same line, with no jump between. Outside loops, the first call on
    /// the line of an entry or of another step has none.
    At = 0,
    /// This conditional jump was not taken.
    Fell = 1,
    /// The call has come to a target of a switch, or to the start of a loop. Each arrival there is written.
    Arrived = 2,
    /// An exception has brought it to this handler.
    Caught = 3,
    /// Values: what this instruction has stored in a local, or got from the JDK, and then the call's key if it has one.
    /// For an array's element: what was stored, the array and the index.
    Value = 4,
    /// In place of an arrival: no further pass of the loop that starts here is kept. Until it is left, only [`Self::At`] is written.
    Cut = 5,
    /// The loop that was cut is left, and the way goes on from this instruction. Values: how many passes were not kept.
    Left = 6,
    /// Follows that. Values: what this store, the last one to its slot in those passes, had stored.
    LeftWith = 7,
    /// Steps are missing before this one, so the way is known only up to the one before it.
    Lost = 8,
    /// A suspend function is entered again, at its first instruction. Its steps since the call that suspended it may be missing.
    Resumed = 9,
}

impl StepKind {
    pub const BITS: u32 = 4;
}

impl Step {
    #[inline(always)]
    pub fn subject(self) -> u32 {
        u32::from(self.instruction) << StepKind::BITS | self.kind as u32
    }

    /// A kind that a later version added counts as a loss.
    #[inline(always)]
    pub fn of_subject(subject: u32) -> Self {
        let kind = StepKind::try_from((subject % (1 << StepKind::BITS)) as i32).unwrap_or(StepKind::Lost);
        Step { kind, instruction: (subject >> StepKind::BITS) as u16 }
    }
}

impl Event {
    #[inline]
    pub fn step(&self) -> Option<Step> {
        (self.code.kind() == Kind::Step).then(|| Step::of_subject(self.subject))
    }
}
