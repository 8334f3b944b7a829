//! What a hand-off leaves for the branch that does the work.

use std::sync::Arc;

use calltape_format::event::HandOffKind;
use calltape_recorder::HandOff;

use super::{Ticket, Traceparent};
use crate::policy::Budget;

#[derive(Clone)]
pub struct Link {
    pub hand_off: HandOff,
    pub kind: HandOffKind,
    pub lineage: Lineage,
    pub budget: Option<Arc<Budget>>,
    /// A stage may be fired before it can run, and by two threads. So it stays in the table until its branch begins.
    pub unclaimed: Option<Ticket>,
}

/// What a branch inherits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Lineage {
    /// Of the request that is being served, or zeros.
    pub trace_id: [u8; 16],
    /// Of a periodic task.
    pub earlier_runs: u8,
}

impl Lineage {
    pub fn serving(self, traceparent: Option<&Traceparent>) -> Self {
        Lineage { trace_id: traceparent.map_or(self.trace_id, Traceparent::trace_id), ..self }
    }
}
