//! Finds the write that a read of a field has seen, on any thread and in any test.

use std::io;
use std::rc::Rc;

use calltape_format::chunk::Counted;
use calltape_format::definition::{Operation, Site};
use calltape_format::event::Kind;
use calltape_format::value::{Scalar, Value};
use calltape_format::{CallId, SiteId};
use rustc_hash::FxHashSet;

use super::trail::{FieldRead, Lead, LinkKind, Tracer, are_same};
use crate::gaps::{Needs, survey};
use crate::questions::lines::Path;
use crate::questions::lines::path::{Moment, Ran};
use crate::render::{self, Detail, Renderer};
use crate::text::simple_name;
use crate::tree::definitions::{Inheritance, site};
use crate::tree::events::At;
use crate::tree::scan::{Thrown, Track, Visitor};
use crate::tree::selection::Scope;
use crate::{Call, Filter};

pub(super) struct FoundWrite {
    call: CallId,
    site: SiteId,
    object: Value,
    value: Value,
    moment: Moment,
}

#[derive(Default)]
pub(super) struct Search {
    pub latest: Option<FoundWrite>,
    /// Until when writes to that field of any object were only counted.
    counted_until_ns: Option<u64>,
}

struct Finder<'a> {
    read: &'a FieldRead,
    /// What it has got, if that is known.
    seen: Option<&'a Value>,
    sites: FxHashSet<u32>,
    search: Search,
}

impl Visitor for Finder<'_> {
    fn mark(&mut self, track: &mut Track, at: At<'_>, _: Option<&Thrown>) {
        let (read, event) = (self.read, at.event);
        if event.code.kind() != Kind::Write || !self.sites.contains(&event.subject) || track.frames.is_empty() {
            return;
        }
        let moment = Moment { event: track.events() - 1, ns: event.time_ns };
        let is_before = match track.recording == read.call.id.recording {
            true => moment.event < read.until.event && !read.later_writes.contains(&moment.event),
            false => moment.ns <= read.until.ns,
        };
        let is_certain = is_ordered(read, track.id(), moment);
        let is_later = self.search.latest.as_ref().is_none_or(|latest| latest.moment.ns <= moment.ns);
        let mut values = at.values();
        if is_before
            && is_later
            && let Some(object) = values.next().filter(|object| object.reference() == read.object.reference())
            && let Some(value) = values.next()
            // Another thread may have written just after the read.
            && (is_certain || self.seen.and_then(|seen| are_same(seen, &value)) != Some(false))
        {
            self.search.latest =
                Some(FoundWrite { call: track.id(), site: SiteId(event.subject), object, value, moment });
        }
    }

    fn counted(&mut self, track: &mut Track, at: At<'_>, of: Counted) {
        let period = track.counting_period_ns();
        if of == Counted::Writes
            && *period.start() <= self.read.until.ns
            && at.counts().any(|(site, _)| self.sites.contains(&site))
        {
            self.search.counted_until_ns = self.search.counted_until_ns.max(Some(*period.end()));
        }
    }
}

impl Search {
    /// Nothing if the order of that write and the read is not certain.
    pub fn value_for(self, read: &FieldRead) -> Option<Value> {
        self.latest.filter(|write| is_ordered(read, write.call, write.moment)).map(|write| write.value)
    }

    /// Whether a write that has no event may be the one.
    pub fn may_be_counted(&self) -> bool {
        self.counted_until_ns.is_some_and(|until| self.latest.as_ref().is_none_or(|write| write.moment.ns < until))
    }
}

impl Tracer<'_> {
    /// For a run that gets a field of this object.
    pub fn read_at(path: &Path, ran: usize, object: Value) -> Option<FieldRead> {
        let (field, run) = (path.member(ran)?, &path.ran[ran]);
        Some(FieldRead {
            call: path.call.clone(),
            line: path.line(ran),
            at: Some(ran),
            object,
            class: field.class.clone(),
            name: field.name.clone(),
            since_ns: run.since_ns,
            until: run.until,
            later_writes: path.ran[ran..].iter().flat_map(|it| &it.writes).map(|write| write.event).collect(),
        })
    }

    /// If the receiver has such a field.
    pub fn read_on_entry(&self, call: &Call, receiver: &Value, name: &str) -> Option<FieldRead> {
        let class = Renderer(self.reader.definitions()).definition(receiver.reference()?)?;
        class.field_names.iter().any(|field| field == name).then(|| FieldRead {
            call: call.clone(),
            line: 0,
            at: None,
            object: receiver.clone(),
            class: class.name.clone(),
            name: name.to_owned(),
            since_ns: call.start_ns,
            until: Moment { event: call.entry.number(&call.recording), ns: call.start_ns },
            later_writes: Vec::new(),
        })
    }

    /// As the object was recorded, which may have been before the read.
    pub fn field_in(&self, object: &Value, name: &str) -> Option<Value> {
        Renderer(self.reader.definitions()).field(object, name).cloned()
    }

    pub fn search(&mut self, read: &FieldRead, seen: Option<&Value>) -> io::Result<Search> {
        let (is_static, definitions) = (read.object.reference().is_none(), self.reader.definitions());
        let owner = read.object.reference().and_then(|it| Renderer(definitions).definition(it));
        let heir = owner.filter(|it| !it.superclasses.is_empty()).map(|it| (it, Inheritance::of(definitions)));
        let is_its = |site: &&Site| {
            site.field_name == read.name
                && (!is_static || site.field_class == read.class || site.heirs.contains(&read.class))
                && !heir.as_ref().is_some_and(|(owner, fields)| fields.is_another_field(site, owner, &read.class))
        };
        let sites: FxHashSet<_> = definitions.sites.values().filter(is_its).map(|it| it.id).collect();
        self.gaps.add_missing_writes(self.reader, |_, name| name == read.name);
        self.gaps.add_missing_identities(self.reader);
        self.gaps.add_missing_times(self.reader);
        let mut finder = Finder { read, seen, sites, search: Search::default() };
        if !finder.sites.is_empty() {
            let scope = Scope::new(self.reader, &Filter::default())?;
            self.gaps.merge(survey(self.reader, &scope, None, Needs::SUBTREES, &mut finder)?);
        }
        Ok(finder.search)
    }

    pub fn follow_field(&mut self, read: &FieldRead) -> io::Result<Option<Lead>> {
        let (search, definitions) = (self.search(read, self.value.clone().as_ref())?, self.reader.definitions());
        let owner =
            read.object.reference().map_or(simple_name(&read.class), |_| Renderer(definitions).name(&read.object));
        let (field, may_be_counted) = (format!("{owner}.{}", read.name), search.may_be_counted());
        let write = search.latest.filter(|write| self.is_it(&write.value) != Some(false));
        self.value = self.value.take().or_else(|| Some(write.as_ref().filter(|_| !may_be_counted)?.value.clone()));
        self.add(LinkKind::Read, (&read.call, read.line), format!("read {} from {field}", self.it())).at = read.at;
        let Some(write) = write else {
            let text = if may_be_counted {
                format!("the write to {field} may be one that was only counted; budget=none records them all")
            } else if self.value.as_ref().is_some_and(is_default) {
                format!("no recorded write gave {field} that value, which a field has until it is set")
            } else {
                format!(
                    "the write to {field} is not on the tape: it was not recorded, or lies in code whose writes are not"
                )
            };
            self.add(LinkKind::Unknown, (&read.call, read.line), text).at = read.at;
            return Ok(None);
        };
        let call = self.reader.seen(write.call)?;
        if may_be_counted {
            self.guess = Some("later writes to that field were only counted".to_owned());
        } else if !is_ordered(read, write.call, write.moment) {
            self.guess = Some("the order of this write and the read is not certain".to_owned());
        }
        let text = render::write(write.site, [&write.object, &write.value], definitions, Detail::Brief);
        self.value = Some(write.value);
        let path = self.path_of(&call)?;
        let has_it = |ran: &Ran| ran.writes.iter().any(|it| it.event == write.moment.event);
        let at = path.as_ref().ok().and_then(|path| path.ran.iter().position(has_it));
        self.add(LinkKind::Written, (&call, site(definitions, write.site).1.line), format!("written: {text}")).at = at;
        Ok(match path {
            Ok(path) => self.lead_of_write(&path, at),
            Err(reason) => self.guess_among_arguments(&call, &reason),
        })
    }

    fn lead_of_write(&mut self, path: &Rc<Path>, ran: Option<usize>) -> Option<Lead> {
        let Some(ran) = ran else {
            let reason = path.lack.unwrap_or("it lies in passes of a loop that were not kept");
            self.add(LinkKind::Unknown, (&path.call, 0), format!("the lines of that write are not known: {reason}"));
            return None;
        };
        // A setter of reflection or of a handle takes the value last, as a field's instruction does.
        let is_plain = path.operation(ran) == Some(Operation::PutField);
        self.guess = (!is_plain).then(|| "the write is taken to store the call's last argument".to_owned());
        let ran = if is_plain { ran } else { (0..=ran).rfind(|&it| path.operation(it) == Some(Operation::Call))? };
        Some(Lead::Operand(Rc::clone(path), ran, path.instruction(ran).operands.len().checked_sub(1)?))
    }
}

fn is_default(value: &Value) -> bool {
    use Scalar::{Boolean, Byte, Char, Double, Float, Int, Long, Null, Short};
    let defaults = [Null, Boolean(false), Byte(0), Short(0), Char(0), Int(0), Long(0), Float(0.0), Double(0.0)];
    matches!(value, Value::Scalar(scalar) if defaults.contains(scalar))
}

/// Whether the tape tells that a write, which came before the event after the read, came before the read too.
fn is_ordered(read: &FieldRead, writer: CallId, written: Moment) -> bool {
    writer.recording == read.call.id.recording || written.ns < read.since_ns
}
