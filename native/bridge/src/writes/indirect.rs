//! Writes through an atomic field updater, a `VarHandle`, a `MethodHandle` or `Unsafe`.
//!
//! The value is worked out from the call's arguments and result. Reading the field back could find another thread's.

use calltape_format::SiteId;
use calltape_format::value::Scalar;
use calltape_weaving::{Operation, parameter_descriptors};

use super::arithmetic::{combine, convert};
use super::target::Target;
use crate::capture::{Capture, Operand, Slot};
use crate::jvm::{Field, FieldValue, Object, Primitive};
use crate::thread::Thread;
use crate::weave::{SiteFacts, SiteKind};

/// As the probe passes it. The site's descriptor says which half counts.
type Passed<'a> = (i64, Option<Object<'a>>);

pub struct IndirectWrite<'a> {
    pub handle: Operand<'a>,
    /// Null for a static field.
    pub owner: Operand<'a>,
    /// For `Unsafe`.
    pub offset: i64,
    pub expected: Passed<'a>,
    pub value: Passed<'a>,
    pub result: Passed<'a>,
}

enum Outcome<'a> {
    Stored(FieldValue<'a>),
    Failed,
}

impl<'a> IndirectWrite<'a> {
    /// Records it if the field's class is in `record-fields`, or notes that it cannot.
    pub fn record(&self, thread: &mut Thread<'a, '_>, id: SiteId) -> Option<()> {
        let session = thread.capture.session;
        let site = session.sites.get(id.0);
        let SiteKind::IndirectWrite(operation) = site.facts.kind else { return None };
        if operation == Operation::StoreIfTrue && self.result.0 == 0 || !super::is_within_call(thread, self.owner) {
            return None;
        }
        let capture = &thread.capture;
        // An updater of the application's own makes its writes in woven code.
        let handle =
            capture.instance_of(self.handle).filter(|it| is_unsafe(&site.facts) || it.layout.is_permanent())?;
        let target = match is_unsafe(&site.facts) {
            true => Target::of_unsafe(capture, self.owner, self.offset),
            false => Target::of_handle(capture, handle),
        };
        if site.facts.field_class.ends_with(".MethodHandle") {
            // It may be any method, or a getter. A setter that is not a direct one was noted when it was made.
            target.as_ref().filter(|target| target.is_static == site.facts.is_static)?;
        }

        let statics;
        let (fields, owner) = match &target {
            Some(target) if target.is_static => {
                let class = session.inspector.class_name(capture.env, target.class)?;
                session.classes.records_fields(&session.options, &class).then_some(())?;
                statics = target.candidates(capture);
                (&statics[..], Scalar::Null)
            }
            None if site.facts.is_static => return session.unseen_writes.note_if_own(session, site),
            _ => {
                let plan = capture.plan_of(self.owner).filter(|plan| plan.has_recorded_fields())?;
                (&plan.layout.fields[..], self.owner.identity()?)
            }
        };
        let Some(field) = target.and_then(|target| target.find(capture, fields)).map(|index| &fields[index]) else {
            return session.unseen_writes.note(session, site, None);
        };
        (!field.is_synthetic() && session.classes.records_fields(&session.options, &field.class)).then_some(())?;
        match self.outcome(capture, &site.facts, operation, field) {
            Some(Outcome::Stored(value)) => {
                let slot = Slot::of_field(&session.options, &field.name, recorded_type(field, value));
                super::record_field(thread, id, field, owner, slot, value)
            }
            Some(Outcome::Failed) => None,
            None => session.unseen_writes.note(session, site, Some(field)),
        }
    }

    /// Nothing if it cannot be known.
    fn outcome(
        &self,
        capture: &Capture<'a>,
        site: &SiteFacts,
        operation: Operation,
        field: &Field,
    ) -> Option<Outcome<'a>> {
        let (parameters, result) = parameter_descriptors(&site.descriptor);
        let [expected, value] = parameters[..] else { return None };
        // `Unsafe` converts nothing, so it may have written a part of the field, or more than it.
        if is_unsafe(site) && Primitive::of_descriptor(value) != field.primitive {
            return None;
        }
        let (expected, value, result) =
            (typed(expected, self.expected), typed(value, self.value)?, typed(result, self.result));
        let bits = |value| {
            let (primitive, bits) = capture.unboxed(value)?;
            convert(primitive, bits, field.primitive?)
        };
        let has_stored = match (operation, field.primitive) {
            (Operation::Update, _) if self.result.0 == 0 => return None,
            (Operation::Combine(operator), primitive) => {
                let sum = combine(operator, primitive?, bits(result?)?, bits(value)?);
                return Some(Outcome::Stored(FieldValue::Primitive(primitive?, sum)));
            }
            (Operation::Exchange, Some(_)) => bits(expected?)? == bits(result?)?,
            (Operation::Exchange, None) => match (expected?, result?) {
                (FieldValue::Reference(Some(a)), FieldValue::Reference(Some(b))) => capture.env.is_same(a, b),
                (FieldValue::Reference(a), FieldValue::Reference(b)) => a.is_none() && b.is_none(),
                // The handle has compared a box that it made itself.
                _ => return None,
            },
            _ => true,
        };
        Some(match field.primitive {
            _ if !has_stored => Outcome::Failed,
            Some(primitive) => Outcome::Stored(FieldValue::Primitive(primitive, bits(value)?)),
            None => Outcome::Stored(value),
        })
    }
}

fn is_unsafe(site: &SiteFacts) -> bool {
    site.field_class.ends_with(".Unsafe")
}

fn typed<'a>(descriptor: &str, (bits, object): Passed<'a>) -> Option<FieldValue<'a>> {
    let primitive = Primitive::of_descriptor(descriptor);
    (descriptor != "V").then(|| primitive.map_or(FieldValue::Reference(object), |it| FieldValue::Primitive(it, bits)))
}

/// A primitive that the handle has boxed reads as its box would.
fn recorded_type<'f>(field: &'f Field, value: FieldValue<'_>) -> &'f str {
    match value {
        FieldValue::Primitive(primitive, _) => primitive.descriptor(),
        FieldValue::Reference(_) => &field.descriptor,
    }
}
