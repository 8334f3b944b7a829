//! The commands that find and control running JVMs.

mod attach;
mod dump;
mod ps;
mod report;
mod requests;
mod targets;

use anyhow::Result;

use crate::terminal::Finish;
use crate::terminal::output::Output;

#[derive(clap::Subcommand)]
pub enum Control {
    Ps(ps::Ps),
    Attach(attach::Attach),
    Start(requests::Start),
    Status(requests::Status),
    Stop(requests::Stop),
    Dump(dump::Dump),
    Detach(requests::Detach),
}

impl Control {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        match self {
            Control::Ps(command) => command.run(out),
            Control::Attach(command) => command.run(out),
            Control::Start(command) => command.run(out),
            Control::Status(command) => command.run(out),
            Control::Stop(command) => command.run(out),
            Control::Dump(command) => command.run(out),
            Control::Detach(command) => command.run(out),
        }
    }
}
