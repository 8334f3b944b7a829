//! How this JVM's tests have gone, and the lines that tell of it.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, Ordering::Relaxed};

use calltape_control::{RunEntry, RunLog};
use calltape_format::definition::{JvmEnd, Span, SpanKind, SpanOutcome};
use calltape_format::{CallId, RecordingId, running_at_end};
use calltape_options::{Options, Rerun};
use calltape_recorder::Recorder;
use calltape_system::for_shell;
use parking_lot::Mutex;

use super::cut_set_ups::CutSetUps;
use crate::say::{say, say_with};

const REMEMBERED_CONTAINERS: usize = 256;

#[derive(Default)]
pub struct Tally {
    begun: AtomicU64,
    ended: AtomicU64,
}

impl Tally {
    pub fn count(&self, begins: bool) {
        if begins { &self.begun } else { &self.ended }.fetch_add(1, Relaxed);
    }

    fn any_began(&self) -> bool {
        self.begun.load(Relaxed) > 0
    }

    fn all_ended(&self) -> bool {
        self.ended.load(Relaxed) == self.begun.load(Relaxed)
    }
}

pub struct Tests {
    options: &'static Options,
    recorder: &'static Recorder,
    /// The tests and containers that have no outcome yet. Any thread may give them one.
    open: Mutex<BTreeMap<CallId, Span>>,
    /// The latest that have passed. A failed test keeps those that have set its class up.
    containers: Mutex<VecDeque<Span>>,
    cut_set_ups: Mutex<CutSetUps>,
    /// The frameworks' runs, and their parts.
    pub stages: Tally,
    has_span: AtomicBool,
    /// Of the Java library, which records them in full.
    has_blocks: AtomicBool,
    count: AtomicU64,
    /// One is on the tape, and has been printed.
    has_failure: AtomicBool,
    /// A test was seen to end the JVM.
    has_culprit: AtomicBool,
    is_result_in_doubt: AtomicBool,
    exit_status: AtomicI32,
    /// The `calltape` command, as it is printed for a failure.
    command: String,
    /// `calltape test` prints the failures when the build has ended.
    is_under_command: OnceLock<bool>,
}

impl Tests {
    /// Without the option `command`, it is the distribution's if the agent's jar lies in that.
    pub fn new(options: &'static Options, recorder: &'static Recorder, agent_jar: &str) -> Self {
        let beside_agent = Path::new(agent_jar).ancestors().nth(2).map(|home| home.join("bin").join("calltape"));
        let found = beside_agent.filter(|command| command.is_file()).map(|command| command.display().to_string());
        let command = options.command.clone().or(found).unwrap_or_else(|| "calltape".to_owned());
        let (open, containers, cut_set_ups, stages, has_span, has_blocks, count) = Default::default();
        let (has_failure, has_culprit, is_result_in_doubt, exit_status, is_under_command) = Default::default();
        Tests {
            options,
            recorder,
            open,
            containers,
            cut_set_ups,
            stages,
            has_span,
            has_blocks,
            count,
            has_failure,
            has_culprit,
            is_result_in_doubt,
            exit_status,
            command,
            is_under_command,
        }
    }

    /// It replaces the container whose recording it has taken over.
    pub fn begin(&self, mut span: Span) {
        self.has_span.store(true, Relaxed);
        self.count.fetch_add((span.kind() == SpanKind::Test).into(), Relaxed);
        let mut open = self.open.lock();
        span.is_cut_by_budget = open.get(&span.call_id()).is_some_and(|container| container.is_cut_by_budget);
        open.insert(span.call_id(), span);
    }

    /// The budget has left something out of the innermost test or container of that trunk.
    pub fn note_cut(&self, trunk: RecordingId) {
        let mut open = self.open.lock();
        open.values_mut().rfind(|span| span.trunk() == trunk).into_iter().for_each(|span| span.is_cut_by_budget = true);
    }

    /// What it has left out is own work: of the set-up with this name, or else of that test or container.
    pub fn note_cut_of_own_work(&self, trunk: RecordingId, set_up: Option<&str>) {
        if let Some(name) = set_up {
            return self.cut_set_ups.lock().add_shared(trunk, name.to_owned());
        }
        let open = self.open.lock();
        let innermost = open.values().rfind(|span| span.trunk() == trunk);
        if let Some(container) = innermost.filter(|span| span.kind() == SpanKind::Container) {
            self.cut_set_ups.lock().add_container(container.clone());
        }
    }

    /// A class counts, whose set-up has failed or has had its tests skipped.
    pub fn any_began(&self) -> bool {
        self.has_span.load(Relaxed)
    }

    pub fn note_block(&self) {
        self.has_blocks.store(true, Relaxed);
    }

    pub fn has_blocks(&self) -> bool {
        self.has_blocks.load(Relaxed)
    }

    pub fn doubt_result(&self) {
        self.is_result_in_doubt.store(true, Relaxed);
    }

    pub fn note_exit_status(&self, status: i32) {
        self.exit_status.store(status, Relaxed);
    }

    /// Whether that is known. To have seen no failure is not enough.
    pub fn all_passed(&self) -> bool {
        !self.has_failure.load(Relaxed) && self.doubt().is_none()
    }

    /// Also without tests: the exit status is not 0, or the main thread has died of an exception.
    pub fn has_ended_badly(&self) -> bool {
        self.exit_status.load(Relaxed) != 0 || self.is_result_in_doubt.load(Relaxed)
    }

    /// After a run, a thread may be left in a container, and an engine may have abandoned a test.
    pub fn is_under_way(&self) -> bool {
        !self.stages.all_ended() || !self.stages.any_began() && self.has_open_test()
    }

    fn has_open_test(&self) -> bool {
        self.open.lock().values().any(|span| span.kind() == SpanKind::Test)
    }

    fn doubt(&self) -> Option<&'static str> {
        if self.has_open_test() || !self.stages.all_ended() {
            Some("the JVM ended before its tests did")
        } else if self.exit_status.load(Relaxed) != 0 {
            Some("the JVM's exit status is not 0")
        } else if self.is_result_in_doubt.load(Relaxed) || !self.stages.any_began() {
            Some("no test framework has reported a pass")
        } else {
            None
        }
    }

    /// Only a span's first outcome counts.
    pub fn conclude(&self, id: CallId, outcome: SpanOutcome) {
        let open = self.open.lock().remove(&id);
        if let Some(mut span) = open {
            span.set_outcome(outcome);
            self.publish(span);
        }
    }

    /// Work of that trunk is calling `System.exit` or `Runtime.halt`. Other tests that are running stay unfinished.
    pub fn blame_for_exit(&self, trunk: RecordingId) {
        let mut open = self.open.lock();
        let innermost = open.values().rfind(|span| span.trunk() == trunk).map(Span::call_id);
        let Some(span) = innermost.and_then(|id| open.remove(&id)) else { return };
        drop(open);
        self.has_culprit.store(true, Relaxed);
        self.publish(span.failed_by(JvmEnd::Called));
    }

    /// At exit, which may be for a signal, or the doing of a thread that no test is known to have started.
    pub fn blame_running(&self) {
        if self.is_under_way() && !self.has_culprit.load(Relaxed) {
            let open = std::mem::take(&mut *self.open.lock());
            running_at_end(open.values()).into_iter().for_each(|span| self.publish(span));
        }
    }

    fn publish(&self, mut span: Span) {
        if span.outcome() == SpanOutcome::Failed {
            span.cut_set_ups = self.cut_set_ups.lock().names_for(&span);
            self.recorder.keep(span.trunk());
            let containers = self.containers.lock();
            let set_ups: Vec<_> = containers.iter().filter(|it| it.may_set_up(&span)).map(Span::trunk).collect();
            drop(containers);
            set_ups.into_iter().for_each(|trunk| self.recorder.keep(trunk));
            self.has_failure.store(true, Relaxed);
            let is_under_command = self.is_under_command.get_or_init(|| RunLog::test_options().is_some());
            if !is_under_command || !self.recorder.is_on_disk() {
                say_with(&span.failure_line(&self.command_line("explain")), self.rerun_line(&span).as_deref());
            }
        } else if span.kind() == SpanKind::Container {
            let mut containers = self.containers.lock();
            containers.truncate(REMEMBERED_CONTAINERS - 1);
            containers.push_front(span.clone());
        }
        self.recorder.define(span);
    }

    fn rerun_line(&self, span: &Span) -> Option<String> {
        let rerun = span.wants_rerun().then(|| Rerun::new(&self.options.task, span.selector()))?;
        Some(rerun.line(std::env::var(Rerun::COMMAND_VARIABLE).ok().as_deref(), for_shell))
    }

    /// Its tape is wanted even if it passes this time. A fork that was left with no test has nothing to show.
    pub fn has_rerun_a_test(&self) -> bool {
        self.options.rerun.is_some() && self.count.load(Relaxed) > 0
    }

    /// Once the tape is closed. One that was removed can no longer say what it had.
    pub fn log_end(&self) {
        let recorder = self.recorder;
        let has_passed = self.all_passed() && !recorder.has_failed();
        log(&RunEntry::Ended { tests: self.count.load(Relaxed), bytes: recorder.tape_bytes(), has_passed });
    }

    pub fn log_start(&self) {
        log(&RunEntry::Testing);
    }

    /// At exit, for a tape that `keep-tapes=failed` keeps although no failure has named it.
    pub fn why_kept(&self) -> Option<String> {
        let Tests { options, recorder, .. } = self;
        let is_unnamed = options.tests && options.keeps_only_failed && !self.has_failure.load(Relaxed);
        let doubt = self.doubt().filter(|_| is_unnamed && recorder.is_on_disk())?;
        Some(format!("the tape is kept, since {doubt}. See: {}", self.command_line("summary")))
    }

    fn command_line(&self, subcommand: &str) -> String {
        let tape = self.recorder.path().display().to_string();
        format!("{} {subcommand} {}", for_shell(&self.command), for_shell(&tape))
    }
}

fn log(entry: &RunEntry) {
    if let Some(Err(error)) = RunLog::inherited().map(|mut log| log.append(entry)) {
        say(&format!("cannot use {} ({error})", RunLog::VARIABLE));
    }
}
