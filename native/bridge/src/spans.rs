//! Spans: calls that stand for a test or a labelled block. No method is behind one, so it is entered and left on request.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, Ordering::Relaxed};

use calltape_format::MethodId;
use calltape_format::definition::{Span, SpanKind, SpanOutcome};
use calltape_format::event::Code;

use crate::capture::{Operand, Slot};
use crate::launch::Launch;
use crate::say::say;
use crate::session::Session;
use crate::state::Enclosure;
use crate::thread::Thread;
use crate::weave::Sites;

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

/// How this JVM's tests have gone.
#[derive(Default)]
pub struct Tests {
    spans: Tally,
    /// The frameworks' runs, and their parts.
    pub stages: Tally,
    /// One is on the tape, and has been printed.
    has_failure: AtomicBool,
    is_result_in_doubt: AtomicBool,
    exit_status: AtomicI32,
    /// The `calltape` command, as it is printed for a failure.
    command: String,
}

impl Tests {
    /// Without the option `command`, it is the distribution's if the agent's jar lies in that.
    pub fn new(option: Option<&str>, launch: &Launch) -> Self {
        let beside_agent =
            Path::new(&launch.agent_jar).ancestors().nth(2).map(|home| home.join("bin").join("calltape"));
        let found = beside_agent.filter(|command| command.is_file()).map(|command| command.display().to_string());
        let command = option.map(String::from).or(found).unwrap_or_else(|| "calltape".to_owned());
        Tests { command, ..Tests::default() }
    }

    /// A class that fails before its first test counts.
    pub fn any_began(&self) -> bool {
        self.spans.any_began() || self.has_failure.load(Relaxed)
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

    fn doubt(&self) -> Option<&'static str> {
        if !self.spans.all_ended() || !self.stages.all_ended() {
            Some("the JVM ended before its tests did")
        } else if self.exit_status.load(Relaxed) != 0 {
            Some("the JVM's exit status is not 0")
        } else if self.is_result_in_doubt.load(Relaxed) || !self.stages.any_began() {
            Some("no test framework has reported a pass")
        } else {
            None
        }
    }
}

/// At exit, for a tape that `keep-tapes=failed` keeps although no failure has named it.
pub fn why_kept(session: &Session) -> Option<String> {
    let Session { options, tests, recorder, .. } = session;
    let is_unnamed = options.tests && options.keeps_only_failed && !tests.has_failure.load(Relaxed);
    let doubt = tests.doubt().filter(|_| is_unnamed && recorder.is_on_disk())?;
    Some(format!("the tape is kept, since {doubt}. See: {}", command_line(session, "summary")))
}

pub fn method_for(kind: SpanKind) -> MethodId {
    if kind == SpanKind::Block { Sites::BLOCK } else { Sites::TEST }
}

impl<'a> Thread<'a, '_> {
    /// Returns the span's recording and call, or zeros if it has none yet.
    pub fn begin_span(&mut self, span: Span) -> [u64; 2] {
        if span.kind() != SpanKind::Block {
            self.state.leave_trunk(method_for(span.kind()));
        }
        let depth = self.pen.recording.depth();
        // What has run in the open container becomes the set-up of a test or container within it.
        let has_set_up = span.kind() != SpanKind::Block && depth == 1 && self.open_container().is_some();
        if span.kind() == SpanKind::Container && !has_set_up {
            self.state.waiting_container = (depth == 0).then(|| Box::new(span));
            return [0; 2];
        }
        let id = if has_set_up {
            self.state.enclosures.clear();
            self.label(span)
        } else {
            self.enter_span(span)
        };
        id.unwrap_or_default()
    }

    /// A test's recording takes the place of a container's that has not begun. A block goes inside that.
    pub fn enter_span(&mut self, span: Span) -> Option<[u64; 2]> {
        let method = method_for(span.kind());
        self.state.waiting_container.take_if(|_| span.kind() == SpanKind::Test);
        (self.pen.recording.depth() > 0 || self.begin(method)).then_some(())?;
        self.capture.call_plan(method, Operand::NULL);
        self.pen.enter(method, |_| {}).then(|| self.label(span))?
    }

    /// Labels the innermost open call. That is the root, or has only just been entered.
    fn label(&mut self, mut span: Span) -> Option<[u64; 2]> {
        let (session, recording) = (self.capture.session, &self.pen.recording);
        (span.recording, span.call) = (recording.id().0, if recording.depth() == 1 { 1 } else { recording.calls() });
        if span.kind() == SpanKind::Test {
            session.tests.spans.count(true);
        }
        self.pen.label(span.clone());
        let id = [span.recording, span.call];
        self.state.enclosures.push((self.pen.recording.depth(), Enclosure::Span(Box::new(span))));
        Some(id)
    }

    fn open_container(&self) -> Option<&Span> {
        match self.state.enclosures.first()? {
            (_, Enclosure::Span(span)) if span.kind() == SpanKind::Container => Some(span),
            _ => None,
        }
    }

    /// Zeros stand for the container, which stays open while a test or block within it is.
    pub fn end_span(&mut self, id: [u64; 2], outcome: SpanOutcome, thrown: Operand<'a>) -> Option<()> {
        if let Some(container) = self.state.waiting_container.take().filter(|_| outcome == SpanOutcome::Failed) {
            self.enter_span(*container);
        }
        let id = match self.open_container() {
            Some(container) if id == [0; 2] && self.pen.recording.depth() == 1 => [container.recording, container.call],
            _ => id,
        };
        let is_it =
            |enclosure: &Enclosure| matches!(enclosure, Enclosure::Span(span) if [span.recording, span.call] == id);
        let index = self.state.enclosures.iter().position(|(_, enclosure)| is_it(enclosure))?;
        let (depth, Enclosure::Span(mut span)) = self.state.enclosures.drain(index..).next()? else { return None };

        let session = self.capture.session;
        span.set_outcome(outcome);
        if span.kind() == SpanKind::Test {
            session.tests.spans.count(false);
        }
        if outcome == SpanOutcome::Failed && span.kind() != SpanKind::Block {
            session.recorder.keep(self.pen.recording.trunk());
            report_failure(session, &span);
        }
        self.pen.label(*span);
        self.unwind_to(depth, None);
        let Thread { pen, capture, .. } = self;
        match thrown.object() {
            Some(_) => pen.exit(Code::THROW, |draft| capture.record(draft, Slot::Object, thrown)),
            None => pen.exit(Code::RETURN, |_| {}),
        }
        Some(())
    }
}

fn report_failure(session: &Session, span: &Span) {
    session.tests.has_failure.store(true, Relaxed);

    let tree = command_line(session, "tree");
    let class =
        span.class.rsplit('.').next().filter(|class| !span.name.contains(class)).map(|class| format!("{class} > "));
    let name: String = span.name.chars().take(200).collect();
    say(&format!("{}{name} failed. See: {tree} --call {} --app", class.unwrap_or_default(), span.call_id()));
}

fn command_line(session: &Session, subcommand: &str) -> String {
    let tape = session.recorder.path().display().to_string();
    format!("{} {subcommand} {}", for_shell(&session.tests.command), for_shell(&tape))
}

fn for_shell(path: &str) -> String {
    shlex::try_quote(path).map_or_else(|_| path.to_owned(), String::from)
}
