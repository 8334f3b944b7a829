//! A write to a field that falls between the start of a call on another thread and that call's own write to it.
//!
//! A `synchronized` method has its lock before it is seen to start, so two of those never meet. `guards` looks for other
//! ways in which a method orders its write.

use std::io;

use calltape_format::event::Kind;
use calltape_format::value::{Reference, Scalar, Value};
use calltape_format::{CallId, SiteId, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::{Case, FindingKind, Found};
use super::guards::{Exposure, exposure};
use crate::Reader;
use crate::render::Renderer;
use crate::text::{printable, simple_name};
use crate::tree::definitions::{method, site};
use crate::tree::events::At;
use crate::tree::scan::{Thrown, Track, Visitor};
use crate::tree::selection::Scope;

/// A scan does not play threads in the order of time, so this many writes are compared at once.
const HELD_WRITES: usize = 100_000;
/// Of one field. Each takes a look at its calls' ancestors.
const MAX_CHECKS: u32 = 1000;

struct Write {
    /// The field's number, and the object's type and identity.
    target: (u32, u32, u32),
    time_ns: u64,
    call_start_ns: u64,
    call: CallId,
    thread: i64,
    site: SiteId,
    exposure: Exposure,
}

pub(super) struct Races<'a> {
    reader: &'a Reader,
    scope: &'a Scope,
    /// By the writing method and the site: the field's number, unless the write is guarded.
    unguarded: FxHashMap<(u32, SiteId), Option<(u32, Exposure)>>,
    fields: FxHashMap<(&'a str, &'a str), u32>,
    writes: Vec<Write>,
    checks: FxHashMap<u32, u32>,
    found: io::Result<Found>,
}

impl<'a> Races<'a> {
    pub fn new(reader: &'a Reader, scope: &'a Scope) -> Self {
        let (unguarded, fields, writes, checks) = Default::default();
        Races { reader, scope, unguarded, fields, writes, checks, found: Ok(Found::default()) }
    }

    pub fn finish(mut self, found: &mut Found) -> io::Result<()> {
        self.compare()?;
        self.found.map(|own| found.append(own))
    }

    fn field_unless_guarded(&mut self, writer: u32, id: SiteId) -> Option<(u32, Exposure)> {
        let definitions = self.reader.definitions();
        let (writer, site) = (method(definitions, writer), site(definitions, id).0);
        let flow = writer.flow().filter(|_| !writer.name.starts_with('<') && !writer.is_suspend)?;
        let (exposure, next) = (exposure(&flow, &site.field_name, definitions)?, self.fields.len() as u32);
        Some((*self.fields.entry((&site.field_class, &site.field_name)).or_insert(next), exposure))
    }

    fn compare(&mut self) -> io::Result<()> {
        let mut writes = std::mem::take(&mut self.writes);
        writes.sort_unstable_by_key(|write| (write.target, write.time_ns));
        let mut writers = FxHashSet::default();
        for [first, second] in writes.windows(2).filter_map(|pair| <&[Write; 2]>::try_from(pair).ok()) {
            writers.insert((first.target, first.call));
            let is_exposed = match second.exposure {
                Exposure::Whole => second.call_start_ns < first.time_ns,
                Exposure::Repeated => writers.contains(&(second.target, second.call)),
            };
            let meet = first.target == second.target && first.thread != second.thread && is_exposed;
            let checks = self.checks.entry(first.target.0).or_default();
            if !meet || *checks == MAX_CHECKS {
                continue;
            }
            *checks += 1;
            // A call that has handed the other off has most likely waited for it.
            let is_handed_off =
                self.reader.ancestors(&self.reader.seen(first.call)?)?.iter().any(|it| it.id == second.call);
            let case = (!is_handed_off).then(|| self.case(first, second));
            self.found.iter_mut().zip(case).for_each(|(found, case)| found.add(case));
        }
        Ok(())
    }

    fn case(&self, first: &Write, second: &Write) -> Case {
        let (definitions, (_, class, identity)) = (self.reader.definitions(), first.target);
        let site = site(definitions, first.site).0;
        let subject = format!("{}.{}", simple_name(&site.field_class), printable(&site.field_name));
        let object = Value::Scalar(Scalar::Reference(Reference { type_id: TypeId(class), identity }));
        let owner = if identity == 0 { simple_name(&site.field_class) } else { Renderer(definitions).name(&object) };
        Case {
            kind: FindingKind::Race,
            text: format!("calls on two threads overlap, and both write {owner}.{}", printable(&site.field_name)),
            subject,
            calls: vec![first.call, second.call],
            period_ns: Some([first.time_ns, second.time_ns]),
            size: 0,
        }
    }
}

impl Visitor for Races<'_> {
    fn mark(&mut self, track: &mut Track, at: At<'_>, _: Option<&Thrown>) {
        if at.event.code.kind() != Kind::Write
            || track.is_outside_calls()
            || !track.is_in_scope(self.scope)
            || !self.scope.has_times(at.event.time_ns, 0)
        {
            return;
        }
        let (writer, site) = (track.top().method, SiteId(at.event.subject));
        let field =
            self.unguarded.get(&(writer, site)).copied().unwrap_or_else(|| self.field_unless_guarded(writer, site));
        self.unguarded.insert((writer, site), field);
        let Some((field, exposure)) = field else { return };
        let target = match at.events.first_reference(at.event) {
            Some(object) if object.identity != 0 => (field, object.type_id.0, object.identity),
            None if at.values().next() == Some(Value::Scalar(Scalar::Null)) => (field, 0, 0),
            _ => return,
        };
        let (call_start_ns, call, thread) = (track.top().start_ns, track.id(), track.thread.id);
        self.writes.push(Write { target, time_ns: at.event.time_ns, call_start_ns, call, thread, site, exposure });
        if self.writes.len() == HELD_WRITES
            && let Err(error) = self.compare()
        {
            self.found = Err(error);
        }
    }
}
