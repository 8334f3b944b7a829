//! One row for each throw, however many calls it passed through.

mod expecting;
mod fate;
mod readers;
mod related;
mod row;
mod story;
mod tracker;

use std::io;

pub use fate::{Expectation, Fate};
pub use related::Throws;
pub use row::{Exception, ExceptionRow};
pub(crate) use tracker::ThrowTracker;

use crate::gaps::{Needs, survey};
use crate::tree::selection::Scope;
use crate::{Answer, Filter, Reader};

/// Those that escaped or went unread come first, then those that touched own code; `only_own` leaves out the rest.
pub fn exceptions(reader: &Reader, filter: &Filter, only_own: bool, limit: usize) -> io::Result<Answer<ExceptionRow>> {
    let scope = Scope::new(reader, filter)?;
    let mut tracker = ThrowTracker::new(reader, &scope, only_own, limit);
    let mut gaps = survey(reader, &scope, None, Needs { throws: true, ..Needs::SUBTREES }, &mut tracker)?;
    gaps.add_missing_identities(reader);
    Ok(tracker.into_rows()?.with(gaps))
}
