//! Field writes: those that woven code makes itself, and those that it makes through `java.lang.reflect.Field`.

mod arithmetic;
mod indirect;
mod target;
mod unseen;

use calltape_format::definition;
use calltape_format::event::Code;
use calltape_format::value::Scalar;
use calltape_format::{SiteId, TypeId};
pub use indirect::IndirectWrite;
pub use unseen::{UnseenWrites, note_handle};

use crate::capture::{Capture, Operand, Slot};
use crate::jvm::{Class, Field, FieldValue};
use crate::thread::Thread;
use crate::weave::{Site, SiteKind};

const STATIC: i64 = 0x8;
const MAX_FIELD_NAME: usize = 1000;
/// The probe's own frames, and the one that has written.
const NEAR_FRAMES: usize = 8;

/// Records the write if the field's class is in `record-fields`.
pub fn record<'a>(thread: &mut Thread<'a, '_>, id: SiteId, owner: Operand<'a>, value: Operand<'a>) {
    if !is_within_call(thread, owner) {
        return;
    }
    let site = thread.capture.session.sites.get(id.0);
    let plan = || plan_direct(&thread.capture, id, site, owner).map_or(u32::MAX, |slot| slot as u32);
    if site.facts.kind == SiteKind::ReflectiveWrite {
        record_reflective(thread, id, owner, value);
    } else if let Some(&slot) = Slot::ALL.get(site.plan.get_or(thread.capture.session.serial, plan) as usize) {
        let no_owner = if site.facts.is_static { Scalar::Null } else { Scalar::Missing };
        let Thread { pen, capture, slate, .. } = thread;
        pen.at_site(Code::WRITE, id, |draft| {
            draft.scalar(owner.identity().unwrap_or(no_owner));
            capture.record_at(draft, slot, value, *slate, 0);
        });
    }
}

fn is_within_call<'a>(thread: &mut Thread<'a, '_>, owner: Operand<'a>) -> bool {
    thread.begin_if_remnant();
    // An object whose class could not be looked up must not decide for its site.
    let is_unknown = owner.object().is_some() && owner.description().reference().type_id == TypeId(0);
    thread.pen.recording.depth() > 0 && !is_unknown
}

/// A site always writes the same field, so its first write decides for all.
fn plan_direct(capture: &Capture<'_>, id: SiteId, site: &Site, owner: Operand<'_>) -> Option<Slot> {
    let (session, facts) = (capture.session, &site.facts);
    let (named, name) = (&facts.field_class, &facts.field_name);
    let (class, heirs) = match capture.plan_of(owner) {
        Some(plan) => (plan.recorded_field(named, name, &facts.descriptor)?.class.clone(), Vec::new()),
        None => {
            session.classes.records_fields(&session.options, named).then_some(())?;
            let declared = facts.is_static.then(|| declaration_of_static(capture, named, name)).flatten();
            declared.unwrap_or_else(|| (named.clone(), Vec::new()))
        }
    };
    session.recorder.define(definition::Site { heirs, ..site.definition(id, &class, name) });
    Some(Slot::of_field(&session.options, name, &facts.descriptor))
}

/// The class that declares the static field which code has written as `named.name`, and the classes on the way to it.
#[cold]
fn declaration_of_static<'a>(capture: &Capture<'a>, named: &str, name: &str) -> Option<(String, Vec<String>)> {
    let (env, inspector) = (capture.env, capture.session.inspector);
    let jvmti = inspector.jvmti()?;
    let upwards = |class: Class<'a>| {
        env.expect_locals(64);
        std::iter::successors(Some(class), move |&class| env.superclass(class))
    };
    // Most writes come from the class or its heirs, which spares a look at all that are loaded.
    let running = jvmti.stack(NEAR_FRAMES).into_iter().filter_map(|frame| jvmti.declaring_class(env, frame));
    let class = (running.flat_map(upwards).find(|&class| jvmti.class_name(class).is_some_and(|it| it == named)))
        .or_else(|| jvmti.modifiable_classes(env, |class, _| class == named).pop())?;
    let mut heirs = Vec::new();
    for class in upwards(class) {
        match Field::read_static(env, inspector, class, name) {
            Some((field, _)) => return Some((field.class, heirs)),
            None => heirs.push(jvmti.class_name(class)?),
        }
    }
    None
}

/// The value is read back from the field, so it has the field's type whatever `Field` converted it from.
fn record_reflective<'a>(
    thread: &mut Thread<'a, '_>,
    id: SiteId,
    owner: Operand<'a>,
    reflected: Operand<'a>,
) -> Option<()> {
    let capture = &thread.capture;
    let (env, session) = (capture.env, capture.session);
    let reflected = capture.instance_of(reflected)?;
    let is_static = reflected.number("modifiers")? & STATIC != 0;
    if !is_static && !capture.plan_of(owner)?.has_recorded_fields() {
        return None;
    }
    let name = reflected.string("name")?.start(env, MAX_FIELD_NAME);
    let class = reflected.class("clazz")?;
    let class_name = session.inspector.class_name(env, class)?;
    if is_static {
        session.classes.records_fields(&session.options, &class_name).then_some(())?;
        let (field, value) = Field::read_static(env, session.inspector, class, &name)?;
        record_field(
            thread,
            id,
            &field,
            Scalar::Null,
            Slot::of_field(&session.options, &name, &field.descriptor),
            value,
        )
    } else {
        let plan = capture.plan_of(owner)?;
        let (field, recorded) =
            plan.recorded_fields().find(|(field, _)| field.name == name && field.class == class_name)?;
        let value = capture.instance_of(owner)?.read(recorded.index);
        record_field(thread, id, field, owner.identity()?, recorded.slot, value)
    }
}

/// For a site that may write any field.
fn record_field<'a>(
    Thread { pen, capture, .. }: &mut Thread<'a, '_>,
    id: SiteId,
    field: &Field,
    owner: Scalar,
    slot: Slot,
    value: FieldValue<'a>,
) -> Option<()> {
    let site = capture.session.sites.for_field(capture.session, id, field)?;
    pen.at_site(Code::WRITE, site, |draft| {
        draft.scalar(owner);
        capture.record_field(draft, slot, value);
    });
    Some(())
}
