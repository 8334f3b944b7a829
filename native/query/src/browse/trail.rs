//! Ways from one call to another: down the heaviest path, and to a failure.

use std::io;

use calltape_format::CallId;
use serde::Deserialize;

use crate::questions::cause::own_call_at_failure;
use crate::{Call, Children, Reader};

/// A heaviest path ends where less than this share is left: below that it only leads to some getter.
const LEAST_SHARE: u64 = 8;

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    #[default]
    Calls,
    /// Those of several threads add up.
    Time,
    /// Threads that run at once share it.
    Wall,
}

pub enum Goal {
    /// Takes the heaviest callee at each step, for as long as that has a good part of the first one's weight.
    Heaviest(Weight),
    /// The last own call on the way to where it failed.
    Failure,
}

pub fn trail(reader: &Reader, from: Call, goal: Goal) -> io::Result<Option<CallId>> {
    match goal {
        Goal::Heaviest(weight) => heaviest(reader, from, weight).map(Some),
        Goal::Failure => own_call_at_failure(reader, &from),
    }
}

fn heaviest(reader: &Reader, mut call: Call, weight: Weight) -> io::Result<CallId> {
    let weigh = |call: &Call| match weight {
        Weight::Calls => call.calls,
        Weight::Time | Weight::Wall => call.duration_ns,
    };
    let mut least = None;
    loop {
        // Work that was handed off may outlast the call, so then no callee is known to be the heaviest early.
        let mut left = if call.has_links() { u64::MAX } else { weigh(&call) };
        let (mut children, mut heaviest) = (Children::of(reader, &call), None::<Call>);
        while heaviest.as_ref().is_none_or(|it| weigh(it) < left)
            && let Some(callee) = children.next_call()?
        {
            left = left.saturating_sub(weigh(&callee));
            heaviest = heaviest.filter(|it| weigh(it) >= weigh(&callee)).or(Some(callee));
        }
        let Some(next) = heaviest.filter(|it| weigh(it) >= least.unwrap_or(0)) else { return Ok(call.id) };
        least.get_or_insert(weigh(&next) / LEAST_SHARE);
        call = next;
    }
}
