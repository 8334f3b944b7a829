//! For `record-collections=ALL`: any collection or map, through its own methods. They are application code, which is
//! not recorded meanwhile; if it throws, the collection is recorded by identity.

use super::{Found, Item};
use crate::capture::Capture;
use crate::capture::limits::Window;
use crate::jvm::Object;

pub fn walk<'a>(capture: &mut Capture<'a>, collection: Object<'a>, window: Window) -> Option<Found<'a>> {
    let (env, known) = (capture.env, &capture.session.known);
    let entries = known.entry_set.object(env, collection).flatten();
    let collection = entries.unwrap_or(collection);
    let size = usize::try_from(known.size.number(env, collection)?).ok()?;
    let iterator = known.iterator.object(env, collection)??;
    let mut items = Vec::new();
    while items.len() < window.within(size).end
        && capture.step().is_some()
        && known.has_next.number(env, iterator)? != 0
    {
        let item = known.next.object(env, iterator)?;
        items.push(match entries {
            Some(_) => Item { key: known.key.object(env, item?)?, value: known.value.object(env, item?)? },
            None => Item { key: item, value: None },
        });
    }
    Some(Found { is_map: entries.is_some(), ..Found::map(size, items) })
}
