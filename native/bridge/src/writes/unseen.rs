//! Notes of the writes that cannot be recorded, so that an answer about their field can say so.

use std::collections::HashSet;

use calltape_format::SiteId;
use calltape_format::definition::{Lack, Note};
use calltape_weaving::simple_name;
use parking_lot::Mutex;

use super::target::Target;
use crate::capture::{Capture, Operand};
use crate::jvm::Field;
use crate::session::Session;
use crate::weave::Site;

/// A framework may make a setter for every field, and must leave room for the tape's other notes.
const MAX_NOTED: usize = 300;

/// Holds the fields that have a note, and the places whose fields are not known.
#[derive(Default)]
pub struct UnseenWrites(Mutex<HashSet<String>>);

impl UnseenWrites {
    pub fn note(&self, session: &Session, site: &Site, field: Option<&Field>) -> Option<()> {
        let field = field.map(|field| format!("{}.{}", field.class, field.name));
        let place = format!("{}.{}", site.class.name, site.facts.method);
        let mut noted = self.0.lock();
        if noted.len() == MAX_NOTED {
            let text = "some writes to further fields may not be recorded: there are too many to name";
            session.add_note(Note::of_loss(Lack::Writes, text));
        } else if noted.insert(field.as_ref().unwrap_or(&place).clone()) {
            let (what, api) = (field.as_deref().unwrap_or("fields"), simple_name(&site.facts.field_class));
            let (api, method) = (api.replace('$', "."), &site.facts.field_name);
            let text = format!("some writes to {what} may not be recorded: {place} uses {api}.{method}");
            session.add_note(Note { field: field.unwrap_or_default(), ..Note::of_loss(Lack::Writes, text) });
        }
        Some(())
    }

    /// Where nothing is known of the field, a library is taken to write its own.
    pub fn note_if_own(&self, session: &Session, site: &Site) -> Option<()> {
        (site.class.is_own || session.classes.records_fields(&session.options, &site.class.name)).then_some(())?;
        self.note(session, site, None)
    }

    pub fn release(&self) {
        *self.0.lock() = HashSet::new();
    }
}

/// For a setter's handle that has been made, or a handle that a method reference or another handle is made of. That is
/// mostly done once, outside any recording.
pub fn note_handle<'a>(capture: &Capture<'a>, id: SiteId, handle: Operand<'a>) -> Option<()> {
    let session = capture.session;
    let (site, unseen) = (session.sites.get(id.0), &session.unseen_writes);
    let Some(handle) = capture.instance_of(handle) else { return unseen.note_if_own(session, site) };
    let Some(target) = Target::of_handle(capture, handle) else {
        // A native image hides the fields of most handles. Elsewhere this is one of an array or of memory.
        return session.inspector.jvmti().is_none().then(|| unseen.note_if_own(session, site))?;
    };
    let is_recorded = |class: &str| session.classes.records_fields(&session.options, class);
    target.lineage(capture).find(|(class, _)| is_recorded(class))?;
    let fields = target.candidates(capture);
    let field = target.find(capture, &fields).map(|index| &fields[index]);
    field.is_none_or(|field| is_recorded(&field.class)).then(|| unseen.note(session, site, field))?
}
