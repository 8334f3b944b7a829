//! The rows of `object` and `writes`: what a call did with an object or a field.

use std::io;

use calltape_format::value::{Scalar, Value};
use calltape_format::{CallId, SiteId, Step};
use serde::Serialize;
use ts_rs::TS;

use super::Varied;
use super::locals::Local;
use crate::render::{self, Detail, Renderer};
use crate::tree::definitions::site;
use crate::tree::events::At;
use crate::tree::scan::Track;
use crate::tree::selection::Scope;
use crate::{Answer, CallBrief, Gaps, Likeness, Mark, Ordered, Reader};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, TS)]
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
    #[serde(skip)]
    pub(crate) likeness: Likeness,
    #[serde(skip)]
    pub(super) subject: Option<Subject>,
}

/// What a write was made to, and in which call.
pub(super) struct Subject {
    pub site: SiteId,
    pub object: Value,
    pub call: CallId,
    /// Its number in that call's recording.
    pub event: u64,
}

impl Ordered for Episode {
    fn order(&self) -> (u8, i64) {
        (0, self.call.unix_ns.saturating_add_unsigned(self.time_ns.saturating_sub(self.call.start_ns)))
    }

    fn likeness(&self) -> Likeness {
        self.likeness
    }
}

#[derive(Serialize, TS)]
pub struct Write {
    /// Nothing for a static field.
    pub object: Option<String>,
    pub class: String,
    pub field: String,
    pub value: String,
    /// What the tape last saw in the field.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub before: Option<Before>,
    pub reflective: bool,
    pub file: String,
    pub line: u32,
    /// As a row of a tree has it.
    pub text: String,
}

#[derive(Serialize, TS)]
pub struct Before {
    pub value: String,
    /// As a row of a tree would have it.
    pub text: String,
    pub time_ns: u64,
}

struct Sighting {
    role: Role,
    time_ns: u64,
    call: CallId,
    event: u64,
    mark: Option<Mark>,
    step: Option<(Step, Vec<Value>)>,
}

/// Where an answer is cut, locals go first, and uses before constructions and writes do.
pub(super) struct Episodes<'a> {
    pub reader: &'a Reader,
    pub scope: &'a Scope,
    sightings: Varied<u64, Sighting>,
}

impl<'a> Episodes<'a> {
    pub fn new(reader: &'a Reader, scope: &'a Scope, limit: usize) -> Self {
        Episodes { reader, scope, sightings: Varied::new(limit) }
    }

    /// Rows are alike if the same method did the same for the same caller.
    pub fn add(&mut self, role: Role, time_ns: u64, track: &mut Track, at: Option<At<'_>>) {
        let rank = u8::from(role == Role::Held) + u8::from(role > Role::Stored);
        let kind = (role, at.map(|at| at.event.subject), track.top().method, track.caller().map(|it| it.method));
        self.sightings.offer((rank, time_ns), Some(kind), || Sighting {
            role,
            time_ns,
            call: track.id(),
            event: track.events(),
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
            self.add(role, at.event.time_ns, track, Some(at));
        }
    }

    pub fn into_answer(self, gaps: Gaps) -> io::Result<Answer<Episode>> {
        let reader = self.reader;
        let mut rows = self.sightings.into_rows(|Sighting { role, time_ns, call, event, mark, step }, likeness| {
            let write = mark.as_ref().and_then(|mark| Write::of(mark, reader));
            let subject = if let Some(Mark::Write { site, object, .. }) = mark {
                Some(Subject { site, object, call, event })
            } else {
                None
            };
            let call = reader.seen(call)?;
            let local = step.and_then(|(step, values)| {
                let flow = call.method(reader.definitions()).flow()?;
                let instruction = flow.instructions.get(usize::from(step.instruction))?;
                Local::of(&flow, instruction, &values, (Renderer(reader.definitions()), Detail::Brief))
            });
            Ok(Episode { role, time_ns, call: CallBrief::of(reader, &call)?, write, local, likeness, subject })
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
            before: None,
            reflective: site.reflective,
            file: place.source_file.clone(),
            line: place.line,
            text: render::mark(mark, reader.definitions(), Detail::Brief),
        })
    }
}
