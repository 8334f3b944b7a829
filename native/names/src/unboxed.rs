//! Kotlin's types that the JVM holds as a primitive whose bits mean something else.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Unboxed {
    UByte,
    UShort,
    UInt,
    ULong,
    Duration,
}

impl Unboxed {
    pub const ALL: [Unboxed; 5] = [Unboxed::UByte, Unboxed::UShort, Unboxed::UInt, Unboxed::ULong, Unboxed::Duration];

    /// Takes a name such as `kotlin.UInt`.
    pub fn of_class(class: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.class() == class)
    }

    pub fn class(self) -> &'static str {
        ["kotlin.UByte", "kotlin.UShort", "kotlin.UInt", "kotlin.ULong", "kotlin.time.Duration"][self as usize]
    }
}
