//! The calls in which a thread is giving a task to an executor. The task is followed from the outermost to wherever it
//! is run. Anything else that the executor hands on meanwhile, but for a wrapper of the task, is one of its workers or
//! the runner of its queue. Those will run anybody's tasks, so they are not followed.

use calltape_jvm::{Env, FieldValue, Object, Weak};

use super::Ticket;
use crate::read::Reader;

/// Of the objects that a search for a wrapped task looks into.
const MOST_WRAPPERS: usize = 24;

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
}

/// What a hand-off is to the giving around it.
#[derive(PartialEq)]
pub enum Verdict {
    Apart,
    SameTask,
    Wrapper,
    Machinery,
}

impl Givings {
    pub fn begin(&mut self, task: Option<Weak>, ticket: Option<Ticket>, is_executors: bool) {
        self.0.push(Giving { task, ticket, is_executors });
    }

    /// Returns the ticket of the link that it has made.
    pub fn end(&mut self, env: Env<'_>) -> Option<Ticket> {
        let Giving { task, ticket, .. } = self.0.pop()?;
        task.into_iter().for_each(|task| task.delete(env));
        ticket
    }

    pub fn end_all(&mut self, env: Env<'_>) {
        (0..self.0.len()).for_each(|_| _ = self.end(env));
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
            Some((_, handed)) if self.has(env, handed) => Verdict::SameTask,
            Some((task, handed)) if wraps(reader, handed, task) => Verdict::Wrapper,
            _ if innermost.is_executors => Verdict::Machinery,
            _ => Verdict::Apart,
        }
    }

    /// That of the task which is being given.
    pub fn ticket(&mut self) -> Option<&mut Option<Ticket>> {
        self.0.iter_mut().rev().take_while(|it| it.task.is_some()).map(|it| &mut it.ticket).find(|it| it.is_some())
    }
}

/// A wrapper has its task in a final field, where a queue's runner has it in one that changes.
fn wraps<'a>(reader: Reader<'a>, wrapper: Object<'a>, task: &Weak) -> bool {
    let (env, mut found) = (reader.env, vec![wrapper]);
    for index in 0..MOST_WRAPPERS {
        let Some(instance) = found.get(index).and_then(|&object| reader.instance(object)) else { continue };
        env.expect_locals(instance.layout().fields().len() + 4);
        for (index, field) in instance.layout().fields().iter().enumerate() {
            let is_fixed = field.is_final() || field.class == "java.util.concurrent.FutureTask";
            if let (true, FieldValue::Reference(Some(held))) = (is_fixed, instance.read(index)) {
                if task.is(env, held) {
                    return true;
                }
                found.extend(reader.catalog.jdk.is_task(env, held).then_some(held));
            }
        }
    }
    false
}
