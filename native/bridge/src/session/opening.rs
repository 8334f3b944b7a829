//! Opens the tape, and starts its recorder.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{SendError, sync_channel};

use calltape_format::definition::Process;
use calltape_jvm::Env;
use calltape_options::Options;
use calltape_recorder::{MAX_DEPTH, Recorder, Settings, TapeFile, cannot_write};

use super::{Launch, tape_path};
use crate::java::is_ahead_of_time;
use crate::say::say;

/// Also returns the tape's path, which with `disk=false` only says where dumps go.
pub fn start_recorder(
    launch: &Launch,
    env: Env<'_>,
    options: &Options,
) -> Result<(&'static Recorder, PathBuf), String> {
    let wanted = tape_path::resolve(options.file.as_deref(), launch)?;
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
        revives: judges
            && (options.keep.caught.is_some()
                || options.start_on.heeds_exceptions()
                || options.dump_on.heeds_exceptions()),
        // That JVM would print a warning about the handler that guards a mapped file, to the application's stdout.
        rings_on_disk: !env.checks_jni(),
        report: say,
        #[cfg(feature = "fault-injection")]
        sabotage: {
            use calltape_recorder::Sabotage::{WriterIsSlow, WriterPanicsAfter};
            let faults = [("writer", WriterPanicsAfter(2)), ("slow-writer", WriterIsSlow)];
            faults.into_iter().find(|(name, _)| crate::faults::is_injected(name)).map(|(_, fault)| fault)
        },
        ..Settings::default()
    };
    let process = Process {
        pid: std::process::id(),
        main_class: launch.main_class.clone(),
        java_version: launch.property("java.version").to_owned(),
        agent_version: env!("CARGO_PKG_VERSION").to_owned(),
        options: options.given.clone(),
        class_path: launch.class_path(),
        is_woven_ahead: is_ahead_of_time(),
        is_native_image: launch.property("java.vm.name") == "Substrate VM",
        has_lineages: options.values,
        ..Process::default()
    };
    let recorder = start_in_time(options.disk.then(|| wanted.clone()), settings, process)?;
    Ok((recorder, if options.disk { recorder.path() } else { wanted }))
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
