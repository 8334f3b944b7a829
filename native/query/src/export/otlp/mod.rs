//! OpenTelemetry spans, as protobuf: one for each root, own call, test, SQL statement, step of a transaction and request.

mod attributes;
mod traces;

use std::io::{self, Write};

use calltape_format::definition::Served;
use calltape_format::value::Value;
use calltape_format::{CallId, RecordingId};
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::common::v1::InstrumentationScope;
use opentelemetry_proto::tonic::resource::v1::Resource;
use opentelemetry_proto::tonic::trace::v1::span::{Event, Link, SpanKind};
use opentelemetry_proto::tonic::trace::v1::status::StatusCode;
use opentelemetry_proto::tonic::trace::v1::{ResourceSpans, ScopeSpans, Span, Status};
use prost::Message;
use rustc_hash::FxHashMap;
use traces::{Sent, Traces};

use super::Exporter;
use crate::questions::exceptions::Exception;
use crate::questions::jdbc::{Action, Jdbc};
use crate::render::{Detail, Renderer, method_name};
use crate::text::simple_name;
use crate::tree::definitions::landmark::{is_own, is_synthetic, is_transaction_step};
use crate::tree::definitions::{MethodTable, method};
use crate::tree::events::At;
use crate::tree::scan::{Exit, Track, Visitor, scan};
use crate::tree::selection::Scope;
use crate::{Filter, Mark, Reader, served, span};

/// Each batch is written at once, as a whole request.
const BYTES_IN_BATCH: usize = 1 << 18;
/// OpenTelemetry's own default.
const MAX_EVENTS: usize = 128;

pub(super) struct Spans<W>(pub W);

/// A frame's note is the id of the nearest span at or around it, or zero.
struct Writer<'a, W> {
    out: &'a mut W,
    error: Option<io::Error>,
    reader: &'a Reader,
    scope: &'a Scope,
    traces: Traces,
    jdbc: Jdbc,
    is_landmark: MethodTable<bool>,
    /// By id.
    open: FxHashMap<u64, Span>,
    /// The span of each request that ran start methods, by its first recording. It is written with the first of those.
    requests: FxHashMap<u64, Option<Box<Span>>>,
    batch: Vec<Span>,
    batch_bytes: usize,
    calls: u64,
}

impl<W: Write> Exporter for Spans<W> {
    fn add(&mut self, reader: &Reader, filter: &Filter) -> io::Result<u64> {
        let (definitions, scope) = (reader.definitions(), &Scope::new(reader, filter)?);
        let mut writer = Writer {
            out: &mut self.0,
            error: None,
            reader,
            scope,
            traces: Traces::of(reader)?,
            jdbc: Jdbc::new(definitions),
            is_landmark: MethodTable::new(definitions, |method| is_own(method) || is_transaction_step(method)),
            open: FxHashMap::default(),
            requests: FxHashMap::default(),
            batch: Vec::new(),
            batch_bytes: 0,
            calls: 0,
        };
        scan(reader, scope, None, &mut writer)?;
        writer.flush();
        writer.error.map_or(Ok(writer.calls), Err)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.0.flush()
    }
}

impl<W: Write> Writer<'_, W> {
    fn flush(&mut self) {
        let (process, spans) = (&self.reader.definitions().process, std::mem::take(&mut self.batch));
        if spans.is_empty() || self.error.is_some() {
            return;
        }
        let name = Some(simple_name(&process.main_class)).filter(|name| !name.is_empty());
        let attributes = vec![
            attributes::text("service.name", name.unwrap_or_else(|| "unknown_service:java".to_owned())),
            attributes::number("process.pid", process.pid.into()),
            attributes::text("process.runtime.version", &process.java_version),
        ];
        let scope = InstrumentationScope {
            name: "calltape".to_owned(),
            version: process.agent_version.clone(),
            ..Default::default()
        };
        let resource = Some(Resource { attributes, ..Resource::default() });
        let scope_spans = vec![ScopeSpans { scope: Some(scope), spans, ..ScopeSpans::default() }];
        let resource_spans = vec![ResourceSpans { resource, scope_spans, ..ResourceSpans::default() }];
        // Several requests in a row read as one.
        self.error = self.out.write_all(&ExportTraceServiceRequest { resource_spans }.encode_to_vec()).err();
    }

    fn unix_ns(&self, time_ns: u64) -> u64 {
        time_ns.saturating_add_signed(self.scope.wall_offset_ns)
    }

    fn text(&self, value: &Value) -> String {
        Renderer(self.reader.definitions()).text(value, Detail::Brief)
    }

    #[cold]
    fn begin(&mut self, track: &mut Track, at: At<'_>, is_outermost: bool) {
        let (call, definitions) = (track.id(), self.reader.definitions());
        let (id, method) = (self.traces.id(call), method(definitions, at.event.subject));
        let served = self.traces.served.get(&call.recording).filter(|_| is_outermost);
        let parent = served.map_or(std::mem::replace(&mut track.top().note, id), |context| context.span);
        let arguments: Vec<_> =
            at.values().skip(method.enters_with_receiver().into()).map(|it| self.text(&it)).collect();
        let root = self.scope.links.root_of(call.recording);
        let mut span = Span {
            trace_id: self.traces.trace_of(self.reader, call.recording, root).to_be_bytes().into(),
            span_id: id.to_be_bytes().into(),
            parent_span_id: if parent == 0 { Vec::new() } else { parent.to_be_bytes().into() },
            name: definitions.spans.get(&call).map_or_else(|| method_name(method, definitions), span::label),
            kind: if served.is_some() { SpanKind::Server } else { SpanKind::Internal }.into(),
            start_time_unix_nano: self.unix_ns(at.event.time_ns),
            attributes: vec![
                attributes::text("calltape.id", self.reader.id(call)),
                attributes::text("code.function.name", format!("{}.{}", method.class, method.name)),
                attributes::text("thread.name", track.thread.to_string()),
                attributes::number("thread.id", track.thread.id),
                attributes::text("calltape.arguments", arguments.join(", ")),
            ],
            ..Span::default()
        };
        match served::by(definitions, call) {
            Some(request) if is_synthetic(method) => attributes::describe_request(&mut span, request),
            Some(request) => self.put_under_request(&mut span, request),
            None => {}
        }
        span.attributes.extend(at.is_late().then(|| attributes::text("calltape.late", "true")));
        self.open.insert(id, span);
    }

    /// One request may run several start methods, so it gets a span of its own, which begins with the first.
    fn put_under_request(&mut self, call: &mut Span, request: &Served) {
        let span_id = Vec::from(self.traces.id((request.first_recording, "served")).to_be_bytes());
        let parent_span_id = std::mem::replace(&mut call.parent_span_id, span_id.clone());
        call.kind = SpanKind::Internal.into();
        if !self.requests.contains_key(&request.first_recording) {
            let first = self.reader.recording(RecordingId(request.first_recording)).ok().flatten();
            let start_time_unix_nano = first.map_or(call.start_time_unix_nano, |it| self.unix_ns(it.start_ns()));
            let trace_id = call.trace_id.clone();
            let mut span = Span { trace_id, span_id, parent_span_id, start_time_unix_nano, ..Span::default() };
            attributes::describe_request(&mut span, request);
            self.requests.insert(request.first_recording, Some(span.into()));
        }
    }

    #[cold]
    fn end(&mut self, mut span: Span, call: CallId, exit: &Exit<'_>, action: Option<Action>) {
        let definitions = self.reader.definitions();
        span.end_time_unix_nano =
            span.end_time_unix_nano.max(span.start_time_unix_nano.saturating_add(exit.duration_ns));
        if let Some(Action::Execute(execution)) = action {
            let verb = execution.sql.as_ref().and_then(|sql| sql.split_whitespace().next());
            (span.name, span.kind) = (verb.map_or("SQL".to_owned(), str::to_uppercase), SpanKind::Client.into());
            span.attributes.push(attributes::text("db.query.text", execution.text()));
            let values = execution.value_texts(definitions, Detail::Brief).into_iter().enumerate();
            span.attributes
                .extend(values.map(|(index, it)| attributes::text(&format!("db.query.parameter.{index}"), it)));
        }
        match (&exit.thrown, exit.at) {
            (Some(thrown), _) => {
                let Exception { r#type, message, fields, .. } = Exception::of(&thrown.exception, Renderer(definitions));
                let message = message.or(fields).unwrap_or_default();
                let attributes =
                    vec![attributes::text("exception.type", r#type), attributes::text("exception.message", &message)];
                span.events.push(Event {
                    time_unix_nano: span.end_time_unix_nano,
                    name: "exception".to_owned(),
                    attributes,
                    ..Event::default()
                });
                span.status = Some(Status { message, code: StatusCode::Error.into() });
            }
            (None, Some(at)) => {
                span.attributes.extend(at.values().map(|it| attributes::text("calltape.result", self.text(&it))))
            }
            (None, None) => span.attributes.push(attributes::text("calltape.outcome", "unfinished")),
        }
        for sent in self.traces.sent.remove(&call).into_iter().flatten() {
            let request = self.request(&sent, &span);
            self.add(request);
        }
        let request = served::by(definitions, call).and_then(|it| self.requests.get_mut(&it.first_recording)?.take());
        if let Some(mut request) = request {
            request.end_time_unix_nano = request.end_time_unix_nano.max(span.end_time_unix_nano);
            self.add(*request);
        }
        self.calls += 1;
        self.add(span);
    }

    fn add(&mut self, span: Span) {
        self.batch_bytes += span.encoded_len();
        self.batch.push(span);
        if self.batch_bytes >= BYTES_IN_BATCH {
            self.batch_bytes = 0;
            self.flush();
        }
    }

    /// It has the id that the header gave, so the server's spans hang under it, whoever exports them.
    fn request(&self, Sent { context, time_ns }: &Sent, sender: &Span) -> Span {
        let mut span = Span {
            trace_id: context.trace.to_be_bytes().into(),
            span_id: context.span.to_be_bytes().into(),
            name: "HTTP".to_owned(),
            kind: SpanKind::Client.into(),
            start_time_unix_nano: self.unix_ns(time_ns.start),
            end_time_unix_nano: self.unix_ns(time_ns.end),
            ..Span::default()
        };
        if span.trace_id == sender.trace_id {
            span.parent_span_id = sender.span_id.clone();
        } else {
            span.links.push(Link {
                trace_id: sender.trace_id.clone(),
                span_id: sender.span_id.clone(),
                ..Link::default()
            });
        }
        span
    }
}

impl<W: Write> Visitor for Writer<'_, W> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        self.jdbc.enter(track, at);
        let (call, caller) = (track.id(), track.caller().map(|caller| (caller.id.recording, caller.note)));
        let (is_outermost, around) = caller.map_or((true, 0), |(recording, note)| (recording != call.recording, note));
        track.top().note = around;
        let is_kept = || {
            around == 0
                || self.is_landmark.get(at.event.subject)
                || self.jdbc.is_action(at.event.subject) && self.jdbc.is_outermost(track)
                || is_outermost && self.traces.served.contains_key(&call.recording)
                || self.traces.sent.contains_key(&call)
                || self.reader.definitions().spans.contains_key(&call)
        };
        if is_kept() && track.top().is_within_named {
            self.begin(track, at, is_outermost);
        }
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        let (action, id) = (self.jdbc.exit(track, exit), track.top().note);
        if id != track.caller().map_or(0, |caller| caller.note)
            && let Some(span) = self.open.remove(&id).filter(|_| exit.is_in_time)
        {
            self.end(span, track.id(), exit, action.map(|(action, _)| action));
        }
    }

    fn custom(&mut self, track: &mut Track, at: At<'_>) {
        let (Some(frame), Some(Mark::Custom(event))) = (track.frames.last(), Mark::at(at)) else { return };
        let definitions = self.reader.definitions();
        let attributes =
            event.named_fields(definitions).map(|(name, it)| attributes::text(&name, self.text(it))).collect();
        let event = Event {
            time_unix_nano: self.unix_ns(event.end_ns),
            name: event.name(definitions).to_owned(),
            attributes,
            ..Event::default()
        };
        match self.open.get_mut(&frame.note) {
            Some(span) if span.events.len() < MAX_EVENTS => span.events.push(event),
            Some(span) => span.dropped_events_count = span.dropped_events_count.saturating_add(1),
            None => {}
        }
    }
}
