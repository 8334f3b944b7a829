//! The tables of work that has been handed off.

use std::collections::HashSet;
use std::sync::Arc;

use calltape_format::RecordingId;
use calltape_format::event::HandOffKind;
use calltape_jvm::{Env, Object};
use calltape_recorder::HandOff;

use super::open_work::{RunningTasks, will_not_run};
use super::queues::Queues;
use super::streams::Streams;
use super::tasks::{Rivals, Tasks};
use super::weak_table::{Key, Ticket, WeakTable};
use super::{Coroutine, Exchange, Link, Running, Source};
use crate::java::Inspector;
use crate::read::Reader;

pub struct Links {
    inspector: Inspector,
    pub tasks: Tasks,
    /// Periodic tasks whose runs are no longer recorded, each with the link for the run that throws.
    pub spent_tasks: WeakTable<Link>,
    pub running: RunningTasks,
    /// The open calls of suspend functions, each by the continuation that gets its result.
    pub suspend_calls: WeakTable<Arc<Coroutine>>,
    /// By what stands for each in its server. One stays after its answer, so that it is not taken for new.
    pub requests: WeakTable<Arc<Exchange>>,
    pub queues: Queues,
    pub streams: Streams,
    /// Tasks that pass a queue without a hand-off: the trunk that last saw each there, and whether it is that one's own.
    queued_tasks: WeakTable<(RecordingId, bool)>,
}

impl Links {
    pub fn new(inspector: Inspector) -> Self {
        let (tasks, spent_tasks, running, suspend_calls, requests, queues, streams, queued_tasks) = Default::default();
        Links { inspector, tasks, spent_tasks, running, suspend_calls, requests, queues, streams, queued_tasks }
    }

    pub fn key<'a>(&self, env: Env<'_>, object: Object<'a>) -> Key<'a> {
        Key { object, hash: self.inspector.identity_hash(env, object) }
    }

    pub fn key_in_queue<'a>(&self, env: Env<'_>, queue: Object<'_>, item: Object<'a>) -> Key<'a> {
        Key { object: item, hash: self.key(env, item).hash ^ self.key(env, queue).hash.rotate_left(16) }
    }

    /// Where the run of a task that has been handed off comes from.
    pub fn take_source(
        &'static self,
        env: Env<'_>,
        key: Key<'_>,
        rivals: Rivals,
    ) -> Option<(Source, Option<Box<Running>>)> {
        self.tasks.settle(env, key, rivals);
        if self.tasks.take_doubtful(env, key) {
            return Some((Source::Stray, None));
        }
        loop {
            let (ticket, link) = self.tasks.next_link(env, key, rivals)?;
            let running = self.running.add(link.hand_off);
            if link.kind == HandOffKind::Stage && link.keeper.is_hooked() {
                return Some((Source::Branch(Link { unclaimed: Some(ticket), ..link }), running));
            }
            if self.tasks.linked.remove(env, ticket).is_some() {
                return Some((Source::Branch(link), running));
            }
        }
    }

    /// Nothing if no task waits, which spares the object its identity hash.
    pub fn key_of_task<'a>(&self, env: Env<'_>, task: Object<'a>) -> Option<Key<'a>> {
        (!self.tasks.is_empty()).then(|| self.key(env, task))
    }

    pub fn note_queued(&self, env: Env<'_>, task: Object<'_>, trunk: RecordingId, is_own: bool) {
        let (tasks, key) = (&self.queued_tasks, self.key(env, task));
        tasks.take_oldest(env, key);
        tasks.insert(env, key, (trunk, is_own));
    }

    /// Nothing if this trunk has not seen it on a queue.
    pub fn is_own_queued(&self, env: Env<'_>, task: Object<'_>, trunk: RecordingId) -> Option<bool> {
        let key = (!self.queued_tasks.is_empty()).then(|| self.key(env, task))?;
        self.queued_tasks.oldest_if(env, key, |it| it.0 == trunk).map(|(_, (_, is_own))| is_own)
    }

    /// For a task that has just been given.
    pub fn settle(&self, env: Env<'_>, ticket: Ticket) -> Option<()> {
        let (key, link) = self.tasks.linked.get(env, ticket)?;
        self.tasks.settle(env, key, if link.keeper.is_hooked() { Rivals::Hooked } else { Rivals::All });
        Some(())
    }

    pub fn request(&self, env: Env<'_>, key: Object<'_>) -> Option<(Ticket, Arc<Exchange>)> {
        self.requests.newest(env, (!self.requests.is_empty()).then(|| self.key(env, key))?)
    }

    pub fn take_spent_link(&self, env: Env<'_>, task: Object<'_>) -> Option<Link> {
        self.spent_tasks.take_oldest(env, (!self.spent_tasks.is_empty()).then(|| self.key(env, task))?)
    }

    /// Nothing if another thread has begun the branch.
    pub fn claim(&self, env: Env<'_>, link: Link) -> Option<Link> {
        match link.unclaimed {
            Some(ticket) => self.tasks.linked.remove(env, ticket),
            None => Some(link),
        }
    }

    /// The hand-offs whose work has not ended, and may lie in this recording or under it.
    pub fn open_hand_offs(&self, reader: Reader<'_>, recording: RecordingId) -> Vec<HandOff> {
        let Reader { env, catalog, encoder } = reader;
        // A branch's id is higher than that of the recording which handed it off.
        let may_lie_under = |hand_off: &HandOff| (hand_off.trunk()..=hand_off.place().0).contains(&recording);
        let is_due = |link: &Link| may_lie_under(&link.hand_off) && link.keeper.is_due();
        let mut void = HashSet::new();
        for (ticket, _) in self.tasks.linked.entries(env, is_due) {
            let is_void = |env: Env<'_>| {
                Some(will_not_run(Reader { env, catalog, encoder }, self.tasks.linked.get(env, ticket)?.0.object))
            };
            void.extend((env.in_frame(is_void).flatten() == Some(true)).then_some(ticket));
        }
        // No task starts or ends meanwhile, so none can slip between the two tables.
        self.running.with_all(|running| {
            let waiting = self.tasks.linked.entries(env, is_due);
            let waiting =
                waiting.into_iter().filter(|(ticket, _)| !void.contains(ticket)).map(|(_, link)| link.hand_off);
            waiting.chain(running.filter(may_lie_under)).collect()
        })
    }

    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty() && self.suspend_calls.is_empty()
    }

    pub fn clear(&self, env: Env<'_>) {
        self.tasks.clear(env);
        self.spent_tasks.clear(env);
        self.suspend_calls.clear(env);
        self.requests.clear(env);
        self.queues.clear(env);
        self.streams.clear(env);
        self.queued_tasks.clear(env);
    }
}
