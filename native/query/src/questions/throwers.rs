//! The calls that an exception came up through, from the call that it last left down to where its deepest cause began.

use std::io;

use calltape_format::CallId;
use calltape_format::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::causes::{causes, parts_of};
use crate::render::Renderer;
use crate::tree::calls::OwnEvent;
use crate::tree::events::exception_key;
use crate::tree::scan::{Exit, Track, Visitor, replay};
use crate::tree::selection::Scope;
use crate::{Call, Filter, Outcome, Reader};

/// A cause that was thrown aside of the way, as in a task, is searched for in a tree of up to so many calls.
pub(super) const MAX_SEARCHED_CALLS: u64 = 5_000_000;

/// The outermost first, each with what it threw. Nothing for a call that did not throw.
pub(super) fn throwers_from(reader: &Reader, top: Call) -> io::Result<Vec<(Call, Value)>> {
    let mut chain = straight_down_from(reader, top.clone())?;
    let keys = chain.last().map(|(_, exception)| keys_of(exception)).unwrap_or_default();
    if top.calls <= MAX_SEARCHED_CALLS && (keys.len() > 1 || !keys.is_empty() && top.has_links()) {
        let known = chain.iter().map(|(call, _)| call.id).collect();
        let mut search = Search { keys: &keys, known, ways: FxHashMap::default() };
        replay(reader, &top, &Scope::new(reader, &Filter::default())?, &mut search)?;
        let only_way = |key| search.ways.get(key).filter(|way| way.count == 1);
        if let Some(way) = keys.iter().rev().find_map(only_way) {
            chain.extend(straight_down_from(reader, reader.seen(way.outermost)?)?);
        }
    }
    Ok(chain)
}

/// Of an exception and of its causes.
pub(crate) fn keys_of(exception: &Value) -> Vec<u64> {
    std::iter::once(exception).chain(causes(exception)).map(exception_key).collect()
}

/// As [`throwers_from`], but without a search aside of the way.
pub(crate) fn straight_down_from(reader: &Reader, call: Call) -> io::Result<Vec<(Call, Value)>> {
    let thrown =
        |call: Call| if let Outcome::Threw(exception) = call.outcome() { Some((call, exception)) } else { None };
    let (mut chain, mut next) = (Vec::new(), thrown(call));
    while let Some((call, exception)) = next.take() {
        let mut keys = keys_of(&exception);
        // A library that gathers failures, as `assertAll` does, has them as suppressed.
        let parts = parts_of(&exception);
        let gathered =
            parts.and_then(|it| it.suppressed.first()).filter(|_| keys.len() == 1 && is_gathering(reader, &exception));
        keys.extend(gathered.map(exception_key));
        reader.each_own_event(&call, |event| {
            if let OwnEvent::Callee(callee) = event {
                next = thrown(callee).filter(|(_, it)| keys.contains(&exception_key(it))).or(next.take());
            }
            true
        })?;
        chain.push((call, exception));
    }
    Ok(chain)
}

fn is_gathering(reader: &Reader, exception: &Value) -> bool {
    Renderer(reader.definitions()).type_name(exception).ends_with("MultipleFailuresError")
}

struct Search<'a> {
    keys: &'a [u64],
    known: FxHashSet<CallId>,
    ways: FxHashMap<u64, Ways>,
}

/// The unbroken ways up the stack that one exception has taken. Of several, the tape does not tell which is meant.
struct Ways {
    count: u32,
    /// Of the latest.
    outermost: CallId,
    its_caller: Option<CallId>,
}

impl Visitor for Search<'_> {
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        let Some(thrown) = exit.thrown.as_ref().filter(|thrown| self.keys.contains(&thrown.key)) else { return };
        if !self.known.contains(&track.id()) {
            let earlier = self.ways.get(&thrown.key);
            let count = earlier.map_or(1, |it| it.count.saturating_add((it.its_caller != Some(track.id())).into()));
            let its_caller = track.caller().map(|caller| caller.id);
            self.ways.insert(thrown.key, Ways { count, outermost: track.id(), its_caller });
        }
    }
}
