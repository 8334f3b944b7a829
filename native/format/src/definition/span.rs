//! Labels on calls: tests, blocks and set-ups. The agent and the readers must name and blame a test alike, so the rules
//! for that are here too.

use prost::Message;

use crate::{CallId, RecordingId};

/// Between the names of containers and tests.
pub const NESTING: &str = " > ";
const LONGEST_TITLE: usize = 400;

/// Labels a call that stands for a test or a block. It is written when that begins, and again when it ends.
#[derive(Clone, PartialEq, Message)]
pub struct Span {
    #[prost(uint64, tag = "1")]
    pub recording: u64,
    /// The root, unless the span began within a recording.
    #[prost(uint64, tag = "2")]
    pub call: u64,
    #[prost(enumeration = "SpanKind", tag = "3")]
    pub kind: i32,
    /// The test framework's unique id.
    #[prost(string, tag = "4")]
    pub id: String,
    /// A test's display name, or a block's label.
    #[prost(string, tag = "5")]
    pub name: String,
    /// Of a test, where its framework tells them.
    #[prost(string, tag = "6")]
    pub class: String,
    #[prost(string, tag = "7")]
    pub method: String,
    #[prost(enumeration = "SpanOutcome", tag = "8")]
    pub outcome: i32,
    /// The trunk of `recording`, or zero if that is no branch.
    #[prost(uint64, tag = "9")]
    pub branch_of: u64,
    /// The names of the containers between its class and itself, outermost first.
    #[prost(string, tag = "10")]
    pub within: String,
    #[prost(enumeration = "JvmEnd", tag = "11")]
    pub jvm_end: i32,
    /// Some of a test's calls or writes were only counted. It is set with the outcome.
    #[prost(bool, tag = "12")]
    pub is_cut_by_budget: bool,
    /// Of a failure: names of earlier set-up that it may rely on, and in which the budget has cut own work.
    #[prost(string, repeated, tag = "13")]
    pub cut_set_ups: Vec<String>,
}

/// What a failed test or container had to do with the JVM's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum JvmEnd {
    None = 0,
    /// It called `System.exit` or `Runtime.halt`.
    Called = 1,
    /// It was running when the JVM crashed, was killed, or was ended from outside any test.
    During = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum SpanKind {
    Block = 0,
    Test = 1,
    /// What a group of tests, such as a class, ran outside any of them.
    Container = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum SpanOutcome {
    Unfinished = 0,
    Passed = 1,
    Failed = 2,
    /// An assumption did not hold.
    Aborted = 3,
}

impl Span {
    pub fn trunk(&self) -> RecordingId {
        RecordingId(if self.branch_of == 0 { self.recording } else { self.branch_of })
    }

    pub fn call_id(&self) -> CallId {
        CallId { recording: RecordingId(self.recording), number: self.call }
    }

    /// Whether it stands for its class as a whole.
    pub fn is_class(&self) -> bool {
        let outer = self.class.strip_suffix(&self.name).filter(|_| self.method.is_empty());
        self.kind() == SpanKind::Container && outer.is_some_and(|it| it.is_empty() || it.ends_with(['.', '$']))
    }

    /// Whether it began before that test, and stands for the test's class or one around that.
    pub fn may_set_up(&self, test: &Span) -> bool {
        let within = test.class.strip_prefix(&self.class).filter(|_| !self.class.is_empty());
        self.kind() == SpanKind::Container
            && self.method.is_empty()
            && self.call_id() < test.call_id()
            && within.is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
    }

    /// Whether a run with no budget may show more of why it failed.
    pub fn wants_rerun(&self) -> bool {
        self.is_cut_by_budget || !self.cut_set_ups.is_empty()
    }

    /// Such as `CartTest > prices(String) > [2] tea`.
    pub fn title(&self) -> String {
        let class = self.class.rsplit('.').next().unwrap_or_default();
        let parts = [class, &self.within, if self.is_class() { "" } else { &self.name }];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(NESTING)
    }

    /// The line that is printed for a failure. `explain` is the command that opens its tape.
    pub fn failure_line(&self, explain: &str) -> String {
        let title: String = self.title().chars().take(LONGEST_TITLE).collect();
        let reason = self.jvm_end().text().map(|text| format!(": {text}")).unwrap_or_default();
        format!("{title} failed{reason}. See: {explain} --call {}", self.call_id())
    }

    /// The class and method that select it before a run begins, or the nearest thing around it. Empty stands for all.
    pub fn selector(&self) -> (&str, &str) {
        // Only a test runs a span within its recording, and one with no id bears the name of whatever has thrown.
        if self.call > 1 || self.id.is_empty() {
            return ("", "");
        }
        // A dynamic test may give any method as its source, and a scenario has no class.
        let is_elsewhere = self.id_part("test-factory").is_some_and(|it| it.split('(').next() != Some(&self.method));
        if is_elsewhere || self.class.is_empty() {
            return (self.id_part("class").or_else(|| self.id_part("suite")).unwrap_or_default(), "");
        }
        (&self.class, &self.method)
    }

    /// An id of the JUnit Platform has parts such as `[class:shop.CartTest]`.
    fn id_part(&self, kind: &str) -> Option<&str> {
        self.id.split('/').find_map(|it| it.strip_prefix('[')?.strip_prefix(kind)?.strip_prefix(':')?.strip_suffix(']'))
    }

    pub fn failed_by(mut self, end: JvmEnd) -> Self {
        self.set_outcome(SpanOutcome::Failed);
        self.set_jvm_end(end);
        self
    }
}

impl JvmEnd {
    pub fn text(self) -> Option<&'static str> {
        match self {
            JvmEnd::None => None,
            JvmEnd::Called => Some("it ended the JVM"),
            JvmEnd::During => Some("the JVM ended while it ran"),
        }
    }
}

/// For a JVM that no test was seen to end: the tests that were running, or else the latest container, each as failed.
/// The spans come by rising id.
pub fn running_at_end<'a>(spans: impl Iterator<Item = &'a Span>) -> Vec<Span> {
    let open = spans.filter(|span| span.outcome() == SpanOutcome::Unfinished && span.kind() != SpanKind::Block);
    let (mut tests, mut containers): (Vec<_>, Vec<_>) = open.partition(|span| span.kind() == SpanKind::Test);
    if tests.is_empty() {
        tests.extend(containers.pop());
    }
    tests.into_iter().map(|span| span.clone().failed_by(JvmEnd::During)).collect()
}

/// Marks a call that a test may only be the first to cause: a static initialiser, or the start of a framework's context.
#[derive(Clone, Copy, PartialEq, Message)]
pub struct SetUp {
    #[prost(uint64, tag = "1")]
    pub recording: u64,
    #[prost(uint64, tag = "2")]
    pub call: u64,
    #[prost(uint64, tag = "3")]
    pub trunk: u64,
}

impl SetUp {
    pub fn call_id(&self) -> CallId {
        CallId { recording: RecordingId(self.recording), number: self.call }
    }
}
