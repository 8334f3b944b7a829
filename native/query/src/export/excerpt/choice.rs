//! The recordings that go into an excerpt.

use std::collections::BTreeSet;
use std::io;

use calltape_format::chunk::Run;
use calltape_format::definition::{Span, SpanKind, SpanOutcome};
use calltape_format::event::Kind;
use calltape_format::{CallId, Ending, RecordingId};
use fixedbitset::FixedBitSet;

use crate::tree::links::Links;
use crate::{Filter, Reader, Standing, TopCall, TopCalls};

pub(super) struct Choice<'a> {
    pub calls: u64,
    pub ending: Ending,
    reader: &'a Reader,
    links: &'a Links,
    /// Nothing for the whole tape.
    tops: Option<BTreeSet<RecordingId>>,
    /// For each slot: the link is a top, or hangs under one.
    chosen_links: FixedBitSet,
}

impl<'a> Choice<'a> {
    pub fn of(reader: &'a Reader, filter: &Filter) -> io::Result<Self> {
        let (mut tops, mut calls, mut ending) = (BTreeSet::new(), 0, Ending::Passed);
        for top in TopCalls::new(reader, filter)? {
            let top = top?;
            match (&top.call, top.standing) {
                (Some(call), Standing::Part) => {
                    let (id, root) = (reader.id(call.id), reader.id(CallId { number: 1, ..call.id }));
                    return Err(io::Error::other(format!(
                        "a tape holds whole recordings, and {id} is only a part of one; use --call {root}"
                    )));
                }
                (_, Standing::Whole) => calls += top.calls(),
                _ => {}
            }
            tops.extend(filter.names_trees().then_some(top.recording.id));
            ending = if has_failed(reader, &top) { Ending::Failed } else { ending };
        }
        let links = reader.links()?;
        let chosen_links = links.mark_downwards(|recording| tops.contains(&recording));
        Ok(Choice { calls, ending, reader, links, tops: filter.names_trees().then_some(tops), chosen_links })
    }

    pub fn is_whole_tape(&self) -> bool {
        self.tops.is_none()
    }

    /// It goes by links and not by trunks: a server that one test has started may serve the requests of another.
    pub fn has(&self, recording: RecordingId) -> bool {
        self.tops.as_ref().is_none_or(|tops| {
            tops.contains(&recording) || self.links.of(recording).is_some_and(|it| self.chosen_links[it.slot as usize])
        })
    }

    pub fn has_run(&self, run: &Run) -> bool {
        self.has(run.recording) && !self.reader.definitions().is_dropped(run)
    }

    /// No chosen recording has a lesser id.
    pub fn first(&self) -> RecordingId {
        self.tops.iter().flatten().next().copied().unwrap_or_default()
    }
}

fn has_failed(reader: &Reader, top: &TopCall) -> bool {
    let is_test = |span: &&Span| span.kind() != SpanKind::Block;
    top.call.as_ref().is_none_or(|call| match call.span(reader.definitions()).filter(is_test) {
        Some(test) => matches!(test.outcome(), SpanOutcome::Failed | SpanOutcome::Unfinished),
        None => !call.recording.is_branch() && call.exit_kind() != Some(Kind::Return),
    })
}
