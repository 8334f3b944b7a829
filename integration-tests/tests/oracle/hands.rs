//! The throws that each call has had in hand. A tape has no event for `throw`, so when a call passes on an object of
//! which it has had several, no reader can know which. This finds those moments.

use std::collections::HashMap;

use crate::log::Serial;
use crate::value::Reference;

#[derive(Clone, PartialEq)]
pub enum Grip {
    /// With the name of the `catch`.
    Caught(String),
    /// It waits for a `finally`, or code that is not woven took it. Those look alike.
    Unseen,
    /// As the cause of one that it caught, or the end of a task.
    Indirect,
}

#[derive(Clone)]
pub struct Held {
    /// Its index in the log.
    pub throw: usize,
    pub object: Reference,
    pub grip: Grip,
}

/// For each call, the earliest first.
#[derive(Default)]
pub struct Hands(HashMap<Serial, Vec<Held>>);

impl Hands {
    pub fn take(&mut self, call: Serial, held: Held) {
        self.0.entry(call).or_default().push(held);
    }

    pub fn end_waiting(&mut self, call: Serial, throw: usize) {
        self.0.entry(call).or_default().retain(|it| it.throw != throw || it.grip != Grip::Unseen);
    }

    fn of(&self, call: Serial, object: &Reference) -> impl DoubleEndedIterator<Item = &Held> + Clone {
        self.0.get(&call).into_iter().flatten().filter(move |it| it.object == *object)
    }

    /// Whether this is the throw that a reader must guess: the last that was not seen to arrive, or else the last.
    pub fn is_likeliest(&self, call: Serial, object: &Reference, throw: usize) -> bool {
        let mut held = self.of(call, object);
        held.clone().rfind(|it| it.grip == Grip::Unseen).or(held.next_back()).is_none_or(|it| it.throw == throw)
    }

    /// Whether a throw that the call itself begins, and that is first seen at `catch`, can only be a new one.
    pub fn is_plainly_new(&self, call: Serial, object: &Reference, catch: Option<&str>) -> bool {
        let held = self.of(call, object);
        let has_come_there = |throw, catch: &str| {
            held.clone().any(|it| it.throw == throw && matches!(&it.grip, Grip::Caught(name) if name == catch))
        };
        held.clone().all(|it| catch.is_some_and(|catch| has_come_there(it.throw, catch)))
    }
}
