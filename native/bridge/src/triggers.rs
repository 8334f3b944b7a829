//! `keep`, `start-on` and `dump-on`: which recordings stay, and what sets off a dump.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use calltape_format::definition::NoteKind;
use calltape_options::{Options, Triggers};
use calltape_recorder::{cannot_write, check_room};
use parking_lot::{Condvar, Mutex, RwLock};

use crate::capture::Operand;

use crate::say::say;
use crate::session::Session;
use crate::state::Enclosure;
use crate::thread::Thread;

/// A dump waits this long after its trigger, so that it shows where the exception went.
const AFTERMATH: Duration = Duration::from_secs(1);
const MAX_EXCEPTION_TYPES: usize = 10_000;
const HEAP_POLL: Duration = Duration::from_millis(500);

pub struct Watch {
    /// Whether a recording's end, or an exception, can change anything.
    pub is_on: bool,
    /// Dumps go beside it.
    tape: PathBuf,
    state: Mutex<Fired>,
    dump_wanted: Condvar,
    /// The classes and superclasses of the exceptions so far, to tell which patterns have matched none.
    pub exception_types: RwLock<BTreeSet<String>>,
}

#[derive(Default)]
struct Fired {
    last_start: Option<Instant>,
    last_dump: Option<Instant>,
    dumps: u64,
    written: Vec<String>,
    /// Why a dump is due.
    pending: Option<String>,
}

impl Watch {
    pub fn new(options: &Options, tape: PathBuf) -> Self {
        let is_on = options.keep.is_set() || options.start_on.is_set() || options.dump_on.is_set();
        Watch { is_on, tape, state: Mutex::default(), dump_wanted: Condvar::new(), exception_types: RwLock::default() }
    }

    pub fn dumps(&self) -> Vec<String> {
        self.state.lock().written.clone()
    }
}

impl Session {
    /// Fires those of the two kinds of trigger for which `cause` has a text. It returns whether any did fire.
    fn fire(&self, cause: impl Fn(&Triggers) -> Option<String>) -> bool {
        let (options, now) = (&self.options, Instant::now());
        let (start, dump) = (cause(&options.start_on), cause(&options.dump_on));
        if start.is_none() && dump.is_none() {
            return false;
        }
        let is_rested = |last: Option<Instant>| last.is_none_or(|last| now - last >= options.trigger_interval);
        let mut fired = self.watch.state.lock();
        let start = start.filter(|_| is_rested(fired.last_start));
        if let Some(cause) = &start {
            fired.last_start = Some(now);
            self.note(NoteKind::Remark, format!("start-on fired: {cause}"));
        }
        let may_dump = is_rested(fired.last_dump) && fired.pending.is_none() && fired.dumps < options.max_dumps;
        let dumps = dump.is_some() && may_dump;
        if dumps {
            (fired.last_dump, fired.pending) = (Some(now), dump);
            self.recorder.mark_moment();
            self.watch.dump_wanted.notify_one();
        }
        start.is_some() || dumps
    }

    /// Whether `start-on` lets recordings stay now.
    pub fn is_triggered(&self) -> bool {
        let is_recent =
            |start: Instant| self.options.start_on_duration.is_none_or(|duration| start.elapsed() < duration);
        !self.options.start_on.is_set() || self.watch.state.lock().last_start.is_some_and(is_recent)
    }

    /// Starts the thread that polls the heap and writes dumps, if any trigger needs it.
    pub fn watch_for_triggers(&'static self) {
        if self.options.dump_on.is_set() || self.options.start_on.heap.is_some() {
            let watch = move || {
                while self.recorder.is_running() {
                    self.poll_heap();
                    self.await_dump();
                }
            };
            let _ = std::thread::Builder::new().name("calltape-triggers".to_owned()).spawn(watch);
        }
    }

    fn poll_heap(&self) {
        let polls = self.options.start_on.heap.or(self.options.dump_on.heap).is_some();
        if let Some((used, most)) =
            polls.then(|| self.vm.with_env(c"calltape-triggers", |env| self.known.heap(env))?).flatten()
        {
            let is_over = |triggers: &Triggers| triggers.heap.is_some_and(|limit| limit.is_exceeded(used, most));
            self.fire(|triggers| is_over(triggers).then(|| format!("{} MiB of the heap are in use", used >> 20)));
        }
    }

    fn await_dump(&self) {
        let mut fired = self.watch.state.lock();
        self.watch.dump_wanted.wait_while_for(&mut fired, |fired| fired.pending.is_none(), HEAP_POLL);
        if fired.pending.is_some() {
            drop(fired);
            std::thread::sleep(AFTERMATH);
            // It stays due until the disk answers.
            if !self.recorder.waits_for_disk() {
                self.dump_if_due(false);
            }
        }
    }

    /// One dump is written at a time, and the JVM's exit waits for it.
    pub fn dump_if_due(&self, is_exit: bool) {
        static WRITING: Mutex<()> = Mutex::new(());
        let _writing = WRITING.lock();
        let mut fired = self.watch.state.lock();
        let at_exit = (is_exit && self.options.dump_on.exit).then(|| "the JVM is exiting".to_owned());
        let Some(cause) = fired.pending.take().or(at_exit) else { return };
        fired.dumps += 1;
        let (stem, number) = (self.watch.tape.file_stem().unwrap_or_default().to_string_lossy(), fired.dumps);
        drop(fired);
        let time = jiff::Zoned::now().strftime("%Y%m%d-%H%M%S");
        let path = self.watch.tape.with_file_name(format!("{stem}-dump-{time}-{number}.tape"));
        match self.write_dump(&path, is_exit) {
            Ok(()) => {
                say(&format!("dumped to {}: {cause}", path.display()));
                self.watch.state.lock().written.push(path.display().to_string());
            }
            Err(error) => say(&format!("{}; there is no dump", cannot_write(&path, &error))),
        }
    }

    /// At exit, no Java code can run any more.
    fn write_dump(&self, path: &Path, is_exit: bool) -> std::io::Result<()> {
        let directory = path.parent().unwrap_or(path);
        std::fs::create_dir_all(directory)?;
        check_room(directory, self.recorder.tape_bytes())?;
        if !is_exit {
            self.flush_activity();
        }
        calltape_control::write_whole(path, |mut out| self.recorder.dump_with_moment(&mut out))?;
        self.was_dumped.store(true, Relaxed);
        Ok(())
    }
}

impl<'a> Thread<'a, '_> {
    /// Called where an exception leaves a call, or is caught.
    #[cold]
    pub fn watch_exception(&mut self, exception: Operand<'a>) {
        if let types @ [name, ..] = self.capture.exception_types(exception) {
            let seen = &self.capture.session.watch.exception_types;
            if Some(seen.read()).is_some_and(|seen| seen.len() < MAX_EXCEPTION_TYPES && !seen.contains(name)) {
                seen.write().extend(types.iter().cloned());
            }
            let matches = |triggers: &Triggers| triggers.exception.as_ref().is_some_and(|it| it.matches(types));
            if self.capture.session.fire(|triggers| matches(triggers).then(|| format!("{name} was thrown"))) {
                self.pen.spare();
            }
        }
    }

    /// Called before the root's exit. Tests and labelled blocks were asked for, so they always stay, and so does what
    /// fires a trigger.
    #[cold]
    pub fn judge(&mut self, thrown: Option<Operand<'a>>) {
        let (session, recording) = (self.capture.session, &self.pen.recording);
        if recording.trunk() != recording.id() || matches!(self.state.enclosures.first(), Some((1, Enclosure::Span(_))))
        {
            return;
        }
        let lasted = self.pen.elapsed();
        let has_fired = session.fire(|triggers| {
            triggers.slow.filter(|slow| lasted >= *slow).map(|_| format!("a recording lasted {lasted:.0?}"))
        });
        let types = thrown.map_or(&[][..], |thrown| self.capture.exception_types(thrown));
        if !has_fired && (!session.is_triggered() || !session.options.keep.wants(lasted, types)) {
            self.pen.discard();
        }
    }
}
