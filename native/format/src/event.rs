//! What can happen in a recording. Every event has one shape (code, subject, time, values), so a reader can step
//! over a kind that it does not know.

/// An event's kind and flags.
///
/// ```text
/// 11         4   3          2      1          0
/// | kind       | reserved | late | inferred | essential |
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Subject: the method. Values: the receiver if there is one yet, then the arguments.
    Enter,
    /// Values: the result, unless void. A constructor's result is its object.
    Return,
    /// Values: the exception.
    Throw,
    /// A recording's first event. Subject: the stack. Values: the thread's id and name; for a branch also the recording
    /// that handed it off, and how many events that had before its [`Kind::HandOff`].
    Begin,
    /// Subject: the site. Values: the exception.
    Catch,
    /// Subject: the site. Values: the object (null for a static field) and the new value.
    Write,
    /// Subject: a [`LossReason`]. Values: how many calls were left out, and then what the reason lists.
    Loss,
    /// Subject: a [`HandOffKind`]. Values: the id of the branch that records the work. That recording exists only if
    /// the work made a recorded call or handed off more.
    HandOff,
    /// The innermost call, a coroutine's, has left its thread.
    Suspend,
    /// It goes on. Values: the thread's id and name.
    Resume,
    /// An event of the application's. Subject: a method that has its name, and its fields as parameters. Values: how
    /// many nanoseconds it had lasted, or null for an instant; then the fields.
    Custom,
    /// Of the innermost call, through its method. Subject: a [`crate::Step`], which says what the values are.
    Step,
    /// An object is put on a queue, or taken from one. Subject: 0 or 1. Values: a number that both events have, and the object.
    Queue,
    Unknown,
}

impl Code {
    pub const ENTER: Code = Code(0 << 4);
    pub const RETURN: Code = Code(1 << 4);
    pub const THROW: Code = Code(2 << 4);
    pub const BEGIN: Code = Code(3 << 4);
    pub const CATCH: Code = Code(4 << 4);
    pub const WRITE: Code = Code(5 << 4);
    pub const LOSS: Code = Code(6 << 4);
    pub const HAND_OFF: Code = Code(7 << 4);
    pub const SUSPEND: Code = Code(8 << 4);
    pub const RESUME: Code = Code(9 << 4);
    pub const CUSTOM: Code = Code(10 << 4);
    pub const STEP: Code = Code(11 << 4);
    pub const QUEUE: Code = Code(12 << 4);

    /// A reader that does not know the kind must not go on.
    pub const ESSENTIAL: Flag = Flag(1);
    /// The exit was not seen; it is known from a caller that carried on.
    pub const INFERRED: Flag = Flag(2);
    /// The entry of a call past the budget, written once something within it had to be recorded. Its values are missing,
    /// its time is later than the true one, and what it had called by then is among the counts before it.
    pub const LATE: Flag = Flag(4);

    pub const fn with(self, flag: Flag) -> Code {
        Code(self.0 | flag.0)
    }

    pub fn has(self, flag: Flag) -> bool {
        self.0 & flag.0 != 0
    }

    #[inline]
    pub fn kind(self) -> Kind {
        match Code(self.0 & !0xf) {
            Self::ENTER => Kind::Enter,
            Self::RETURN => Kind::Return,
            Self::THROW => Kind::Throw,
            Self::BEGIN => Kind::Begin,
            Self::CATCH => Kind::Catch,
            Self::WRITE => Kind::Write,
            Self::LOSS => Kind::Loss,
            Self::HAND_OFF => Kind::HandOff,
            Self::SUSPEND => Kind::Suspend,
            Self::RESUME => Kind::Resume,
            Self::CUSTOM => Kind::Custom,
            Self::STEP => Kind::Step,
            Self::QUEUE => Kind::Queue,
            _ => Kind::Unknown,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flag(u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum LossReason {
    Unknown = 0,
    MaxDepth = 1,
    MaxCalls = 2,
    /// They were quicker than `threshold`.
    Threshold = 3,
    /// A periodic task's later runs, of which the count is not known.
    Repeats = 4,
    /// The disk took no more for a time. A count of zero stands for other events than calls.
    Stall = 5,
    /// They were only counted, at any depth, since the event before. It lists an `int` and a `long` for each method: its
    /// id and its calls. The first is the one that was called first.
    Budget = 6,
    /// No calls, but writes. It lists the same for each site.
    WriteBudget = 7,
    /// No calls. It lists one `long`: how often counted calls threw, or an exception was caught, without an event.
    ThrowBudget = 8,
    /// The thread went on to serve others, and its recording ends here. The count is not known.
    ServerLoop = 9,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum HandOffKind {
    /// To an executor or a fork-join pool.
    Task = 0,
    Thread = 1,
    /// A stage of a `CompletableFuture`, which also waits for the stages before it.
    Stage = 2,
    /// The next run of a periodic task.
    Repeat = 3,
    /// A coroutine that a dispatcher will start.
    Coroutine = 4,
    /// Begun at once on the same thread, as a coroutine that plain code calls is.
    Inline = 5,
    /// What a server does next for a request that it has not answered.
    Resumption = 6,
}

/// How far a recording has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Events so far. A jump between two runs shows that some are missing.
    pub events: u64,
    /// Calls entered so far.
    pub calls: u64,
    /// Calls open now.
    pub depth: u32,
}

impl Progress {
    /// Counts one event. It wraps rather than panics, since recovery feeds it whatever a file holds.
    #[inline(always)]
    pub fn advance(&mut self, code: Code) {
        let enters = code.0 < Code::RETURN.0;
        let exits = !enters && code.0 < Code::BEGIN.0;
        self.events = self.events.wrapping_add(1);
        self.calls = self.calls.wrapping_add(u64::from(enters));
        self.depth = self.depth.wrapping_add(u32::from(enters)).wrapping_sub(u32::from(exits));
    }
}
