//! What a filter comes to on one tape.

use std::collections::BTreeSet;
use std::io;
use std::ops::RangeInclusive;
use std::sync::Arc;

use calltape_format::definition::{Definitions, Span, SpanOutcome};
use calltape_format::{CallId, RecordingId};
use calltape_options::MemberPattern;
use fixedbitset::FixedBitSet;

use super::{Fit, Methods};
use crate::tree::calls::SetUps;
use crate::tree::definitions::MethodTable;
use crate::tree::definitions::landmark::{event_roots, is_own};
use crate::tree::links::{Link, Links};
use crate::{Call, Filter, Moment, Outcome, Reader, Thread, served, span};

pub(crate) struct Scope {
    pub filter: Filter,
    pub links: Arc<Links>,
    /// The calls that everything has to lie under, if the filter names any.
    pub tops: Option<BTreeSet<CallId>>,
    pub named: Methods,
    pub times: RangeInclusive<u64>,
    pub wall_offset_ns: i64,
    /// Only on a tape with links.
    pub own: Option<MethodTable<bool>>,
    pub event_roots: Vec<u32>,
    /// A recording that begins on an unwanted thread may have calls on a wanted one in or under it.
    pub has_moving_work: bool,
    /// For a question about costs: the calls whose time is not charged to those around them.
    pub set_ups: Option<SetUps>,
    /// They are no part of the trees that the filter names.
    pub leaves_set_up_out: bool,
    /// The recordings that have a top in or under them.
    roots_of_tops: Option<BTreeSet<RecordingId>>,
    /// The recordings that have one of the filter's recordings under them.
    roots_of_recordings: BTreeSet<RecordingId>,
    /// For each slot, if the filter names recordings: the link is one of them, or under one.
    links_in_recordings: FixedBitSet,
    /// The slots of the links that have work in the filter's times in or under them, if it has times.
    timely_links: FixedBitSet,
}

impl Scope {
    pub fn new(reader: &Reader, filter: &Filter) -> io::Result<Self> {
        let (definitions, links) = (reader.definitions(), Arc::clone(reader.links()?));
        let first_chunk = reader.tape.event_chunks().next().map(|chunk| reader.tape.directory(chunk)).transpose()?;
        let wall_offset_ns =
            first_chunk.map_or(definitions.process.started_unix_ns, |directory| directory.wall_offset_ns);
        let on_tape = |moment: Option<Moment>| moment.map(|moment| moment.on_tape(wall_offset_ns));
        let mut tops = labelled_tops(reader, filter)?;
        if let Some(call) = filter.call {
            let root = links.root_of(call.recording);
            let is_among = |tops: &BTreeSet<CallId>| tops.iter().any(|top| links.root_of(top.recording) == root);
            tops = Some(tops.as_ref().is_none_or(is_among).then_some(call).into_iter().collect());
        }
        if let Some(tops) = &mut tops {
            tops.retain(|_| !filter.is_served_only);
            tops.extend(filter.served.iter().map(|&recording| CallId { recording, number: 1 }));
        }
        let named = Methods::new(definitions, filter.method.as_ref().map_or(&[][..], MemberPattern::items));
        let mut scope = Scope {
            filter: filter.clone(),
            roots_of_tops: tops.as_ref().map(|tops| tops.iter().map(|top| links.root_of(top.recording)).collect()),
            tops,
            wall_offset_ns,
            named,
            times: on_tape(filter.from).unwrap_or(0)..=on_tape(filter.to).unwrap_or(u64::MAX),
            own: (!links.is_empty()).then(|| MethodTable::new(definitions, is_own)),
            event_roots: event_roots(definitions),
            has_moving_work: !links.is_empty() || reader.has_coroutines(),
            set_ups: None,
            leaves_set_up_out: false,
            roots_of_recordings: BTreeSet::new(),
            links_in_recordings: FixedBitSet::new(),
            timely_links: FixedBitSet::new(),
            links: Arc::clone(&links),
        };
        if !filter.recordings.is_empty() {
            scope.links_in_recordings = links.mark_downwards(|recording| scope.names(recording));
            scope.roots_of_recordings = scope.named_links().map(|link| links.root_of(link.recording)).collect();
        }
        if filter.has_times() {
            scope.timely_links =
                links.mark_upwards(|it| scope.has_times(it.start_ns, it.end_ns.saturating_sub(it.start_ns)));
        }
        Ok(scope)
    }

    pub fn with_set_up_apart(mut self, reader: &Reader) -> io::Result<Self> {
        self.set_ups = SetUps::of(reader, |test| self.touches(test))?;
        Ok(self)
    }

    /// A profile of named tests or calls has only what is charged to them. That of a whole tape has all.
    pub fn of_profile(reader: &Reader, filter: &Filter) -> io::Result<Self> {
        let scope = Scope::new(reader, filter)?.with_set_up_apart(reader)?;
        Ok(Scope { leaves_set_up_out: scope.tops.is_some(), ..scope })
    }

    fn names(&self, recording: RecordingId) -> bool {
        self.filter.recordings.iter().any(|range| range.contains(&recording.0))
            || self.filter.served.contains(&recording)
    }

    /// The linked recordings that the filter names, but for those under another that it names.
    pub fn named_links(&self) -> impl Iterator<Item = Link> {
        let links = (!self.filter.recordings.is_empty()).then(|| self.links.all()).into_iter().flatten();
        links.filter(|link| self.names(link.recording) && !self.has_recording(link.parent))
    }

    /// Whether it is one of the filter's recordings, or hangs under one.
    pub fn has_recording(&self, recording: RecordingId) -> bool {
        self.filter.recordings.is_empty()
            || self
                .links
                .of(recording)
                .map_or_else(|| self.names(recording), |it| self.links_in_recordings[it.slot as usize])
    }

    /// Whether any recording is left out as a whole.
    pub fn is_narrow(&self) -> bool {
        self.tops.is_some() || !self.filter.recordings.is_empty()
    }

    /// Whether anything that is wanted has the same root.
    pub fn touches(&self, recording: RecordingId) -> bool {
        !self.is_narrow() || {
            let root = self.links.root_of(recording);
            (self.has_recording(root) || self.roots_of_recordings.contains(&root))
                && self.roots_of_tops.as_ref().is_none_or(|roots| roots.contains(&root))
        }
    }

    pub fn has_thread(&self, thread: &Thread) -> bool {
        self.filter.thread.as_ref().is_none_or(|pattern| pattern.matches(&thread.label()))
    }

    /// If a call passes, so do its ancestors in its recording.
    #[inline]
    pub fn has_times(&self, start_ns: u64, duration_ns: u64) -> bool {
        duration_ns >= self.filter.min_duration_ns
            && start_ns <= *self.times.end()
            && start_ns.saturating_add(duration_ns) >= *self.times.start()
    }

    /// For counted calls, which began and ended somewhere within this period.
    #[inline]
    pub fn fit_of_times(&self, period_ns: &RangeInclusive<u64>) -> Fit {
        let (&start_ns, &end_ns) = (period_ns.start(), period_ns.end());
        match self.has_times(start_ns, end_ns.saturating_sub(start_ns)) {
            true if self.has_times(start_ns, 0) && self.has_times(end_ns, 0) => Fit::Yes,
            true => Fit::Maybe,
            false => Fit::No,
        }
    }

    /// Whether it passes the times, or work that was handed off under it does. If so, that holds for its ancestors.
    pub fn has_times_in_or_under(&self, call: &Call) -> bool {
        let slots = call.slots.start as usize..call.slots.end as usize;
        self.has_times(call.start_ns, call.duration_ns)
            || slots.end <= self.timely_links.len() && self.timely_links.contains_any_in_range(slots)
    }
}

pub(crate) fn calls_of(recording: RecordingId) -> RangeInclusive<CallId> {
    CallId { recording, number: 0 }..=CallId { recording, number: u64::MAX }
}

fn labelled_tops(reader: &Reader, filter: &Filter) -> io::Result<Option<BTreeSet<CallId>>> {
    let Definitions { spans, served, .. } = reader.definitions();
    if filter.labelled.is_some() || !filter.goes_by_labels() {
        return Ok(filter.labelled.clone());
    }
    let is_wanted = |span: &&Span| {
        filter.test.as_ref().is_none_or(|pattern| span::is_named_by(span, pattern))
            && (!filter.failed || span.outcome() == SpanOutcome::Failed)
    };
    let mut tops: BTreeSet<_> = spans.values().filter(is_wanted).map(Span::call_id).collect();
    if filter.test.is_none() && filter.failed {
        tops.extend(served.values().filter(|it| it.has_failed()).map(|it| CallId { recording: it.trunk(), number: 1 }));
        for recording in spans.is_empty().then(|| reader.recordings()).into_iter().flatten() {
            let root = reader.call(&recording?, 1)?;
            tops.extend(root.filter(|root| matches!(root.outcome(), Outcome::Threw(_))).map(|root| root.id));
        }
    }
    if !filter.names_requests() {
        return Ok(Some(tops));
    }
    let (links, mut requests) = (reader.links()?, BTreeSet::new());
    for request in served.values() {
        let (root, tree) = (CallId { recording: request.trunk(), number: 1 }, links.root_of(request.trunk()));
        let is_wanted = filter.request.as_ref().is_none_or(|pattern| served::is_named_by(request, pattern))
            && filter.status.as_ref().is_none_or(|statuses| statuses.contains(request.status))
            && match filter.test {
                Some(_) => tops.range(calls_of(tree)).next().is_some(),
                None => !filter.failed || tops.contains(&root),
            };
        requests.extend(is_wanted.then_some(root));
    }
    Ok(Some(requests))
}
