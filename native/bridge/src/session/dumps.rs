//! Copies of the tape: on request, and when a trigger has fired.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use calltape_jvm::Vm;
use calltape_recorder::{cannot_write, check_room};
use parking_lot::Mutex;

use crate::catalog::Catalog;
use crate::java::Jfr;
use crate::policy::Watch;
use crate::say::say;

/// A dump waits this long after its trigger, so that it shows where the exception went.
const AFTERMATH: Duration = Duration::from_secs(1);
const HEAP_POLL: Duration = Duration::from_millis(500);

pub struct Dumps {
    vm: Vm,
    catalog: &'static Catalog,
    watch: &'static Watch,
    /// They go beside it.
    tape: PathBuf,
    /// A dump has all that it has seen.
    pub jfr: OnceLock<Jfr>,
    /// The files that triggers have led to.
    pub written: Mutex<Vec<String>>,
    pub is_any_made: AtomicBool,
}

impl Dumps {
    pub fn new(vm: Vm, catalog: &'static Catalog, watch: &'static Watch, tape: PathBuf) -> Self {
        let (jfr, written, is_any_made) = Default::default();
        Dumps { vm, catalog, watch, tape, jfr, written, is_any_made }
    }

    pub fn write_to(&self, mut out: &mut dyn Write) -> io::Result<()> {
        self.flush_activity();
        self.catalog.recorder.dump(&mut out).inspect(|()| self.is_any_made.store(true, Relaxed))
    }

    fn flush_activity(&self) {
        self.jfr.get().and_then(|jfr| self.vm.with_env(c"calltape-dump", |env| jfr.flush(env)));
    }

    /// Starts the thread that polls the heap and writes dumps, if any trigger needs it.
    pub fn watch_for_triggers(&'static self) {
        let Catalog { options, recorder, .. } = self.catalog;
        if options.dump_on.is_set() || options.start_on.heap.is_some() {
            let watch = move || {
                while recorder.is_running() {
                    self.poll_heap();
                    if self.watch.await_dump(HEAP_POLL) {
                        std::thread::sleep(AFTERMATH);
                        // It stays due until the disk answers.
                        if !recorder.waits_for_disk() {
                            self.write_if_due(false);
                        }
                    }
                }
            };
            let _ = std::thread::Builder::new().name("calltape-triggers".to_owned()).spawn(watch);
        }
    }

    fn poll_heap(&self) {
        let Catalog { options, probe, .. } = self.catalog;
        let polled = options.start_on.heap.or(options.dump_on.heap);
        if let Some((used, most)) =
            polled.and_then(|_| self.vm.with_env(c"calltape-triggers", |env| probe.heap(env))?)
        {
            self.watch.see_heap(used, most);
        }
    }

    /// One dump is written at a time, and the JVM's exit waits for it.
    pub fn write_if_due(&self, is_exit: bool) {
        static WRITING: Mutex<()> = Mutex::new(());
        let _writing = WRITING.lock();
        let Some((cause, number)) = self.watch.take_dump(is_exit) else { return };
        let stem = self.tape.file_stem().unwrap_or_default().to_string_lossy();
        let time = jiff::Zoned::now().strftime("%Y%m%d-%H%M%S");
        let path = self.tape.with_file_name(format!("{stem}-dump-{time}-{number}.tape"));
        match self.write_file(&path, is_exit) {
            Ok(()) => {
                say(&format!("dumped to {}: {cause}", path.display()));
                self.written.lock().push(path.display().to_string());
            }
            Err(error) => say(&format!("{}; there is no dump", cannot_write(&path, &error))),
        }
    }

    /// At exit, no Java code can run any more.
    fn write_file(&self, path: &Path, is_exit: bool) -> io::Result<()> {
        let (directory, recorder) = (path.parent().unwrap_or(path), self.catalog.recorder);
        std::fs::create_dir_all(directory)?;
        check_room(directory, recorder.tape_bytes())?;
        if !is_exit {
            self.flush_activity();
        }
        calltape_control::write_whole(path, |mut out| recorder.dump_with_moment(&mut out))?;
        self.is_any_made.store(true, Relaxed);
        Ok(())
    }
}
