//! One request and its answer on one connection, as frames.
//!
//! ```text
//! 0      1        5
//! | kind | length | body |
//! ```
//!
//! The command sends an [`Envelope`]. The agent answers with the pieces of a dump, if any, and then an `Outcome`. A dump
//! that lacks the outcome is not whole.

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

pub(crate) const REQUEST: u8 = b'Q';
pub(crate) const DATA: u8 = b'D';
pub(crate) const OUTCOME: u8 = b'O';

pub(crate) const MAX_REQUEST_BYTES: usize = 1 << 16;
pub(crate) const MAX_ANSWER_BYTES: usize = 4 << 20;

/// The request stays unparsed until the token has been checked.
#[derive(Serialize, Deserialize)]
pub(crate) struct Envelope {
    pub token: Option<String>,
    pub request: serde_json::Value,
}

pub(crate) trait Stream: Read + Write + Send + 'static {
    /// For each read and each write.
    fn set_patience(&self, patience: Duration) -> io::Result<()>;
}

impl Stream for std::net::TcpStream {
    fn set_patience(&self, patience: Duration) -> io::Result<()> {
        self.set_read_timeout(Some(patience)).and_then(|()| self.set_write_timeout(Some(patience)))
    }
}

pub(crate) fn write_frame(out: &mut dyn Write, kind: u8, body: &[u8]) -> io::Result<()> {
    out.write_all(&[&[kind][..], &(body.len() as u32).to_le_bytes(), body].concat())
}

/// A frame of another kind than `kinds` is `InvalidData`, and one that is too long `FileTooLarge`.
pub(crate) fn read_frame(from: &mut dyn Read, kinds: &[u8], most_bytes: usize) -> io::Result<(u8, Vec<u8>)> {
    let mut head = [0; 5];
    from.read_exact(&mut head)?;
    let [kind, length @ ..] = head;
    if !kinds.contains(&kind) {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let length = Some(u32::from_le_bytes(length) as usize).filter(|length| *length <= most_bytes);
    let mut body = vec![0; length.ok_or(io::ErrorKind::FileTooLarge)?];
    from.read_exact(&mut body).map(|()| (kind, body))
}

/// Sends what is written to it as data frames.
pub(crate) struct DataFrames<'a>(pub &'a mut dyn Write);

impl Write for DataFrames<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(1 << 18)];
        write_frame(self.0, DATA, piece).map(|()| piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Reads until a deadline, however slowly the bytes trickle in.
pub(crate) struct Until<'a>(pub &'a mut dyn Stream, pub Instant);

impl Read for Until<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.1.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        self.0.set_patience(left.ok_or(io::ErrorKind::TimedOut)?)?;
        self.0.read(buffer)
    }
}
