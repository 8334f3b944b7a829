//! What a hand-off leaves for the branch that does the work.

use std::sync::Arc;

use calltape_format::event::HandOffKind;
use calltape_recorder::HandOff;
use calltape_weaving::Given;

use super::{Exchange, Sequel, Ticket};
use crate::policy::Budget;

#[derive(Clone)]
pub struct Link {
    pub hand_off: HandOff,
    pub kind: HandOffKind,
    pub lineage: Lineage,
    pub budget: Option<Arc<Budget>>,
    pub keeper: Keeper,
    /// A stage may be fired before it can run, and by two threads. So it stays in the table until its branch begins.
    pub unclaimed: Option<Ticket>,
}

/// Where a task waits.
#[derive(Clone, Copy, PartialEq)]
pub enum Keeper {
    /// Hooks tell when it runs, repeats or is cancelled.
    Jdk,
    /// As that, in the pool with this identity hash, which runs its tasks in order.
    Pool(u32),
    /// An executor that is known by its shape alone.
    Other(Given),
}

impl Keeper {
    /// A timeout or a listener may be called off where no hook sees that, and they run in any order.
    pub fn is_due(self) -> bool {
        matches!(self, Keeper::Jdk | Keeper::Pool(_) | Keeper::Other(Given::Now))
    }

    pub fn is_hooked(self) -> bool {
        !matches!(self, Keeper::Other(_))
    }
}

impl Link {
    /// For the server's next turn of work on a request, if one is expected.
    pub fn resuming(exchange: Arc<Exchange>) -> Option<Self> {
        let Sequel { hand_off, budget } = exchange.take_sequel()?;
        let lineage = Lineage { exchange: Some(exchange), earlier_runs: 0 };
        Some(Link { hand_off, kind: HandOffKind::Resumption, lineage, budget, keeper: Keeper::Jdk, unclaimed: None })
    }
}

/// What a branch inherits.
#[derive(Clone, Default)]
pub struct Lineage {
    /// The request that is being served.
    pub exchange: Option<Arc<Exchange>>,
    /// Of a periodic task.
    pub earlier_runs: u8,
}
