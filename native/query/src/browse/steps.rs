//! A call's lines, and the visits among them that a callee and the rows of a trail lead to.

use std::collections::hash_map::Entry;
use std::io;

use calltape_format::CallId;
use rustc_hash::FxHashMap;
use serde::Serialize;
use ts_rs::TS;

use crate::questions::lines::{Lines, LoopRun, Visit, lines};
use crate::questions::why::Link;
use crate::tapes::TapeCallId;
use crate::{Call, Gaps, Reader};

#[derive(Default, Serialize, TS)]
pub struct CallLines {
    visits: Vec<Visit>,
    loops: Vec<LoopRun>,
    /// Why it has none.
    lack: Option<String>,
    gaps: Gaps,
}

#[derive(Serialize, TS)]
pub struct Caller {
    id: String,
    /// The index of the visit that made the call. Nothing without lines, and for work that was handed off.
    visit: Option<usize>,
}

#[derive(Serialize, TS)]
pub struct PlacedLink {
    #[serde(flatten)]
    link: Link,
    /// An index among the visits of its call.
    visit: Option<usize>,
}

impl CallLines {
    pub fn of(reader: &Reader, call: &Call) -> io::Result<Self> {
        Ok(match lines(reader, call)? {
            Ok(Lines { visits, loops, gaps, .. }) => CallLines { visits, loops, lack: None, gaps },
            Err(reason) => CallLines { lack: Some(reason), ..CallLines::default() },
        })
    }

    /// Also if the callee is not listed, since the last one of a visit always is.
    fn visit_that_made(&self, callee: CallId) -> Option<usize> {
        let is_not_before = |last: CallId| last.recording == callee.recording && last.number >= callee.number;
        self.visits.iter().position(|visit| visit.last_callee.is_some_and(is_not_before))
    }
}

impl Caller {
    pub fn of(reader: &Reader, call: &Call) -> io::Result<Option<Self>> {
        let Some(caller) = reader.ancestors(call)?.pop() else { return Ok(None) };
        Ok(Some(Caller { id: reader.id(caller.id), visit: CallLines::of(reader, &caller)?.visit_that_made(call.id) }))
    }
}

/// A link has only a line, which a loop runs many times. A trail leads back, so it means the latest of them that the
/// trail has not yet passed. `at` is where in `asked` the trail begins.
pub fn place_links(reader: &Reader, asked: &Call, at: Option<usize>, links: Vec<Link>) -> io::Result<Vec<PlacedLink>> {
    let mut calls = FxHashMap::<CallId, CallLines>::default();
    let (mut placed, mut previous) = (Vec::<PlacedLink>::new(), asked.clone());
    for link in links {
        let id = link.id.parse::<TapeCallId>().map_err(io::Error::other)?.call;
        let call = reader.seen(id)?;
        let lines = match calls.entry(id) {
            Entry::Occupied(known) => &*known.into_mut(),
            Entry::Vacant(new) => &*new.insert(CallLines::of(reader, &call)?),
        };
        let of_call = || placed.iter().rev().filter(|earlier| earlier.link.id == link.id);
        let reached = of_call().find_map(|earlier| earlier.visit);
        let start = at.filter(|_| id == asked.id).and_then(|at| lines.visits.iter().rposition(|it| it.first_ran <= at));
        let entered = callee_toward(reader, id, &previous)?;
        let latest = entered.and_then(|callee| lines.visit_that_made(callee)).or(reached).or(start);
        let is_used = |index| of_call().any(|it| (it.visit, it.link.kind) == (Some(index), link.kind));
        let on_line = || {
            let visits = lines.visits.iter().enumerate().take(latest.map_or(usize::MAX, |latest| latest + 1));
            visits.rev().filter(|(_, visit)| Some(visit.line) == link.line).map(|(index, _)| index)
        };
        let visit = on_line().find(|&index| !is_used(index)).or_else(|| on_line().next());
        placed.push(PlacedLink { link, visit });
        previous = call;
    }
    Ok(placed)
}

/// The callee of `caller` that `call` is or lies under.
fn callee_toward(reader: &Reader, caller: CallId, call: &Call) -> io::Result<Option<CallId>> {
    Ok(reader.ancestors(call)?.iter().chain([call]).map(|it| it.id).skip_while(|&id| id != caller).nth(1))
}
