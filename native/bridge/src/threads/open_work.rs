//! Work that has been handed off and has not ended. The Java library waits for it before it counts.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use calltape_jvm::{FieldValue, Instance, Object};
use calltape_recorder::HandOff;
use parking_lot::Mutex;

use crate::read::Reader;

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

    /// None is added or removed during `work`.
    pub fn with_all<T>(&self, work: impl FnOnce(&mut dyn Iterator<Item = HandOff>) -> T) -> T {
        work(&mut self.tasks.lock().by_number.values().copied())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.tasks.lock().by_number.remove(&self.1);
    }
}

/// A task that was cancelled, or a stage that has fired or whose future has its result.
pub fn will_not_run<'a>(reader: Reader<'a>, task: Object<'a>) -> bool {
    /// A `FutureTask` in a lower state waits, or has run where no hook saw it.
    const CANCELLED: i64 = 4;
    let Some(task) = reader.instance(task) else { return false };
    match [("FutureTask", "state"), ("CompletableFuture$UniCompletion", "dep"), ("ForkJoinTask", "status")]
        .map(|(class, name)| jdk_field(task, class, name))
    {
        [Some(FieldValue::Primitive(_, state)), ..] => state >= CANCELLED,
        [_, Some(FieldValue::Reference(future)), _] => {
            future.is_none_or(|future| reader.instance(future).and_then(|future| future.reference("result")?).is_some())
        }
        [.., Some(FieldValue::Primitive(_, status))] => status < 0,
        _ => false,
    }
}

fn jdk_field<'a>(task: Instance<'a>, class: &str, name: &str) -> Option<FieldValue<'a>> {
    let (field, value) = task.field(name)?;
    (field.class.strip_prefix("java.util.concurrent.") == Some(class)).then_some(value)
}
