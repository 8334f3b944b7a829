//! The copy of an exception.

use calltape_format::value::Size;
use calltape_jvm::{FieldValue, Instance, JavaString};
use calltape_values::{Description, Form, Header, Level, Limits, Slot, Window};

use super::Copier;
use crate::catalog::TypePlan;
use crate::read::Operand;
use crate::read::collections::walk_inner;
use crate::read::origins::origin;

impl<'a> Copier<'a, '_> {
    /// From `Throwable`'s own fields: `getMessage` and `getCause` can be overridden.
    pub(super) fn exception(
        &mut self,
        value: Operand<'a>,
        plan: &TypePlan,
        (has_stack_trace, own_cause): (bool, Option<usize>),
        level: Level,
    ) -> Option<()> {
        let (exception, related) = (self.reader.instance_of(value)?, level.in_cause()?);
        self.expect_locals();
        let copy = self.snapshot.open();

        let message = || exception.string("detailMessage").or_else(|| self.computed_message(exception));
        let message = if plan.overrides_message { None } else { message() };
        self.snapshot.push(message.map_or(0, |it| Description::OF_STRINGS.0 | self.identity_of(it)));
        message
            .into_iter()
            .for_each(|message| self.text(Form::Text, message, self.limits.copied_text_in(Slot::LongText)));
        self.origin(has_stack_trace.then_some(exception));
        let has_fields = !plan.shown_fields().is_empty();
        self.snapshot.push(if has_fields { value.bits() & !Description::COPIED } else { 0 });
        has_fields.then(|| self.fields(value, plan, level.in_part().in_field(self.limits)?));

        // An exception that has no cause has itself there.
        let cause = match own_cause.map(|index| exception.read(index)) {
            Some(FieldValue::Reference(Some(cause))) => Some(cause),
            _ => exception.reference("cause").flatten().filter(|&it| !exception.env.is_same(it, exception.object())),
        };
        self.item(cause, related);

        let suppressed = exception.reference("suppressedExceptions").flatten();
        let suppressed =
            suppressed.and_then(|list| walk_inner(&mut self.steps, list, Window::of(0, Limits::MAX_SUPPRESSED)));
        suppressed.iter().flat_map(|found| &found.items).for_each(|item| self.item(item.key, related));
        self.snapshot
            .close(copy, Header::new(Form::Exception, 0).sized(suppressed.map_or(Size::NONE, |found| found.size)));
        Some(())
    }

    /// Adds two values: the frames that tell where the exception was thrown.
    pub fn origin(&mut self, exception: Option<Instance<'a>>) {
        self.expect_locals();
        let origin = exception.and_then(|exception| origin(&mut self.steps, exception));
        for frame in origin.as_deref().unwrap_or(&[None, None]) {
            self.snapshot.push(frame.as_ref().map_or(0, |_| Description::OF_STRINGS.0));
            frame.iter().for_each(|frame| self.snapshot.text(Form::Text, frame));
        }
    }

    /// What `NullPointerException.getMessage` would give, without taking its lock.
    fn computed_message(&self, exception: Instance<'a>) -> Option<JavaString<'a>> {
        const COMPUTED: i64 = 2;
        match exception.number("extendedMessageState") {
            Some(COMPUTED) => exception.string("extendedMessage"),
            _ => self.reader.catalog.jdk.null_pointer_message?.string(self.reader.env, exception.object()),
        }
    }
}
