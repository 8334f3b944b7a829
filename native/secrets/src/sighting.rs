//! Whether this thread has come across a secret. The rules note it as they find one, so a harmless value costs nothing.

use std::cell::Cell;

thread_local! {
    static PENDING: Cell<Sighting> = const { Cell::new(Sighting::None) };
}

/// Only a name or a rule of content makes one. What memory alone hides has nothing to teach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sighting {
    None,
    /// It was known, or is too short to remember, or may be a parser's token.
    Minor,
    New,
}

impl Sighting {
    /// The greatest since this was last called.
    #[inline(always)]
    pub fn take() -> Self {
        PENDING.replace(Sighting::None)
    }

    pub(crate) fn note(self) {
        PENDING.set(PENDING.get().max(self));
    }
}
