//! Where an open call stands in its method, and what a reader remembers of that.

use std::cell::OnceCell;
use std::rc::Rc;

use calltape_format::{CallId, RecordingId, Step, StepKind};

use super::Place;
use crate::Recording;
use crate::memory::{Cache, Pool};
use crate::tree::definitions::MethodLines;

/// A recording, one of its stretches, and a depth.
type StartKey = (RecordingId, usize, u32);

thread_local! {
    static METHODS: Pool<u32, MethodLines> = Pool::new(4 << 20, 8);
    static STARTS: Pool<StartKey, Option<Stand>> = Pool::new(256 << 10, 8);
}

#[derive(Clone)]
pub(super) struct Stand {
    pub call: CallId,
    /// Nothing if its steps do not tell its lines.
    pub lines: Option<Rc<MethodLines>>,
    pub latest: Latest,
}

/// What last told of a call's place.
#[derive(Clone, Copy)]
pub(super) enum Latest {
    Entry,
    /// With the number of its event.
    Step(Step, u64),
    Unknown,
}

pub(super) struct StandCache {
    pub has_flows: OnceCell<bool>,
    pub methods: Cache<u32, MethodLines>,
    /// For the calls that are open where a stretch begins.
    pub starts: Cache<StartKey, Option<Stand>>,
}

impl Stand {
    pub fn instruction(&self) -> Option<u16> {
        match self.latest {
            Latest::Entry => Some(0),
            Latest::Step(step, _) => Some(step.instruction),
            Latest::Unknown => None,
        }
    }

    pub fn line(&self) -> Option<u32> {
        self.lines.as_ref()?.line(self.instruction()?)
    }
}

impl Latest {
    /// Takes a step, or a loss.
    pub fn of(place: &Place, recording: &Recording) -> Self {
        let step = place.event().step().filter(|step| step.kind != StepKind::Lost);
        step.map_or(Latest::Unknown, |step| Latest::Step(step, place.number(recording)))
    }

    pub fn event(self) -> Option<u64> {
        if let Latest::Step(_, number) = self { Some(number) } else { None }
    }
}

impl Default for StandCache {
    fn default() -> Self {
        StandCache { has_flows: OnceCell::new(), methods: Cache::new(&METHODS), starts: Cache::new(&STARTS) }
    }
}
