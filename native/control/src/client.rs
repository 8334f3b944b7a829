//! The command's end of the channel.

use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::str::FromStr;
use std::time::Duration;

use calltape_options::Token;

use crate::jvm::explain;
use crate::protocol::messages::Outcome;
use crate::protocol::wire::{self, Envelope, Stream};
use crate::{Error, Jvm, Reply, Request};

const PATIENCE: Duration = Duration::from_secs(15);
/// Weaving all that a large application has loaded takes a while, and so does sifting a large tape.
pub(crate) const LONG_PATIENCE: Duration = Duration::from_secs(600);

/// A JVM as a command names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Pid(u32),
    /// Its `control-address`.
    Address(String),
}

impl FromStr for Target {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        match (text.parse(), text.rsplit_once(':')) {
            (Ok(pid @ 1..), _) => Ok(Target::Pid(pid)),
            (_, Some((host, port))) if !host.is_empty() && port.parse::<u16>().is_ok() => {
                Ok(Target::Address(text.strip_prefix("tcp://").unwrap_or(text).to_owned()))
            }
            _ => Err("expected a process id from `calltape ps`, or HOST:PORT"),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Target::Pid(pid) => pid.fmt(f),
            Target::Address(address) => address.fmt(f),
        }
    }
}

/// The token goes only to an address. A dump is written to `dump`, and is whole only if this succeeds.
pub fn send(target: &Target, token: Option<&Token>, request: &Request, dump: &mut dyn Write) -> Result<Reply, Error> {
    match target {
        Target::Pid(pid) => send_locally(*pid, request, dump),
        Target::Address(address) => {
            let needed = || Error::Refused("an address needs a token; give --token-file or CALLTAPE_TOKEN".to_owned());
            let token = token.ok_or_else(needed)?;
            exchange(&mut connect(address).map_err(Error::cannot("connect"))?, Some(token), request, dump)
        }
    }
}

pub(crate) fn send_locally(pid: u32, request: &Request, dump: &mut dyn Write) -> Result<Reply, Error> {
    let (mut stream, process) = Jvm::connect_to_agent(pid)?;
    exchange(&mut *stream, None, request, dump).map_err(|error| explain(&process, error))
}

fn connect(address: &str) -> io::Result<TcpStream> {
    let mut outcome = Err(ErrorKind::NotFound.into());
    for address in address.to_socket_addrs()? {
        outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, PATIENCE));
    }
    outcome
}

fn exchange(
    stream: &mut dyn Stream,
    token: Option<&Token>,
    request: &Request,
    dump: &mut dyn Write,
) -> Result<Reply, Error> {
    let patience = if *request == Request::Status { PATIENCE } else { LONG_PATIENCE };
    let failed = |error| of_connection(error, patience);
    let envelope = Envelope { token: token.map(|it| it.reveal().to_owned()), request: serde_json::json!(request) };
    let body = serde_json::json!(envelope).to_string();
    if body.len() > wire::MAX_REQUEST_BYTES {
        return Err(Error::Refused(format!("the request is longer than {} bytes", wire::MAX_REQUEST_BYTES)));
    }
    stream.set_patience(patience).map_err(failed)?;
    // A busy agent answers without reading, so what matters shows in the answer.
    let _ = wire::write_frame(stream, wire::REQUEST, body.as_bytes());
    loop {
        match wire::read_frame(stream, &[wire::DATA, wire::OUTCOME], wire::MAX_ANSWER_BYTES).map_err(failed)? {
            (wire::DATA, piece) => dump.write_all(&piece)?,
            (_, outcome) => {
                return match serde_json::from_slice(&outcome).map_err(|_| Error::NotAnAgent)? {
                    Outcome::Reply(reply) => Ok(*reply),
                    Outcome::Error(line) => Err(Error::Refused(line)),
                };
            }
        }
    }
}

pub(crate) fn of_connection(error: io::Error, patience: Duration) -> Error {
    match error.kind() {
        ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset | ErrorKind::BrokenPipe => Error::Disconnected,
        ErrorKind::WouldBlock | ErrorKind::TimedOut => Error::TimedOut(patience.as_secs()),
        ErrorKind::InvalidData | ErrorKind::FileTooLarge => Error::NotAnAgent,
        _ => Error::Cannot("talk to the JVM".to_owned(), error),
    }
}
