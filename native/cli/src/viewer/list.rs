//! The questions of the list of recordings.

use std::sync::Arc;

use anyhow::Result;
use calltape_query::browse::listing::{ListRow, Listing};
use serde::Serialize;
use ts_rs::TS;

use super::context::{Context, json};
use super::parameters::Parameters;
use crate::input::quantities;

const LIST_ROWS: usize = 40;

#[derive(Serialize, TS)]
pub struct ListPage {
    /// Those that can be paged to.
    listed: usize,
    rows: Vec<ListRow>,
    total: u64,
}

pub fn recordings(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (listing, offset) =
        (listing(context, parameters)?, parameters.parsed("offset", quantities::small_count)?.unwrap_or(0));
    let mut entries: Vec<_> = listing.entries(offset..offset.saturating_add(LIST_ROWS)).iter().enumerate().collect();
    entries.sort_by_key(|(_, entry)| (entry.tape, entry.id));
    let mut rows: Vec<_> = entries.iter().map(|_| None).collect();
    for (place, entry) in entries {
        rows[place] = Some(ListRow::of(&*context.reader(entry.tape)?, entry.id)?);
    }
    json(&ListPage { listed: listing.listed(), rows: rows.into_iter().flatten().collect(), total: listing.total })
}

/// Where a tree stands in the list, if it is in it.
pub fn listed_at(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (tape, id) = parameters.place(context, "call")?;
    json(&listing(context, parameters)?.position_of(tape, id))
}

/// With `held`, it stays as it was last made, so that no row moves.
fn listing(context: &Context, parameters: &Parameters) -> Result<Arc<Listing>> {
    let (tapes, order, only) = (&context.shared.tapes, parameters.choice("order")?, parameters.choice("only")?);
    let key = (order, only, parameters.optional("name")?);
    let (mut listings, version) = (context.shared.listings.lock(), tapes.version());
    let readable = tapes.readable();
    let is_held = |listing: &Listing| parameters.has("held") && listing.tapes.iter().all(|it| readable.contains(it));
    if let Some((_, listing)) = listings.get(&key).filter(|(made, listing)| *made == version || is_held(listing)) {
        return Ok(Arc::clone(listing));
    }
    listings.pop(&key);
    let mut listing = Listing::new(order, only, parameters.optional("name")?);
    for tape in readable {
        listing.add(tape, &*context.reader(tape)?)?;
    }
    Ok(Arc::clone(&listings.get_or_insert(key, || (version, Arc::new(listing))).1))
}
