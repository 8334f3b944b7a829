//! What the Java side knows at start-up, and the recorder that is made from it.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{SendError, sync_channel};

use calltape_format::definition::Process;
use calltape_options::Options;
use calltape_recorder::{MAX_DEPTH, Recorder, Settings, TapeFile, cannot_write};

use crate::jvm::{Env, Jvmti};
use crate::say::say;
use crate::tape_path;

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

    /// Under `LC_ALL=C`, Java has a stand-in for each byte of a property that is not ASCII. The JVM still has the bytes.
    pub fn restore_letters(&mut self, jvmti: Jvmti) {
        const STAND_INS: [char; 2] = ['?', char::REPLACEMENT_CHARACTER];
        for (name, value) in self.properties.iter_mut().filter(|(_, value)| value.contains(STAND_INS)) {
            let as_java_reads = |byte: u8| if byte.is_ascii() { char::from(byte) } else { '?' };
            // The application may have set another since.
            let is_same = |given: &String| given.bytes().map(as_java_reads).eq(value.replace(STAND_INS, "?").chars());
            if let Some(given) = jvmti.given_property(name).filter(is_same) {
                *value = given;
            }
        }
    }

    /// Also returns the tape's path, which with `disk=false` only says where dumps go.
    pub fn start_recorder(
        &self,
        env: Env<'_>,
        options: &Options,
        #[cfg(feature = "fault-injection")] sabotage: &str,
    ) -> Result<(&'static Recorder, PathBuf), String> {
        let wanted = tape_path::resolve(options.file.as_deref(), self)?;
        let judges = options.keep.is_set() || options.start_on.is_set();
        let settings = Settings {
            timestamps: options.timestamps,
            max_depth: options.max_depth.map_or(MAX_DEPTH, |depth| depth.min(MAX_DEPTH.into()) as u32),
            max_calls: options.max_calls.unwrap_or(u64::MAX),
            max_file_bytes: options.max_file_bytes,
            max_bytes: options.max_bytes,
            max_age: options.max_age,
            threshold: options.threshold,
            judges,
            revives: judges && (options.start_on.exception.is_some() || options.dump_on.exception.is_some()),
            // That JVM would print a warning about the handler that guards a mapped file, to the application's stdout.
            rings_on_disk: !env.checks_jni(),
            report: say,
            #[cfg(feature = "fault-injection")]
            sabotage: match sabotage {
                "writer" => Some(calltape_recorder::Sabotage::WriterPanics),
                "slow-writer" => Some(calltape_recorder::Sabotage::WriterIsSlow),
                _ => None,
            },
            ..Settings::default()
        };
        let process = Process {
            pid: std::process::id(),
            main_class: self.main_class.clone(),
            java_version: self.property("java.version").to_owned(),
            agent_version: env!("CARGO_PKG_VERSION").to_owned(),
            options: options.given.clone(),
            class_path: self.class_path(),
            is_woven_ahead: env.is_ahead_of_time(),
            is_native_image: self.property("java.vm.name") == "Substrate VM",
            has_lineages: options.values,
            ..Process::default()
        };
        let recorder = start_in_time(options.disk.then(|| wanted.clone()), settings, process)?;
        Ok((recorder, if options.disk { recorder.path() } else { wanted }))
    }

    fn class_path(&self) -> Vec<String> {
        let entries =
            ["java.class.path", "jdk.module.path"].into_iter().flat_map(|it| std::env::split_paths(self.property(it)));
        entries.filter_map(|entry| Some(std::path::absolute(entry).ok()?.display().to_string())).collect()
    }
}

/// Another thread opens the files, so that a disk that hangs cannot keep the application from starting.
fn start_in_time(file: Option<PathBuf>, settings: Settings, process: Process) -> Result<&'static Recorder, String> {
    let (patience, (started, waiting)) = (2 * settings.patience, sync_channel(0));
    let late = format!("cannot write {} (the disk does not answer)", file.clone().unwrap_or_default().display());
    let open = move || {
        // Nobody waits any more.
        if let Err(SendError(Ok(recorder))) = started.send(start(file.as_deref(), settings, process)) {
            recorder.close_and_remove();
        }
    };
    let spawned = std::thread::Builder::new().name("calltape-start".to_owned()).spawn(open);
    spawned.map_err(|error| format!("cannot start a thread ({error})"))?;
    waiting.recv_timeout(patience).unwrap_or(Err(late))
}

fn start(file: Option<&Path>, settings: Settings, process: Process) -> Result<&'static Recorder, String> {
    let in_memory = || TapeFile::in_memory().map_err(|error| format!("cannot keep a tape in memory ({error})"));
    let tape = file.map_or_else(in_memory, tape_path::claim)?;
    let path = tape.path().to_owned();
    Recorder::start(tape, settings, process).map_err(|error| cannot_write(&path, &error))
}
