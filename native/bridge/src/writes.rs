//! Field writes: those that woven code makes itself, and those that it makes through `java.lang.reflect.Field`.

use calltape_format::event::Code;
use calltape_format::value::Scalar;
use calltape_format::{SiteId, TypeId};

use crate::capture::{Capture, Operand, Slot};
use crate::jvm::{Field, FieldValue};
use crate::thread::Thread;
use crate::weave::{Site, SiteKind};

const STATIC: i64 = 0x8;
const MAX_FIELD_NAME: usize = 1000;

/// Records the write if the field's class is in `record-fields`.
pub fn record<'a>(thread: &mut Thread<'a, '_>, id: SiteId, owner: Operand<'a>, value: Operand<'a>) {
    thread.begin_if_remnant();
    // An object whose class could not be looked up must not decide for its site.
    let is_unknown = owner.object().is_some() && owner.description().reference().type_id == TypeId(0);
    if thread.pen.recording.depth() == 0 || is_unknown {
        return;
    }
    let site = thread.capture.session.sites.get(id.0);
    if site.facts.kind == SiteKind::ReflectiveWrite {
        record_reflective(thread, id, owner, value);
    } else if let Some(slot) = *site.write_slot.get_or_init(|| plan_direct(&thread.capture, id, site, owner)) {
        let no_owner = if site.facts.is_static { Scalar::Null } else { Scalar::Missing };
        let Thread { pen, capture, slate, .. } = thread;
        pen.at_site(Code::WRITE, id, |draft| {
            draft.scalar(owner.identity().unwrap_or(no_owner));
            capture.record_at(draft, slot, value, *slate, 0);
        });
    }
}

/// A site always writes the same field, so its first write decides for all.
fn plan_direct(capture: &Capture<'_>, id: SiteId, site: &Site, owner: Operand<'_>) -> Option<Slot> {
    let (session, facts) = (capture.session, &site.facts);
    let class = match capture.plan_of(owner) {
        Some(plan) => &plan.recorded_field(&facts.field_name)?.0.class,
        None => Some(&facts.field_class).filter(|class| session.classes.records_fields(&session.options, class))?,
    };
    session.recorder.define(site.definition(id, class, &facts.field_name));
    Some(Slot::of_field(&session.options, &facts.field_name, &facts.descriptor))
}

/// The value is read back from the field, so it has the field's type whatever `Field` converted it from.
fn record_reflective<'a>(
    thread: &mut Thread<'a, '_>,
    id: SiteId,
    owner: Operand<'a>,
    reflected: Operand<'a>,
) -> Option<()> {
    let Thread { pen, capture, .. } = thread;
    let (env, session) = (capture.env, capture.session);
    let reflected = capture.instance_of(reflected)?;
    let is_static = reflected.number("modifiers")? & STATIC != 0;
    if !is_static && !capture.plan_of(owner)?.has_recorded_fields() {
        return None;
    }
    let name = reflected.string("name")?.start(env, MAX_FIELD_NAME);
    let class = reflected.class("clazz")?;
    let class_name = session.inspector.class_name(env, class)?;
    let mut write = |capture: &mut Capture<'a>, field: &Field, owner: Scalar, slot: Slot, value: FieldValue<'a>| {
        let site = session.sites.reflective(session, id, field)?;
        pen.at_site(Code::WRITE, site, |draft| {
            draft.scalar(owner);
            capture.record_field(draft, slot, value);
        });
        Some(())
    };
    if is_static {
        session.classes.records_fields(&session.options, &class_name).then_some(())?;
        let (field, value) = Field::read_static(env, session.inspector, class, &name)?;
        write(capture, &field, Scalar::Null, Slot::of_field(&session.options, &name, &field.descriptor), value)
    } else {
        let plan = capture.plan_of(owner)?;
        let (field, recorded) =
            plan.recorded_fields().find(|(field, _)| field.name == name && field.class == class_name)?;
        let value = capture.instance_of(owner)?.read(recorded.index);
        write(capture, field, owner.identity()?, recorded.slot, value)
    }
}
