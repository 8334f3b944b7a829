//! Notes of the writes that cannot be recorded, so that an answer about their field can say so.

use std::collections::HashSet;

use calltape_format::definition::{Lack, Note};
use calltape_jvm::Field;
use calltape_names::simple_name;
use parking_lot::Mutex;

use crate::catalog::{Catalog, Site};
use crate::notes::Notes;

/// A framework may make a setter for every field, and must leave room for the tape's other notes.
const MAX_NOTED: usize = 300;

pub struct UnseenWrites {
    notes: &'static Notes,
    /// The fields that have a note, and the places whose fields are not known.
    noted: Mutex<HashSet<String>>,
}

impl UnseenWrites {
    pub fn new(notes: &'static Notes) -> Self {
        UnseenWrites { notes, noted: Mutex::default() }
    }

    pub fn note(&self, site: &Site, field: Option<&Field>) -> Option<()> {
        let field = field.map(|field| format!("{}.{}", field.class, field.name));
        let place = format!("{}.{}", site.class.name, site.facts().method);
        let mut noted = self.noted.lock();
        if noted.len() == MAX_NOTED {
            let text = "some writes to further fields may not be recorded: there are too many to name";
            self.notes.add(Note::of_loss(Lack::Writes, text));
        } else if noted.insert(field.as_ref().unwrap_or(&place).clone()) {
            let (what, api) = (field.as_deref().unwrap_or("fields"), simple_name(&site.facts().field_class));
            let (api, method) = (api.replace('$', "."), &site.facts().field_name);
            let text = format!("some writes to {what} may not be recorded: {place} uses {api}.{method}");
            self.notes.add(Note { field: field.unwrap_or_default(), ..Note::of_loss(Lack::Writes, text) });
        }
        Some(())
    }

    /// Where nothing is known of the field, a library is taken to write its own.
    pub fn note_if_own(&self, catalog: &Catalog, site: &Site) -> Option<()> {
        (site.class.is_own || catalog.records_fields(&site.class.name)).then_some(())?;
        self.note(site, None)
    }

    pub fn release(&self) {
        *self.noted.lock() = HashSet::new();
    }
}
