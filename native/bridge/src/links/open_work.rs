//! Work that has been handed off and has not ended. The Java library waits for it before it counts.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use calltape_format::RecordingId;
use calltape_recorder::HandOff;
use parking_lot::Mutex;

use crate::capture::Capture;
use crate::jvm::{Env, FieldValue, Instance, Object};

/// The tasks that threads have taken up. One that has made no recorded call yet has left no trace on the tape.
#[derive(Default)]
pub struct RunningTasks {
    /// Until the library has begun a block nobody asks, and tasks are spared the lock.
    is_kept: AtomicBool,
    tasks: Mutex<Numbered>,
}

#[derive(Default)]
struct Numbered {
    last: u64,
    by_number: HashMap<u64, HandOff>,
}

/// The task counts as running until this is dropped.
pub struct Running(&'static RunningTasks, u64);

impl RunningTasks {
    pub fn keep_from_now(&self) {
        self.is_kept.store(true, Relaxed);
    }

    pub fn add(&'static self, hand_off: HandOff) -> Option<Box<Running>> {
        let mut tasks = self.is_kept.load(Relaxed).then(|| self.tasks.lock())?;
        let number = tasks.last + 1;
        tasks.last = number;
        tasks.by_number.insert(number, hand_off);
        Some(Box::new(Running(self, number)))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.tasks.lock().by_number.remove(&self.1);
    }
}

/// Those that may lie in this recording or under it.
pub fn open_hand_offs(capture: &Capture<'_>, recording: RecordingId) -> Vec<HandOff> {
    let (env, links) = (capture.env, &capture.session.links);
    // A branch's id is higher than that of the recording which handed it off.
    let may_lie_under = |hand_off: &HandOff| (hand_off.trunk()..=hand_off.place().0).contains(&recording);
    let mut void = HashSet::new();
    for (ticket, _) in links.tasks.entries(env, |link| may_lie_under(&link.hand_off)) {
        let is_void =
            |env: Env<'_>| Some(will_not_run(&Capture::new(env, capture.session), links.tasks.key(env, ticket)?));
        void.extend((env.in_frame(is_void).flatten() == Some(true)).then_some(ticket));
    }
    // While this is held no task starts or ends, so none can slip between the two tables.
    let running = links.running.tasks.lock();
    let waiting = links.tasks.entries(env, |link| may_lie_under(&link.hand_off));
    let waiting = waiting.into_iter().filter(|(ticket, _)| !void.contains(ticket)).map(|(_, link)| link.hand_off);
    waiting.chain(running.by_number.values().copied().filter(may_lie_under)).collect()
}

/// A task that was cancelled, or a stage that has fired or whose future has its result.
fn will_not_run<'a>(capture: &Capture<'a>, task: Object<'a>) -> bool {
    /// A `FutureTask` in a lower state waits, or has run where no hook saw it.
    const CANCELLED: i64 = 4;
    let Some(task) = capture.instance(task) else { return false };
    match [("FutureTask", "state"), ("CompletableFuture$UniCompletion", "dep"), ("ForkJoinTask", "status")]
        .map(|(class, name)| jdk_field(task, class, name))
    {
        [Some(FieldValue::Primitive(_, state)), ..] => state >= CANCELLED,
        [_, Some(FieldValue::Reference(future)), _] => future
            .is_none_or(|future| capture.instance(future).and_then(|future| future.reference("result")?).is_some()),
        [.., Some(FieldValue::Primitive(_, status))] => status < 0,
        _ => false,
    }
}

fn jdk_field<'a>(task: Instance<'a>, class: &str, name: &str) -> Option<FieldValue<'a>> {
    let (field, value) = task.field(name)?;
    (field.class.strip_prefix("java.util.concurrent.") == Some(class)).then_some(value)
}
