use std::io;

use anyhow::Result;
use calltape_query::questions::exceptions::{Exception, ExceptionRow, Expectation, Fate, exceptions};
use calltape_query::text::{plural, shortened, simple_name};

use crate::input::TapeArguments;
use crate::input::selection::{FilterArguments, LimitArgument, Selection, print_left_out};
use crate::terminal::Finish;
use crate::terminal::columns::id_width;
use crate::terminal::output::{Output, PLAIN, THROWN, WARNING};

const LONGEST_MESSAGE: usize = 200;

/// List exceptions: where each was thrown, its causes, and who caught it
///
/// Those that escaped or ended a task unread come first, then those that touched your own code, then those that stayed within libraries.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape exceptions run.tape
  calltape exceptions run.tape --app --thread 'pool-*'")]
pub struct Exceptions {
    #[command(flatten)]
    tape: TapeArguments,

    /// Leave out those that libraries threw and caught among themselves
    #[arg(long)]
    app: bool,

    #[command(flatten)]
    limit: LimitArgument,

    #[command(flatten)]
    filter: FilterArguments,
}

impl Exceptions {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let selection = Selection::of(&self.tape, &self.filter)?;
        let ask = |_: &_, reader: &_, filter: &_, limit| exceptions(reader, filter, self.app, limit);
        let finish = selection.answer_even_without_calls(out, (&self.limit, "exception", ""), ask, print)?;
        let Finish::NothingFound(_) = finish else { return Ok(finish) };
        selection.nothing_found(match (self.app, out.gaps.is_empty()) {
            (false, true) => "no recorded call threw or caught an exception",
            (false, false) => "no exception was recorded",
            (true, true) => "no exception touched own code",
            (true, false) => "no recorded exception touched own code",
        })
    }
}

fn print(out: &mut Output, rows: &[(&ExceptionRow, u64)]) -> io::Result<()> {
    let width = id_width(rows.iter().map(|(row, _)| &row.origin.id)) + 2;
    let label = |word: &str| format!("{:width$}  {word:<10}", "");
    for &(row, left_out) in rows {
        out.row(format_args!("{:<width$}", row.origin.id), THROWN, headline(&row.exception))?;
        for (index, place) in places_of_throw(row).iter().enumerate() {
            out.row(label(if index == 0 { "thrown" } else { "" }), PLAIN, place)?;
        }
        for cause in &row.causes {
            out.row(label("cause"), PLAIN, headline(cause))?;
            place(cause).into_iter().try_for_each(|place| out.row(label(""), PLAIN, place))?;
        }
        let is_harmless = row.fate == Fate::Wrapped || row.expected.is_some();
        out.row(label("then"), if is_harmless { PLAIN } else { WARNING }, fate(row))?;
        print_left_out(out, width, left_out)?;
    }
    Ok(())
}

pub fn headline(exception: &Exception) -> String {
    let message = exception.message.as_ref().map(|message| format!(": {}", shortened(message, LONGEST_MESSAGE)));
    format!("{}{}{}", exception.name, exception.fields.as_deref().unwrap_or_default(), message.unwrap_or_default())
}

/// A stack trace tells where an exception was made, which need not be where it was thrown.
fn places_of_throw(row: &ExceptionRow) -> Vec<String> {
    let source = |frame: &str| frame.rfind('(').map(|start| frame[start..].to_owned());
    let traced = [&row.exception.thrown_at, &row.exception.called_from];
    let is_traced = |frame: &str| traced.into_iter().flatten().any(|it| source(it) == source(frame));
    match (place(&row.exception), row.arose_at.as_deref().filter(|frame| !is_traced(frame)).map(short_frame)) {
        (Some(place), Some(frame)) => vec![place, format!("first seen at {frame}")],
        (Some(place), None) => vec![place],
        (None, Some(frame)) => vec![format!("at {frame}")],
        (None, None) => vec![format!("in {}", row.origin.name())],
    }
}

fn place(exception: &Exception) -> Option<String> {
    let caller = exception.called_from.as_ref().map(|frame| format!(" from {}", short_frame(frame)));
    Some(format!("at {}{}", short_frame(exception.thrown_at.as_ref()?), caller.unwrap_or_default()))
}

/// `com.acme.Cart.add(Cart.java:7)` without its package.
fn short_frame(frame: &str) -> String {
    let (name, source) = frame.split_at(frame.find('(').unwrap_or(frame.len()));
    name.rsplit_once('.').map_or(frame.to_owned(), |(class, method)| format!("{}.{method}{source}", simple_name(class)))
}

pub fn fate(row: &ExceptionRow) -> String {
    let call = &row.ended_in;
    let catcher = row.caught_at.as_deref().map_or_else(|| call.name(), short_frame);
    let left = if row.calls_left > 1 { format!("left {} and ", plural(row.calls_left, "call")) } else { String::new() };
    let ending = match (row.fate, &row.wrapped_in) {
        _ if row.expected == Some(Expectation::Skip) => format!("skipped the test {} {catcher}", call.id),
        _ if row.expected.is_some() => format!("was expected by {} {catcher}", call.id),
        (Fate::Escaped, _) => {
            format!("escaped from {} {} on thread {}", call.id, call.test.clone().unwrap_or(catcher), call.thread)
        }
        (Fate::Wrapped, Some(wrapper)) => format!("was wrapped in {wrapper}"),
        (Fate::Unread, _) => {
            format!(
                "ended the task {} {catcher} on thread {}; no recorded call was seen to read it",
                call.id, call.thread
            )
        }
        (Fate::Received, _) => format!("ended a task, and was received by {} {catcher}", call.id),
        (Fate::CaughtUnseen, _) => {
            format!("was swallowed under {} {catcher} by code that is not recorded, or by a finally", call.id)
        }
        (Fate::Dropped, _) => format!("was dropped by a finally of {} {catcher}", call.id),
        (Fate::Unknown, _) => format!("was not seen again, but the tape lacks part of {} {catcher}", call.id),
        _ => format!("was caught by {} {catcher}", call.id),
    };
    left + &ending
}
