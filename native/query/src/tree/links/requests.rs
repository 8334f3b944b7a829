//! The HTTP requests that link recordings, within a tape or between two.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use calltape_format::{RecordingId, Tape};

use super::{Crossing, Side, pair, sides};

/// A recording on one of several tapes.
pub(crate) type Node = (usize, RecordingId);

/// A request between two tapes.
pub struct RemoteRequest {
    /// Among the readers.
    pub tape: usize,
    /// There: the one that served it.
    pub recording: RecordingId,
    /// Of that recording, as commands accept it.
    pub id: String,
    pub crossing: Crossing,
    pub(crate) sender: Node,
    /// It was sent after this many of the sender's events.
    pub(crate) position: u64,
    pub(crate) sent_ns: u64,
}

/// The requests that concern one tape.
#[derive(Default)]
pub(crate) struct Requests {
    /// For each recording that served one from the same tape: the sender and position.
    pub within: BTreeMap<RecordingId, (RecordingId, u64)>,
    pub served: BTreeMap<RecordingId, Arc<RemoteRequest>>,
    /// Each with the calls in and under the recording that served it.
    pub sent: Vec<(Arc<RemoteRequest>, u64)>,
}

impl Requests {
    /// For a tape that is read alone.
    pub fn of(tape: &Tape, on_chunk: &dyn Fn()) -> io::Result<Self> {
        let (all, mut requests) = (&tape.definitions().requests, Requests::default());
        if all.iter().any(|it| it.is_served) && all.iter().any(|it| !it.is_served) {
            pair(sides(tape, on_chunk, 0)?).iter().for_each(|pair| requests.add_within(pair));
        }
        Ok(requests)
    }

    pub fn add_within(&mut self, [sender, served]: &[Side<'_>; 2]) {
        self.within.insert(served.recording(), (sender.recording(), sender.request.events.max(1)));
    }
}
