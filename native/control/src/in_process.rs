//! A request that comes from the agent's own process, and so needs no connection.

use std::io;
use std::path::Path;

use crate::protocol::messages::{Outcome, parse_request};
use crate::{Handler, Request, write_whole};

/// For the Java library: takes a [`Request`] as JSON, and gives `{"reply":…}` or `{"error":"…"}`. A dump goes to the
/// new file `dump_file`.
pub fn answer_in_process(handler: &dyn Handler, request: &str, dump_file: &Path) -> String {
    let reply = parse_request(serde_json::from_str(request).unwrap_or_default()).and_then(|request| match request {
        Request::Dump => write_whole(dump_file, |out| handler.handle(&request, out).map_err(io::Error::other))
            .map_err(|error| format!("cannot write {} ({error})", dump_file.display())),
        _ => handler.handle(&request, &mut io::sink()),
    });
    serde_json::to_string(&Outcome::from(reply)).expect("a reply has only strings for keys")
}
