//! The tapes that sent or served HTTP requests, tied to each other.

use std::collections::HashMap;
use std::io;

use calltape_format::{RecordingId, Tape};
use calltape_query::{LinkIndex, Reader, network};

/// Tapes are known by their index in the library.
#[derive(Default)]
pub struct Ties {
    /// Each index has a mark for every request that another tape served.
    pub tapes: HashMap<usize, (Tape, LinkIndex)>,
    /// For a recording that served a request, the id of the call that sent it.
    pub senders: HashMap<(usize, RecordingId), String>,
}

impl Ties {
    pub fn of(indices: &[usize], mut readers: Vec<Reader>) -> io::Result<Self> {
        network::tie(&mut readers)?;
        let mut ties = Ties::default();
        for (&index, reader) in indices.iter().zip(&readers) {
            ties.tapes.insert(index, (reader.tape.clone(), reader.link_index.clone()));
            for recording in reader.definitions().requests.iter().map(|request| RecordingId(request.recording)) {
                let sender = reader.tie_of(recording).map(|tie| tie.sender_id(&readers)).transpose()?.flatten();
                ties.senders.extend(sender.map(|sender| ((index, recording), sender)));
            }
        }
        Ok(ties)
    }
}
