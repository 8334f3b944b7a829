//! The rows of the viewer's tree.

use std::io;

use calltape_format::{CallId, SiteId};
use serde::Serialize;
use ts_rs::TS;

use crate::questions::throwers::keys_of;
use crate::render::{self, CallText, Ending, Renderer};
use crate::tree::definitions::landmark::is_own;
use crate::tree::definitions::site;
use crate::{Call, Children, Crossing, Item, Mark, Reader, Weight, lock_waits_text, served, span};

#[derive(Serialize, TS)]
pub struct Row {
    /// Tells it from its siblings, also after the tape has grown. On a page it is the row's [`super::Position`].
    pub key: String,
    #[serde(flatten)]
    pub content: Content,
    /// Nothing unless they came with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub children: Option<Vec<Row>>,
}

#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "RowContent")]
pub enum Content {
    Call(Box<CallRow>),
    Write {
        text: String,
        /// Zero where unknown.
        line: u32,
    },
    Catch {
        text: String,
        line: u32,
        /// Its type and identity.
        exception: String,
        /// For [`super::throws`], with commas between.
        keys: String,
    },
    Loss {
        text: String,
    },
    Suspension {
        text: String,
    },
    Event {
        text: String,
    },
    /// Another tape has the recording that served it.
    Request {
        text: String,
        served_by: String,
    },
    /// Calls that the view leaves out.
    Folded {
        text: String,
        first: Option<String>,
    },
    /// Siblings that another page has.
    Unread {
        until: Option<String>,
    },
}

#[derive(Serialize, TS)]
pub struct CallRow {
    pub id: String,
    pub class: String,
    pub target: String,
    pub method: String,
    pub arguments: String,
    pub outcome: String,
    pub ending: Ending,
    pub own: bool,
    pub span: Option<&'static str>,
    /// The one that it serves, such as `GET /orders/7 → 404`.
    pub request: Option<String>,
    /// It is no call of a method, but stands for that request or for a task of unknown origin.
    pub is_work: bool,
    pub sql: Option<String>,
    /// How it came to run under a call of another recording.
    pub crossing: Option<Arrival>,
    /// Its long waits for locks.
    pub waits: Option<String>,
    #[serde(flatten)]
    pub weight: Weight,
    pub last_number: u64,
    pub has_children: bool,
    /// Calls without rows lie between it and the row above.
    pub skips_callers: bool,
    /// The recorded calls of its method by the same caller that have no row.
    pub more_like_it: u64,
}

#[derive(Serialize, TS)]
pub struct Arrival {
    #[serde(flatten)]
    crossing: Crossing,
    thread: String,
}

impl Row {
    pub(super) fn new(key: impl ToString, content: Content) -> Self {
        Row { key: key.to_string(), content, children: None }
    }

    /// Without its children.
    pub fn of(reader: &Reader, call: &Call, shown_under: Option<CallId>) -> io::Result<Self> {
        Ok(Row::new(call.id, Content::Call(Box::new(CallRow::of(reader, call, shown_under)?))))
    }
}

impl Content {
    pub(super) fn of(reader: &Reader, item: &Item, shown_under: Option<CallId>) -> io::Result<Self> {
        let mark = match item {
            Item::Call(call) => return Ok(Row::of(reader, call, shown_under)?.content),
            Item::Mark(mark) => mark,
        };
        let text = render::mark(mark, reader.definitions(), render::Detail::Brief);
        let line_of = |id: &SiteId| site(reader.definitions(), *id).1.line;
        Ok(match mark {
            Mark::Write { site, .. } => Content::Write { text, line: line_of(site) },
            Mark::Catch { site, exception } => Content::Catch {
                text,
                line: line_of(site),
                exception: Renderer(reader.definitions()).name(exception),
                keys: keys_of(exception).iter().map(u64::to_string).collect::<Vec<_>>().join(","),
            },
            Mark::LeftOut { .. } | Mark::Counted(_) | Mark::Gap { .. } | Mark::Dropped { .. } => Content::Loss { text },
            Mark::Suspended(_) => Content::Suspension { text },
            Mark::Custom(_) | Mark::Queued(_) => Content::Event { text },
            Mark::Request { request, .. } => Content::Request { text, served_by: request.id.clone() },
        })
    }
}

impl CallRow {
    pub(super) fn of(reader: &Reader, call: &Call, shown_under: Option<CallId>) -> io::Result<Self> {
        let definitions = reader.definitions();
        let CallText { target, method, arguments, outcome, ending, .. } = CallText::of(call, definitions);
        let arrive = |crossing| reader.thread_of(call).map(|thread| Arrival { crossing, thread: thread.to_string() });
        Ok(CallRow {
            id: reader.id(call.id),
            class: call.method(definitions).class.clone(),
            target,
            method,
            arguments,
            outcome,
            ending,
            own: is_own(call.method(definitions)),
            span: call.span(definitions).map(span::kind),
            request: call.served(definitions).map(served::text),
            is_work: served::is_work(call.method(definitions), call.served(definitions)),
            sql: None,
            crossing: reader.crossing(call, shown_under)?.map(arrive).transpose()?,
            waits: lock_waits_text(&reader.lock_waits_of(call)?),
            weight: reader.weight(call)?,
            last_number: call.last_number,
            skips_callers: false,
            more_like_it: 0,
            has_children: call.calls > 1 || !Children::of(reader, call).is_used_up(),
        })
    }
}
