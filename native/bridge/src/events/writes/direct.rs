//! The writes that woven code makes itself.

use calltape_format::value::Scalar;
use calltape_format::{SiteId, TypeId, definition};
use calltape_jvm::{Class, Declarations};
use calltape_values::Slot;

use crate::catalog::{Site, carriers, may_hide_text};
use crate::events::Thread;
use crate::read::{Operand, Reader};

/// The probe's own frames, and the one that has written.
const NEAR_FRAMES: usize = 8;

/// Records the write if the field's class is in `record-fields`.
pub fn record<'a>(thread: &mut Thread<'a, '_>, id: SiteId, owner: Operand<'a>, value: Operand<'a>) {
    if !is_within_call(thread, owner) {
        return;
    }
    let (catalog, values) = (&thread.context.catalog, thread.values);
    let site = catalog.sites.get(id.0);
    let plan = || plan_direct(values.reader, id, site, owner).map_or(u32::MAX, |slot| slot as u32);
    let Some(&slot) = Slot::ALL.get(site.plan.get_or(catalog.serial, plan) as usize) else { return };
    let owner = owner.identity().unwrap_or(if site.facts().is_static { Scalar::Null } else { Scalar::Missing });
    thread.write(id, owner, (slot, Some(value)), !may_hide_text(slot, &site.facts().descriptor));
}

pub(super) fn is_within_call<'a>(thread: &mut Thread<'a, '_>, owner: Operand<'a>) -> bool {
    thread.begin_if_remnant();
    // An object whose class could not be looked up must not decide for its site.
    let is_unknown = owner.object().is_some() && owner.description().reference().type_id == TypeId(0);
    thread.emitter.recording.depth() > 0 && !is_unknown
}

/// A site always writes the same field, so its first write decides for all.
fn plan_direct<'a>(reader: Reader<'a>, id: SiteId, site: &Site, owner: Operand<'a>) -> Option<Slot> {
    let (catalog, facts) = (reader.catalog, site.facts());
    let (named, name) = (&facts.field_class, &facts.field_name);
    let (class, heirs) = match reader.plan_of(owner) {
        Some(plan) => (plan.recorded_field(named, name, &facts.descriptor)?.class.clone(), Vec::new()),
        None => {
            catalog.records_fields(named).then_some(())?;
            let declared = facts.is_static.then(|| declaration_of_static(reader, named, name)).flatten();
            declared.unwrap_or_else(|| (named.clone(), Vec::new()))
        }
    };
    catalog.recorder.define(definition::Site { heirs, ..site.definition(id, &class, name) });
    carriers::add_if_own_map(id.0, site.class.is_own, &facts.descriptor);
    Some(catalog.slot_of_field(&class, name, &facts.descriptor))
}

/// The class that declares the static field which code has written as `named.name`, and the classes on the way to it.
#[cold]
fn declaration_of_static<'a>(reader: Reader<'a>, named: &str, name: &str) -> Option<(String, Vec<String>)> {
    let (env, inspector) = (reader.env, reader.catalog.inspector);
    let jvmti = inspector.jvmti()?;
    let upwards = |class: Class<'a>| {
        env.expect_locals(64);
        std::iter::successors(Some(class), move |&class| env.superclass(class))
    };
    // Most writes come from the class or its heirs, which spares a look at all that are loaded.
    let running = jvmti.stack(env, NEAR_FRAMES).into_iter().filter_map(|frame| jvmti.declaring_class(env, frame));
    let class = (running.flat_map(upwards).find(|&class| jvmti.class_name(class).is_some_and(|it| it == named)))
        .or_else(|| jvmti.modifiable_classes(env, |class, _| class == named).pop())?;
    let mut heirs = Vec::new();
    for class in upwards(class) {
        match inspector.read_static(env, class, name) {
            Some((field, _)) => return Some((field.class, heirs)),
            None => heirs.push(jvmti.class_name(class)?),
        }
    }
    None
}
