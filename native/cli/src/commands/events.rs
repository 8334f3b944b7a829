use std::io;

use anyhow::Result;
use calltape_options::NamePattern;
use calltape_query::questions::events::{EventRow, events};
use calltape_query::text::{duration, printable};

use crate::input::TapeArguments;
use crate::input::selection::{FilterArguments, LimitArgument, Selection, print_left_out};
use crate::terminal::Finish;
use crate::terminal::columns::local_time;
use crate::terminal::output::{DIM, EVENT, Output, PLAIN};

/// List the application's events: those of Calltape's library, and with jfr=true those of the JDK's flight recorder
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape events run.tape
  calltape events run.tape --name checkout --min-duration 100ms
  calltape events run.tape --name 'jdk.GC*'      the JDK's own events, only when named")]
pub struct Events {
    #[command(flatten)]
    tape: TapeArguments,

    /// Only events of this name: all of it or its last dotted parts, with * and ?
    #[arg(long, value_name = "PATTERN")]
    name: Option<NamePattern>,

    #[command(flatten)]
    limit: LimitArgument,

    #[command(flatten)]
    filter: FilterArguments,
}

impl Events {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let nothing = self
            .name
            .as_ref()
            .map_or("no event was recorded".to_owned(), |name| format!("no event named {} was recorded", name.text));
        Selection::of(&self.tape, &self.filter)?.answer_even_without_calls(
            out,
            (&self.limit, "event", &nothing),
            |_, reader, filter, limit| events(reader, filter, self.name.as_ref(), limit),
            |out, rows| {
                let width =
                    rows.iter().map(|(row, _)| place(row).chars().count()).fold(super::list::ID_WIDTH, usize::max);
                super::list::print_heading(out, width, ["IN CALL", "", "EVENT"])?;
                rows.iter().try_for_each(|&(row, left_out)| {
                    print(out, row, width).and_then(|()| print_left_out(out, width + 1, left_out))
                })
            },
        )
    }
}

fn place(row: &EventRow) -> &str {
    row.call.as_ref().or(row.tape.as_ref()).map_or("-", String::as_str)
}

/// In the columns of `list`.
pub fn print(out: &mut Output, row: &EventRow, id_width: usize) -> io::Result<()> {
    out.styled(DIM, format_args!("{:<id_width$} {}", place(row), local_time(row.unix_ns, "%H:%M:%S%.3f")))?;
    let (duration, thread) = (row.duration_ns.map_or("-".to_owned(), duration), printable(&row.thread));
    out.styled(PLAIN, format_args!("  {duration:>8}  {:>11}  {thread:<16}  ", ""))?;
    out.row("", EVENT, &row.text)
}
