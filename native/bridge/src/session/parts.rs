//! Everything that goes with one tape. Each attach makes another session. A detach empties its tables but frees nothing,
//! since a thread may still be within one of its events.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use calltape_control::Server;
use calltape_format::definition::NoteKind;
use calltape_jvm::{Env, Jvmti, Vm};
use calltape_options::{Budget, Options};
use parking_lot::Mutex;

use super::Launch;
use super::dumps::Dumps;
use super::opening::start_recorder;
use crate::catalog::Catalog;
use crate::events::Context;
use crate::java::{Inspector, Jdk, Mirror, Probe};
use crate::notes::Notes;
use crate::policy::{Gate, Schedule, Standby, Tests};
use crate::read::forget_origins;
use crate::say::say;
use crate::weave::{Cache, Weaver, ahead};

/// From here on, the user is told that there is a budget.
const VERY_LARGE_BYTES: u64 = 100_000_000;

pub struct Session {
    pub vm: Vm,
    pub context: &'static Context,
    pub catalog: &'static Catalog,
    pub weaver: Weaver,
    pub dumps: Dumps,
    pub token_file: Option<PathBuf>,
    pub servers: Mutex<Vec<Server>>,
    pub is_detached: AtomicBool,
    standby: Standby,
}

fn leak<T>(part: T) -> &'static T {
    Box::leak(Box::new(part))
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
        jvmti.into_iter().for_each(|jvmti| launch.restore_letters(jvmti));
        let mut tables = launch.take_up(tables)?;
        let (options, mistakes) = Options::gather(&launch.properties, &launch.argument);
        if options.off {
            return Ok(None);
        }
        mistakes.iter().for_each(|mistake| say(mistake));
        let mut find_java = || {
            let mirror = || Some(Inspector::Mirror(leak(Mirror::find(env, ahead::take_fields(&mut tables))?)));
            let (inspector, jdk) = jvmti.map(Inspector::Jvmti).or_else(mirror).zip(Jdk::find(env))?;
            Some((inspector, Probe::find(env, jdk.no_item)?, jdk))
        };
        let java = find_java().ok_or("this JVM lacks methods that every JDK has")?;
        let [collect_directory, token_file] = [&options.collect, &options.control_token_file]
            .map(|path| path.as_deref().map(|path| launch.with_home(path)).transpose());
        let (collect_directory, token_file) = (collect_directory?, token_file?);
        let (recorder, tape) = start_recorder(&launch, env, &options)?;

        let (options, notes) = (leak(options), leak(Notes::new(recorder)));
        let tests = Tests::new(options, recorder, &launch.agent_jar);
        if options.tests {
            tests.log_start();
        }
        if !options.quiet {
            say(&format!("recording to {}", recorder.path().display()));
        }
        mistakes.into_iter().for_each(|mistake| notes.note(NoteKind::Option, mistake));
        let catalog = Catalog::new(options, (recorder, notes), java, &launch.main_class);
        let context = leak(Context::new(catalog, Gate::new(&launch.launcher_class), tests));
        let (catalog, cache) = (&context.catalog, Cache::open(launch.cache_root(options), options, &launch.build_id));
        let weaver = Weaver::new(vm, catalog, &context.gate, cache, collect_directory);
        if jvmti.is_none() {
            ahead::register(&weaver, tables);
        }
        let (dumps, (servers, is_detached)) = (Dumps::new(vm, catalog, &context.watch, tape), Default::default());
        Ok(Some(Session {
            vm,
            context,
            catalog,
            weaver,
            dumps,
            token_file,
            servers,
            is_detached,
            standby: Standby::new(),
        }))
    }

    pub fn open_gate(&self, env: Env<'_>, schedule: Schedule) {
        self.context.gate.schedule(Some(schedule));
        self.catalog.probe.tell_of_starts(env);
    }

    /// The first thread has begun to record, or the last has ended. Between tests there is no rest.
    pub fn note_activity(&'static self, is_any_recording: bool) {
        let Catalog { options, recorder, probe, .. } = self.catalog;
        if is_any_recording {
            self.standby.note_busy();
        } else if !options.tests {
            let rest =
                move || _ = recorder.is_running().then(|| self.vm.with_env(c"calltape-standby", |env| probe.rest(env)));
            self.standby.note_idle(rest);
        }
    }

    /// When the JVM ends, or the agent is detached.
    pub fn close(&self, is_exit: bool) {
        if self.is_detached.swap(true, Relaxed) {
            return;
        }
        let (Catalog { options, recorder, .. }, tests) = (self.catalog, &self.context.tests);
        self.dumps.write_if_due(is_exit);
        self.servers.lock().drain(..).for_each(|server| server.close());
        let has_passed = options.tests && tests.all_passed();
        if options.tests && !has_passed || tests.has_ended_badly() {
            recorder.note_failure();
        }
        if has_passed && options.keeps_only_failed && !tests.has_rerun_a_test() {
            recorder.close_and_remove();
        } else {
            recorder.close();
        }
        if options.tests {
            tests.log_end();
        }
        let lacks_budget = options.budget == Budget::ForTests && (!options.tests || tests.has_blocks());
        if lacks_budget && recorder.is_on_disk() && recorder.tape_bytes() > VERY_LARGE_BYTES {
            let megabytes = recorder.tape_bytes() / 1_000_000;
            say(&format!("the tape has {megabytes} MB; with budget=1000, a method's later calls are only counted"));
        }
        self.weaver.finish();
    }

    /// Follows a detach.
    pub fn release(&self, env: Env<'_>) {
        self.catalog.release();
        self.catalog.notes.release();
        self.context.unseen_writes.release();
        self.context.watch.exception_types.write().clear();
        forget_origins(env);
    }
}
