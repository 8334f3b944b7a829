//! One exception within another.

use calltape_format::value::{ExceptionParts, Value};

use crate::Reader;
use crate::render::Renderer;

pub(super) fn parts_of(exception: &Value) -> Option<ExceptionParts<'_>> {
    if let Value::Object(object) = exception { object.as_exception() } else { None }
}

pub(super) fn cause(exception: &Value) -> Option<&Value> {
    Some(parts_of(exception)?.cause).filter(|cause| cause.reference().is_some())
}

/// The nearest first.
pub(super) fn causes(exception: &Value) -> impl Iterator<Item = &Value> {
    std::iter::successors(cause(exception), |it| cause(it))
}

/// Its cause has ended a task.
pub(super) fn is_task_wrapper(exception: &Value, reader: &Reader) -> bool {
    let class = Renderer(reader.definitions()).type_name(exception);
    matches!(class.strip_prefix("java.util.concurrent."), Some("ExecutionException" | "CompletionException"))
}
