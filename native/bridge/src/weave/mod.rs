//! The native half of weaving: which classes, their cache, and the ids of their sites. The Java weaver does the rest.

mod cache;
mod classes;
mod sites;
mod weaving;

pub use cache::Cache;
use calltape_format::definition::NoteKind;
pub use classes::{Choice, Classes};
pub use sites::{Site, Sites};
use weaving::Weaving;
pub use weaving::{SiteFacts, SiteKind};

use crate::session::Session;

/// Returns the woven class with its ids filled in; it is empty if there was nothing to weave. A `fresh` weaving is
/// cached. Without one it takes the cache's, and returns nothing if there is none.
pub fn link(session: &Session, original: &[u8], choice: Choice, fresh: Option<Vec<u8>>) -> Option<Vec<u8>> {
    let key = session.cache.key(original, choice);
    let bytes = match fresh {
        Some(fresh) => {
            session.cache.store(key, &fresh);
            fresh
        }
        None => session.cache.load(key)?,
    };
    let Weaving { class, losses, remarks, sites, mut class_file } = Weaving::parse(&bytes, choice.is_own())?;
    losses.into_iter().for_each(|loss| session.note_loss(loss));
    remarks.into_iter().for_each(|remark| session.note(NoteKind::Remark, remark));

    let placeholders: Vec<_> =
        sites.iter().map(|site| (site.id_offset, may_start(session, &class.name, site))).collect();
    let Some(first_id) = session.sites.register(key, class, sites) else {
        session.note_loss("further classes are not recorded: all method ids are taken".to_owned());
        return Some(Vec::new());
    };
    for (id, (offset, may_start)) in (first_id..).zip(placeholders) {
        class_file[offset..offset + 4].copy_from_slice(&(id | u32::from(may_start) << 31).to_be_bytes());
    }
    Some(class_file)
}

fn may_start(session: &Session, class: &str, site: &SiteFacts) -> bool {
    if site.kind != SiteKind::Method {
        return false;
    }
    // So that a pattern counts as matched even if its method never runs during a recording.
    session.options.exclude_methods.judge_method(&[class], &site.method);
    session.gate.may_start(&session.options.methods, class, site)
}
