//! Why a JVM could not be reached or did not do as asked. Each text follows the JVM's process id or address.

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no such process; `calltape ps` lists the JVMs")]
    NoProcess,
    #[error("it is a thread of process {0}; name the process")]
    Thread(u32),
    #[error("the process belongs to {0}; run calltape as that user")]
    OtherUser(String),
    #[error("the process ({0}) is not a HotSpot JVM, and is left alone; `calltape ps` lists the JVMs")]
    NotAJvm(String),
    #[error("the JVM is suspended; let it continue first")]
    Suspended,
    #[error(
        "the JVM was started with -XX:+DisableAttachMechanism; start it without that, or with the agent and start=api"
    )]
    AttachDisabled,
    #[error(
        "the JVM refuses agents once it runs; start it with -XX:+EnableDynamicAgentLoading, or with the agent and start=api"
    )]
    AgentsDisabled,
    #[error(
        "the JVM does not handle SIGQUIT, which attaching needs, and is left alone; it is still starting, or has -Xrs"
    )]
    IgnoresSignal,
    #[error("the JVM has no agent that takes commands; `calltape attach` loads one")]
    NoAgent,
    #[error(
        "the JVM has the agent already; `calltape start` changes its start methods, and `calltape detach` removes it"
    )]
    AlreadyAttached,
    #[error("the JVM ended before it had answered")]
    Died,
    #[error("the connection was closed before the JVM had answered; it may have ended")]
    Disconnected,
    #[error("the JVM did not answer within {0} s")]
    TimedOut(u64),
    #[error(
        "the JVM did not open its attach socket within {0} s; it is stuck, or has a security manager that allows it no new thread"
    )]
    NoListener(u64),
    #[error("what answers there is not a Calltape agent")]
    NotAnAgent,
    /// In the words of the agent, or of the JVM.
    #[error("{0}")]
    Refused(String),
    #[error("cannot {0} ({reason})", reason = plain(.1))]
    Cannot(String, io::Error),
    /// The dump could not be written at this end.
    #[error("{}", plain(.0))]
    Output(io::Error),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Error::Output(error)
    }
}

impl Error {
    pub(crate) fn cannot(what: impl Into<String>) -> impl FnOnce(io::Error) -> Error {
        |error| Error::Cannot(what.into(), error)
    }
}

/// Without the error's number.
pub(crate) fn plain(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_owned()
}
