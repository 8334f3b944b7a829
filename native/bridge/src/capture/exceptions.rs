//! Exceptions, read from `Throwable`'s own fields: `getMessage` and `getCause` can be overridden.

use calltape_format::value::{Scalar, Size, ValueWriter};

use super::limits::{Level, Window};
use super::types::Reader;
use super::{Capture, Operand, Slot};
use crate::jvm::{FieldValue, Instance, JavaString, Object};

/// JDK exceptions that keep their cause in a field of their own, on some or all JDKs.
const CAUSE_FIELDS: [(&str, &str); 6] = [
    ("java.lang.reflect.InvocationTargetException", "target"),
    ("java.lang.reflect.UndeclaredThrowableException", "undeclaredThrowable"),
    ("java.lang.ExceptionInInitializerError", "exception"),
    ("java.lang.ClassNotFoundException", "ex"),
    ("java.security.PrivilegedActionException", "exception"),
    ("java.rmi.RemoteException", "detail"),
];
/// Causes and suppressed exceptions nest no deeper. It also ends a cycle of them.
const MAX_CAUSES: u8 = 12;
const MAX_SUPPRESSED: usize = 10;

impl<'a> Capture<'a> {
    /// Writes the parts of `calltape_format::value::ExceptionParts`.
    pub(super) fn write_exception(
        &mut self,
        out: &mut ValueWriter<'_>,
        value: Operand<'a>,
        level: Level,
    ) -> Option<Size> {
        let (plan, exception) = (self.plan_of(value)?, self.instance_of(value)?);
        let Reader::Exception { has_stack_trace } = plan.reader else { return None };
        let related = level.in_cause(MAX_CAUSES)?;
        self.expect_locals();

        match exception.string("detailMessage").or_else(|| self.computed_message(exception)) {
            Some(message) => self.write_string(out, message, self.session.limits.long_text),
            None => out.scalar(Scalar::Null),
        }
        for frame in has_stack_trace.then(|| self.origin(exception)).flatten().unwrap_or_default() {
            match frame {
                Some(frame) => out.str(&frame, usize::MAX),
                None => out.scalar(Scalar::Null),
            }
        }
        if !plan.has_recorded_fields() || self.write_fields(out, value, None, level.in_part()).is_none() {
            out.scalar(Scalar::Null);
        }
        self.write_found(out, Slot::Object, cause(exception), related);

        let suppressed = exception.reference("suppressedExceptions").flatten();
        let Some(suppressed) = suppressed.and_then(|list| self.walk(list, Window::of(0, MAX_SUPPRESSED))) else {
            return Some(Size::NONE);
        };
        suppressed.items.iter().for_each(|item| self.write_found(out, Slot::Object, item.key, related));
        Some(suppressed.size)
    }

    /// What `NullPointerException.getMessage` would give, without taking its lock.
    fn computed_message(&self, exception: Instance<'a>) -> Option<JavaString<'a>> {
        const COMPUTED: i64 = 2;
        match exception.number("extendedMessageState") {
            Some(COMPUTED) => exception.string("extendedMessage"),
            _ => self.session.known.null_pointer_message?.string(self.env, exception.object),
        }
    }
}

/// An exception that has none has itself as its cause.
fn cause(exception: Instance<'_>) -> Option<Object<'_>> {
    let mut fields = exception.layout.fields.iter();
    let own_field = fields.position(|field| CAUSE_FIELDS.contains(&(&field.class, &field.name)));
    match own_field.map(|index| exception.read(index)) {
        Some(FieldValue::Reference(Some(cause))) => Some(cause),
        _ => exception.reference("cause")?.filter(|&cause| !exception.env.is_same(cause, exception.object)),
    }
}
