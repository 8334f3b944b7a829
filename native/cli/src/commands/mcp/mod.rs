//! The reading commands as tools of the Model Context Protocol. A call runs the command itself, so the two cannot drift apart.
//!
//! `protocol` has the messages, `tools` makes a command line of a tool's arguments, and `answer` cuts its text to size.

mod answer;
mod protocol;
mod tools;

use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value};
use tools::Tool;

use super::question::Question;
use crate::input::{command_line, tapes};
use crate::terminal::output::Output;
use crate::terminal::{Finish, next};
use crate::viewer::Sources;

const MAX_REQUEST_BYTES: u64 = 1 << 20;

/// Answer a coding assistant's questions about a tape, over the Model Context Protocol on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape mcp run.tape
  calltape mcp build/calltape      whatever tapes the directory has when a question comes")]
pub struct Mcp {
    /// The tape, or a directory that is searched for *.tape [default: those of the last `calltape test` here]
    #[arg(value_name = "TAPE")]
    path: Option<PathBuf>,

    /// A directory that `lines` searches for source files, or a sources jar; may be repeated [default: the working directory]
    #[arg(long, value_name = "PATH")]
    source: Vec<PathBuf>,
}

impl Mcp {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        if let Some(path) = self.path.as_ref().filter(|path| !path.is_dir()) {
            tapes::at(path)?.open().try_for_each(|opened| opened.map(drop))?;
        }
        Sources::new(self.source.clone(), &[])?;
        next::speak_to_assistant();
        let (mut stdin, mut line) = (io::stdin().lock(), Vec::new());
        while stdin.by_ref().take(MAX_REQUEST_BYTES).read_until(b'\n', &mut line)? > 0 {
            if !line.ends_with(b"\n") {
                stdin.skip_until(b'\n')?;
            }
            if let Some(response) = protocol::respond(&line, |tool, arguments| self.call(tool, arguments)) {
                out.json(&response)?;
                out.flush()?;
            }
            line.clear();
        }
        Ok(Finish::Done)
    }

    fn call(&self, tool: &Tool, arguments: &Map<String, Value>) -> Result<String> {
        let words = tool.words(arguments, self.path.as_deref(), &self.source)?;
        let (question, manner) = command_line::parse::<Question>(words)?;
        answer::of(question, manner.width, tool.name, arguments)
    }
}
