use std::io;

use anyhow::{Result, anyhow};
use calltape_query::questions::find::{Hit, Part, Search, find_among};
use calltape_query::text::shortened;

use crate::input::FirstTape;
use crate::input::selection::{FilterArguments, LimitArgument, Selection, print_left_out};
use crate::terminal::Finish;
use crate::terminal::columns::{at_line, id_width};
use crate::terminal::output::{DIM, Output, PLAIN, RESULT};

/// A match that the call's row does not show is quoted with this many characters before it.
const CONTEXT: usize = 50;
/// A path names this many own calls, and this many of the nearest.
const NAMED_STEPS: usize = 3;

/// Find the calls in which a name or value appears
///
/// It searches the names of classes, methods, written fields and locals, and everything inside values. A number,
/// null, true or false has to match as a whole.
#[derive(clap::Args)]
#[command(override_usage = "calltape find [OPTIONS] [TAPE]... <TEXT>")]
#[command(after_help = "\
Examples:
  calltape find run.tape teapot
  calltape find run.tape null --in result --method 'com.acme.**'
  calltape find run.tape --regex 'order-[0-9]{4}' --in argument,exception")]
pub struct Find {
    #[command(flatten)]
    tape: FirstTape,

    /// What to find
    #[arg(value_name = "TEXT", allow_negative_numbers = true)]
    text: Vec<String>,

    /// TEXT is a regular expression
    #[arg(long)]
    regex: bool,

    /// Letter case matters
    #[arg(long)]
    case_sensitive: bool,

    /// Search only own calls and their direct callees
    #[arg(long)]
    app: bool,

    /// Search only these parts of a call
    #[arg(long = "in", id = "in", value_name = "PART", value_delimiter = ',', ignore_case = true)]
    parts: Vec<PartName>,

    #[command(flatten)]
    limit: LimitArgument,

    #[command(flatten)]
    filter: FilterArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PartName {
    #[value(alias = "names", alias = "method")]
    Name,
    #[value(alias = "receiver")]
    This,
    #[value(alias = "arguments", alias = "args", alias = "arg")]
    Argument,
    #[value(alias = "results", alias = "return")]
    Result,
    #[value(alias = "exceptions", alias = "thrown")]
    Exception,
    #[value(alias = "writes", alias = "field")]
    Write,
    #[value(alias = "events")]
    Event,
    #[value(alias = "locals", alias = "variable")]
    Local,
    #[value(alias = "requests", alias = "path")]
    Request,
}

impl Find {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let (tapes, text) = self.tape.with::<String>(&self.text)?;
        let mut search = Search::new(&text, self.regex, self.case_sensitive).map_err(|error| anyhow!(error))?;
        search.parts.extend(self.parts.iter().map(|part| match part {
            PartName::Name => Part::Name,
            PartName::This => Part::This,
            PartName::Argument => Part::Argument,
            PartName::Result => Part::Result,
            PartName::Exception => Part::Exception,
            PartName::Write => Part::Write,
            PartName::Event => Part::Event,
            PartName::Local => Part::Local,
            PartName::Request => Part::Request,
        }));
        search.only_own = self.app;
        let hint = hint_for(&text);
        Selection::of(&tapes, &self.filter)?.answer(
            out,
            (&self.limit, "call", &format!("{text} was not found{hint}")),
            |readers, reader, filter, limit| find_among(readers, reader, filter, &search, limit),
            |out, hits| print(out, hits, &search),
        )
    }
}

/// What to add when the text is not found.
fn hint_for(text: &str) -> &'static str {
    let class = text.rsplit('.').nth(1).unwrap_or_default();
    if class.starts_with(char::is_uppercase) { "; calls of the JDK's own methods are not recorded" } else { "" }
}

fn print(out: &mut Output, hits: &[(&Hit, u64)], search: &Search) -> io::Result<()> {
    let width = id_width(hits.iter().map(|(hit, _)| &hit.call.id)) + 2;
    let indent = " ".repeat(width + 2);
    for &(hit, left_out) in hits {
        out.call(format_args!("{:<width$}", hit.call.id), PLAIN, &hit.call)?;
        let is_shown =
            search.position_in(&hit.call.text_within(out.width.map(|all| all.saturating_sub(width)))).is_some();
        for found in
            hit.matches.iter().filter(|it| !is_shown || matches!(it.part, Part::Write | Part::Event | Part::Local))
        {
            let before = &found.text[..search.position_in(&found.text).unwrap_or(0)];
            let start = before.char_indices().nth_back(CONTEXT).map_or(0, |(start, _)| start);
            out.row(
                format_args!("{indent}has {}", if start > 0 { "…" } else { "" }),
                RESULT,
                format_args!("{}{}", shortened(&found.text[start..], 3 * CONTEXT), at_line(found.line)),
            )?;
        }
        if !hit.path.is_empty() {
            out.row(format_args!("{indent}in "), DIM, path(hit))?;
        }
        print_left_out(out, width, left_out)?;
    }
    Ok(())
}

fn path(hit: &Hit) -> String {
    let own: Vec<_> = (0..hit.path.len()).rev().filter(|&index| hit.path[index].own).take(NAMED_STEPS).collect();
    let is_named = |index: usize| index == 0 || index + NAMED_STEPS >= hit.path.len() || own.contains(&index);
    let mut names: Vec<_> =
        hit.path.iter().enumerate().map(|(index, step)| is_named(index).then_some(&*step.name)).collect();
    names.dedup_by(|a, b| a.is_none() && b.is_none());
    names.iter().map(|name| name.unwrap_or("…")).collect::<Vec<_>>().join(" › ")
}
