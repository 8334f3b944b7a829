//! A call's lines, and the visits among them that a callee and the rows of a trail lead to.

use std::io;

use calltape_format::CallId;
use calltape_format::event::Kind;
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
    /// If the call threw: the visit in which that exception arose, which a `finally` block may follow.
    arose_in: Option<usize>,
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
            Ok(Lines { visits, loops, gaps, .. }) => {
                CallLines { arose_in: visit_that_threw(reader, call, &visits)?, visits, loops, lack: None, gaps }
            }
            Err(reason) => CallLines { lack: Some(reason), ..CallLines::default() },
        })
    }

    /// Also if the callee is not listed, since the last one of a visit always is.
    fn visit_that_made(&self, callee: CallId) -> Option<usize> {
        let is_not_before = |last: CallId| last.recording == callee.recording && last.number >= callee.number;
        self.visits.iter().position(|visit| visit.last_callee.is_some_and(is_not_before))
    }
}

fn visit_that_threw(reader: &Reader, call: &Call, visits: &[Visit]) -> io::Result<Option<usize>> {
    if call.exit_kind() != Some(Kind::Throw) {
        return Ok(None);
    }
    let line = reader.throwing_line(call, call.end.position(&call.recording).1)?;
    Ok(line.and_then(|line| visits.iter().rposition(|visit| visit.line == line)))
}

impl Caller {
    pub fn of(reader: &Reader, call: &Call) -> io::Result<Option<Self>> {
        let Some(caller) = reader.ancestors(call)?.pop() else { return Ok(None) };
        Ok(Some(Caller { id: reader.id(caller.id), visit: CallLines::of(reader, &caller)?.visit_that_made(call.id) }))
    }
}

pub fn place_links(reader: &Reader, links: Vec<Link>) -> io::Result<Vec<PlacedLink>> {
    let place = |link: Link| {
        let call = reader.seen(link.id.parse::<TapeCallId>().map_err(io::Error::other)?.call)?;
        let visits = link.at.map(|_| CallLines::of(reader, &call)).transpose()?.unwrap_or_default().visits;
        Ok(PlacedLink { visit: visits.iter().rposition(|visit| Some(visit.first_ran) <= link.at), link })
    };
    links.into_iter().map(place).collect()
}
