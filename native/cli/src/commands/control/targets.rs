//! The JVMs that a command names.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use calltape_control::{Request, Target, read_token, send};
use calltape_options::Token;

use super::report::{Answer, Detail, report};
use crate::terminal::Finish;
use crate::terminal::output::Output;

const TOKEN_VARIABLE: &str = "CALLTAPE_TOKEN";

#[derive(clap::Args)]
pub struct Targets {
    /// A process id from `calltape ps`, or an agent's control-address as HOST:PORT
    #[arg(required = true, value_name = "JVM", value_delimiter = ',')]
    jvms: Vec<Target>,

    #[command(flatten)]
    channel: Channel,
}

#[derive(clap::Args)]
pub struct Channel {
    /// The file with the token for HOST:PORT [default: the variable CALLTAPE_TOKEN has the token]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,

    /// Print one JSON object for each JVM
    #[arg(long)]
    pub json: bool,
}

impl Targets {
    pub fn send(self, request: &Request, detail: Detail, out: &mut Output) -> Result<Finish> {
        let token = self.channel.token(&self.jvms)?;
        let answers = ask_all(&self.jvms, |jvm| Ok(send(jvm, token.as_ref(), request, &mut io::sink())?.into()));
        report(answers, detail, self.channel.json, out)
    }
}

impl Channel {
    /// Nothing unless an address needs one.
    pub fn token(&self, jvms: &[Target]) -> Result<Option<Token>> {
        let token = match (&self.token_file, std::env::var(TOKEN_VARIABLE)) {
            _ if !jvms.iter().any(|jvm| matches!(jvm, Target::Address(_))) => return Ok(None),
            (Some(file), _) => read_token(file),
            (None, Ok(text)) => Token::parse(&text).map_err(|reason| format!("{TOKEN_VARIABLE} is no token: {reason}")),
            (None, Err(_)) => return Ok(None),
        };
        token.map(Some).map_err(|line| anyhow!(line))
    }
}

/// Asks each JVM once, and all at the same time: they start together, and one that hangs holds up no other.
pub fn ask_all(jvms: &[Target], ask: impl Fn(&Target) -> Result<Answer> + Sync) -> Vec<(Target, Result<Answer>)> {
    let distinct = jvms.iter().enumerate().filter(|(index, jvm)| !jvms[..*index].contains(jvm));
    std::thread::scope(|scope| {
        let asking: Vec<_> = distinct.map(|(_, jvm)| scope.spawn(|| (jvm.clone(), ask(jvm)))).collect();
        asking
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
