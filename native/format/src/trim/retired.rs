//! Finds the definitions that a cut leaves without a use: no event after it has them, and no later event will.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::io;

use crate::chunk::Events;
use crate::definition::{DefinitionId, Definitions};
use crate::{ChunkIndex, Tape};

/// About what a definition takes on a tape.
const TYPICAL_BYTES: u64 = 32;
/// Looking for their uses decodes all that stays, so it waits until they are this part of the tape.
const TOLERATED_PART: u64 = 64;

pub(super) struct Retired<'a> {
    tape: &'a Tape,
    ids: &'a HashSet<DefinitionId>,
    uses: HashMap<ChunkIndex, HashSet<DefinitionId>>,
}

impl<'a> Retired<'a> {
    pub fn new(tape: &'a Tape, ids: &'a HashSet<DefinitionId>) -> Self {
        Retired { tape, ids, uses: HashMap::new() }
    }

    /// `staying` are the chunks of which anything stays. It returns the retired definitions that are left.
    pub fn prune(
        &mut self,
        definitions: &mut Definitions,
        staying: impl IntoIterator<Item = ChunkIndex>,
    ) -> io::Result<HashSet<DefinitionId>> {
        if self.ids.len() as u64 * TYPICAL_BYTES <= self.tape.length() / TOLERATED_PART {
            return Ok(self.ids.clone());
        }
        let mut used = HashSet::new();
        for chunk in staying {
            used.extend(match self.uses.entry(chunk) {
                Entry::Occupied(known) => known.into_mut().iter(),
                Entry::Vacant(unknown) => unknown.insert(uses_in(&self.tape.events(chunk)?, self.ids)).iter(),
            });
        }
        self.ids.difference(&used).for_each(|id| definitions.forget(*id));
        Ok(used)
    }
}

fn uses_in(events: &Events, ids: &HashSet<DefinitionId>) -> HashSet<DefinitionId> {
    let mut used = HashSet::new();
    let mut add = |id| _ = ids.contains(&id) && used.insert(id);
    events.events.iter().for_each(|event| DefinitionId::each_named_by(events, event, &mut add));
    events.test_values(|value| {
        DefinitionId::each_in(value, &mut add);
        false
    });
    used
}
