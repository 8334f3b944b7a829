//! The recordings and tests of any number of tapes, sorted and filtered. A row is decoded only when it is shown.

use std::io;
use std::ops::Range;
use std::rc::Rc;

use calltape_format::CallId;
use calltape_format::definition::{Served, SpanKind, SpanOutcome};
use calltape_options::NamePattern;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::CallRow;
use crate::text::simple_name;
use crate::tree::definitions::MethodTable;
use crate::tree::selection::calls_of;
use crate::{Call, Outcome, Reader, Recording, served, span};

/// A listing keeps the first this many in its order, at 32 bytes each.
const MAX_ENTRIES: usize = 1_500_000;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    #[default]
    Oldest,
    Newest,
    Duration,
    Calls,
    /// Failed, then unfinished, then the rest.
    Outcome,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Only {
    #[default]
    All,
    Failed,
    Tests,
    /// With the containers that failed outside their tests.
    FailedTests,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    key: u64,
    /// As [`Listing::add`] was told.
    pub tape: usize,
    pub id: CallId,
}

pub struct Listing {
    order: Order,
    only: Only,
    /// For the method, the test, the request or the thread.
    name: Option<NamePattern>,
    entries: Vec<Entry>,
    /// Those that pass the filter.
    pub total: u64,
    /// Those that have been added.
    pub tapes: Vec<usize>,
}

#[derive(Serialize, TS)]
pub struct ListRow {
    call: CallRow,
    thread: String,
    /// For a test: the simple name of its class, which its label begins with.
    test_class: Option<String>,
    /// It is a test or block that began within a recording.
    is_inner: bool,
}

impl Listing {
    pub fn new(order: Order, only: Only, name: Option<NamePattern>) -> Self {
        Listing { order, only, name, entries: Vec::new(), total: 0, tapes: Vec::new() }
    }

    /// Takes each recording, and each test or block that began within one.
    pub fn add(&mut self, tape: usize, reader: &Reader) -> io::Result<()> {
        self.tapes.push(tape);
        let named = MethodTable::new(reader.definitions(), |method| {
            self.name.as_ref().is_none_or(|name| name.matches(&format!("{}.{}", method.class, method.name)))
        });
        for recording in reader.recordings() {
            let recording = recording?;
            let inner = reader.definitions().spans.range(calls_of(recording.id)).map(|(id, _)| id.number);
            for number in std::iter::once(1).chain(inner.filter(|&number| number > 1)) {
                if let Some(key) = self.key(reader, &recording, number, &named)? {
                    self.entries.push(Entry { key, tape, id: CallId { recording: recording.id, number } });
                    self.total += 1;
                }
            }
            if self.entries.len() > MAX_ENTRIES + MAX_ENTRIES / 4 {
                self.entries.select_nth_unstable(MAX_ENTRIES);
                self.entries.truncate(MAX_ENTRIES);
            }
        }
        self.entries.sort_unstable();
        self.entries.truncate(MAX_ENTRIES);
        Ok(())
    }

    pub fn listed(&self) -> usize {
        self.entries.len()
    }

    pub fn entries(&self, range: Range<usize>) -> &[Entry] {
        &self.entries[range.start.min(self.listed())..range.end.min(self.listed())]
    }

    /// Of a call, or else of its recording.
    pub fn position_of(&self, tape: usize, id: CallId) -> Option<usize> {
        let find = |id| self.entries.iter().position(|entry| (entry.tape, entry.id) == (tape, id));
        find(id).or_else(|| find(CallId { number: 1, ..id }))
    }

    /// Nothing for one that the filter leaves out.
    fn key(
        &self,
        reader: &Reader,
        recording: &Rc<Recording>,
        number: u64,
        named: &MethodTable<bool>,
    ) -> io::Result<Option<u64>> {
        let span = reader.definitions().spans.get(&CallId { recording: recording.id, number });
        let request = served::by(reader.definitions(), CallId { recording: recording.id, number });
        // All else is in the directories.
        let needs_call = number > 1 || self.name.is_some() || self.only == Only::Failed || self.order == Order::Outcome;
        let call = if needs_call { reader.call(recording, number)? } else { None };
        let fate = || match (span.map(|span| span.outcome()), call.as_ref().map(Call::outcome)) {
            (Some(SpanOutcome::Failed), _) | (None, Some(Outcome::Threw(_))) => 0,
            _ if request.is_some_and(Served::has_failed) => 0,
            _ if request.is_some_and(|it| it.status == 0) => 1,
            (Some(SpanOutcome::Passed), _) | (None, Some(Outcome::Returned(_))) => 2,
            _ => 1,
        };
        let is_of_kind = match self.only {
            Only::All => true,
            Only::Failed => fate() == 0,
            Only::FailedTests => span.is_some_and(|span| span.kind() != SpanKind::Block) && fate() == 0,
            Only::Tests => span.is_some_and(|span| span.kind() == SpanKind::Test),
        };
        let is_named = match (&self.name, span) {
            (None, _) => true,
            (Some(name), Some(span)) if span::is_named_by(span, name) => true,
            (Some(name), _) if request.is_some_and(|it| name.matches(&served::text(it))) => true,
            (Some(_), None) if call.as_ref().is_some_and(|call| named.get(call.entry.event().subject)) => true,
            (Some(name), _) => name.matches(&reader.origin(recording)?.thread.to_string()),
        };
        let whole_ns = recording.last().end_ns.saturating_sub(recording.start_ns());
        let weight = call.as_ref().map(|call| reader.weight(call)).transpose()?;
        let process = &reader.definitions().process;
        let start_ns = call.as_ref().map_or(recording.start_ns(), |call| call.start_ns);
        let unix_ns =
            process.started_unix_ns.unsigned_abs().saturating_add(if process.untimed { self.total } else { start_ns });
        Ok((is_of_kind && is_named).then(|| match self.order {
            Order::Oldest => unix_ns,
            Order::Newest => !unix_ns,
            Order::Duration => !weight.map_or(whole_ns, |it| it.duration_ns),
            Order::Calls => !weight.map_or(recording.calls(), |it| it.calls),
            Order::Outcome => fate() << 62 | unix_ns >> 2,
        }))
    }
}

impl ListRow {
    /// It is fastest for rising ids.
    pub fn of(reader: &Reader, id: CallId) -> io::Result<Self> {
        let (call, is_inner) = (super::call(reader, id)?, id.number > 1);
        let test = call.span(reader.definitions()).filter(|it| it.kind() == SpanKind::Test && !it.class.is_empty());
        Ok(ListRow {
            call: CallRow::of(reader, &call, None)?,
            thread: reader.thread_of(&call)?.to_string(),
            test_class: test.map(|test| simple_name(&test.class)),
            is_inner,
        })
    }
}
