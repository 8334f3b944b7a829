//! What a field held before a write: the latest that the tape has seen, in a write or in an argument of the writer.

use std::io;

use calltape_format::SiteId;
use calltape_format::chunk::Counted;
use calltape_format::definition::Definitions;
use calltape_format::event::Kind;
use calltape_format::value::{Scalar, Shape, Value};
use rustc_hash::FxHashMap;

use super::episodes::{Before, Episode, Subject};
use crate::render::{Detail, Renderer};
use crate::tree::definitions::site;
use crate::tree::events::At;
use crate::tree::scan::{Thrown, Track, Visitor, scan};
use crate::tree::selection::Scope;
use crate::{Filter, Mark, Reader};

/// A class and a field of it.
type Field<'a> = (&'a str, &'a str);
/// A type and an identity; nothing for a static field.
type Owner = Option<(u32, u32)>;

/// A time, and the number of an event, since several may have one time.
type Moment = (u64, u64);

/// What is known of a field just before one of the writes that are asked about.
struct Sought {
    row: usize,
    moment: Moment,
    seen: Option<Sighting>,
}

struct Sighting {
    moment: Moment,
    value: Value,
}

struct Watcher<'a> {
    definitions: &'a Definitions,
    /// Each list by time.
    sought: FxHashMap<(Field<'a>, Owner), Vec<Sought>>,
    /// For each row: writes to its field may be missing up to this time.
    doubts: Vec<u64>,
    /// Of each row, with its number and its field.
    times: Vec<(u64, usize, Field<'a>)>,
}

pub(super) fn add_values_before(reader: &Reader, rows: &mut [Episode]) -> io::Result<()> {
    let definitions = reader.definitions();
    let mut watcher =
        Watcher { definitions, sought: FxHashMap::default(), doubts: vec![0; rows.len()], times: Vec::new() };
    for (row, Episode { subject, time_ns, .. }) in rows.iter().enumerate().filter(|_| !definitions.process.untimed) {
        let Some((subject, owner)) = subject.as_ref().and_then(|it| Some((it, owner_of(&it.object)?))) else {
            continue;
        };
        let (field, seen) = (field_of(definitions, subject.site), on_entry(reader, subject)?);
        watcher.sought.entry((field, owner)).or_default().push(Sought { row, moment: (*time_ns, subject.event), seen });
        watcher.times.push((*time_ns, row, field));
    }
    if watcher.sought.is_empty() {
        return Ok(());
    }
    watcher.sought.values_mut().for_each(|sought| sought.sort_by_key(|it| it.moment));
    scan(reader, &Scope::new(reader, &Filter::default())?, None, &mut watcher)?;
    for Sought { row, seen, .. } in watcher.sought.into_values().flatten() {
        let Episode { write: Some(write), .. } = &mut rows[row] else { continue };
        let Some(seen) = seen.filter(|seen| seen.moment.0 >= watcher.doubts[row]) else { continue };
        // An object is the same, but what it holds may have changed since.
        let is_object = seen.value.reference().is_some_and(|it| it.identity != 0);
        let text = |detail| {
            if is_object {
                Renderer(definitions).name(&seen.value)
            } else {
                Renderer(definitions).text(&seen.value, detail)
            }
        };
        write.before = Some(Before { value: text(Detail::Full), text: text(Detail::Brief), time_ns: seen.moment.0 });
    }
    Ok(())
}

fn field_of(definitions: &Definitions, id: SiteId) -> Field<'_> {
    let site = site(definitions, id).0;
    (&site.field_class, &site.field_name)
}

/// Nothing for an object that cannot be told from others.
fn owner_of(object: &Value) -> Option<Owner> {
    match object {
        Value::Scalar(Scalar::Null) => Some(None),
        _ => object.reference().filter(|it| it.identity != 0).map(|it| Some((it.type_id.0, it.identity))),
    }
}

/// If the writing call was given the object with its fields.
fn on_entry(reader: &Reader, Subject { site, object, call, .. }: &Subject) -> io::Result<Option<Sighting>> {
    let (call, (class, name)) = (reader.seen(*call)?, field_of(reader.definitions(), *site));
    let (receiver, arguments) = call.inputs(reader.definitions());
    let in_fields = |input: Value| {
        let Value::Object(input) = input else { return None };
        let definition = Renderer(reader.definitions()).definition(input.reference)?;
        let is_it = |&index: &usize| {
            definition.field_names[index] == name && definition.field_classes.get(index).is_none_or(|it| it == class)
        };
        let index = (0..definition.field_names.len()).find(is_it)?;
        let is_same = input.shape == Shape::FIELDS && Some(input.reference) == object.reference();
        input.parts.into_iter().nth(index).filter(|value| is_same && *value != Value::Scalar(Scalar::Missing))
    };
    let value = receiver.into_iter().chain(arguments.into_iter().map(|it| it.value)).find_map(in_fields);
    Ok(value.map(|value| Sighting { moment: (call.start_ns, 0), value }))
}

impl Watcher<'_> {
    /// Writes may be missing from `start_ns` to now.
    fn doubt(&mut self, start_ns: u64, now_ns: u64, is_meant: impl Fn(Field<'_>) -> bool) {
        for &(_, row, _) in self
            .times
            .iter()
            .filter(|&&(time_ns, _, field)| (time_ns > start_ns || time_ns >= now_ns) && is_meant(field))
        {
            self.doubts[row] = self.doubts[row].max(now_ns);
        }
    }
}

impl Visitor for Watcher<'_> {
    fn mark(&mut self, track: &mut Track, at: At<'_>, _: Option<&Thrown>) {
        if at.event.code.kind() == Kind::Loss {
            return self.doubt(track.top().start_ns, at.event.time_ns, |_| true);
        }
        let Some(Mark::Write { site, object, value }) =
            (at.event.code.kind() == Kind::Write).then(|| Mark::at(at)).flatten()
        else {
            return;
        };
        let key = owner_of(&object).map(|owner| (field_of(self.definitions, site), owner));
        let Some(sought) = key.and_then(|key| self.sought.get_mut(&key)) else { return };
        // For those after the next, that one is a later write.
        let moment = (at.event.time_ns, track.events());
        let next = sought.partition_point(|it| it.moment <= moment);
        if let Some(Sought { seen, .. }) =
            sought.get_mut(next).filter(|it| it.seen.as_ref().is_none_or(|it| it.moment <= moment))
        {
            *seen = Some(Sighting { moment, value });
        }
    }

    fn counted(&mut self, track: &mut Track, at: At<'_>, of: Counted) {
        if of == Counted::Writes {
            let (period, definitions) = (track.counting_period_ns(), self.definitions);
            let is_meant = |field: Field<'_>| at.counts().any(|(id, _)| field_of(definitions, SiteId(id)) == field);
            self.doubt(*period.start(), *period.end(), is_meant);
        }
    }

    fn remark(&mut self, track: &mut Track, mark: Mark) {
        if matches!(mark, Mark::Gap { .. } | Mark::Dropped { .. }) {
            self.doubt(track.time_ns(), u64::MAX, |_| true);
        }
    }
}
