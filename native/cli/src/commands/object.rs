use std::io;

use anyhow::Result;
use calltape_query::Ordered;
use calltape_query::questions::episodes::{Episode, Role};
use calltape_query::questions::object::{Identity, object};

use crate::input::FirstTape;
use crate::input::selection::{FilterArguments, LimitArgument, Selection, print_left_out};
use crate::terminal::Finish;
use crate::terminal::columns::{at_line, id_width, local_time};
use crate::terminal::output::{BOLD, Output, PLAIN, WRITE};

/// Follow one object across recordings: its construction, the writes to its fields, and its uses
///
/// Where there are more rows than --limit, the locals that held it are left out first, and uses before writes.
#[derive(clap::Args)]
#[command(override_usage = "calltape object [OPTIONS] [TAPE]... <IDENTITY>")]
#[command(after_help = "\
Examples:
  calltape object run.tape Cart@4b1c
  calltape object run.tape 4b1c --app")]
pub struct Object {
    #[command(flatten)]
    tape: FirstTape,

    /// The object as other commands print it, such as Cart@4b1c, or just 4b1c
    #[arg(value_name = "IDENTITY")]
    identity: Vec<String>,

    /// Leave out the uses within libraries
    #[arg(long)]
    app: bool,

    #[command(flatten)]
    limit: LimitArgument,

    #[command(flatten)]
    filter: FilterArguments,
}

impl Object {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let (tapes, identity) = self.tape.with::<Identity>(&self.identity)?;
        Selection::of(&tapes, &self.filter)?.answer(
            out,
            (&self.limit, "row", "no call took, made, changed or returned that object"),
            |_, reader, filter, limit| object(reader, filter, &identity, self.app, limit),
            print,
        )
    }
}

/// Under a heading for each test or thread.
pub fn print(out: &mut Output, episodes: &[(&Episode, u64)]) -> io::Result<()> {
    let width = id_width(episodes.iter().map(|(episode, _)| &episode.call.id));
    for stretch in episodes.chunk_by(|(a, _), (b, _)| (&a.call.test, &a.call.thread) == (&b.call.test, &b.call.thread))
    {
        let first = &stretch[0].0.call;
        out.row(
            "",
            BOLD,
            first.test.as_ref().map_or_else(|| format!("On thread {}", first.thread), |test| format!("In {test}")),
        )?;
        for &(episode @ Episode { role, call, write, local, .. }, left_out) in stretch {
            let role = match role {
                Role::Constructed => "constructed",
                Role::Written => "written",
                Role::Stored => "stored",
                Role::Receiver => "called",
                Role::Argument => "passed",
                Role::Returned => "returned",
                Role::Thrown => "thrown",
                Role::Caught => "caught",
                Role::Held => "held",
            };
            let lead = format!("  {:<width$}  {role:<11}  ", call.id);
            match (write, local) {
                (Some(write), _) => {
                    let before = write.before.as_ref().map(|it| format!(", last seen as {}", it.text));
                    let time = (episode.time_ns > 0).then(|| local_time(episode.order().1, ", at %H:%M:%S%.6f"));
                    let rest = before.into_iter().chain(time).collect::<String>();
                    out.row(lead, WRITE, format_args!("{} in {}{rest}", write.text, call.name()))?
                }
                (_, Some(local)) => {
                    out.row(lead, PLAIN, format_args!("{}{} in {}", local.text, at_line(local.line), call.name()))?
                }
                _ => out.call(lead, PLAIN, call)?,
            }
            print_left_out(out, width + 4, left_out)?;
        }
    }
    Ok(())
}
