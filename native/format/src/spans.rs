//! What the agent and the readers must say alike of a test: its name, and whether it ended the JVM.

use crate::definition::{JvmEnd, Span, SpanKind, SpanOutcome};

/// Between the names of containers and tests.
pub const NESTING: &str = " > ";
const LONGEST_TITLE: usize = 400;

impl Span {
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

    /// Such as `CartTest > prices(String) > [2] tea`.
    pub fn title(&self) -> String {
        let class = self.class.rsplit('.').next().unwrap_or_default();
        let parts = [class, &self.within, if self.is_class() { "" } else { &self.name }];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(NESTING)
    }

    /// The line that is printed for a failure. `tree` is the command that opens its tape.
    pub fn failure_line(&self, tree: &str) -> String {
        let title: String = self.title().chars().take(LONGEST_TITLE).collect();
        let reason = self.jvm_end().text().map(|text| format!(": {text}")).unwrap_or_default();
        format!("{title} failed{reason}. See: {tree} --call {} --app", self.call_id())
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
