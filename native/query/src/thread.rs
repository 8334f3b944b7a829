//! The thread that a call ran on. A coroutine's recording moves from one to another.

use std::fmt;
use std::io;
use std::rc::Rc;

use calltape_format::value::{Scalar, Value};

use crate::landmark::is_synthetic;
use crate::reader::Place;
use crate::scan::At;
use crate::{Call, Reader, Recording};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Thread {
    pub id: i64,
    /// As Java has it: a virtual thread's is empty unless it was given one.
    pub name: String,
}

impl Thread {
    pub(crate) fn unknown() -> Rc<Self> {
        thread_local!(static UNKNOWN: Rc<Thread> = Rc::new(Thread { id: 0, name: "?".to_owned() }));
        UNKNOWN.with(Rc::clone)
    }

    /// Takes the event with which a recording begins or is resumed.
    pub(crate) fn named_by(at: At<'_>) -> Self {
        let mut values = at.values();
        match (values.next(), values.next()) {
            (Some(Value::Scalar(Scalar::Long(id))), Some(Value::Text(name))) => {
                Thread { id, name: name.to_string_lossy() }
            }
            _ => Thread::default(),
        }
    }
}

impl fmt::Display for Thread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.name.is_empty() { f.pad(&format!("#{}", self.id)) } else { f.pad(&self.name) }
    }
}

impl Reader {
    /// The thread that entered it.
    pub fn thread_of(&self, call: &Call) -> io::Result<Rc<Thread>> {
        self.thread_at(&call.recording, &call.entry)
    }

    pub(crate) fn thread_at(&self, recording: &Recording, place: &Place) -> io::Result<Rc<Thread>> {
        match place.chunk.last_resumption(place.run_span(recording).start..place.index) {
            Some(at) => Ok(Rc::new(Thread::named_by(at))),
            None => self.thread_at_start(recording, place.stretch),
        }
    }

    fn thread_at_start(&self, recording: &Recording, stretch: usize) -> io::Result<Rc<Thread>> {
        let stretch = if stretch > 0 && self.may_move(recording)? { stretch } else { 0 };
        let known = recording.known_thread.take().filter(|(known, _)| *known <= stretch);
        let (from, mut thread) = match known {
            Some(known) => known,
            None => (0, recording.origin(self)?.thread),
        };
        for earlier in (from..stretch).rev() {
            let place = self.start_of(recording, earlier)?;
            if let Some(at) = place.chunk.last_resumption(place.run_span(recording)) {
                thread = Rc::new(Thread::named_by(at));
                break;
            }
        }
        recording.known_thread.replace(Some((stretch, Rc::clone(&thread))));
        Ok(thread)
    }

    /// Spares a search through all of a long recording: a plain method at its root ties it to one thread.
    fn may_move(&self, recording: &Recording) -> io::Result<bool> {
        if !self.has_coroutines() || recording.is_branch() {
            return Ok(self.has_coroutines());
        }
        let root = self.entry_of(recording, 1)?;
        let root = root.map(|(entry, _)| crate::call::method(self.definitions(), entry.event().subject));
        Ok(root.is_none_or(|root| root.is_suspend || is_synthetic(root)))
    }

    pub(crate) fn has_coroutines(&self) -> bool {
        *self.has_coroutines.get_or_init(|| self.definitions().methods.values().any(|method| method.is_suspend))
    }
}
