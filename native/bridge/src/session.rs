//! Everything that goes with one tape: its options, its recorder and its tables. Each attach makes another. A detach
//! empties the tables but frees no session, since a thread may still be within one of its events.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use calltape_control::Server;
use calltape_format::definition::{Lack, Note, NoteKind};
use calltape_options::Options;
use calltape_recorder::Recorder;
use parking_lot::Mutex;

use crate::capture::{Limits, Origins, PlainPlans, Types};
use crate::gate::{Gate, Schedule};
use crate::jvm::{Env, Inspector, Jfr, Jvmti, Known, Mirror, Vm};
use crate::launch::Launch;
use crate::links::Links;
use crate::per_session::Serial;
use crate::say::say;
use crate::stack::Stacks;
use crate::tape_path::with_home;
use crate::test_run::{Tests, log_end, log_start};
use crate::triggers::Watch;
use crate::weave::{Cache, CacheWriter, Classes, Sites, ahead};
use crate::writes::UnseenWrites;

/// Notes past this many are dropped, with one that says so.
const MAX_NOTES: usize = 1000;
/// Set by the tests of fault handling, to `entry`, `writer` or `slow-writer`.
#[cfg(feature = "fault-injection")]
const SABOTAGE_VARIABLE: &str = "CALLTAPE_TEST_SABOTAGE";

pub struct Session {
    pub serial: Serial,
    pub recorder: &'static Recorder,
    pub options: Options,
    pub limits: Limits,
    pub vm: Vm,
    pub inspector: Inspector,
    pub known: Known,
    pub main_class: String,
    pub classes: Classes,
    pub sites: Sites,
    pub unseen_writes: UnseenWrites,
    pub plain_plans: PlainPlans,
    pub types: Types,
    pub stacks: Stacks,
    pub origins: Origins,
    pub gate: Gate,
    pub watch: Watch,
    pub tests: Tests,
    pub links: Links,
    /// Random, for the trace ids of `propagate`.
    pub trace_seed: u128,
    pub cache: Cache,
    pub cache_writer: CacheWriter,
    pub collect_directory: Option<PathBuf>,
    pub token_file: Option<PathBuf>,
    pub servers: Mutex<Vec<Server>>,
    pub jfr: OnceLock<Jfr>,
    /// False between `stop --unweave` and the next start.
    pub is_weaving: AtomicBool,
    pub is_detached: AtomicBool,
    pub was_dumped: AtomicBool,
    /// Events that had a recording of their own, which users do not think of as one.
    pub lone_events: AtomicU64,
    #[cfg(feature = "fault-injection")]
    pub sabotages_entries: bool,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    texts: HashSet<String>,
    has_said_loss: bool,
}

impl Session {
    /// Says why if it returns nothing, unless the option `off` is the reason. There is either JVMTI or `tables`.
    pub fn start(env: Env<'_>, vm: Vm, jvmti: Option<Jvmti>, launch: Launch, tables: Option<&[u8]>) -> Option<Self> {
        let started = Self::try_start(env, vm, jvmti, launch, tables);
        started.inspect_err(|reason| say(&format!("{reason}; nothing is recorded, the application continues"))).ok()?
    }

    fn try_start(
        env: Env<'_>,
        vm: Vm,
        jvmti: Option<Jvmti>,
        mut launch: Launch,
        tables: Option<&[u8]>,
    ) -> Result<Option<Self>, String> {
        const LACKS: &str = "this JVM lacks methods that every JDK has";
        jvmti.into_iter().for_each(|jvmti| launch.restore_letters(jvmti));
        let mut tables = ahead::take_up(tables, &mut launch)?;
        let (options, mistakes) = Options::gather(&launch.properties, &launch.argument);
        if options.off {
            return Ok(None);
        }
        mistakes.iter().for_each(|mistake| say(mistake));
        let mut mirror =
            || Some(Inspector::Mirror(Box::leak(Box::new(Mirror::find(env, ahead::take_fields(&mut tables))?))));
        let (inspector, known) = jvmti.map(Inspector::Jvmti).or_else(&mut mirror).zip(Known::find(env)).ok_or(LACKS)?;
        #[cfg(feature = "fault-injection")]
        let sabotage = std::env::var(SABOTAGE_VARIABLE).unwrap_or_default();
        let [collect_directory, token_file] = [&options.collect, &options.control_token_file]
            .map(|path| path.as_deref().map(|path| with_home(path, &launch)).transpose());
        let (collect_directory, token_file) = (collect_directory?, token_file?);
        let (recorder, tape) = launch.start_recorder(
            env,
            &options,
            #[cfg(feature = "fault-injection")]
            &sabotage,
        )?;
        if options.tests {
            log_start();
        }
        if !options.quiet {
            say(&format!("recording to {}", recorder.path().display()));
        }
        let session = Session {
            serial: Serial::draw(),
            recorder,
            limits: Limits::of(&options),
            vm,
            inspector,
            known,
            classes: Classes::new(&launch.main_class, options.own_jars.as_deref().unwrap_or_default()),
            sites: Sites::new(),
            tests: Tests::new(options.command.as_deref(), &launch),
            unseen_writes: UnseenWrites::default(),
            plain_plans: PlainPlans::new(),
            types: Types::new(),
            stacks: Stacks::default(),
            origins: Origins::default(),
            gate: Gate::new(&launch.launcher_class),
            watch: Watch::new(&options, tape),
            links: Links::default(),
            trace_seed: fastrand::u128(..),
            cache: Cache::open(&options, &launch),
            cache_writer: CacheWriter::default(),
            collect_directory,
            token_file,
            servers: Mutex::default(),
            jfr: OnceLock::new(),
            is_weaving: AtomicBool::new(true),
            is_detached: AtomicBool::new(false),
            was_dumped: AtomicBool::new(false),
            lone_events: AtomicU64::new(0),
            #[cfg(feature = "fault-injection")]
            sabotages_entries: sabotage == "entry",
            notes: Mutex::default(),
            main_class: launch.main_class,
            options,
        };
        mistakes.into_iter().for_each(|mistake| session.note(NoteKind::Option, mistake));
        if jvmti.is_none() {
            ahead::register(&session, tables);
        }
        Ok(Some(session))
    }

    pub fn open_gate(&self, env: Env<'_>, schedule: Schedule) {
        self.gate.schedule(Some(schedule));
        self.known.tell_probe_of_starts(env);
    }

    pub fn dump(&self, mut out: &mut dyn Write) -> io::Result<()> {
        self.flush_activity();
        self.recorder.dump(&mut out).inspect(|()| self.was_dumped.store(true, Relaxed))
    }

    pub fn flush_activity(&self) {
        self.jfr.get().and_then(|jfr| self.vm.with_env(c"calltape-dump", |env| jfr.flush(env)));
    }

    /// When the JVM ends, or the agent is detached.
    pub fn close(&self, is_exit: bool) {
        if self.is_detached.swap(true, Relaxed) {
            return;
        }
        self.dump_if_due(is_exit);
        self.servers.lock().drain(..).for_each(|server| server.close());
        let has_passed = self.options.tests && self.tests.all_passed();
        if self.options.tests && !has_passed || self.tests.has_ended_badly() {
            self.recorder.note_failure();
        }
        if has_passed && self.options.keeps_only_failed {
            self.recorder.close_and_remove();
        } else {
            self.recorder.close();
        }
        if self.options.tests {
            log_end(self);
        }
        self.cache_writer.finish();
    }

    /// Follows a detach.
    pub fn release(&self, env: Env<'_>) {
        self.classes.forget_all();
        self.sites.release();
        self.unseen_writes.release();
        self.stacks.release();
        self.origins.release(env);
        self.notes.lock().texts = HashSet::new();
        self.watch.exception_types.write().clear();
    }

    pub fn note(&self, kind: NoteKind, text: String) {
        self.add_note(Note::new(kind, text));
    }

    /// Writes a note to the tape, once however often it is made.
    pub fn add_note(&self, note: Note) {
        let mut notes = self.notes.lock();
        if notes.texts.len() < MAX_NOTES && notes.texts.insert(note.text.clone()) {
            self.recorder.define(note);
            if notes.texts.len() == MAX_NOTES {
                self.recorder.define(Note::new(NoteKind::Loss, "there are more notes than a tape keeps"));
            }
        }
    }

    /// The first loss also goes to stderr.
    pub fn note_loss(&self, lack: Lack, text: String) {
        if !std::mem::replace(&mut self.notes.lock().has_said_loss, true) {
            say(&format!("{text}; `calltape info` lists all that is left out"));
        }
        self.add_note(Note::of_loss(lack, text));
    }
}
