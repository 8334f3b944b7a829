//! What a command asks and an agent answers. They travel as JSON, and the two ends may be of different releases, so a
//! field is only ever added.

use std::io::Write;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Request {
    Start(Start),
    Status,
    /// No recording starts any more. With `unweave` the original code is put back until the next start.
    Stop {
        unweave: bool,
    },
    Dump,
    /// Closes the tape and puts the original code back.
    Detach,
}

/// An agent refuses a field that it does not know, since it might be a limit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Start {
    /// As the option `methods`. Nothing leaves them as they are.
    pub methods: Option<String>,
    pub delay_ms: Option<u64>,
    /// Counted from the end of the delay.
    pub duration_ms: Option<u64>,
    /// Stop once this many recordings have started.
    pub count: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Start methods start recordings.
    Recording,
    /// The disk does not answer, so calls are dropped until it does.
    Stalled,
    /// For a delay to pass, or for a trigger.
    Waiting,
    /// Classes are woven, but no recording starts.
    #[default]
    Stopped,
    /// The original code runs until the next start.
    Unwoven,
    Detached,
    /// For good. [`Status::fault`] says why.
    Failed,
    /// Of a later release.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Status {
    /// As the JVM knows it, which in a container differs from the host's.
    pub pid: u32,
    pub main_class: String,
    pub state: State,
    /// The start methods now. Empty for the default.
    pub methods: String,
    /// Nothing with `disk=false`.
    pub tape: Option<String>,
    pub tape_bytes: u64,
    /// How many have begun, not counting branches.
    pub recordings: u64,
    /// How many of those `keep` has discarded.
    pub discarded: u64,
    pub starts_in_ms: Option<u64>,
    pub stops_in_ms: Option<u64>,
    /// What is left of [`Start::count`].
    pub starts_left: Option<u64>,
    /// The files that triggers have written.
    pub dumps: Vec<String>,
    /// Each as `NAME=VALUE`.
    pub options: Vec<String>,
    pub fault: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    /// Once the request has been carried out.
    #[serde(flatten)]
    pub status: Status,
    /// Lines for the user, such as that a pattern matches nothing.
    pub remarks: Vec<String>,
}

/// The agent's side. Requests come on threads that the JVM does not know, several at a time.
pub trait Handler: Send + Sync + 'static {
    /// Only [`Request::Dump`] writes to `dump`. The error is a line for the user.
    fn handle(&self, request: &Request, dump: &mut dyn Write) -> Result<Reply, String>;
}

/// A reply as it travels.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Reply(Box<Reply>),
    Error(String),
}

impl From<Result<Reply, String>> for Outcome {
    fn from(result: Result<Reply, String>) -> Self {
        result.map_or_else(Outcome::Error, |reply| Outcome::Reply(Box::new(reply)))
    }
}

pub(crate) fn parse_request(request: serde_json::Value) -> Result<Request, String> {
    serde_json::from_value(request).map_err(|error| format!("the agent does not understand the request ({error})"))
}
