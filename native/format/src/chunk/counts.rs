//! Reads the events that say what a budget has only counted.

use super::{Event, Events};
use crate::event::{Kind, LossReason};
use crate::value::{Scalar, Value};

/// What a count is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counted {
    Calls,
    Writes,
    /// And catches.
    Throws,
}

impl Event {
    #[inline]
    pub fn counted(&self) -> Option<Counted> {
        match (self.code.kind() == Kind::Loss).then(|| LossReason::try_from(self.subject as i32))? {
            Ok(LossReason::Budget) => Some(Counted::Calls),
            Ok(LossReason::WriteBudget) => Some(Counted::Writes),
            Ok(LossReason::ThrowBudget) => Some(Counted::Throws),
            _ => None,
        }
    }
}

impl Events {
    /// Takes an event with counts, and gives each with the id of its method or site. That of throws has the id 0.
    pub fn counts(&self, event: &Event) -> impl Iterator<Item = (u32, u64)> {
        let mut id = 0;
        self.values(event).skip(1).filter_map(move |value| match value {
            Ok(Value::Scalar(Scalar::Int(next))) => {
                id = next as u32;
                None
            }
            Ok(Value::Scalar(Scalar::Long(count))) => Some((id, count.try_into().ok()?)),
            _ => None,
        })
    }
}
