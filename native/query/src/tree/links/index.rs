//! Builds the links of a tape once, for all its readers.

use std::io;
use std::sync::{Arc, OnceLock};

use calltape_format::Tape;

use super::{Links, Requests, build};

/// Is built when first needed. Readers of one tape can share it.
#[derive(Clone, Default)]
pub struct LinkIndex(Arc<OnceLock<Arc<Links>>>);

impl LinkIndex {
    pub(crate) fn with(tape: &Tape, on_chunk: &dyn Fn(), requests: &Requests) -> io::Result<Self> {
        build::index(tape, on_chunk, requests).map(Self::of)
    }

    pub(crate) fn of(links: Links) -> Self {
        LinkIndex(Arc::new(Arc::new(links).into()))
    }

    #[inline]
    pub(crate) fn get_or_build(&self, tape: &Tape, on_chunk: &dyn Fn()) -> io::Result<&Arc<Links>> {
        if let Some(links) = self.0.get() {
            return Ok(links);
        }
        let links = build::index(tape, on_chunk, &Requests::of(tape, on_chunk)?)?;
        Ok(self.0.get_or_init(|| Arc::new(links)))
    }
}
