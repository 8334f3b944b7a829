//! The commands that read tapes, answer and end. They are also the tools of `mcp`.

use anyhow::Result;

use super::{
    diff, events, exceptions, explain, find, info, lines, list, object, show, sql, stats, summary, tree, why, writes,
};
use crate::input::command_line::width_flag;
use crate::terminal::Finish;
use crate::terminal::output::Output;

#[derive(clap::Parser)]
pub enum Question {
    #[command(arg(width_flag()))]
    Explain(explain::Explain),
    #[command(arg(width_flag()))]
    Summary(summary::Summary),
    Info(info::Info),
    #[command(arg(width_flag()))]
    List(list::List),
    #[command(arg(width_flag()))]
    Tree(tree::Tree),
    Show(show::Show),
    #[command(arg(width_flag()))]
    Lines(lines::Lines),
    #[command(arg(width_flag()))]
    Why(why::Why),
    #[command(arg(width_flag()))]
    Find(find::Find),
    #[command(arg(width_flag()))]
    Exceptions(exceptions::Exceptions),
    #[command(arg(width_flag()))]
    Object(object::Object),
    #[command(arg(width_flag()))]
    Writes(writes::Writes),
    #[command(arg(width_flag()))]
    Sql(sql::Sql),
    #[command(arg(width_flag()))]
    Events(events::Events),
    #[command(arg(width_flag()))]
    Stats(stats::Stats),
    #[command(arg(width_flag()))]
    Diff(diff::Diff),
}

impl Question {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        match self {
            Question::Explain(command) => command.run(out),
            Question::Summary(command) => command.run(out),
            Question::Info(command) => command.run(out),
            Question::List(command) => command.run(out),
            Question::Tree(command) => command.run(out),
            Question::Show(command) => command.run(out),
            Question::Lines(command) => command.run(out),
            Question::Why(command) => command.run(out),
            Question::Find(command) => command.run(out),
            Question::Exceptions(command) => command.run(out),
            Question::Object(command) => command.run(out),
            Question::Writes(command) => command.run(out),
            Question::Sql(command) => command.run(out),
            Question::Events(command) => command.run(out),
            Question::Stats(command) => command.run(out),
            Question::Diff(command) => command.run(out),
        }
    }
}
