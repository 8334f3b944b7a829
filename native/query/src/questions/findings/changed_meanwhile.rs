//! A `ConcurrentModificationException`, with the call on another thread that changed a collection meanwhile.
//!
//! The JDK's collections are not woven. So that call is one that had an object in common with the one that threw, ran at the
//! same time, and has code that adds or removes.

use std::io;

use calltape_format::CallId;
use calltape_format::definition::{Method, Operation};
use calltape_format::value::{Reference, Shape, Value};
use rustc_hash::FxHashSet;

use super::finding::{Case, FindingKind, Found};
use crate::render::{Renderer, method_name};
use crate::tree::definitions::landmark::is_own;
use crate::tree::definitions::{MethodTable, method};
use crate::tree::scan::{Exit, Thrown, Track, Visitor, scan};
use crate::tree::selection::Scope;
use crate::{Call, Filter, Reader};

const EXCEPTION: &str = "java.util.ConcurrentModificationException";
const CHANGES: [&str; 11] =
    ["add", "put", "remove", "clear", "retain", "offer", "poll", "push", "pop", "compute", "merge"];
const MAX_THROWS: usize = 200;

/// The nearest own call around a throw, until then.
struct Victim {
    call: CallId,
    thread: i64,
    end_ns: u64,
}

pub(super) struct ChangedMeanwhile<'a> {
    reader: &'a Reader,
    scope: &'a Scope,
    victims: Vec<Victim>,
    first_thread: Option<i64>,
    has_two_threads: bool,
}

impl<'a> ChangedMeanwhile<'a> {
    pub fn new(reader: &'a Reader, scope: &'a Scope) -> Self {
        ChangedMeanwhile { reader, scope, victims: Vec::new(), first_thread: None, has_two_threads: scope.is_narrow() }
    }

    pub fn see_thread(&mut self, track: &Track) {
        self.has_two_threads |= *self.first_thread.get_or_insert(track.thread.id) != track.thread.id;
    }

    #[cold]
    pub fn see(&mut self, track: &Track, thrown: &Thrown) {
        let definitions = self.reader.definitions();
        let is_wanted = thrown.is_origin && self.victims.len() < MAX_THROWS && track.is_in_scope(self.scope);
        if is_wanted && Renderer(definitions).type_name(&thrown.exception) == EXCEPTION {
            let call = track.own_caller(|id| is_own(method(definitions, id))).map_or(track.id(), |(call, _)| call);
            self.victims.push(Victim { call, thread: track.thread.id, end_ns: track.time_ns() });
        }
    }

    pub fn finish(self, found: &mut Found) -> io::Result<()> {
        if self.victims.is_empty() || !self.has_two_threads {
            return Ok(());
        }
        let (reader, definitions) = (self.reader, self.reader.definitions());
        let open = |victim: Victim| {
            let call = reader.seen(victim.call)?;
            Ok(Inquiry { objects: objects_of(&call, reader), call, victim, culprit: None })
        };
        let inquiries = self.victims.into_iter().map(open).collect::<io::Result<_>>()?;
        let mut search = Search { reader, may_change: MethodTable::new(definitions, may_change), inquiries };
        scan(reader, &Scope::new(reader, &Filter::default())?, None, &mut search)?;
        for Inquiry { call, culprit, .. } in search.inquiries {
            let Some((_, culprit)) = culprit else { continue };
            let subject = method_name(call.method(definitions), definitions);
            let text = format!(
                "{subject} met a ConcurrentModificationException while another thread ran a call that adds or removes"
            );
            let (kind, calls) = (FindingKind::ConcurrentModification, vec![call.id, culprit]);
            found.add(Case { kind, subject, text, calls, period_ns: None, size: 0 });
        }
        Ok(())
    }
}

fn may_change(method: &Method) -> bool {
    let changes = |name: &str| CHANGES.iter().any(|verb| name.starts_with(verb));
    let Some(flow) = method.flow() else { return changes(&method.name) };
    let mut callees =
        flow.instructions.iter().filter(|it| it.operation() == Operation::Call).filter_map(|it| flow.member_of(it));
    callees.any(|callee| changes(&callee.name))
}

/// Its receiver, the collections among its arguments, and those in the fields of either.
fn objects_of(call: &Call, reader: &Reader) -> FxHashSet<(u32, u32)> {
    let (receiver, arguments) = call.inputs(reader.definitions());
    let inputs: Vec<_> = receiver.iter().chain(arguments.iter().map(|it| &it.value)).collect();
    let parts = inputs.iter().flat_map(|input| match input {
        Value::Object(object) if object.shape == Shape::FIELDS => &object.parts[..],
        _ => &[],
    });
    let is_collection =
        |it: &&Value| matches!(it, Value::Object(object) if matches!(object.shape, Shape::ITEMS | Shape::ENTRIES));
    let all = parts.chain(inputs.iter().copied()).filter(is_collection).chain(&receiver).filter_map(Value::reference);
    all.filter(|it| it.identity != 0).map(|Reference { type_id, identity }| (type_id.0, identity)).collect()
}

struct Inquiry {
    victim: Victim,
    call: Call,
    objects: FxHashSet<(u32, u32)>,
    /// The one that began last, with that time.
    culprit: Option<(u64, CallId)>,
}

struct Search<'a> {
    reader: &'a Reader,
    may_change: MethodTable<bool>,
    inquiries: Vec<Inquiry>,
}

impl Visitor for Search<'_> {
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        let (id, start_ns, definitions) = (track.top().method, track.top().start_ns, self.reader.definitions());
        for Inquiry { victim, call, objects, culprit } in self.inquiries.iter_mut().filter(|_| self.may_change.get(id))
        {
            let overlaps = start_ns < victim.end_ns && call.start_ns < start_ns + exit.duration_ns;
            if !overlaps || track.thread.id == victim.thread || culprit.is_some_and(|(since_ns, _)| since_ns > start_ns)
            {
                continue;
            }
            let (own, other) = (call.method(definitions), method(definitions, id));
            let shares_statics =
                own.is_static && other.is_static && own.class == other.class && !other.name.contains('$');
            let shares_object =
                || self.reader.seen(track.id()).is_ok_and(|it| !objects.is_disjoint(&objects_of(&it, self.reader)));
            if shares_statics || shares_object() {
                *culprit = Some((start_ns, track.id()));
            }
        }
    }
}
