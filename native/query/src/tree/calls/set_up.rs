//! The set-up within a test: static initialisers, and the start of a framework's context. It stays where it ran, but is
//! charged to none of the calls around it. One that did not return is part of the test's story, and is not set apart.

use std::io;
use std::rc::Rc;

use calltape_format::definition::{Span, SpanKind};
use calltape_format::event::Kind;
use calltape_format::{CallId, RecordingId};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use ts_rs::TS;

use super::set_up_index::{Outermost, is_within, places_above};
use crate::text::is_zero;
use crate::tree::definitions::MethodTable;
use crate::{Call, Reader};

/// What a call is charged.
#[derive(Clone, Copy, Default, Serialize, TS)]
pub struct Weight {
    pub duration_ns: u64,
    pub calls: u64,
    /// What lies under it besides.
    #[serde(skip_serializing_if = "is_zero")]
    #[ts(as = "Option<_>", optional)]
    pub set_up_ns: u64,
    #[serde(skip_serializing_if = "is_zero")]
    #[ts(as = "Option<_>", optional)]
    pub set_up_calls: u64,
    /// It is set-up itself, or lies under some.
    #[serde(rename = "set_up", skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub is_set_up: bool,
    /// It was past the budget, so it has lasted longer and may have made more calls.
    #[serde(rename = "late", skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub is_late: bool,
}

/// Those of all tests, for a scan.
pub(crate) struct SetUps {
    methods: MethodTable<bool>,
    calls: FxHashSet<CallId>,
}

impl SetUps {
    pub fn of(reader: &Reader, is_wanted: impl Fn(RecordingId) -> bool) -> io::Result<Option<Self>> {
        let (mut methods, mut calls) = (FxHashSet::default(), FxHashSet::default());
        for &test in reader.marked_by_test()?.keys().filter(|test| is_wanted(**test)) {
            for set_up in reader.set_ups_around(test)?.iter() {
                methods.insert(set_up.method);
                calls.insert(set_up.id);
            }
        }
        let methods = MethodTable::new(reader.definitions(), |method| methods.contains(&method.id));
        Ok((!calls.is_empty()).then_some(SetUps { methods, calls }))
    }

    #[inline]
    pub fn has(&self, method: u32, call: CallId) -> bool {
        self.methods.get(method) && self.calls.contains(&call)
    }
}

impl Reader {
    pub fn weight(&self, call: &Call) -> io::Result<Weight> {
        let mut weight =
            Weight { duration_ns: call.duration_ns, calls: call.calls, is_late: call.is_late(), ..Weight::default() };
        if self.definitions().set_ups.is_empty() {
            return Ok(weight);
        }
        let (all, links) = (self.set_ups_around(call.id.recording)?, self.links()?);
        weight.is_set_up = is_within(&all, call.id, links);
        let after = |number| all.partition_point(|it| it.id <= CallId { number, ..call.id });
        for set_up in &all[after(call.id.number)..after(call.last_number)] {
            weight.set_up_ns += set_up.duration_ns;
            weight.set_up_calls += set_up.calls;
        }
        // The time of work that was handed off is no part of a duration in any case.
        let hangs_under = |(parent, slot)| parent == call.id.recording && call.slots.contains(&slot);
        let in_branches = all[after(u64::MAX)..].iter().take_while(|_| call.has_links());
        let in_branches = in_branches.filter(|it| places_above(it.id.recording, links).any(hangs_under));
        weight.set_up_calls += in_branches.map(|it| it.calls).sum::<u64>();
        weight.duration_ns = weight.duration_ns.saturating_sub(weight.set_up_ns);
        weight.calls = weight.calls.saturating_sub(weight.set_up_calls);
        Ok(weight)
    }

    /// Whether it is set-up that lies under no other.
    pub(crate) fn is_set_up(&self, call: CallId) -> io::Result<bool> {
        Ok(self.definitions().set_ups.contains_key(&call)
            && self.set_ups_around(call.recording)?.binary_search_by_key(&call, |it| it.id).is_ok())
    }

    /// The recordings of what has run for this test's whole class before it.
    pub fn class_set_ups<'a>(&'a self, test: &'a Span) -> impl Iterator<Item = CallId> {
        self.definitions().spans.values().filter(|it| it.may_set_up(test)).map(Span::call_id)
    }

    fn marked_by_test(&self) -> io::Result<&FxHashMap<RecordingId, Vec<CallId>>> {
        let (definitions, links) = (self.definitions(), self.links()?);
        Ok(self.set_ups.marked_by_test.get_or_init(|| {
            let mut marked = FxHashMap::<_, Vec<_>>::default();
            for &call in definitions.set_ups.keys() {
                let root = CallId { recording: links.root_of(call.recording), number: 1 };
                if definitions.spans.get(&root).is_some_and(|span| span.kind() == SpanKind::Test) {
                    marked.entry(root.recording).or_default().push(call);
                }
            }
            marked
        }))
    }

    /// Those of the test that the recording is a part of, by rising id. So each comes after what it hangs under.
    fn set_ups_around(&self, recording: RecordingId) -> io::Result<Rc<[Outermost]>> {
        let links = self.links()?;
        let test = links.root_of(recording);
        if let Some((_, all)) = self.set_ups.latest.borrow().as_ref().filter(|(latest, _)| *latest == test) {
            return Ok(Rc::clone(all));
        }
        let mut all = Vec::new();
        for &id in self.marked_by_test()?.get(&test).into_iter().flatten() {
            let Some(recording) = self.recording(id.recording)?.filter(|_| !is_within(&all, id, links)) else {
                continue;
            };
            let call = self.call(&recording, id.number)?.filter(|call| call.exit_kind() == Some(Kind::Return));
            all.extend(call.map(|Call { last_number, slots, calls, duration_ns, entry, .. }| Outermost {
                id,
                method: entry.event().subject,
                last_number,
                slots,
                calls,
                duration_ns,
            }));
        }
        Ok(Rc::clone(&self.set_ups.latest.borrow_mut().insert((test, all.into())).1))
    }
}
