use std::io::Write;

use anyhow::Result;
use calltape_format::CallId;
use calltape_query::json::CallJson;
use calltape_query::render::{plural, printable};
use calltape_query::{Call, Children, Content, Item, Reader, Recording, Walk, overview};

use crate::Finish;
use crate::input::TapeArguments;
use crate::output::{DIM, Output};
use crate::rows::{RowPrinter, RowText};

const FIRST_SCREEN_ROWS: usize = 80;
/// Each recording on the first screen gets at least this many rows, if it has them.
const LEAST_ROWS: usize = 8;

/// Print call trees
///
/// Without --depth, --all or --json it prints a first screen: the heaviest calls are opened first. Each row
/// ends in the call's duration, the calls in its subtree, and their share of all calls in the tree shown.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape tree run.tape                      a first screen
  calltape tree run.tape --call 1.9           what is under one call
  calltape tree run.tape --call 2 --depth 3   three levels of the second recording
  calltape tree run.tape --all | grep -n teapot
  calltape tree run.tape --json | jq -r 'select(.outcome == \"threw\") | .id'")]
pub struct Tree {
    #[command(flatten)]
    tape: TapeArguments,

    /// Start from this call, such as 1.9, or from the root of this recording
    #[arg(long, value_name = "ID")]
    call: Option<CallId>,

    /// Print every call down to this many levels under the top one
    #[arg(long, value_name = "N")]
    depth: Option<usize>,

    /// Print every call
    #[arg(long)]
    all: bool,

    /// Rows on the first screen
    #[arg(long, value_name = "N", default_value_t = FIRST_SCREEN_ROWS, conflicts_with_all = ["depth", "all", "json"])]
    rows: usize,
}

impl Tree {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let reader = self.tape.open()?;
        let trees: Box<dyn Iterator<Item = Result<(Recording, Option<Call>)>>> = match self.call {
            Some(id) => match self.tape.find_call(&reader, id)? {
                Ok((recording, call)) => Box::new(std::iter::once(Ok((recording, Some(call))))),
                Err(missing) => return Ok(Finish::NothingFound(missing)),
            },
            None => Box::new(reader.recordings().map(|recording| Ok((recording?, None)))),
        };
        let mut trees = trees.peekable();
        if trees.peek().is_none() {
            return Ok(self.tape.no_recordings(&reader));
        }
        if self.all || self.tape.json || self.depth.is_some() {
            for (index, tree) in trees.enumerate() {
                let (recording, top) = tree?;
                self.print_walk(out, &reader, &recording, top, index == 0)?;
            }
        } else {
            self.print_first_screen(out, &reader, trees)?;
        }
        Ok(Finish::Done)
    }

    fn print_walk(
        &self,
        out: &mut Output,
        reader: &Reader,
        recording: &Recording,
        top: Option<Call>,
        is_first: bool,
    ) -> Result<()> {
        let (definitions, max_level) = (reader.definitions(), self.depth.unwrap_or(usize::MAX));
        let walk = match top {
            Some(top) => Walk::under(reader, recording, top, max_level)?,
            None => Walk::of(reader, recording, max_level),
        };
        if self.tape.json {
            let thread = recording.origin(reader)?.thread();
            for row in walk {
                let row = row?;
                if let Item::Call(call) = &row.item {
                    out.json(&CallJson::of(reader, recording, call, row.parent, &thread)?)?;
                }
            }
            return Ok(());
        }
        print_heading(out, reader, recording, is_first)?;
        let mut printer = RowPrinter::default();
        for row in walk {
            let row = row?;
            if let (Item::Call(top), 0) = (&row.item, row.level) {
                printer = RowPrinter::new(top, definitions);
            }
            printer.print(out, RowText::of(&row.item, definitions), row.level, row.is_last)?;
        }
        Ok(())
    }

    fn print_first_screen(
        &self,
        out: &mut Output,
        reader: &Reader,
        mut trees: impl Iterator<Item = Result<(Recording, Option<Call>)>>,
    ) -> Result<()> {
        let shown: Vec<_> = trees.by_ref().take((self.rows / LEAST_ROWS).max(1)).collect::<Result<_>>()?;
        let (mut rows_left, mut is_whole) = (self.rows, true);
        for (index, (recording, top)) in shown.iter().enumerate() {
            print_heading(out, reader, recording, index == 0)?;
            let Some(top) = top.clone().map(Ok).or_else(|| first_call(reader, recording)).transpose()? else {
                continue;
            };
            // Rows that a small recording does not need go to the later ones, and the reverse.
            let later = shown[index + 1..].iter().map(|(later, _)| (later.calls() as usize).saturating_mul(2));
            let share = rows_left / (shown.len() - index);
            let rows = rows_left.saturating_sub(later.map(|wanted| wanted.min(share)).sum());

            let mut printer = RowPrinter::new(&top, reader.definitions());
            is_whole &= self.call.is_some() || top.id.number == 1;
            let overview = overview(reader, recording, top, rows, |item| RowText::of(item, reader.definitions()))?;
            (rows_left, is_whole) = (rows_left.saturating_sub(overview.lines.len()), is_whole && overview.is_whole);
            for line in overview.lines {
                let text = match line.content {
                    Content::Item(text) => text,
                    Content::More { parent, calls: 0 } => {
                        RowText::remark(DIM, format!("… more: --call {parent} --depth 1"))
                    }
                    Content::More { parent, calls } => {
                        RowText::remark(DIM, format!("… {}: --call {parent} --depth 1", plural(calls, "more call")))
                    }
                };
                printer.print(out, text, line.level, line.is_last)?;
            }
        }
        let (tape, unshown) = (self.tape.quoted(), trees.count() as u64);
        if !is_whole || unshown > 0 {
            writeln!(out)?;
        }
        if unshown > 0 {
            out.hint(format_args!("{}: calltape list {tape}", plural(unshown, "more recording")))?;
        }
        if !is_whole {
            out.hint(format_args!(
                "Not every call is shown. Open one with: calltape tree {tape} --call ID (or --depth N, or --all)"
            ))?;
        }
        Ok(())
    }
}

/// The root, unless damage has taken it.
fn first_call(reader: &Reader, recording: &Recording) -> Option<std::io::Result<Call>> {
    Children::top_level(reader, recording).find_map(|item| match item {
        Ok(Item::Call(call)) => Some(Ok(call)),
        Ok(Item::Mark(_)) => None,
        Err(error) => Some(Err(error)),
    })
}

fn print_heading(out: &mut Output, reader: &Reader, recording: &Recording, is_first: bool) -> Result<()> {
    let origin = recording.origin(reader)?;
    let (gap, time) = (if is_first { "" } else { "\n" }, super::local_time(origin.unix_ns, "%H:%M:%S%.3f"));
    Ok(out.hint(format_args!(
        "{gap}Recording {} on thread {} at {time}",
        recording.id.0,
        printable(&origin.thread())
    ))?)
}
