//! Writes through an atomic field updater, a `VarHandle`, a `MethodHandle` or `Unsafe`.
//!
//! The value is worked out from the call's arguments and result. Reading the field back could find another thread's.

use calltape_format::SiteId;
use calltape_format::value::Scalar;
use calltape_jvm::{Declarations, Field, FieldValue, Object};
use calltape_names::{Primitive, parameter_descriptors};
use calltape_weaving::{Operation, SiteFacts, SiteKind};

use super::arithmetic::{combine, convert};
use super::direct::is_within_call;
use super::reflective::record_field;
use super::target::Target;
use crate::events::Thread;
use crate::read::{Operand, Reader};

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
        let (reader, catalog, unseen) = (thread.values.reader, &thread.context.catalog, &thread.context.unseen_writes);
        let site = catalog.sites.get(id.0);
        let SiteKind::IndirectWrite(operation) = site.kind else { return None };
        if operation == Operation::StoreIfTrue && self.result.0 == 0 || !is_within_call(thread, self.owner) {
            return None;
        }
        // An updater of the application's own makes its writes in woven code.
        let handle =
            reader.instance_of(self.handle).filter(|it| is_unsafe(site.facts()) || it.layout().is_permanent())?;
        let target = match is_unsafe(site.facts()) {
            true => Target::of_unsafe(reader, self.owner, self.offset),
            false => Target::of_handle(reader, handle),
        };
        if site.facts().field_class.ends_with(".MethodHandle") {
            // It may be any method, or a getter. A setter that is not a direct one was noted when it was made.
            target.as_ref().filter(|target| target.is_static == site.facts().is_static)?;
        }

        let statics;
        let (fields, owner) = match &target {
            Some(target) if target.is_static => {
                let class = catalog.inspector.class_name(reader.env, target.class)?;
                catalog.records_fields(&class).then_some(())?;
                statics = target.candidates(reader);
                (&statics[..], Scalar::Null)
            }
            None if site.facts().is_static => return unseen.note_if_own(catalog, site),
            _ => {
                let plan = reader.plan_of(self.owner).filter(|plan| plan.has_recorded_fields())?;
                (plan.layout.fields(), self.owner.identity()?)
            }
        };
        let Some(field) = target.and_then(|target| target.find(reader, fields)).map(|index| &fields[index]) else {
            return unseen.note(site, None);
        };
        (!field.is_synthetic() && catalog.records_fields(&field.class)).then_some(())?;
        match self.outcome(reader, site.facts(), operation, field) {
            Some(Outcome::Stored(value)) => {
                let slot = catalog.slot_of_field(&field.class, &field.name, recorded_type(field, value));
                record_field(thread, id, field, owner, slot, value)
            }
            Some(Outcome::Failed) => None,
            None => unseen.note(site, Some(field)),
        }
    }

    /// Nothing if it cannot be probe.
    fn outcome(
        &self,
        reader: Reader<'a>,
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
            let (primitive, bits) = reader.unboxed(value)?;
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
                (FieldValue::Reference(Some(a)), FieldValue::Reference(Some(b))) => reader.env.is_same(a, b),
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
