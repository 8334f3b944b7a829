//! Writes through `java.lang.reflect.Field`. The value is read back from the field, so it has the field's type whatever
//! `Field` converted it from.

use calltape_format::SiteId;
use calltape_format::value::Scalar;
use calltape_jvm::{Declarations, Field, FieldValue};
use calltape_values::Slot;

use super::direct::is_within_call;
use super::target::{MAX_FIELD_NAME, STATIC};
use crate::events::Thread;
use crate::read::Operand;

/// The probe has found the field among those that the owner shows, and has read it.
pub fn record_shown_field<'a>(
    thread: &mut Thread<'a, '_>,
    id: SiteId,
    owner: Operand<'a>,
    index: usize,
    value: Operand<'a>,
) -> Option<()> {
    let plan = is_within_call(thread, owner).then(|| thread.values.reader.plan_of(owner))??;
    let part = plan.shown_fields().get(index)?;
    record_operand(thread, id, &plan.layout.fields()[part.index], owner.identity()?, part.slot, Some(value))
}

/// For any other field.
pub fn record_reflective<'a>(
    thread: &mut Thread<'a, '_>,
    id: SiteId,
    owner: Operand<'a>,
    reflected: Operand<'a>,
) -> Option<()> {
    let reader = is_within_call(thread, owner).then_some(thread.values.reader)?;
    let (env, catalog, reflected) = (reader.env, reader.catalog, reader.instance_of(reflected)?);
    let (name, class) = (reflected.string("name")?.start(env, MAX_FIELD_NAME), reflected.class("clazz")?);
    let class_name = catalog.inspector.class_name(env, class)?;
    if reflected.number("modifiers")? & STATIC != 0 {
        let (field, value) =
            catalog.records_fields(&class_name).then(|| catalog.inspector.read_static(env, class, &name))??;
        record_field(
            thread,
            id,
            &field,
            Scalar::Null,
            catalog.slot_of_field(&class_name, &name, &field.descriptor),
            value,
        )
    } else {
        let mut fields = reader.plan_of(owner)?.recorded_fields();
        let (field, part) = fields.find(|(field, _)| field.name == name && field.class == class_name)?;
        record_field(thread, id, field, owner.identity()?, part.slot, reader.instance_of(owner)?.read(part.index))
    }
}

/// For a site that may write any field.
pub(super) fn record_field<'a>(
    thread: &mut Thread<'a, '_>,
    id: SiteId,
    field: &Field,
    owner: Scalar,
    slot: Slot,
    value: FieldValue<'a>,
) -> Option<()> {
    record_operand(thread, id, field, owner, slot, thread.values.reader.operand_of(value))
}

fn record_operand<'a>(
    thread: &mut Thread<'a, '_>,
    id: SiteId,
    field: &Field,
    owner: Scalar,
    slot: Slot,
    value: Option<Operand<'a>>,
) -> Option<()> {
    thread.write(thread.context.catalog.sites.for_field(id, field)?, owner, (slot, value), false);
    Some(())
}
