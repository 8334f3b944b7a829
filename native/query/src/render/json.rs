//! The JSON forms of calls and values. Scripts rely on them: fields may be added, but never changed or removed.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

use calltape_format::CallId;
use calltape_format::chunk::Counted;
use calltape_format::definition::{Definitions, JvmEnd, Span};
use calltape_format::event::LossReason;
use calltape_format::value::{Object, Scalar, Shape, Size, Value};
use serde::{Serialize, Serializer};
use ts_rs::{Config, TS, TypeVisitor};

use super::counts_json::CountsJson;
use super::request_json::RequestJson;
use super::{Detail, Renderer, limit_name};
use crate::text::is_zero;
use crate::tree::definitions::{distinct_field_names, site};
use crate::{
    Call, Children, Crossing, CustomEvent, Item, LockWait, Mark, Outcome, Passage, Reader, Thread, Weight, span,
};

/// A call lists no more of its writes, catches and losses, so that one line has a bounded size.
const MAX_EVENTS: usize = 10_000;

#[derive(Serialize, TS)]
#[ts(rename = "Call")]
pub struct CallJson<'a> {
    id: String,
    parent: Option<String>,
    #[serde(serialize_with = "thread_name")]
    #[ts(as = "String")]
    thread: Rc<Thread>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    hand_off: Option<Passage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    waited_ns: Option<u64>,
    /// The line that its parent was on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    call_line: Option<u32>,
    /// Its own line that returned or threw.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    exit_line: Option<u32>,
    class: &'a str,
    method: &'a str,
    descriptor: &'a str,
    own: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    span: Option<SpanJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    request: Option<RequestJson<'a>>,
    outcome: &'static str,
    #[serde(skip_serializing_if = "is_false")]
    #[ts(as = "Option<_>", optional)]
    inferred: bool,
    this: Option<ValueJson<'a>>,
    args: Vec<ArgumentJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    result: Option<ValueJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    thrown: Option<ValueJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    started: Option<String>,
    start_ns: u64,
    #[serde(flatten)]
    weight: Weight,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    lock_waits: Vec<&'a LockWait>,
    /// Writes, catches, losses, suspensions and custom events directly within the call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<_>", optional)]
    events: Vec<MarkJson<'a>>,
    /// How many more of them there are than one call lists.
    #[serde(skip_serializing_if = "is_zero")]
    #[ts(as = "Option<_>", optional)]
    more_events: u64,
}

#[derive(Serialize, TS)]
#[ts(rename = "Argument")]
struct ArgumentJson<'a> {
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "is_false")]
    #[ts(as = "Option<_>", optional)]
    captured: bool,
    #[serde(flatten)]
    value: ValueJson<'a>,
}

impl<'a> CallJson<'a> {
    pub fn of(reader: &'a Reader, call: &Call, parent: Option<CallId>) -> io::Result<Self> {
        let mut json = Self::without_events(reader, call, parent)?;
        let mut last_callee = None;
        for item in Children::of(reader, call) {
            match item? {
                Item::Call(callee) => last_callee = Some(callee.id),
                Item::Mark(_) if json.events.len() == MAX_EVENTS => json.more_events += 1,
                Item::Mark(mark) => json.events.push(MarkJson::of(&mark, last_callee, reader)),
            }
        }
        Ok(json)
    }

    /// For the outermost call of a recording that served a request from another tape.
    pub fn sent_by(self, parent: Option<String>, crossing: Crossing) -> Self {
        CallJson { parent, hand_off: Some(crossing.kind), waited_ns: Some(crossing.waited_ns), call_line: None, ..self }
    }

    pub fn without_events(reader: &'a Reader, call: &Call, parent: Option<CallId>) -> io::Result<Self> {
        let definitions = reader.definitions();
        let (method, json) = (call.method(definitions), |value: &Value| ValueJson::of(value, Renderer(definitions)));
        let (receiver, arguments) = call.inputs(definitions);
        let outcome = call.outcome();
        let (result, thrown) = match &outcome {
            Outcome::Returned(Some(value)) => (Some(json(value)), None),
            Outcome::Returned(None) => {
                (Some(ValueJson { r#type: "void".into(), text: "void".to_owned(), ..ValueJson::default() }), None)
            }
            Outcome::Threw(exception) => (None, Some(json(exception))),
            Outcome::Unfinished => (None, None),
        };
        let args =
            arguments.iter().map(|it| ArgumentJson { name: it.name, captured: it.is_captured, value: json(&it.value) });
        let crossing = reader.crossing(call, parent)?;
        Ok(CallJson {
            id: reader.id(call.id),
            parent: parent.map(|parent| reader.id(parent)),
            thread: reader.thread_of(call)?,
            hand_off: crossing.map(|it| it.kind),
            waited_ns: crossing.map(|it| it.waited_ns),
            call_line: reader.call_line(call, parent)?,
            exit_line: reader.exit_line(call)?.map(|it| it.line),
            class: &method.class,
            method: &method.name,
            descriptor: &method.descriptor,
            own: method.own,
            span: call.span(definitions).map(SpanJson::of),
            request: call.served(definitions).map(RequestJson::of),
            outcome: outcome.name(),
            inferred: call.is_exit_inferred(),
            this: if method.is_constructor() { result.clone() } else { receiver.as_ref().map(json) },
            args: args.collect(),
            result,
            thrown,
            started: reader.started(call),
            start_ns: call.start_ns,
            weight: reader.weight(call)?,
            lock_waits: reader.lock_waits_of(call)?,
            events: Vec::new(),
            more_events: 0,
        })
    }
}

#[derive(Serialize, TS)]
#[ts(rename = "Span")]
pub struct SpanJson<'a> {
    kind: &'static str,
    id: &'a str,
    name: &'a str,
    class: &'a str,
    method: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    #[ts(as = "Option<_>", optional)]
    within: &'a str,
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    jvm_end: Option<&'static str>,
    #[serde(skip_serializing_if = "is_false")]
    #[ts(as = "Option<_>", optional)]
    cut_by_budget: bool,
}

impl<'a> SpanJson<'a> {
    pub fn of(span: &'a Span) -> Self {
        let Span { id, name, class, method, within, .. } = span;
        let jvm_end = match span.jvm_end() {
            JvmEnd::None => None,
            JvmEnd::Called => Some("called"),
            JvmEnd::During => Some("during"),
        };
        let (kind, outcome, cut_by_budget) = (span::kind(span), span::outcome(span), span.is_cut_by_budget);
        SpanJson { kind, id, name, class, method, within, outcome, jvm_end, cut_by_budget }
    }
}

#[derive(Serialize, TS)]
#[ts(rename = "Mark")]
struct MarkJson<'a> {
    /// The callee that came last before it, if any did.
    after: Option<String>,
    #[serde(flatten)]
    kind: MarkKind<'a>,
}

#[derive(Serialize, TS)]
#[serde(tag = "event", rename_all = "lowercase")]
enum MarkKind<'a> {
    Catch {
        exception: ValueJson<'a>,
        line: u32,
    },
    Write {
        object: Option<ValueJson<'a>>,
        class: &'a str,
        field: &'a str,
        value: Box<ValueJson<'a>>,
        reflective: bool,
        file: &'a str,
        line: u32,
    },
    Loss {
        reason: &'static str,
        calls: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        counted: Option<CountsJson<'a>>,
    },
    Suspend {
        start_ns: u64,
        duration_ns: Option<u64>,
        resumed_on: Option<String>,
    },
    Custom(CustomJson<'a>),
    Request {
        served_by: String,
    },
    Put {
        item: ValueJson<'a>,
        taken_by: Option<String>,
    },
    Take {
        item: ValueJson<'a>,
        put_by: Option<String>,
    },
}

#[derive(Serialize, TS)]
#[ts(rename = "CustomEvent")]
struct CustomJson<'a> {
    name: &'a str,
    start_ns: u64,
    duration_ns: Option<u64>,
    fields: BTreeMap<String, ValueJson<'a>>,
}

impl<'a> CustomJson<'a> {
    fn of(event: &CustomEvent, definitions: &'a Definitions) -> Self {
        let fields = event.named_fields(definitions).map(|(name, it)| (name, ValueJson::of(it, Renderer(definitions))));
        CustomJson {
            name: event.name(definitions),
            start_ns: event.start_ns(),
            duration_ns: event.duration_ns,
            fields: fields.collect(),
        }
    }
}

impl<'a> MarkJson<'a> {
    fn of(mark: &Mark, after: Option<CallId>, reader: &'a Reader) -> Self {
        let definitions = reader.definitions();
        let json = |value| ValueJson::of(value, Renderer(definitions));
        let kind = match mark {
            Mark::Catch { site: id, exception } => {
                MarkKind::Catch { exception: json(exception), line: site(definitions, *id).1.line }
            }
            Mark::Write { site: id, object, value } => {
                let (site, place) = site(definitions, *id);
                MarkKind::Write {
                    object: (*object != Value::Scalar(Scalar::Null)).then(|| json(object)),
                    class: &site.field_class,
                    field: &site.field_name,
                    value: Box::new(json(value)),
                    reflective: site.reflective,
                    file: &place.source_file,
                    line: place.line,
                }
            }
            Mark::LeftOut { reason, calls } => {
                MarkKind::Loss { reason: limit_name(*reason), calls: *calls, counted: None }
            }
            Mark::Counted(counts) => MarkKind::Loss {
                reason: limit_name(LossReason::Budget),
                calls: if counts.of == Counted::Calls { counts.total() } else { 0 },
                counted: Some(CountsJson::of(counts, definitions)),
            },
            Mark::Gap { calls } => MarkKind::Loss { reason: "damage", calls: *calls, counted: None },
            Mark::Dropped { calls } => MarkKind::Loss { reason: "dropped", calls: *calls, counted: None },
            Mark::Suspended(suspension) => MarkKind::Suspend {
                start_ns: suspension.start_ns,
                duration_ns: suspension.duration_ns(),
                resumed_on: suspension.resumed.as_ref().map(|(_, thread)| thread.to_string()),
            },
            Mark::Queued(it) if it.is_taken => MarkKind::Take { item: json(&it.item), put_by: it.other.clone() },
            Mark::Queued(it) => MarkKind::Put { item: json(&it.item), taken_by: it.other.clone() },
            Mark::Request { request, .. } => MarkKind::Request { served_by: request.id.clone() },
            Mark::Custom(event) => MarkKind::Custom(CustomJson::of(event, definitions)),
        };
        MarkJson { after: after.map(|call| reader.id(call)), kind }
    }
}

/// `text` is the whole rendering. The other fields are its structure, each present where it applies.
#[derive(Clone, Default, Serialize, TS)]
#[ts(rename = "Value")]
pub(crate) struct ValueJson<'a> {
    r#type: Cow<'a, str>,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    identity: Option<String>,
    /// `proxy`, `mock` or `spy`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    stand_in: Option<&'static str>,
    /// The type that such an object stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    stands_for: Option<Cow<'a, str>>,
    /// Of a string, array, collection or map, however much of it was kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    size: Option<u64>,
    /// The collection keeps no count, and `size` is only how far it was walked.
    #[serde(skip_serializing_if = "is_false")]
    #[ts(as = "Option<_>", optional)]
    may_be_larger: bool,
    #[serde(skip_serializing_if = "is_false")]
    #[ts(as = "Option<_>", optional)]
    truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    items: Option<Vec<ValueJson<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    entries: Option<Vec<EntryJson<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    fields: Option<BTreeMap<Cow<'a, str>, ValueJson<'a>>>,
    #[serde(flatten)]
    exception: IfException<'a>,
}

#[derive(Clone, Serialize, TS)]
#[ts(rename = "Entry")]
struct EntryJson<'a> {
    key: ValueJson<'a>,
    value: ValueJson<'a>,
}

#[derive(Clone, Serialize, TS)]
#[ts(rename = "ExceptionParts")]
struct ExceptionJson<'a> {
    message: Option<String>,
    thrown_at: Option<String>,
    called_from: Option<String>,
    cause: Option<ValueJson<'a>>,
    suppressed: Vec<ValueJson<'a>>,
}

#[derive(Clone, Default, Serialize)]
#[serde(transparent)]
struct IfException<'a>(Option<Box<ExceptionJson<'a>>>);

/// `ts-rs` cannot flatten an `Option`.
impl TS for IfException<'_> {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(config: &Config) -> String {
        format!("Partial<{}>", ExceptionJson::name(config))
    }

    fn inline(config: &Config) -> String {
        Self::name(config)
    }

    fn inline_flattened(config: &Config) -> String {
        Self::name(config)
    }

    fn visit_dependencies(visitor: &mut impl TypeVisitor) {
        visitor.visit::<ExceptionJson<'static>>();
    }
}

impl<'a> ValueJson<'a> {
    pub fn plain((r#type, text): (&'a str, String)) -> Self {
        ValueJson { r#type: r#type.into(), text, ..Self::default() }
    }

    /// Without the parts of an object, which an event's fields do not have.
    pub fn into_owned(self) -> ValueJson<'static> {
        let ValueJson { r#type, text, identity, size, may_be_larger, truncated, .. } = self;
        ValueJson {
            r#type: r#type.into_owned().into(),
            text,
            identity,
            size,
            may_be_larger,
            truncated,
            ..ValueJson::default()
        }
    }

    pub fn of(value: &Value, renderer: Renderer<'a>) -> Self {
        let identity = value.reference().filter(|it| it.identity != 0).map(|it| format!("{:x}", it.identity));
        let (stand_in, stands_for) = value.reference().and_then(|it| renderer.stand_in(it)).unzip();
        let json = ValueJson {
            stand_in,
            stands_for: stands_for.map(Cow::from),
            r#type: renderer.type_name(value).into(),
            text: renderer.text(value, Detail::Full),
            identity,
            ..Self::default()
        };
        match value {
            Value::Text(text) if text.is_truncated() => ValueJson { size: Some(text.length), truncated: true, ..json },
            Value::Object(object) if renderer.shows_parts(object) => json.with_parts(object, renderer),
            _ => json,
        }
    }

    fn with_parts(self, object: &Object, renderer: Renderer<'a>) -> Self {
        let json = |value: &Value| Self::of(value, renderer);
        let all = |values: &[Value]| values.iter().map(json).collect::<Vec<_>>();
        let fields = |object: &Object| {
            let names = renderer.definition(object.reference).map(distinct_field_names).unwrap_or_default();
            Some(names.into_iter().zip(all(&object.parts)).collect())
        };
        let (Size::Exactly(size) | Size::AtLeast(size)) = object.size;
        let sized = |kept: usize| ValueJson {
            size: Some(size),
            may_be_larger: matches!(object.size, Size::AtLeast(_)),
            truncated: object.size != Size::Exactly(kept as u64),
            ..self.clone()
        };
        if let Some(parts) = object.as_exception() {
            let text = |part: &Value| if let Value::Text(text) = part { Some(text.to_string_lossy()) } else { None };
            let exception = ExceptionJson {
                message: text(parts.message),
                thrown_at: text(parts.thrown_at),
                called_from: text(parts.called_from),
                cause: parts.cause.reference().map(|_| json(parts.cause)),
                suppressed: all(parts.suppressed),
            };
            let fields = if let Value::Object(own) = parts.fields { fields(own) } else { None };
            return ValueJson {
                exception: IfException(Some(Box::new(exception))),
                fields,
                truncated: parts.is_cut(),
                ..self
            };
        }
        match (object.shape, object.parts.as_slice()) {
            (Shape::ITEMS, [Value::Bytes(bytes)]) => sized(bytes.len()),
            (Shape::ITEMS, [Value::Text(text)]) if self.r#type == "char[]" => sized(text.units.len()),
            (Shape::ITEMS, parts) => ValueJson { items: Some(all(parts)), ..sized(parts.len()) },
            (Shape::HOLDER, parts) => ValueJson { items: Some(all(parts)), ..self },
            (Shape::ENTRIES, parts) => {
                let entries =
                    parts.as_chunks().0.iter().map(|[key, value]| EntryJson { key: json(key), value: json(value) });
                ValueJson { entries: Some(entries.collect()), ..sized(parts.len() / 2) }
            }
            (Shape::FIELDS, parts) => ValueJson {
                fields: fields(object),
                truncated: parts.len() < renderer.field_names(object).len(),
                ..self
            },
            _ => self,
        }
    }
}

fn thread_name<S: Serializer>(thread: &Rc<Thread>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(thread)
}

fn is_false(flag: &bool) -> bool {
    !flag
}
