//! The tapes and directories that a command went on without. Its answer may lack their rows, so it ends as an error.

use std::cell::RefCell;
use std::collections::BTreeSet;

use anyhow::{Result, bail};
use calltape_query::text::count;

use super::output::warn;

thread_local! {
    static REASONS: RefCell<BTreeSet<String>> = RefCell::default();
}

/// Says it on stderr, once however often the command tries.
pub fn report(reason: String) {
    if REASONS.with_borrow_mut(|reasons| reasons.insert(reason.clone())) {
        warn(&reason);
    }
}

pub fn reasons() -> BTreeSet<String> {
    REASONS.with_borrow(BTreeSet::clone)
}

/// For the end of a command. The next one starts afresh.
pub fn ensure_none() -> Result<()> {
    let reasons = REASONS.take();
    match (reasons.first(), reasons.len() as u64) {
        (None, _) => Ok(()),
        (Some(only), 1) => bail!("the answer is incomplete: {only}"),
        (Some(first), all) => bail!("the answer is incomplete: {first} (and {} more)", count(all - 1)),
    }
}
