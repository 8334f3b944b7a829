//! Keeps what `keep` has discarded off the tape.

use prost::Message;

use crate::definition::Batch;
use crate::{Dropped, Malformed, RecordingId, Verdicts};

/// Follows the verdicts from the tape's start.
#[derive(Default)]
pub struct Sieve {
    pub dropped: Dropped,
    /// A recording was discarded after part of it had been let through.
    pub has_let_waste_through: bool,
    /// What has been discarded is let through too, since it may be [revived](Verdicts::revived).
    pub is_open: bool,
}

impl Sieve {
    /// Folds a pass's verdicts into one, and takes out the spans, requests and set-ups that they discard.
    pub(super) fn sift(&mut self, definitions: &mut Vec<u8>) -> Result<(), Malformed> {
        let mut batch = Batch::decode(&definitions[..]).map_err(|_| Malformed("definitions cannot be parsed"))?;
        if !batch.verdicts.is_empty() {
            let folded = Verdicts::fold(&batch.verdicts);
            self.dropped.apply(&folded);
            self.has_let_waste_through |= !folded.discarded.is_empty() || self.is_open && folded.count > 0;
            batch.verdicts = vec![folded];
        }
        batch.spans.retain(|span| self.passes(span.trunk()));
        batch.requests.retain(|request| self.passes(request.trunk()));
        batch.served.retain(|served| self.passes(served.trunk()));
        batch.set_ups.retain(|set_up| self.passes(RecordingId(set_up.trunk)));
        *definitions = batch.encode_to_vec();
        Ok(())
    }

    pub(super) fn passes(&self, trunk: RecordingId) -> bool {
        self.is_open || !self.dropped.contains(trunk)
    }
}
