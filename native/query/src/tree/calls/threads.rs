//! Where a recording began, and the thread that a call ran on. A coroutine's recording moves from one to another.

use std::io;
use std::rc::Rc;

use calltape_format::StackId;
use calltape_format::definition::Stack;
use calltape_format::event::Kind;

use super::Place;
use crate::tree::definitions::landmark::is_synthetic;
use crate::tree::definitions::method;
use crate::{Call, Reader, Recording, Thread};

/// Where and when a recording began.
pub struct Origin<'a> {
    pub thread: Rc<Thread>,
    pub stack: Option<&'a Stack>,
    pub unix_ns: i64,
}

impl Reader {
    pub fn origin(&self, recording: &Recording) -> io::Result<Origin<'_>> {
        let place = self.start_of(recording, 0)?;
        let begin = Some(place.at()).filter(|at| at.event.code.kind() == Kind::Begin);
        Ok(Origin {
            thread: begin.map_or_else(Thread::unknown, |at| Rc::new(Thread::named_by(at))),
            stack: begin.and_then(|at| self.definitions().stacks.get(&StackId(at.event.subject))),
            unix_ns: recording.unix_ns(recording.start_ns()),
        })
    }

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
            None => (0, self.origin(recording)?.thread),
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
        let root = root.map(|(entry, _)| method(self.definitions(), entry.event().subject));
        Ok(root.is_none_or(|root| root.is_suspend || is_synthetic(root)))
    }

    pub(crate) fn has_coroutines(&self) -> bool {
        *self.has_coroutines.get_or_init(|| self.definitions().methods.values().any(|method| method.is_suspend))
    }
}
