//! Exceptions, read from `Throwable`'s own fields: `getMessage` and `getCause` can be overridden.

use calltape_format::definition::Frame;
use calltape_format::value::{Scalar, Size, ValueWriter};

use super::limits::{Level, Window};
use super::types::Reader;
use super::{Capture, Operand, Slot};
use crate::jvm::{FieldValue, Instance, Object, is_jdk_class};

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
const MAX_FRAMES_SEARCHED: usize = 32;
const MAX_NAME: usize = 500;

impl<'a> Capture<'a> {
    /// Writes the parts of `calltape_format::value::ExceptionParts`.
    pub(super) fn write_exception(
        &mut self,
        out: &mut ValueWriter<'_>,
        value: Operand<'a>,
        level: Level,
    ) -> Option<Size> {
        let (plan, exception) = (self.plan_of(value)?, self.instance_of(value)?);
        let Reader::Exception { is_null_pointer, has_stack_trace } = plan.reader else { return None };
        let related = level.in_cause(MAX_CAUSES)?;
        self.expect_locals();

        let computed =
            || is_null_pointer.then(|| self.session.known.null_pointer_message.string(self.env, exception.object))?;
        match exception.string("detailMessage").or_else(computed) {
            Some(message) => self.write_string(out, message, self.session.limits.long_text),
            None => out.scalar(Scalar::Null),
        }
        for frame in has_stack_trace.then(|| self.origin(exception)).flatten().unwrap_or_default() {
            match frame {
                Some(frame) => out.str(&frame.to_string(), usize::MAX),
                None => out.scalar(Scalar::Null),
            }
        }
        if !plan.has_recorded_fields() || self.write_fields(out, value, plan, level.in_part()).is_none() {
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

    /// The top frame of the stack trace and, if that is the JDK's, the nearest one that is not.
    fn origin(&mut self, exception: Instance<'a>) -> Option<[Option<Frame>; 2]> {
        if exception.objects("stackTrace")?.len() == 0 {
            self.session.known.materialise_stack_trace?.object(self.env, exception.object)?;
        }
        let (field, trace) = (exception.field("stackTrace")?.0, exception.objects("stackTrace")?);
        let mut frames =
            (0..trace.len().min(MAX_FRAMES_SEARCHED)).map_while(|index| frame(self.part(field, trace.get(index)?)?));
        let top = frames.next()?;
        let outside_jdk = is_jdk_class(&top.class).then(|| frames.find(|frame| !is_jdk_class(&frame.class))).flatten();
        Some([Some(top), outside_jdk])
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

fn frame(element: Instance<'_>) -> Option<Frame> {
    let text = |name| element.string(name).map(|text| text.start(element.env, MAX_NAME));
    Some(Frame {
        class: text("declaringClass")?,
        method: text("methodName")?,
        source_file: text("fileName").unwrap_or_default(),
        line: element.number("lineNumber")?.max(0) as u32,
    })
}
