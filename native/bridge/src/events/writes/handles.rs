//! Handles that can write a field where there is no probe.

use calltape_format::SiteId;
use calltape_jvm::Env;

use super::target::Target;
use crate::events::Context;
use crate::read::Operand;

/// For a setter's handle that has been made, or a handle that a method reference or another handle is made of. That is
/// mostly done once, outside any recording.
pub fn note_handle<'a>(env: Env<'a>, context: &'static Context, id: SiteId, handle: Operand<'a>) -> Option<()> {
    let (reader, catalog) = (context.reader(env), &context.catalog);
    let (site, unseen) = (catalog.sites.get(id.0), &context.unseen_writes);
    let Some(handle) = reader.instance_of(handle) else { return unseen.note_if_own(catalog, site) };
    let Some(target) = Target::of_handle(reader, handle) else {
        // A native image hides the fields of most handles. Elsewhere this is one of an array or of memory.
        return catalog.inspector.jvmti().is_none().then(|| unseen.note_if_own(catalog, site))?;
    };
    let is_recorded = |class: &str| catalog.records_fields(class);
    target.lineage(reader).find(|(class, _)| is_recorded(class))?;
    let fields = target.candidates(reader);
    let field = target.find(reader, &fields).map(|index| &fields[index]);
    field.is_none_or(|field| is_recorded(&field.class)).then(|| unseen.note(site, field))?
}
