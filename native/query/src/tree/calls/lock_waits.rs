//! The calls that long waits for locks lie in.

use std::io;

use super::{LockWait, OwnEvent};
use crate::tree::definitions::landmark::is_own;
use crate::{Call, Reader};

/// Of a tape's, the longest are kept.
const MAX_WAITS: usize = 50_000;

impl Reader {
    /// Those that no callee has. An own call also has those that lie in libraries under it.
    pub fn lock_waits_of(&self, call: &Call) -> io::Result<Vec<&LockWait>> {
        let mut waits = self.lock_waits_within(call)?;
        let (is_own_call, mut callers) = (is_own(call.method(self.definitions())), vec![call.clone()]);
        while let Some(caller) = callers.pop().filter(|_| !waits.is_empty()) {
            self.each_own_event(&caller, |event| {
                if let OwnEvent::Callee(callee) = event {
                    let has =
                        |it: &&LockWait| it.lies_in(callee.recording.unix_ns(callee.start_ns), callee.duration_ns);
                    if !is_own_call || is_own(callee.method(self.definitions())) {
                        waits.retain(|wait| !has(wait));
                    } else if waits.iter().any(has) {
                        callers.push(callee);
                    }
                }
                !waits.is_empty()
            })?;
        }
        Ok(waits)
    }

    /// A suspend function has none, since others run on its thread while it is open.
    pub(crate) fn lock_waits_within(&self, call: &Call) -> io::Result<Vec<&LockWait>> {
        if self.all_lock_waits()?.is_empty() || call.method(self.definitions()).is_suspend {
            return Ok(Vec::new());
        }
        let time = (call.recording.unix_ns(call.start_ns), call.duration_ns);
        Ok(within(self.all_lock_waits()?, self.thread_of(call)?.id, time).collect())
    }

    /// By thread and time.
    pub(crate) fn all_lock_waits(&self) -> io::Result<&[LockWait]> {
        if let Some(waits) = self.lock_waits.get() {
            return Ok(waits);
        }
        let mut waits = Vec::new();
        for chunk in self.tape.activity_chunks() {
            waits.extend(self.tape.activity(chunk)?.iter().filter_map(LockWait::of));
            if waits.len() > 2 * MAX_WAITS {
                waits.select_nth_unstable_by_key(MAX_WAITS, |it| !it.duration_ns);
                waits.truncate(MAX_WAITS);
            }
        }
        waits.sort_by_key(LockWait::key);
        Ok(self.lock_waits.get_or_init(|| waits))
    }
}

/// Takes all of a tape's, and a call's thread, start and duration.
pub(crate) fn within(
    all: &[LockWait],
    thread_id: i64,
    (start_unix_ns, duration_ns): (i64, u64),
) -> impl Iterator<Item = &LockWait> {
    let end = (thread_id, start_unix_ns.saturating_add_unsigned(duration_ns));
    let later = &all[all.partition_point(|it| it.key() < (thread_id, start_unix_ns))..];
    later.iter().take_while(move |it| it.key() <= end).filter(move |it| it.lies_in(start_unix_ns, duration_ns))
}

/// The longest, and how many more there are.
pub fn lock_waits_text(waits: &[&LockWait]) -> Option<String> {
    let longest = waits.iter().max_by_key(|it| it.duration_ns)?;
    Some(if waits.len() > 1 { format!("{longest}, and {} more times", waits.len() - 1) } else { longest.to_string() })
}
