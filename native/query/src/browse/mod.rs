//! What a viewer asks beyond the commands' questions: a tree a page at a time, ways through it, and pictures of it.
//!
//! The JSON forms here are private to the viewer.

mod detail;
mod execution;
pub mod flames;
mod folded;
pub mod listing;
mod page;
mod position;
mod row;
mod siblings;
mod steps;
mod test_method;
#[cfg(test)]
mod tests;
mod throws;
pub mod timeline;
mod trail;
pub mod wall_clock;

use std::io;
use std::rc::Rc;

use calltape_format::{CallId, RecordingId};
pub use detail::{Detail, Path};
pub use execution::Execution;
pub use folded::folded;
pub use page::{Anchor, PageRequest, page};
pub use position::Position;
pub use row::{CallRow, Content, Row};
pub use steps::{CallLines, Caller, PlacedLink, place_links};
pub use throws::throws;
pub use trail::{Goal, Weight, trail};

use crate::text::plural;
use crate::{Call, Children, Reader, Recording};

/// Call 1 is a recording's first, also if its root is lost. An error of kind `NotFound` says what the tape does have.
pub fn call(reader: &Reader, id: CallId) -> io::Result<Call> {
    let recording = recording(reader, id.recording)?;
    let found = if id.number == 1 { first_call(reader, &recording)? } else { reader.call(&recording, id.number)? };
    found.ok_or_else(|| {
        let calls = plural(recording.calls(), "call");
        not_found(format!("there is no call {id}; recording {} has {calls}", id.recording.0))
    })
}

fn recording(reader: &Reader, id: RecordingId) -> io::Result<Rc<Recording>> {
    reader.recording(id)?.ok_or_else(|| not_found(format!("there is no recording {}", id.0)))
}

/// The root; or the first call that is shown of a recording that has none.
fn first_call(reader: &Reader, recording: &Rc<Recording>) -> io::Result<Option<Call>> {
    Children::top_level(reader, recording).next_call()
}

/// About how many chunks have to be decoded to see all of a subtree.
fn chunks_of(call: &Call) -> usize {
    call.end.position(&call.recording).0 - call.entry.stretch + 1
}

fn not_found(what: String) -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, what)
}
