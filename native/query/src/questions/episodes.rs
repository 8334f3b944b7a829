//! The rows of `object` and `writes`: what a call did with an object or a field.

use std::io;

use calltape_format::value::{Scalar, Value};
use calltape_format::{CallId, Step};
use serde::Serialize;
use ts_rs::TS;

use super::Least;
use super::locals::Local;
use crate::render::{self, Detail, Renderer};
use crate::tree::definitions::site;
use crate::tree::events::At;
use crate::tree::scan::Track;
use crate::tree::selection::Scope;
use crate::{Answer, CallBrief, Gaps, Mark, Ordered, Reader};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Constructed,
    /// One of its fields was set.
    Written,
    /// It was put in a field.
    Stored,
    Receiver,
    Argument,
    Returned,
    Thrown,
    Caught,
    /// It was put in a local, or in an array's element.
    Held,
}

#[derive(Serialize, TS)]
pub struct Episode {
    pub role: Role,
    pub time_ns: u64,
    #[serde(flatten)]
    pub call: CallBrief,
    pub write: Option<Write>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub local: Option<Local>,
}

impl Ordered for Episode {
    fn order(&self) -> (u8, i64) {
        (0, self.call.unix_ns.saturating_add_unsigned(self.time_ns.saturating_sub(self.call.start_ns)))
    }
}

#[derive(Serialize, TS)]
pub struct Write {
    /// Nothing for a static field.
    pub object: Option<String>,
    pub class: String,
    pub field: String,
    pub value: String,
    pub reflective: bool,
    pub file: String,
    pub line: u32,
    /// As a row of a tree has it.
    pub text: String,
}

struct Sighting {
    role: Role,
    time_ns: u64,
    call: CallId,
    mark: Option<Mark>,
    step: Option<(Step, Vec<Value>)>,
}

/// Where an answer is cut, locals go first, and uses before constructions and writes do.
pub(super) struct Episodes<'a> {
    pub reader: &'a Reader,
    pub scope: &'a Scope,
    sightings: Least<(bool, bool, u64), Sighting>,
}

impl<'a> Episodes<'a> {
    pub fn new(reader: &'a Reader, scope: &'a Scope, limit: usize) -> Self {
        Episodes { reader, scope, sightings: Least::new(limit) }
    }

    pub fn add(&mut self, role: Role, time_ns: u64, call: CallId, at: Option<At<'_>>) {
        self.sightings.offer((role == Role::Held, role > Role::Stored, time_ns), || Sighting {
            role,
            time_ns,
            call,
            mark: at.and_then(Mark::at),
            step: at.and_then(|at| Some((at.event.step()?, at.values().collect()))),
        });
    }

    pub fn add_mark(&mut self, role: Role, track: &mut Track, at: At<'_>) {
        let least_ns = self.scope.filter.min_duration_ns;
        if track.is_in_scope(self.scope)
            && self.scope.times.contains(&at.event.time_ns)
            && (least_ns == 0 || self.reader.seen(track.id()).is_ok_and(|call| call.duration_ns >= least_ns))
        {
            self.add(role, at.event.time_ns, track.id(), Some(at));
        }
    }

    pub fn into_answer(self, gaps: Gaps) -> io::Result<Answer<Episode>> {
        let reader = self.reader;
        let mut rows = self.sightings.into_rows(|Sighting { role, time_ns, call, mark, step }| {
            let write = mark.and_then(|mark| Write::of(&mark, reader));
            let call = reader.seen(call)?;
            let local = step.and_then(|(step, values)| {
                let flow = call.method(reader.definitions()).flow()?;
                let instruction = flow.instructions.get(usize::from(step.instruction))?;
                Local::of(&flow, instruction, &values, (Renderer(reader.definitions()), Detail::Brief))
            });
            Ok(Episode { role, time_ns, call: CallBrief::of(reader, &call)?, write, local })
        })?;
        rows.rows.sort_by_key(|episode| episode.time_ns);
        Ok(rows.with(gaps))
    }
}

impl Write {
    pub(crate) fn of(mark: &Mark, reader: &Reader) -> Option<Self> {
        let Mark::Write { site: id, object, value } = mark else { return None };
        let (renderer, (site, place)) = (Renderer(reader.definitions()), site(reader.definitions(), *id));
        Some(Write {
            object: (*object != Value::Scalar(Scalar::Null)).then(|| renderer.name(object)),
            class: site.field_class.clone(),
            field: site.field_name.clone(),
            value: renderer.text(value, Detail::Full),
            reflective: site.reflective,
            file: place.source_file.clone(),
            line: place.line,
            text: render::mark(mark, reader.definitions(), Detail::Brief),
        })
    }
}
