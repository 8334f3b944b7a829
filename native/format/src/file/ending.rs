//! How a tape's run ended. Its last bytes tell, so the answer is quick however large it is.

use std::fs::File;
use std::io;
use std::sync::Arc;

use super::source::Source;
use crate::chunk::frame::{self, ChunkKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Passed,
    /// A test failed or did not finish, or a start method threw.
    Failed,
}

impl Ending {
    /// Appends the chunk that marks a tape as closed.
    pub fn append(self, out: &mut Vec<u8>) {
        frame::append(out, ChunkKind::END, if self == Ending::Failed { &[1] } else { &[] }, &[]);
    }

    /// Nothing for a tape that is not closed.
    pub fn of(file: &Arc<File>) -> io::Result<Option<Self>> {
        let (source, mut last) = (Source::of(file)?, Vec::new());
        for ending in [Ending::Passed, Ending::Failed] {
            let mut mark = Vec::new();
            ending.append(&mut mark);
            source.read(source.length().saturating_sub(mark.len() as u64), mark.len(), &mut last)?;
            if last == mark {
                return Ok(Some(ending));
            }
        }
        Ok(None)
    }
}
