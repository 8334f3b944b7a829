//! `keep`, `start-on` and `dump-on`: which recordings stay, and what sets off a dump.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use calltape_format::RecordingId;
use calltape_format::definition::NoteKind;
use calltape_options::{Exceptions, Options, Triggers};
use calltape_recorder::Recorder;
use parking_lot::{Condvar, Mutex, RwLock};

use crate::notes::Notes;

const MAX_EXCEPTION_TYPES: usize = 10_000;

pub struct Watch {
    /// Whether a recording's end, or an exception, can change anything.
    pub is_on: bool,
    options: &'static Options,
    recorder: &'static Recorder,
    notes: &'static Notes,
    fired: Mutex<Fired>,
    dump_wanted: Condvar,
    /// The classes and superclasses of the exceptions so far, to tell which patterns have matched none.
    pub exception_types: RwLock<BTreeSet<String>>,
}

/// What `keep` knows of a trunk when its root is left.
pub struct Ending {
    pub trunk: RecordingId,
    pub lasted: Duration,
    pub has_thrown_wanted: bool,
    /// Its root stands for a request, which lasts until its answer.
    pub is_request: bool,
}

/// To a request.
#[derive(Clone, Copy)]
pub struct Answer {
    pub status: u32,
    pub took: Duration,
}

#[derive(Default)]
struct Fired {
    last_start: Option<Instant>,
    last_dump: Option<Instant>,
    dumps: u64,
    /// Why a dump is due.
    pending: Option<String>,
}

impl Watch {
    pub fn new(options: &'static Options, recorder: &'static Recorder, notes: &'static Notes) -> Self {
        let is_on = options.keep.is_set() || options.start_on.is_set() || options.dump_on.is_set();
        let (fired, dump_wanted, exception_types) = Default::default();
        Watch { is_on, options, recorder, notes, fired, dump_wanted, exception_types }
    }

    /// Fires those of the two kinds of trigger for which `cause` has a text. It returns whether any did fire.
    fn fire(&self, cause: impl Fn(&Triggers) -> Option<String>) -> bool {
        let (options, now) = (self.options, Instant::now());
        let (start, dump) = (cause(&options.start_on), cause(&options.dump_on));
        if start.is_none() && dump.is_none() {
            return false;
        }
        let is_rested = |last: Option<Instant>| last.is_none_or(|last| now - last >= options.trigger_interval);
        let mut fired = self.fired.lock();
        let start = start.filter(|_| is_rested(fired.last_start));
        if let Some(cause) = &start {
            fired.last_start = Some(now);
            self.notes.note(NoteKind::Remark, format!("start-on fired: {cause}"));
        }
        let may_dump = is_rested(fired.last_dump) && fired.pending.is_none() && fired.dumps < options.max_dumps;
        let dumps = dump.is_some() && may_dump;
        if dumps {
            (fired.last_dump, fired.pending) = (Some(now), dump);
            self.recorder.mark_moment();
            self.dump_wanted.notify_one();
        }
        start.is_some() || dumps
    }

    /// Whether `start-on` lets recordings stay now.
    pub fn is_triggered(&self) -> bool {
        let is_recent =
            |start: Instant| self.options.start_on_duration.is_none_or(|duration| start.elapsed() < duration);
        !self.options.start_on.is_set() || self.fired.lock().last_start.is_some_and(is_recent)
    }

    /// Takes the names of its class and its supertypes. It returns whether a trigger has fired.
    pub fn see_exception(&self, types: &[String]) -> bool {
        let Some(name) = types.first() else { return false };
        let seen = &self.exception_types;
        if Some(seen.read()).is_some_and(|seen| seen.len() < MAX_EXCEPTION_TYPES && !seen.contains(name)) {
            seen.write().extend(types.iter().cloned());
        }
        let matches = |triggers: &Triggers| triggers.exception.as_ref().is_some_and(|it| it.matches(types));
        self.fire(|triggers| matches(triggers).then(|| format!("{name} was thrown")))
    }

    pub fn see_heap(&self, used: u64, most: u64) {
        let is_over = |triggers: &Triggers| triggers.heap.is_some_and(|limit| limit.is_exceeded(used, most));
        self.fire(|triggers| is_over(triggers).then(|| format!("{} MiB of the heap are in use", used >> 20)));
    }

    /// Returns whether the recording is to stay.
    pub fn see_catch(&self, types: &[String], is_in_own_code: bool) -> bool {
        let Some(name) = types.first() else { return false };
        let matches =
            |caught: &Option<Exceptions>| caught.as_ref().is_some_and(|it| it.matches_catch(types, is_in_own_code));
        self.fire(|triggers| matches(&triggers.caught).then(|| format!("{name} was caught")))
            || matches(&self.options.keep.caught) && self.is_triggered()
    }

    /// Takes the types of what a root has thrown, if anything.
    pub fn wants_thrown(&self, types: &[String]) -> bool {
        !types.is_empty() && self.options.keep.threw.as_ref().is_some_and(|threw| threw.matches(types))
    }

    pub fn heeds_statuses(&self) -> bool {
        let Options { keep, start_on, dump_on, .. } = self.options;
        [&keep.statuses, &start_on.statuses, &dump_on.statuses].iter().any(|statuses| !statuses.is_empty())
    }

    pub fn keeps(&self, ending: &Ending, answer: Option<Answer>) -> bool {
        let (status, keep) = (answer.map_or(0, |it| it.status), &self.options.keep);
        let lasted = ending.lasted.max(answer.filter(|_| ending.is_request).map(|it| it.took).unwrap_or_default());
        let cause = |triggers: &Triggers| match triggers.slow {
            _ if triggers.statuses.contains(status) => Some(format!("a request was answered with {status}")),
            Some(slow) if lasted >= slow => Some(format!("a recording lasted {lasted:.0?}")),
            _ => None,
        };
        self.fire(cause) || self.is_triggered() && (ending.has_thrown_wanted || keep.wants(lasted, status))
    }

    /// Returns whether a dump is due.
    pub fn await_dump(&self, patience: Duration) -> bool {
        let mut fired = self.fired.lock();
        self.dump_wanted.wait_while_for(&mut fired, |fired| fired.pending.is_none(), patience);
        fired.pending.is_some()
    }

    /// The cause and the number of the dump that is due.
    pub fn take_dump(&self, is_exit: bool) -> Option<(String, u64)> {
        let mut fired = self.fired.lock();
        let at_exit = (is_exit && self.options.dump_on.exit).then(|| "the JVM is exiting".to_owned());
        let cause = fired.pending.take().or(at_exit)?;
        fired.dumps += 1;
        Some((cause, fired.dumps))
    }
}
