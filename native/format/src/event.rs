//! What can happen in a recording. Every event has one shape (code, subject, time, values), so a reader can step
//! over a kind that it does not know.

/// An event's kind and flags.
///
/// ```text
/// 11           4   3            2           1          0
/// | kind       | entry lost | suspended | inferred | essential |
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
    /// A recording's first event. Subject: the stack. Values: the thread's id and name.
    Begin,
    /// Subject: the site. Values: the exception.
    Catch,
    /// Subject: the site. Values: the object (null for a static field) and the new value.
    Write,
    /// Subject: a [`LossReason`]. Values: how many calls were left out.
    Loss,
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

    /// A reader that does not know the kind must not go on.
    pub const ESSENTIAL: Flag = Flag(1);
    /// The exit was not seen; it is known from a caller that carried on.
    pub const INFERRED: Flag = Flag(2);
    /// Reserved for coroutines.
    pub const SUSPENDED: Flag = Flag(4);
    /// Reserved for an entry that is repeated because the original was dropped.
    pub const ENTRY_LOST: Flag = Flag(8);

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
