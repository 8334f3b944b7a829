//! An object in one word. The probe makes it from what the object's class has been given.
//!
//! ```text
//! 63 62  61        60         59       58             57               56       55      32 31        0
//! | 0  | watched | has more | copied | has contents | takes identity | string | type id  | identity |
//! ```

use calltape_format::TypeId;
use calltape_format::value::Reference;

/// Null is zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Description(pub i64);

impl Description {
    pub const STRING: i64 = 1 << 56;
    pub const TAKES_IDENTITY: i64 = 1 << 57;
    /// There is more to it than its type and identity.
    pub const HAS_CONTENTS: i64 = 1 << 58;
    /// A copy of its contents goes with it.
    pub const COPIED: i64 = 1 << 59;
    /// It is or holds a library's object, which is read only where own code passes or receives it.
    pub const HAS_MORE: i64 = 1 << 60;
    /// Writes to its fields are recorded.
    pub const WATCHED: i64 = 1 << 61;

    /// Of an object whose class could not be looked up, and of the arrays within JDK values.
    pub const UNKNOWN: Description = Description(Self::HAS_CONTENTS);
    /// A string without a copy is recorded as missing, so this also stands for what could not be described.
    pub const OF_STRINGS: Description = Description(Self::STRING | Self::HAS_CONTENTS);

    pub fn of_class(id: TypeId, takes_identity: bool, has_contents: bool) -> Self {
        let flags = (i64::from(takes_identity) * Self::TAKES_IDENTITY) | (i64::from(has_contents) * Self::HAS_CONTENTS);
        Description(i64::from(id.0) << 32 | flags)
    }

    pub fn with(self, flag: i64, is_set: bool) -> Self {
        Description(if is_set { self.0 | flag } else { self.0 })
    }

    #[inline(always)]
    pub fn has_more(self) -> bool {
        self.0 & Self::HAS_MORE != 0
    }

    #[inline(always)]
    pub fn reference(self) -> Reference {
        Reference { type_id: TypeId((self.0 >> 32) as u32 & TypeId::MAX.0), identity: self.0 as u32 }
    }

    #[inline(always)]
    pub fn is_string(self) -> bool {
        self.0 & Self::STRING != 0
    }

    #[inline(always)]
    pub fn has_contents(self) -> bool {
        self.0 & Self::HAS_CONTENTS != 0
    }

    #[inline(always)]
    pub fn is_copied(self) -> bool {
        self.0 & Self::COPIED != 0
    }
}
