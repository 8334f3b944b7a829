//! What a tree has rows for besides calls.

use std::rc::Rc;
use std::sync::Arc;

use calltape_format::definition::Definitions;
use calltape_format::event::{Kind, LossReason};
use calltape_format::value::{Scalar, Value};
use calltape_format::{MethodId, SiteId};

use crate::tree::definitions::method;
use crate::tree::events::At;
use crate::tree::links::{Link, Links};
use crate::{Counts, Recording, RemoteRequest, Thread};

/// Something that happened within a call, between its callees.
#[derive(Clone)]
pub enum Mark {
    Catch {
        site: SiteId,
        exception: Value,
    },
    /// The object is null for a static field.
    Write {
        site: SiteId,
        object: Value,
        value: Value,
    },
    /// A limit left calls out.
    LeftOut {
        reason: LossReason,
        calls: u64,
    },
    /// What the budget only counted here, at any depth.
    Counted(Counts),
    /// Damage to the tape took calls.
    Gap {
        calls: u64,
    },
    /// `max-size` or `max-age` took calls.
    Dropped {
        calls: u64,
    },
    Suspended(Suspension),
    Custom(CustomEvent),
    Queued(Queued),
    /// Another tape served it, with so many calls.
    Request {
        request: Arc<RemoteRequest>,
        calls: u64,
    },
}

/// An object is put on a queue of the application's, or taken from one.
#[derive(Clone)]
pub struct Queued {
    pub item: Value,
    pub is_taken: bool,
    /// The id of the call at the queue's other end, if the tape has it.
    pub other: Option<String>,
}

/// A time that a coroutine spent on no thread.
#[derive(Clone)]
pub struct Suspension {
    pub start_ns: u64,
    /// When and where it went on, if the tape has that.
    pub resumed: Option<(u64, Rc<Thread>)>,
}

impl Suspension {
    pub fn duration_ns(&self) -> Option<u64> {
        self.resumed.as_ref().map(|(time_ns, _)| time_ns.saturating_sub(self.start_ns))
    }
}

/// An event of the application's.
#[derive(Clone)]
pub struct CustomEvent {
    /// It has the event's name, and the names of its fields as parameters.
    pub method: MethodId,
    pub end_ns: u64,
    /// Nothing for an instant.
    pub duration_ns: Option<u64>,
    pub fields: Vec<Value>,
}

impl CustomEvent {
    pub fn name<'a>(&self, definitions: &'a Definitions) -> &'a str {
        &method(definitions, self.method.0).name
    }

    /// A field whose name was lost has its number for one.
    pub fn named_fields(&self, definitions: &Definitions) -> impl Iterator<Item = (String, &Value)> {
        let names = method(definitions, self.method.0).parameter_names.iter().cloned();
        names.clone().chain((names.len() + 1..).map(|number| format!("#{number}"))).zip(&self.fields)
    }

    pub fn start_ns(&self) -> u64 {
        self.end_ns.saturating_sub(self.duration_ns.unwrap_or(0))
    }
}

impl Mark {
    /// Returns nothing for the events that make no row by themselves.
    pub(crate) fn at(at: At<'_>) -> Option<Mark> {
        let event = at.event;
        let (site, mut values) = (SiteId(event.subject), at.values());
        Some(match event.code.kind() {
            Kind::Catch => Mark::Catch { site, exception: values.next()? },
            Kind::Write => Mark::Write { site, object: values.next()?, value: values.next()? },
            Kind::Loss if event.counted().is_some() => Mark::Counted(Counts::at(at)?),
            Kind::Loss => {
                let Value::Scalar(Scalar::Long(calls)) = values.next()? else { return None };
                Mark::LeftOut {
                    reason: LossReason::try_from(event.subject as i32).unwrap_or_default(),
                    calls: calls as u64,
                }
            }
            Kind::Custom => Mark::Custom(CustomEvent {
                method: MethodId(event.subject),
                end_ns: event.time_ns,
                duration_ns: if let Value::Scalar(Scalar::Long(ns)) = values.next()? {
                    ns.try_into().ok()
                } else {
                    None
                },
                fields: values.collect(),
            }),
            _ => return None,
        })
    }

    /// What stands for a link to another tape.
    pub(crate) fn of_request(links: &Links, link: &Link) -> Option<Mark> {
        links.request_at(link).map(|(request, calls)| Mark::Request { request, calls })
    }

    pub(crate) fn gap_before(recording: &Recording, stretch: usize) -> Mark {
        let before = stretch.checked_sub(1).map_or(0, |previous| recording.stretches[previous].run.end.calls);
        let calls =
            recording.stretches[stretch].run.start.calls.saturating_sub(before.max(recording.is_branch().into()));
        if recording.has_damage_before(stretch) { Mark::Gap { calls } } else { Mark::Dropped { calls } }
    }
}
