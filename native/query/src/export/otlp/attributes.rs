//! The two kinds of attribute that are written.

use calltape_format::definition::Served;
use opentelemetry_proto::tonic::common::v1::any_value::Value;
use opentelemetry_proto::tonic::common::v1::{AnyValue, KeyValue};
use opentelemetry_proto::tonic::trace::v1::span::SpanKind;
use opentelemetry_proto::tonic::trace::v1::status::StatusCode;
use opentelemetry_proto::tonic::trace::v1::{Span, Status};

pub(super) fn text(key: &str, text: impl Into<String>) -> KeyValue {
    attribute(key, Value::StringValue(text.into()))
}

pub(super) fn number(key: &str, number: i64) -> KeyValue {
    attribute(key, Value::IntValue(number))
}

fn attribute(key: &str, value: Value) -> KeyValue {
    KeyValue { key: key.to_owned(), value: Some(AnyValue { value: Some(value) }), ..KeyValue::default() }
}

/// By OpenTelemetry's conventions for a server. The span lasts until the answer.
pub(super) fn describe_request(span: &mut Span, request: &Served) {
    (span.kind, span.name) = (SpanKind::Server.into(), request.title());
    span.end_time_unix_nano = span.start_time_unix_nano.saturating_add(request.answered_after_ns);
    let is_answered = request.status > 0;
    if request.is_grpc() {
        span.attributes
            .extend([text("rpc.system.name", "grpc"), text("rpc.method", request.path.trim_start_matches('/'))]);
        span.attributes.extend(is_answered.then(|| text("rpc.response.status_code", &request.grpc_status)));
    } else {
        span.attributes.extend([text("http.request.method", &request.method), text("url.path", &request.path)]);
        span.attributes.extend(is_answered.then(|| number("http.response.status_code", request.status.into())));
    }
    span.status = request.has_failed().then(|| Status { code: StatusCode::Error.into(), ..Status::default() });
}
