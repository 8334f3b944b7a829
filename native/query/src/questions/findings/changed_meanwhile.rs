//! A `ConcurrentModificationException`, with the call on another thread that changed a collection meanwhile.
//!
//! The JDK's collections are not woven. So that call is one that ran at the same time, and whose code adds to or removes from
//! a collection that the other one uses without changing it.

use std::collections::BTreeSet;
use std::io;

use calltape_format::CallId;
use calltape_format::definition::{Instruction, Method, Operation};
use calltape_format::value::Value;
use rustc_hash::FxHashSet;

use super::finding::{Case, FindingKind, Found};
use crate::render::{Renderer, method_name};
use crate::tree::calls::OwnEvent;
use crate::tree::definitions::landmark::is_own;
use crate::tree::definitions::{MethodTable, method};
use crate::tree::scan::{Exit, Thrown, Track, Visitor, scan};
use crate::tree::selection::Scope;
use crate::{Call, Filter, Outcome, Reader};

const EXCEPTION: &str = "java.util.ConcurrentModificationException";
const CHANGES: [&str; 11] =
    ["add", "put", "remove", "clear", "retain", "offer", "poll", "push", "pop", "compute", "merge"];
const MAX_ROOTS: usize = 10_000;
const MAX_THROWS: usize = 200;
const MAX_COLLECTIONS: usize = 100;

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
    /// The roots that have work on another thread than that, unless they are too many or some were not played.
    elsewhere: Option<BTreeSet<CallId>>,
}

impl<'a> ChangedMeanwhile<'a> {
    pub fn new(reader: &'a Reader, scope: &'a Scope) -> Self {
        ChangedMeanwhile {
            reader,
            scope,
            victims: Vec::new(),
            first_thread: None,
            elsewhere: (!scope.is_narrow()).then(BTreeSet::new),
        }
    }

    pub fn see_thread(&mut self, track: &Track) {
        if *self.first_thread.get_or_insert(track.thread.id) != track.thread.id {
            self.elsewhere.take_if(|roots| roots.len() == MAX_ROOTS);
            let root = CallId { recording: self.scope.links.root_of(track.recording), number: 1 };
            self.elsewhere.iter_mut().for_each(|roots| _ = roots.insert(root));
        }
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
        let labelled = self.elsewhere.filter(|_| self.victims.iter().all(|it| Some(it.thread) == self.first_thread));
        if self.victims.is_empty() || labelled.as_ref().is_some_and(BTreeSet::is_empty) {
            return Ok(());
        }
        let (reader, definitions) = (self.reader, self.reader.definitions());
        let open = |victim: Victim| {
            let call = reader.seen(victim.call)?;
            Ok(Inquiry { objects: read_by(&call, reader)?, call, victim, culprit: None })
        };
        let inquiries = self.victims.into_iter().map(open).collect::<io::Result<_>>()?;
        let mut search = Search { reader, may_change: MethodTable::new(definitions, may_change), inquiries };
        scan(reader, &Scope::new(reader, &Filter { labelled, ..Filter::default() })?, None, &mut search)?;
        for Inquiry { call, culprit, .. } in search.inquiries {
            let Some((_, culprit)) = culprit else { continue };
            let subject = method_name(call.method(definitions), definitions);
            let text = format!(
                "{subject} met a ConcurrentModificationException while another thread ran a call that can change its collection"
            );
            let (kind, calls) = (FindingKind::ConcurrentModification, vec![call.id, culprit]);
            found.add(Case { kind, subject, text, calls, period_ns: None, size: 0 });
        }
        Ok(())
    }
}

/// How a call has come by a collection.
#[derive(PartialEq, Eq, Hash)]
enum Collection {
    Object(u32, u32),
    /// The identity of its owner, which is 0 for a static field; and its class and name.
    Field(u32, String, String),
}

fn is_change(name: &str) -> bool {
    CHANGES.iter().any(|verb| name.starts_with(verb))
}

fn may_change(method: &Method) -> bool {
    method.flow().map_or_else(|| is_change(&method.name), |flow| flow.members.iter().any(|it| is_change(&it.name)))
}

/// A concurrent collection never throws that exception.
fn object(value: &Value, reader: &Reader) -> Option<Collection> {
    let is_concurrent = Renderer(reader.definitions()).type_name(value).starts_with("java.util.concurrent.");
    value
        .reference()
        .filter(|it| it.identity != 0 && !is_concurrent)
        .map(|it| Collection::Object(it.type_id.0, it.identity))
}

/// Those of its receiver's fields, static fields and arguments on which a call's code calls a method that `is_meant`.
fn collections_of(call: &Call, is_meant: fn(&str) -> bool, reader: &Reader) -> FxHashSet<Collection> {
    let (method, (receiver, arguments)) = (call.method(reader.definitions()), call.inputs(reader.definitions()));
    let Some(flow) = method.flow() else { return receiver.iter().filter_map(|it| object(it, reader)).collect() };
    let source = |it: &Instruction| flow.instructions.get(*it.operands.first()?.sources.first()? as usize);
    let is_use = |it: &&Instruction| {
        it.operation() == Operation::Call
            && it.has_receiver()
            && flow.member_of(it).is_some_and(|it| is_meant(&it.name))
    };
    let collection = |used: &Instruction| match used.operation() {
        Operation::Load => {
            let name = &flow.variable_of(used)?.name;
            object(&arguments.iter().find(|it| it.name == Some(name))?.value, reader)
        }
        Operation::GetField => {
            let (field, is_static) = (flow.member_of(used)?, used.operands.is_empty());
            let is_own = source(used).is_some_and(|it| it.operation() == Operation::Load && it.slot == 0);
            let owner = receiver.as_ref().filter(|_| is_own);
            match owner.and_then(|owner| Renderer(reader.definitions()).field(owner, &field.name)) {
                Some(value) => object(value, reader),
                None if is_static => Some(Collection::Field(0, field.class.clone(), field.name.clone())),
                None => Some(Collection::Field(owner?.reference()?.identity, field.class.clone(), field.name.clone())),
            }
        }
        _ => None,
    };
    flow.instructions.iter().filter(is_use).filter_map(|it| collection(source(it)?)).collect()
}

/// What it uses and does not change, with what its callees have given it.
fn read_by(call: &Call, reader: &Reader) -> io::Result<FxHashSet<Collection>> {
    let mut read = collections_of(call, |_| true, reader);
    reader.each_own_event(call, |event| {
        if let OwnEvent::Callee(callee) = event
            && let Outcome::Returned(Some(result)) = callee.outcome()
        {
            read.extend(object(&result, reader));
        }
        read.len() < MAX_COLLECTIONS
    })?;
    let changed = collections_of(call, is_change, reader);
    read.retain(|it| !changed.contains(it));
    Ok(read)
}

struct Inquiry {
    victim: Victim,
    call: Call,
    objects: FxHashSet<Collection>,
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
        let (id, start_ns) = (track.top().method, track.top().start_ns);
        for Inquiry { victim, call, objects, culprit } in self.inquiries.iter_mut().filter(|_| self.may_change.get(id))
        {
            let overlaps = start_ns < victim.end_ns && call.start_ns < start_ns + exit.duration_ns;
            if !overlaps || track.thread.id == victim.thread || culprit.is_some_and(|(since_ns, _)| since_ns > start_ns)
            {
                continue;
            }
            let changes_it = |it: Call| !objects.is_disjoint(&collections_of(&it, is_change, self.reader));
            if self.reader.seen(track.id()).is_ok_and(changes_it) {
                *culprit = Some((start_ns, track.id()));
            }
        }
    }
}
