//! The own call that a test's row stands for. A framework's calls lie between the two.

use std::io;

use calltape_format::CallId;
use calltape_format::definition::SpanKind;
use calltape_format::event::Kind;

use crate::tree::definitions::landmark::is_own;
use crate::{Call, Children, Reader};

const MAX_FRAMEWORK_CALLS: usize = 50_000;

/// That of a dynamic test's lambda, or else of the test's method. Where that never ran, the set-up that threw.
pub(super) fn test_method(reader: &Reader, call: &Call) -> io::Result<Option<CallId>> {
    let Some(test) = call.span(reader.definitions()).filter(|it| it.kind() == SpanKind::Test) else { return Ok(None) };
    let (lambda, mut levels) = (format!("lambda${}$", test.method), vec![Children::of(reader, call)]);
    let (mut of_lambda, mut of_method, mut of_thrower) = (None, None, None);
    for _ in 0..MAX_FRAMEWORK_CALLS {
        let Some(level) = levels.last_mut() else { break };
        let Some(callee) = level.next_call()? else {
            levels.pop();
            continue;
        };
        match callee.method(reader.definitions()) {
            method if !is_own(method) => levels.push(Children::of(reader, &callee)),
            method if method.name.starts_with(&lambda) => of_lambda = Some(callee.id),
            method if method.name == test.method => of_method = of_method.or(Some(callee.id)),
            _ if callee.exit_kind() == Some(Kind::Throw) => of_thrower = of_thrower.or(Some(callee.id)),
            _ => {}
        }
    }
    Ok(of_lambda.or(of_method).or(of_thrower))
}
