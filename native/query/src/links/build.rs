//! Builds the index of links from the directories and the first event of each branch.

use std::io;
use std::sync::Arc;

use calltape_format::chunk::{Events, Run};
use calltape_format::event::Kind;
use calltape_format::value::{Scalar, Value};
use calltape_format::{ChunkIndex, RecordingId, Tape};
use rustc_hash::FxHashMap;

use super::{FIRST_TIE, Link, Links};
use crate::Reader;
use crate::network::Requests;
use crate::recording::shown_calls;
use crate::scan::{At, each_chunk};

/// A recording that may turn out to be linked.
#[derive(Default)]
struct Draft {
    link: Link,
    calls: u64,
    /// The events that its runs have reached.
    events: u64,
}

/// Where a draft says that it hangs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    parent: RecordingId,
    position: u64,
    draft: u32,
    is_request: bool,
}

#[derive(Default)]
struct Survey {
    drafts: Vec<Draft>,
    claims: Vec<Claim>,
    /// Each begins with its draft.
    runs: Vec<(u32, ChunkIndex, u16)>,
}

/// A run with its index in the chunk, and the parent and position that its first event names.
type Sighting = (u16, Run, Option<(RecordingId, u64)>);

pub(super) fn index(reader: &Reader, requests: &Requests) -> io::Result<Links> {
    if !reader.tape.has_branches() && requests.within.is_empty() && requests.sent.is_empty() {
        return Ok(Links::default());
    }
    let mut survey = Survey::of(reader, requests)?;
    survey.settle_claims(&reader.tape)?;
    for (index, (tie, calls)) in (0..).zip(&requests.sent) {
        let (recording, parent, position) = (RecordingId(FIRST_TIE + index), tie.sender.1, tie.position);
        let link = Link {
            recording,
            parent,
            position,
            start_ns: tie.sent_ns,
            end_ns: tie.sent_ns,
            is_request: true,
            ..Link::default()
        };
        survey.drafts.push(Draft { link, calls: *calls, events: 0 });
    }
    Ok(Links { ties: requests.sent.iter().map(|(tie, _)| Arc::clone(tie)).collect(), ..survey.into_links() })
}

fn sightings(tape: &Tape, chunk: ChunkIndex, requests: &Requests) -> io::Result<Vec<Sighting>> {
    let runs = (0..).zip(tape.directory(chunk)?.runs);
    let may_hang = |run: &Run| {
        run.branch_of.is_some() && !requests.served.contains_key(&run.recording)
            || requests.within.contains_key(&run.recording)
    };
    let runs = runs.filter(|(_, run)| may_hang(run) && !tape.definitions().is_dropped(run));
    let mut found: Vec<Sighting> = runs.map(|(index, run)| (index, run, None)).collect();
    if found.iter().any(|(_, run, _)| run.start.events == 0) {
        let events = tape.events(chunk)?;
        for (index, _, place) in found.iter_mut().filter(|(_, run, _)| run.start.events == 0) {
            *place = hand_off_place(&events, usize::from(*index));
        }
    }
    Ok(found)
}

fn hand_off_place(events: &Events, run: usize) -> Option<(RecordingId, u64)> {
    events.directory.runs.get(run)?;
    let event = Some(&events.events[events.span(run).start]).filter(|event| event.code.kind() == Kind::Begin)?;
    let mut numbers = At { events, event, passed: 0 }.values().skip(2).map(|value| match value {
        Value::Scalar(Scalar::Long(number)) => u64::try_from(number).ok(),
        _ => None,
    });
    Some((RecordingId(numbers.next()??), numbers.next()?? + 1))
}

impl Survey {
    fn of(reader: &Reader, requests: &Requests) -> io::Result<Self> {
        let (mut survey, mut indices) = (Survey::default(), FxHashMap::default());
        let tape = &reader.tape;
        each_chunk(
            reader,
            |chunk| sightings(tape, chunk, requests),
            |chunk, found| {
                for (index, run, place) in found {
                    let draft = *indices.entry(run.recording).or_insert_with(|| {
                        let link = Link { recording: run.recording, start_ns: run.start_ns, ..Link::default() };
                        survey.drafts.push(Draft { link, ..Draft::default() });
                        survey.drafts.len() as u32 - 1
                    });
                    survey.add(draft, (chunk, index), &run, place);
                    let request = requests.within.get(&run.recording).filter(|_| run.start.events == 0);
                    survey.claims.extend(request.map(|&(parent, position)| Claim {
                        parent,
                        position,
                        draft,
                        is_request: true,
                    }));
                    if run.ends_recording() {
                        indices.remove(&run.recording);
                    }
                }
                Ok(())
            },
        )?;
        Ok(survey)
    }

    fn add(&mut self, draft: u32, (chunk, index): (ChunkIndex, u16), run: &Run, place: Option<(RecordingId, u64)>) {
        let Draft { link, calls, events } = &mut self.drafts[draft as usize];
        // A run that goes back on the one before is a repeat.
        if run.start.events >= *events {
            (link.end_ns, *calls, *events) = (run.end_ns, *calls + shown_calls(run), run.end.events);
            self.runs.push((draft, chunk, index));
            self.claims.extend(place.map(|(parent, position)| Claim { parent, position, draft, is_request: false }));
        }
    }

    /// Gives a parent to each draft whose place in an earlier recording is on the tape.
    fn settle_claims(&mut self, tape: &Tape) -> io::Result<()> {
        let mut claims = std::mem::take(&mut self.claims);
        claims.sort_unstable();
        for chunk in tape.event_chunks() {
            for run in tape.directory(chunk)?.runs.iter().filter(|run| !tape.definitions().is_dropped(run)) {
                let first = claims.partition_point(|it| (it.parent, it.position) <= (run.recording, run.start.events));
                let is_within = |it: &&Claim| it.parent == run.recording && it.position <= run.end.events;
                for &Claim { parent, position, draft, is_request } in claims[first..].iter().take_while(is_within) {
                    let link = &mut self.drafts[draft as usize].link;
                    if parent < link.recording && !link.is_request {
                        *link = Link { parent, position, is_request, ..*link };
                    }
                }
            }
        }
        Ok(())
    }

    fn into_links(self) -> Links {
        let Survey { mut drafts, mut runs, .. } = self;
        // Until the slots are known, each link has its draft's index for one.
        (0..).zip(&mut drafts).for_each(|(index, draft)| draft.link.slot = index);
        let mut slot_of_draft = vec![None; drafts.len()];
        drafts.retain(|draft| draft.link.position > 0);
        drafts.sort_unstable_by_key(|draft| (draft.link.recording, draft.link.slot));
        // One that began again after its end is a repeat.
        drafts.dedup_by_key(|draft| draft.link.recording);
        let mut calls: Vec<_> = drafts.iter().map(|draft| draft.calls).collect();
        let mut all: Vec<_> = drafts.into_iter().map(|draft| draft.link).collect();

        let index_of = |all: &[Link], id| all.binary_search_by_key(&id, |link| link.recording).ok();
        for index in 0..all.len() {
            let parent = all[index].parent;
            all[index].root = index_of(&all, parent).map_or(parent, |parent| all[parent].root);
        }
        for index in (0..all.len()).rev() {
            index_of(&all, all[index].parent)
                .into_iter()
                .for_each(|parent| calls[parent] = calls[parent].saturating_add(calls[index]));
        }

        let mut slots: Vec<_> = (0..all.len() as u32).collect();
        slots.sort_by_key(|&index| (all[index as usize].parent, all[index as usize].position));
        let mut calls_before = vec![0u64];
        for (slot, &index) in (0..).zip(&slots) {
            slot_of_draft[std::mem::replace(&mut all[index as usize].slot, slot) as usize] = Some(slot);
            calls_before.push(calls_before[slot as usize].wrapping_add(calls[index as usize]));
        }
        runs.retain_mut(|run| slot_of_draft[run.0 as usize].map(|slot| run.0 = slot).is_some());
        runs.sort_by_key(|run| run.0);
        Links { all, slots, calls_before, runs, ties: Vec::new() }
    }
}
