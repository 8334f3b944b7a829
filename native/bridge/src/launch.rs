//! What the Java side knows at start-up, and the recorder that is made from it.

use std::path::PathBuf;

use calltape_format::definition::Process;
use calltape_options::Options;
use calltape_recorder::{MAX_DEPTH, Recorder, Sabotage, Settings, TapeFile, cannot_write};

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

    /// Also returns the tape's path, which with `disk=false` only says where dumps go.
    pub fn start_recorder(&self, options: &Options, sabotage: &str) -> Result<(&'static Recorder, PathBuf), String> {
        let wanted = tape_path::resolve(options.file.as_deref(), self);
        let in_memory = || TapeFile::in_memory().map_err(|error| format!("cannot keep a tape in memory ({error})"));
        let tape = if options.disk { tape_path::claim(wanted.clone()) } else { in_memory() }?;
        let settings = Settings {
            timestamps: options.timestamps,
            max_depth: options.max_depth.map_or(MAX_DEPTH, |depth| depth.min(MAX_DEPTH.into()) as u32),
            max_calls: options.max_calls.unwrap_or(u64::MAX),
            max_file_bytes: options.max_file_bytes,
            max_bytes: options.max_bytes,
            max_age: options.max_age,
            threshold: options.threshold,
            judges: options.keep.is_set() || options.start_on.is_set(),
            clock: None,
            report: say,
            sabotage: match sabotage {
                "writer" => Some(Sabotage::WriterPanics),
                "slow-writer" => Some(Sabotage::WriterIsSlow),
                _ => None,
            },
        };
        let process = Process {
            pid: std::process::id(),
            main_class: self.main_class.clone(),
            java_version: self.property("java.version").to_owned(),
            agent_version: env!("CARGO_PKG_VERSION").to_owned(),
            options: options.given.clone(),
            class_path: self.class_path(),
            ..Process::default()
        };
        let path = tape.path().to_owned();
        let recorder = Recorder::start(tape, settings, process).map_err(|error| cannot_write(&path, &error))?;
        Ok((recorder, if options.disk { path } else { wanted }))
    }

    fn class_path(&self) -> Vec<String> {
        let entries =
            ["java.class.path", "jdk.module.path"].into_iter().flat_map(|it| std::env::split_paths(self.property(it)));
        entries.filter_map(|entry| Some(std::path::absolute(entry).ok()?.display().to_string())).collect()
    }
}
