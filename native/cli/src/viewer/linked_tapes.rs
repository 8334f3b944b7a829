//! The tapes that sent or served HTTP requests, linked to each other.

use std::collections::HashMap;
use std::io;

use calltape_format::{RecordingId, Tape};
use calltape_query::tapes::link_by_requests;
use calltape_query::{LinkIndex, Reader};

/// Tapes are known by their keys.
#[derive(Default)]
pub struct LinkedTapes {
    /// Each link index has a mark for every request that another tape served.
    pub tapes: HashMap<usize, (Tape, LinkIndex)>,
    /// For a recording that served a request, the id of the call that sent it.
    pub senders: HashMap<(usize, RecordingId), String>,
}

impl LinkedTapes {
    pub fn of(keys: &[usize], mut readers: Vec<Reader>) -> io::Result<Self> {
        link_by_requests(&mut readers)?;
        let mut linked = LinkedTapes::default();
        for (&key, reader) in keys.iter().zip(&readers) {
            linked.tapes.insert(key, (reader.tape.clone(), reader.link_index.clone()));
            for recording in reader.definitions().requests.iter().map(|request| RecordingId(request.recording)) {
                let sender = reader
                    .request_served_by(recording)
                    .map(|request| request.sender_id(&readers))
                    .transpose()?
                    .flatten();
                linked.senders.extend(sender.map(|sender| ((key, recording), sender)));
            }
        }
        Ok(linked)
    }
}
