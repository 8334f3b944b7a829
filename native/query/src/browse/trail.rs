//! Ways from one call to another: down the heaviest path, and along an exception.

use std::io;

use calltape_format::CallId;
use serde::Deserialize;

use super::chunks_of;
use super::siblings::Siblings;
use crate::tree::events::exception_key;
use crate::{Call, Children, Item, Mark, Outcome, Reader, Walk};

/// A subtree of more chunks is not searched whole for where its exception began, if a late callee threw it.
const SEARCHED_CHUNKS: usize = 16;
/// Callees that `finally` blocks may have run since.
const LATE_CALLEES: usize = 100;

/// A heaviest path ends where less than this share is left: below that it only leads to some getter.
const LEAST_SHARE: u64 = 8;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    #[default]
    Calls,
    Time,
}

pub enum Goal {
    /// Takes the heaviest callee at each step, for as long as that has a good part of the first one's weight.
    Heaviest(Weight),
    /// Where an exception was first seen: the one with this key, or else the call's own, or else the first under it.
    Origin(Option<u64>),
    /// The nearest caller that the call's exception did not leave.
    Catcher,
}

/// Returns nothing if there is no such exception, or no one caught it.
pub fn trail(reader: &Reader, from: Call, goal: Goal) -> io::Result<Option<CallId>> {
    let key = thrown_key(&from);
    match goal {
        Goal::Heaviest(weight) => heaviest(reader, from, weight).map(Some),
        Goal::Origin(wanted) => origin(reader, from, wanted.or(key)),
        Goal::Catcher => {
            // What leaves a task goes to its future or its thread, never to the call that handed it off.
            let callers =
                reader.nearest_ancestors(&from, from.depth.saturating_sub(from.recording.top_depth()) as usize)?;
            Ok(callers.iter().rfind(|caller| key.is_some() && thrown_key(caller) != key).map(|caller| caller.id))
        }
    }
}

fn heaviest(reader: &Reader, mut call: Call, weight: Weight) -> io::Result<CallId> {
    let weigh = |call: &Call| match weight {
        Weight::Calls => call.calls,
        Weight::Time => call.duration_ns,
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

fn origin(reader: &Reader, mut call: Call, key: Option<u64>) -> io::Result<Option<CallId>> {
    let (mut next, mut tried) = (None, 0);
    while key.is_some()
        && chunks_of(&call) > SEARCHED_CHUNKS
        && tried < LATE_CALLEES
        && let Some(callee) = Siblings::under(reader, &call).shortly_before(next.as_ref())?
    {
        if thrown_key(&callee) == key {
            (next, tried, call) = (None, 0, callee);
        } else {
            (next, tried) = (Some(callee), tried + 1);
        }
    }
    first_sighting(reader, call, key)
}

/// The deepest of the first calls in a subtree that throw or catch the exception, or any.
fn first_sighting(reader: &Reader, top: Call, mut key: Option<u64>) -> io::Result<Option<CallId>> {
    let mut thrower: Option<(CallId, usize)> = None;
    for row in Walk::under(reader, top, usize::MAX)? {
        let row = row?;
        if thrower.is_some_and(|(_, level)| row.level <= level) {
            break;
        }
        let is_wanted = |found: u64| key.is_none_or(|key| key == found);
        match &row.item {
            Item::Call(call) if thrown_key(call).is_some_and(is_wanted) => {
                (key, thrower) = (thrown_key(call), Some((call.id, row.level)));
            }
            Item::Mark(Mark::Catch { exception, .. }) if is_wanted(exception_key(exception)) => return Ok(row.parent),
            _ => {}
        }
    }
    Ok(thrower.map(|(id, _)| id))
}

fn thrown_key(call: &Call) -> Option<u64> {
    if let Outcome::Threw(exception) = call.outcome() { Some(exception_key(&exception)) } else { None }
}
