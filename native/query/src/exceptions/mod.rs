//! One row for each throw, however many calls it passed through.

mod expecting;
mod follower;
mod readers;
mod story;

use std::io;

use calltape_format::value::Value;
pub use expecting::Expectation;
pub(crate) use follower::Follower;
use serde::Serialize;
use story::{End, Story};

use crate::answer::Ordered;
use crate::call::site;
use crate::gaps::survey;
use crate::render::{Detail, Renderer};
use crate::scope::Scope;
use crate::{Answer, CallBrief, Filter, Reader};

#[derive(Serialize)]
pub struct ExceptionRow {
    #[serde(flatten)]
    pub exception: Exception,
    /// The nearest first.
    pub causes: Vec<Exception>,
    /// The deepest call that it was seen in.
    pub origin: CallBrief,
    pub calls_left: u64,
    /// Own code threw it, let it pass or caught it.
    pub own: bool,
    pub fate: Fate,
    /// How a test asked for it. Its fate is then to be caught.
    pub expected: Option<Expectation>,
    /// The call that caught or received it, or the last that it left.
    pub ended_in: CallBrief,
    /// Of the last `catch`.
    pub caught_at: Option<String>,
    /// The exception that has it as its cause.
    pub wrapped_in: Option<String>,
}

#[derive(Serialize)]
pub struct Exception {
    pub r#type: String,
    /// Type and identity, as `calltape object` takes them.
    pub name: String,
    pub message: Option<String>,
    pub thrown_at: Option<String>,
    pub called_from: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It left the root of a recording.
    Escaped,
    Caught,
    /// It left a call and never reached the caller: code between them that is not woven, such as a `FutureTask`, took it.
    CaughtUnseen,
    Wrapped,
    /// It ended a task, and no recorded call was seen to read it.
    Unread,
    /// It ended a task, and a recorded call later took or returned it as a value.
    Received,
    /// It left a call and was not seen again, but the tape lacks some of what the caller did next.
    Unknown,
}

impl Ordered for ExceptionRow {
    fn order(&self) -> (u8, i64) {
        (rank(self.fate, self.own, self.expected), self.origin.unix_ns)
    }
}

impl Fate {
    /// Nothing that was recorded dealt with it.
    fn is_loose(self) -> bool {
        matches!(self, Fate::Escaped | Fate::Unread)
    }
}

fn rank(fate: Fate, is_own: bool, expected: Option<Expectation>) -> u8 {
    u8::from(!fate.is_loose()) << 2 | u8::from(!is_own) << 1 | u8::from(fate == Fate::Wrapped || expected.is_some())
}

impl ExceptionRow {
    fn of(story: Story, reader: &Reader) -> io::Result<Self> {
        let (renderer, End { fate, call, caught_at, expected }) = (Renderer(reader.definitions()), story.end);
        let causes = std::iter::successors(cause(&story.exception), |exception| cause(exception));
        Ok(ExceptionRow {
            exception: Exception::of(&story.exception, renderer),
            causes: causes.map(|cause| Exception::of(cause, renderer)).collect(),
            origin: CallBrief::seen(reader, story.origin)?,
            calls_left: story.calls_left,
            own: story.is_own,
            fate,
            expected,
            ended_in: CallBrief::seen(reader, call)?,
            caught_at: caught_at.map(|id| site(reader.definitions(), id).1.to_string()),
            wrapped_in: story.wrapped_in,
        })
    }
}

impl Exception {
    pub(crate) fn of(value: &Value, renderer: Renderer<'_>) -> Self {
        let parts = if let Value::Object(object) = value { object.as_exception() } else { None };
        let text =
            |part: Option<&Value>| if let Some(Value::Text(text)) = part { Some(text.to_string_lossy()) } else { None };
        let bare = value.reference().map(|it| Value::Scalar(calltape_format::value::Scalar::Reference(it)));
        Exception {
            r#type: renderer.type_name(value).to_owned(),
            name: renderer.text(bare.as_ref().unwrap_or(value), Detail::Brief),
            message: text(parts.as_ref().map(|parts| parts.message)),
            thrown_at: text(parts.as_ref().map(|parts| parts.thrown_at)),
            called_from: text(parts.as_ref().map(|parts| parts.called_from)),
        }
    }
}

fn cause(exception: &Value) -> Option<&Value> {
    let Value::Object(object) = exception else { return None };
    Some(object.as_exception()?.cause).filter(|cause| cause.reference().is_some())
}

/// Its cause has ended a task.
fn is_task_wrapper(exception: &Value, reader: &Reader) -> bool {
    let class = Renderer(reader.definitions()).type_name(exception);
    matches!(class.strip_prefix("java.util.concurrent."), Some("ExecutionException" | "CompletionException"))
}

/// Those that escaped or went unread come first, then those that touched own code; `only_own` leaves out the rest.
pub fn exceptions(reader: &Reader, filter: &Filter, only_own: bool, limit: usize) -> io::Result<Answer<ExceptionRow>> {
    let scope = Scope::new(reader, filter)?;
    let mut follower = Follower::new(reader, &scope, only_own, limit);
    let mut gaps = survey(reader, &scope, None, &mut follower)?;
    gaps.add_missing_identities(reader);
    Ok(follower.into_rows()?.with(gaps))
}
