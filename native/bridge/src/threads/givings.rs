//! The calls in which a thread is giving a task to an executor. The task is followed from the outermost to wherever it
//! is run. Anything else that the executor hands on meanwhile, but for a wrapper of the task, is one of its workers or
//! the runner of its queue. Those will run anybody's tasks, so they are not followed.

use calltape_jvm::{Env, Object, Weak};

use super::{Ticket, holds};
use crate::read::Reader;

#[derive(Default)]
pub struct Givings(Vec<Giving>);

#[derive(Default)]
struct Giving {
    /// Or its latest wrapper.
    task: Option<Weak>,
    /// Of the link, if this call has made it.
    ticket: Option<Ticket>,
    /// Otherwise it hides no hand-off.
    is_executors: bool,
    /// It has its task from the giving around it.
    is_inner: bool,
    /// Another executor has accepted the task from this one.
    has_passed_on: bool,
}

/// What a hand-off is to the giving around it.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Apart,
    /// The task itself or a wrapper of it, which takes its link along.
    Onward,
    /// The same, for a further run.
    Again,
    Machinery,
}

impl Verdict {
    pub fn needs_link(self) -> bool {
        matches!(self, Verdict::Apart | Verdict::Again)
    }
}

impl Givings {
    pub fn begin(&mut self, task: Option<Weak>, ticket: Option<Ticket>, is_executor: bool, verdict: Verdict) {
        let is_executors = is_executor || verdict != Verdict::Apart && self.is_executors();
        self.0.push(Giving { task, ticket, is_executors, is_inner: verdict == Verdict::Onward, has_passed_on: false });
    }

    /// Begins one that hides those around it.
    pub fn hide(&mut self) {
        self.0.push(Giving::default());
    }

    /// Returns the ticket of the link that it has made.
    pub fn end(&mut self, env: Env<'_>, is_refused: bool) -> Option<Ticket> {
        let Giving { task, ticket, is_inner, .. } = self.0.pop()?;
        task.into_iter().for_each(|task| task.delete(env));
        if is_inner && !is_refused {
            self.note_passed_on();
        }
        ticket
    }

    pub fn end_all(&mut self, env: Env<'_>) {
        (0..self.0.len()).for_each(|_| _ = self.end(env, true));
    }

    pub fn note_passed_on(&mut self) {
        self.0.last_mut().into_iter().for_each(|it| it.has_passed_on = true);
    }

    pub fn is_open(&self) -> bool {
        self.0.last().is_some_and(|it| it.is_executors || it.task.is_some())
    }

    pub fn is_executors(&self) -> bool {
        self.0.last().is_some_and(|it| it.is_executors)
    }

    pub fn has(&self, env: Env<'_>, task: Object<'_>) -> bool {
        self.0.iter().rev().map_while(|it| it.task.as_ref()).any(|given| given.is(env, task))
    }

    pub fn judge<'a>(&self, reader: Reader<'a>, handed: Option<Object<'a>>) -> Verdict {
        let (env, Some(innermost)) = (reader.env, self.0.last()) else { return Verdict::Apart };
        match innermost.task.as_ref().zip(handed) {
            Some((task, handed)) if self.has(env, handed) || holds(reader, handed, |held| task.is(env, held)) => {
                if innermost.has_passed_on {
                    Verdict::Again
                } else {
                    Verdict::Onward
                }
            }
            _ if innermost.is_executors => Verdict::Machinery,
            _ => Verdict::Apart,
        }
    }

    /// That of the task which is being given.
    pub fn ticket(&mut self) -> Option<&mut Option<Ticket>> {
        self.0.iter_mut().rev().take_while(|it| it.task.is_some()).map(|it| &mut it.ticket).find(|it| it.is_some())
    }
}
