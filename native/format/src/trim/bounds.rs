//! What a trimmed copy is to keep.

use std::collections::{BTreeSet, HashSet};

use crate::definition::{DefinitionId, Note};

pub struct Bounds {
    /// Definitions, the calls open at the cut and `wanted` recordings stay even if they take more.
    pub bytes: u64,
    /// Chunks that end before this go.
    pub since_unix_ns: i64,
    /// Trunks that stay whole, with their branches.
    pub wanted: BTreeSet<u64>,
    /// No later event will use these, so they go with the last one that does.
    pub retired: HashSet<DefinitionId>,
    /// A discarded trunk stays while a branch of it is open, since that may revive it.
    pub awaits_branches: bool,
    /// Added, once, if the bounds take anything.
    pub note: Option<Note>,
}

impl Default for Bounds {
    fn default() -> Self {
        let (wanted, retired) = Default::default();
        Bounds { bytes: u64::MAX, since_unix_ns: i64::MIN, wanted, retired, awaits_branches: false, note: None }
    }
}
