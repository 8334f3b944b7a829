//! Waiting for the writer, and declaring a stall when it does not answer.
//!
//! All waits are native, so they leave a Java thread's interrupt flag alone.

use std::time::Duration;

use crate::shared::{Shared, WriterState};

/// Waits are counted in steps, so that a time in which the whole process was frozen counts as one.
const STEP: Duration = Duration::from_millis(100);
const LEAST_STEPS: u32 = 5;
/// A writer that does get on, such as with a large trim, is waited for this many times the patience.
const PATIENCES_FOR_BUSY_WRITER: u32 = 6;

#[derive(PartialEq, Eq)]
enum Waited {
    Served,
    WriterHasEnded,
    WriterIsStuck,
}

/// Waits for a pass that begins after this moment, or for the writer's end.
pub(crate) fn await_pass(shared: &Shared) -> bool {
    let pass = shared.writer.lock().passes_begun + 1;
    await_writer(shared, |writer| writer.passes_done >= pass || writer.has_ended)
}

/// Returns whether it was served.
pub(crate) fn await_writer(shared: &Shared, is_served: impl FnMut(&WriterState) -> bool) -> bool {
    if shared.stall.is_on() {
        return false;
    }
    let waited = wait_patiently(shared, is_served);
    if waited == Waited::WriterIsStuck && shared.stall.begin() {
        let tape = shared.tape_path.lock().clone();
        shared.announce(format!(
            "the disk does not answer, so calls are dropped until {} can be written",
            tape.display()
        ));
    }
    waited == Waited::Served
}

/// It waits during a stall too. If the writer stays stuck, it returns false and the rings file tells of the loss.
pub(crate) fn await_writers_end(shared: &Shared) -> bool {
    let has_ended = wait_patiently(shared, |writer| writer.has_ended) == Waited::Served;
    if !has_ended && shared.stall.is_on() && !shared.has_fault() {
        let calls = shared.stall.dropped_calls();
        let line = format!("the disk did not answer until the end; at least {calls} calls were dropped");
        let header = shared.rings_header.lock().clone();
        header.iter().for_each(|header| header.store_fault(&line));
    }
    has_ended
}

fn wait_patiently(shared: &Shared, mut is_served: impl FnMut(&WriterState) -> bool) -> Waited {
    let (mut writer, mut steps, patience) = (shared.writer.lock(), 0, shared.settings.patience);
    while !is_served(&writer) {
        if writer.has_ended {
            return Waited::WriterHasEnded;
        }
        let is_silent = steps >= LEAST_STEPS && shared.heartbeat.is_silent_for(patience);
        if is_silent || STEP * steps > patience * PATIENCES_FOR_BUSY_WRITER {
            return Waited::WriterIsStuck;
        }
        shared.wake_writer(&mut writer);
        steps += u32::from(shared.pass_done.wait_for(&mut writer, STEP).timed_out());
    }
    Waited::Served
}
