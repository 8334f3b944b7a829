//! The numbers by which a tape names things.

use std::fmt;
use std::str::FromStr;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($number:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $number);
    )*};
}

ids! {
    /// A woven method.
    MethodId(u32);
    /// A place in a woven method that catches an exception or writes a field.
    SiteId(u32);
    /// The class of a recorded object. Zero is a class that could not be looked up.
    TypeId(u32);
    /// The stack that a recording started from. Zero is none.
    StackId(u32);
    /// One call tree, counted from 1 in the order begun.
    RecordingId(u64);
}

impl TypeId {
    /// A type shares 56 bits of a ring word with a 32-bit identity.
    pub const MAX: TypeId = TypeId((1 << 24) - 1);
}

/// A call, written `RECORDING.CALL`. Calls are counted from 1 in the order entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CallId {
    pub recording: RecordingId,
    pub number: u64,
}

impl fmt::Display for CallId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.recording.0, self.number)
    }
}

impl FromStr for CallId {
    type Err = &'static str;

    /// A bare recording number stands for its root.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (recording, number) = text.split_once('.').unwrap_or((text, "1"));
        match (recording.trim().parse(), number.trim().parse()) {
            (Ok(recording @ 1..), Ok(number @ 1..)) => Ok(CallId { recording: RecordingId(recording), number }),
            _ => Err("a call id is RECORDING.CALL, both counted from 1, such as 1.7"),
        }
    }
}
