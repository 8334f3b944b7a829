//! One long wait for a lock, as the JDK's flight recorder saw it.

use std::fmt;

use calltape_format::activity::{Activity, FieldValue};
use serde::Serialize;
use ts_rs::TS;

use crate::text::{duration, printable, simple_name};

#[derive(Clone, Serialize, TS)]
pub struct LockWait {
    pub duration_ns: u64,
    /// The class of the monitor, or of the lock.
    pub lock: String,
    /// The thread that had it last. The JVM knows that only of a monitor.
    pub held_by: Option<String>,
    #[serde(skip)]
    thread_id: i64,
    #[serde(skip)]
    middle_unix_ns: i64,
}

impl LockWait {
    pub(crate) fn of(activity: &Activity) -> Option<Self> {
        let text = |name: &str| match activity.fields.iter().find(|field| field.name == name)?.value.as_ref()? {
            FieldValue::Text(text) => Some(text.clone()),
            _ => None,
        };
        let (lock, held_by) = match activity.name.as_str() {
            "jdk.JavaMonitorEnter" => (text("monitorClass").unwrap_or_default(), text("previousOwner")),
            "jdk.ThreadPark" => {
                let blocker = text("parkedClass")?;
                let lock = blocker.split('$').next().filter(|it| it.starts_with("java.") && it.ends_with("Lock"))?;
                (lock.to_owned(), None)
            }
            _ => return None,
        };
        let middle_unix_ns = activity.start_unix_ns.saturating_add_unsigned(activity.duration_ns / 2);
        Some(LockWait {
            duration_ns: activity.duration_ns,
            lock,
            held_by,
            thread_id: activity.thread_id,
            middle_unix_ns,
        })
    }

    /// Tells it from all others on its tape.
    pub(crate) fn key(&self) -> (i64, i64) {
        (self.thread_id, self.middle_unix_ns)
    }

    /// The two clocks may be some milliseconds apart.
    pub(super) fn lies_in(&self, start_unix_ns: i64, duration_ns: u64) -> bool {
        self.duration_ns <= duration_ns.saturating_add(duration_ns / 10)
            && (start_unix_ns..=start_unix_ns.saturating_add_unsigned(duration_ns)).contains(&self.middle_unix_ns)
    }
}

impl fmt::Display for LockWait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "waited {} for the lock {}", duration(self.duration_ns), simple_name(&self.lock))?;
        self.held_by.iter().try_for_each(|thread| write!(f, ", held by {}", printable(thread)))
    }
}
