//! What held a call up.

use std::collections::BTreeMap;
use std::io;

use calltape_format::activity::Activity;
use serde::Serialize;

use super::periods::{CallPeriods, GC_PAUSE};
use super::{describe, on_tape};
use crate::text::{duration, plural, printable};
use crate::{Call, LockWait, Reader};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    GcPause,
    /// To enter a `synchronized` block.
    Lock,
    /// In `Object.wait`, or parked, as on a lock of `java.util.concurrent`.
    Wait,
    Sleep,
    Socket,
    File,
}

/// All the time that a call lost to one cause.
#[derive(Serialize)]
pub struct Stall {
    pub cause: Cause,
    pub count: u64,
    pub total_ns: u64,
    /// Of the longest: its collection, lock, peer or file.
    pub detail: String,
    /// The thread that held that lock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_by: Option<String>,
    #[serde(skip)]
    longest_ns: u64,
}

impl Cause {
    /// With the fields that say what it was about.
    fn of(activity: &Activity) -> Option<(Cause, &'static [&'static str])> {
        Some(match activity.name.as_str() {
            GC_PAUSE => (Cause::GcPause, &["name"]),
            "jdk.JavaMonitorEnter" => (Cause::Lock, &["monitorClass"]),
            "jdk.JavaMonitorWait" | "jdk.ThreadPark" => (Cause::Wait, &["monitorClass", "parkedClass"]),
            "jdk.ThreadSleep" => (Cause::Sleep, &[]),
            "jdk.SocketRead" | "jdk.SocketWrite" => (Cause::Socket, &["address", "port"]),
            "jdk.FileRead" | "jdk.FileWrite" | "jdk.FileForce" => (Cause::File, &["path"]),
            _ => return None,
        })
    }
}

impl std::fmt::Display for Stall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let noun = match self.cause {
            Cause::GcPause => "GC pause",
            Cause::Lock => "lock wait",
            Cause::Wait => "wait",
            Cause::Sleep => "sleep",
            Cause::Socket => "socket I/O call",
            Cause::File => "file I/O call",
        };
        write!(f, "{} in {}", duration(self.total_ns), plural(self.count, noun))?;
        let holder = self.held_by.as_ref().map(|thread| format!(", held by {}", printable(thread))).unwrap_or_default();
        if self.detail.is_empty() { Ok(()) } else { write!(f, " ({}{holder})", printable(&self.detail)) }
    }
}

/// What held up a call and its callees, the most first. A GC pause may fall within one of the others.
pub fn stalls(reader: &Reader, call: &Call) -> io::Result<Vec<Stall>> {
    let [start, end] =
        [call.start_ns, call.start_ns.saturating_add(call.duration_ns)].map(|it| call.recording.unix_ns(it));
    if reader.tape.activity_chunks().next().is_none() {
        return Ok(Vec::new());
    }
    let (periods, mut stalls) = (CallPeriods::of_call(reader, call)?, BTreeMap::new());
    for activity in reader.tape.activity_during(start..=end) {
        let activity = activity?;
        let Some((cause, details)) = Cause::of(&activity) else { continue };
        let thread = (cause != Cause::GcPause).then_some(activity.thread_id);
        let overlap_ns = periods.overlap_ns(thread, &on_tape(&activity, call.recording.unix_ns(0)));
        // What a thread does lies within a call or outside it, though JFR's times may be some milliseconds off.
        let is_within = activity.duration_ns <= call.duration_ns && overlap_ns > activity.duration_ns / 2;
        if overlap_ns > 0 && (is_within || thread.is_none()) {
            let new = Stall { cause, count: 0, total_ns: 0, detail: String::new(), held_by: None, longest_ns: 0 };
            let stall = stalls.entry(cause).or_insert(new);
            (stall.count, stall.total_ns) = (stall.count + 1, stall.total_ns.saturating_add(overlap_ns));
            if overlap_ns > stall.longest_ns {
                (stall.longest_ns, stall.detail) = (overlap_ns, detail(&activity, details));
                stall.held_by = LockWait::of(&activity).and_then(|wait| wait.held_by);
            }
        }
    }
    let mut stalls: Vec<_> = stalls.into_values().collect();
    stalls.sort_by_key(|stall| std::cmp::Reverse(stall.total_ns));
    Ok(stalls)
}

fn detail(activity: &Activity, names: &[&str]) -> String {
    let value = |name: &str| activity.fields.iter().find(|field| field.name == name)?.value.as_ref();
    let values = names.iter().filter_map(|&name| value(name).or_else(|| value("host").filter(|_| name == "address")));
    values.map(|value| describe(Some(value)).1).collect::<Vec<_>>().join(":")
}
