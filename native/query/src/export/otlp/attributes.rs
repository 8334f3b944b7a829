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

/// By OpenTelemetry's conventions for a server. A span that `is_named` by it stands for the request alone.
pub(super) fn describe_request(span: &mut Span, request: &Served, is_named: bool) {
    span.kind = SpanKind::Server.into();
    if is_named {
        span.name = request.title();
    }
    span.attributes.extend([text("http.request.method", &request.method), text("url.path", &request.path)]);
    span.attributes.extend((request.status > 0).then(|| number("http.response.status_code", request.status.into())));
    span.status = request.has_failed().then(|| Status { code: StatusCode::Error.into(), ..Status::default() });
}
