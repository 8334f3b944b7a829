//! Everything that one JVM's recording has: its options, its tape and its tables.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use calltape_format::definition::{Note, NoteKind, Process};
use calltape_options::Options;
use calltape_recorder::{Recorder, Sabotage, Settings, cannot_write};
use parking_lot::Mutex;

use crate::capture::{Limits, Origins, Types};
use crate::jvm::{Env, Jvmti, Known};
use crate::links::Links;
use crate::spans::Tests;
use crate::stack::Stacks;
use crate::start::Gate;
use crate::tape_path;
use crate::weave::{Cache, Classes, Sites};

/// Notes past this many are dropped, with one that says so.
const MAX_NOTES: usize = 1000;
/// Set by the tests of fault handling, to `entry`, `writer` or `slow-writer`.
const SABOTAGE_VARIABLE: &str = "CALLTAPE_TEST_SABOTAGE";

/// What the Java side knows at start-up.
pub struct Launch {
    pub argument: String,
    pub properties: Vec<(String, String)>,
    pub main_class: String,
    /// Spring Boot's launcher, if the main class is started by it.
    pub launcher_class: String,
    pub agent_jar: String,
    pub build_id: String,
    pub cache_directory: PathBuf,
}

impl Launch {
    pub fn property(&self, name: &str) -> &str {
        self.properties.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }
}

pub struct Session {
    pub recorder: &'static Recorder,
    pub options: Options,
    pub limits: Limits,
    pub jvmti: Jvmti,
    pub known: Known,
    pub classes: Classes,
    pub sites: Sites,
    pub types: Types,
    pub stacks: Stacks,
    pub origins: Origins,
    pub gate: Gate,
    pub tests: Tests,
    pub links: Links,
    /// Random, for the trace ids of `propagate`.
    pub trace_seed: u128,
    pub cache: Cache,
    pub sabotages_entries: bool,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    texts: HashSet<String>,
    has_said_loss: bool,
}

impl Session {
    /// Says why if it returns nothing, unless the option `off` is the reason.
    pub fn start(env: Env<'_>, jvmti: Jvmti, launch: Launch) -> Option<Self> {
        let (options, mistakes) = Options::gather(&launch.properties, &launch.argument);
        if options.off {
            return None;
        }
        mistakes.iter().for_each(|mistake| say(mistake));
        let sabotage = std::env::var(SABOTAGE_VARIABLE).unwrap_or_default();
        let started = Known::find(env)
            .ok_or_else(|| "this JVM lacks methods that every JDK has".to_owned())
            .and_then(|known| Ok((known, start_recorder(&options, &launch, &sabotage)?)));
        let (known, recorder) = started
            .inspect_err(|reason| say(&format!("{reason}; nothing is recorded, the application continues")))
            .ok()?;
        if !options.quiet {
            say(&format!("recording to {}", recorder.path().display()));
        }
        let session = Session {
            recorder,
            limits: Limits::of(&options),
            jvmti,
            known,
            classes: Classes::new(&launch.main_class, options.own_jars.as_deref().unwrap_or_default()),
            sites: Sites::new(),
            tests: Tests::new(options.command.as_deref(), &launch),
            types: Types::new(),
            stacks: Stacks::default(),
            origins: Origins::default(),
            gate: Gate::new(&launch.launcher_class),
            links: Links::default(),
            trace_seed: fastrand::u128(..),
            cache: Cache::open(&options, &launch),
            sabotages_entries: sabotage == "entry",
            notes: Mutex::default(),
            options,
        };
        mistakes.into_iter().for_each(|mistake| session.note(NoteKind::Option, mistake));
        Some(session)
    }

    /// When the JVM ends.
    pub fn close(&self) {
        self.recorder.close();
        let is_wanted = !(self.options.tests && self.options.keeps_only_failed);
        // Once recording has stopped, nothing is known of the later tests.
        if !is_wanted && self.tests.all_passed() && !self.recorder.has_failed() {
            let _ = std::fs::remove_file(self.recorder.path());
        }
    }

    /// Writes a note to the tape, once however often it is made.
    pub fn note(&self, kind: NoteKind, text: String) {
        let mut notes = self.notes.lock();
        if notes.texts.len() < MAX_NOTES && notes.texts.insert(text.clone()) {
            self.recorder.define(Note::new(kind, text));
            if notes.texts.len() == MAX_NOTES {
                self.recorder.define(Note::new(NoteKind::Loss, "there are more notes than a tape keeps"));
            }
        }
    }

    /// The first loss also goes to stderr.
    pub fn note_loss(&self, text: String) {
        if !std::mem::replace(&mut self.notes.lock().has_said_loss, true) {
            say(&format!("{text}; `calltape info` lists all that is left out"));
        }
        self.note(NoteKind::Loss, text);
    }
}

fn start_recorder(options: &Options, launch: &Launch, sabotage: &str) -> Result<&'static Recorder, String> {
    let tape = tape_path::claim(options.file.as_deref(), launch)?;
    let settings = Settings {
        timestamps: options.timestamps,
        max_depth: options
            .max_depth
            .map_or(crate::thread::MAX_DEPTH, |depth| depth.min(crate::thread::MAX_DEPTH.into()) as u32),
        max_calls: options.max_calls.unwrap_or(u64::MAX),
        max_file_bytes: options.max_file_bytes,
        max_bytes: options.max_bytes,
        report: say,
        sabotage: match sabotage {
            "writer" => Some(Sabotage::WriterPanics),
            "slow-writer" => Some(Sabotage::WriterIsSlow),
            _ => None,
        },
        ..Settings::default()
    };
    let process = Process {
        pid: std::process::id(),
        main_class: launch.main_class.clone(),
        java_version: launch.property("java.version").to_owned(),
        agent_version: env!("CARGO_PKG_VERSION").to_owned(),
        options: options.given.clone(),
        ..Process::default()
    };
    let path = tape.path().to_owned();
    Recorder::start(tape, settings, process).map_err(|error| cannot_write(&path, &error))
}

/// Writes one line to stderr, in one piece. Stdout is the application's alone.
pub fn say(line: &str) {
    let line: String = line.chars().map(|character| if character.is_control() { ' ' } else { character }).collect();
    let _ = std::io::stderr().write_all(format!("calltape: {line}\n").as_bytes());
}
