//! A throw, as the answer has it.

use std::io;

use calltape_format::definition::{Frame, Method};
use calltape_format::value::Value;
use serde::Serialize;
use ts_rs::TS;

use super::fate::{End, rank};
use super::story::Story;
use super::{Expectation, Fate};
use crate::questions::causes::causes;
use crate::render::{Detail, Renderer};
use crate::tree::definitions::site;
use crate::{CallBrief, Likeness, Ordered, Reader};

#[derive(Serialize, TS)]
pub struct ExceptionRow {
    #[serde(flatten)]
    pub exception: Exception,
    /// The nearest first.
    pub causes: Vec<Exception>,
    /// The deepest call that it was seen in.
    pub origin: CallBrief,
    /// The line of that call on which it arose, as a frame. Unlike `thrown_at` it needs no stack trace.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub arose_at: Option<String>,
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
    #[serde(skip)]
    pub(crate) likeness: Likeness,
    #[serde(skip)]
    pub(super) key: u64,
}

#[derive(Serialize, TS)]
pub struct Exception {
    pub r#type: String,
    /// Type and identity, as `calltape object` takes them.
    pub name: String,
    pub message: Option<String>,
    /// If it makes its own message: the fields that it has for that.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub fields: Option<String>,
    pub thrown_at: Option<String>,
    pub called_from: Option<String>,
}

impl Ordered for ExceptionRow {
    fn order(&self) -> (u8, i64) {
        (rank(self.fate, self.own, self.expected), self.origin.unix_ns)
    }

    fn likeness(&self) -> Likeness {
        self.likeness
    }
}

impl ExceptionRow {
    pub(super) fn of(story: Story, likeness: Likeness, reader: &Reader) -> io::Result<Self> {
        let (renderer, End { fate, call, caught_at, expected }) = (Renderer(reader.definitions()), story.end);
        let (origin, event) = (reader.seen(story.origin)?, story.first.number_in(story.origin.recording));
        let line = event.map(|event| reader.throwing_line(&origin, event)).transpose()?.flatten();
        let Method { class, name, source_file, .. } = origin.method(reader.definitions());
        let frame = |line| Frame { class: class.clone(), method: name.clone(), source_file: source_file.clone(), line };
        Ok(ExceptionRow {
            likeness,
            key: story.key,
            exception: Exception::of(&story.exception, renderer),
            causes: causes(&story.exception).map(|cause| Exception::of(cause, renderer)).collect(),
            origin: CallBrief::of(reader, &origin)?,
            arose_at: line.map(|line| frame(line).to_string()),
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
            fields: parts.as_ref().and_then(|parts| renderer.fields_of_message(parts)),
            thrown_at: text(parts.as_ref().map(|parts| parts.thrown_at)),
            called_from: text(parts.as_ref().map(|parts| parts.called_from)),
        }
    }
}
