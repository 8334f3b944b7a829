//! How a throw ends.

use calltape_format::{CallId, SiteId};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It left the root of a recording.
    Escaped,
    Caught,
    /// It left a call and was not seen in the caller. Code between them that is not woven, such as a `FutureTask`, took it,
    /// or else a `finally` whose lines are not on the tape dropped it.
    CaughtUnseen,
    /// It came to a `finally`, which threw another or jumped out.
    Dropped,
    Wrapped,
    /// It ended a task, and no recorded call was seen to read it.
    Unread,
    /// It ended a task, and a recorded call later took or returned it as a value.
    Received,
    /// It left a call and was not seen again, but the tape lacks some of what the caller did next.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Expectation {
    /// Such as an `assertThrows` that passed.
    Assertion,
    /// It left the method of a test that passed, as with `@Test(expected = …)`.
    Test,
    /// It made the framework skip a test, as a false assumption does.
    Skip,
}

#[derive(Clone, Copy)]
pub(super) struct End {
    pub fate: Fate,
    pub call: CallId,
    pub caught_at: Option<SiteId>,
    pub expected: Option<Expectation>,
}

impl End {
    pub fn of(fate: Fate, call: CallId) -> Self {
        End { fate, call, caught_at: None, expected: None }
    }

    pub fn expected(call: CallId, how: Expectation) -> Self {
        End { expected: Some(how), ..End::of(Fate::Caught, call) }
    }
}

impl Fate {
    /// Nothing that was recorded dealt with it.
    pub(super) fn is_loose(self) -> bool {
        matches!(self, Fate::Escaped | Fate::Unread)
    }
}

pub(super) fn rank(fate: Fate, is_own: bool, expected: Option<Expectation>) -> u8 {
    u8::from(!fate.is_loose()) << 2 | u8::from(!is_own) << 1 | u8::from(fate == Fate::Wrapped || expected.is_some())
}
