//! Which recordings `keep` has discarded.
//!
//! Most are, so a tape names the others. A verdict is on a trunk and covers its branches, also those that begin later.

use std::collections::BTreeSet;

use prost::Message;

use crate::RecordingId;

/// A change to [`Dropped`].
#[derive(Clone, PartialEq, Message)]
pub struct Verdicts {
    /// Each trunk below this is discarded, unless it is or was spared.
    #[prost(uint64, tag = "1")]
    pub below: u64,
    /// Kept, or not judged yet.
    #[prost(uint64, repeated, tag = "2")]
    pub spared: Vec<u64>,
    /// No longer spared.
    #[prost(uint64, repeated, tag = "3")]
    pub discarded: Vec<u64>,
    /// How many more recordings are discarded.
    #[prost(uint64, tag = "4")]
    pub count: u64,
    /// Spared for good, even if they were discarded: a branch has fired a trigger after its trunk's verdict.
    #[prost(uint64, repeated, tag = "5")]
    pub revived: Vec<u64>,
}

impl Verdicts {
    /// These must come by rising id, each before the trunk's first event.
    pub fn opening(trunk: RecordingId) -> Self {
        Verdicts { below: trunk.0 + 1, spared: vec![trunk.0], ..Verdicts::default() }
    }

    pub fn discarding(trunk: RecordingId) -> Self {
        Verdicts { discarded: vec![trunk.0], count: 1, ..Verdicts::default() }
    }

    /// No discarding of the trunk may follow it.
    pub fn reviving(trunk: RecordingId) -> Self {
        Verdicts { revived: vec![trunk.0], ..Verdicts::default() }
    }

    /// One change with the effect of all. A trunk that is opened and discarded among them takes no room in it.
    pub(crate) fn fold(changes: &[Verdicts]) -> Self {
        let (mut folded, mut spared) = (Verdicts::default(), BTreeSet::new());
        for change in changes {
            (folded.below, folded.count) = (folded.below.max(change.below), folded.count + change.count);
            spared.extend(&change.spared);
            folded.revived.extend(&change.revived);
            folded.discarded.extend(change.discarded.iter().filter(|trunk| !spared.remove(*trunk)));
        }
        Verdicts { spared: spared.into_iter().collect(), ..folded }
    }
}

/// The discarded trunks. Parts of them may linger on a tape that is not closed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dropped {
    below: u64,
    pub(crate) spared: BTreeSet<u64>,
    count: u64,
}

impl Dropped {
    pub fn contains(&self, trunk: RecordingId) -> bool {
        trunk.0 < self.below && !self.spared.contains(&trunk.0)
    }

    /// Whether recordings are judged at all. If so, a trunk that has not ended may yet go, with its branches.
    pub fn is_in_force(&self) -> bool {
        self.below > 0
    }

    /// How many recordings were discarded, not counting branches.
    pub fn count(&self) -> u64 {
        self.count
    }

    pub(crate) fn apply(&mut self, change: &Verdicts) {
        (self.below, self.count) = (self.below.max(change.below), self.count.saturating_add(change.count));
        self.spared.extend(&change.spared);
        change.discarded.iter().for_each(|trunk| _ = self.spared.remove(trunk));
        for &trunk in &change.revived {
            self.count = self.count.saturating_sub(self.contains(RecordingId(trunk)).into());
            self.spared.insert(trunk);
        }
    }

    /// The changes that lead here from nothing, each of a bounded size.
    pub(crate) fn into_changes(self) -> impl Iterator<Item = Verdicts> {
        let whole =
            self.is_in_force().then(|| Verdicts { below: self.below, count: self.count, ..Verdicts::default() });
        let mut spared = self.spared.into_iter();
        let pieces = std::iter::from_fn(move || {
            let spared: Vec<_> = spared.by_ref().take(1 << 12).collect();
            (!spared.is_empty()).then(|| Verdicts { spared, ..Verdicts::default() })
        });
        whole.into_iter().chain(pieces)
    }
}
