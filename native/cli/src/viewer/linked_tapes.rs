//! The tapes that sent or served HTTP requests, linked to each other.

use std::collections::HashMap;
use std::io;

use calltape_format::{RecordingId, Tape};
use calltape_query::tapes::link_by_requests;
use calltape_query::{LinkIndex, Reader};

/// Tapes are known by their index in their set.
#[derive(Default)]
pub struct LinkedTapes {
    /// Each index has a mark for every request that another tape served.
    pub tapes: HashMap<usize, (Tape, LinkIndex)>,
    /// For a recording that served a request, the id of the call that sent it.
    pub senders: HashMap<(usize, RecordingId), String>,
}

impl LinkedTapes {
    pub fn of(indices: &[usize], mut readers: Vec<Reader>) -> io::Result<Self> {
        link_by_requests(&mut readers)?;
        let mut linked = LinkedTapes::default();
        for (&index, reader) in indices.iter().zip(&readers) {
            linked.tapes.insert(index, (reader.tape.clone(), reader.link_index.clone()));
            for recording in reader.definitions().requests.iter().map(|request| RecordingId(request.recording)) {
                let sender = reader
                    .request_served_by(recording)
                    .map(|request| request.sender_id(&readers))
                    .transpose()?
                    .flatten();
                linked.senders.extend(sender.map(|sender| ((index, recording), sender)));
            }
        }
        Ok(linked)
    }
}
