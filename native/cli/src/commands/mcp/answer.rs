//! A command's text as a tool's answer: whole rows up to a size, a way to go on, and the gaps.

use std::io::{self, ErrorKind};

use anyhow::{Result, bail};
use calltape_query::text::{plural, printable, shortened};
use serde_json::{Map, Value};

use super::tools::{SKIP, TOOLS, asks_for_size};
use crate::commands::question::Question;
use crate::input::quantities;
use crate::terminal::output::Output;
use crate::terminal::{Finish, gaps, unread};

const WIDTH: usize = 110;
const DEFAULT_BYTES: usize = 3900;
/// If the question says how many rows it wants.
const MOST_BYTES: usize = 24_000;
/// The command is stopped after so much, which is as far as `skip` can reach.
const GATHERED_BYTES: usize = 2_000_000;
const WAY_ON_BYTES: usize = 100;
const LONGEST_GAP: usize = 300;
const FLAGS: [&str; 8] = ["call", "limit", "name", "method", "line", "test", "depth", "against"];

pub(super) fn of(
    question: Question,
    width: Option<usize>,
    tool: &str,
    arguments: &Map<String, Value>,
) -> Result<String> {
    let skip = arguments
        .get(SKIP)
        .filter(|it| !it.is_null())
        .map(|it| quantities::small_count(it.to_string().trim_matches('"')));
    let skip = skip.transpose().map_err(|error| anyhow::anyhow!("{SKIP}: {error}"))?.unwrap_or(0);
    let mut out = Output::in_memory(GATHERED_BYTES);
    out.width = width.or(Some(WIDTH));
    let (result, wholeness) = (question.run(&mut out), unread::ensure_none());
    let is_stopped =
        |error: &anyhow::Error| error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == ErrorKind::BrokenPipe);
    let ending = match result {
        Ok(Finish::NothingFound(what)) => for_assistant(&what),
        Ok(_) => String::new(),
        Err(error) if is_stopped(&error) => "\n… the rest is out of reach; narrow the question".to_owned(),
        Err(error) => return Err(error),
    };
    let (gaps, _) = gaps::conclude(&mut out, false);
    let gaps: String =
        gaps.iter().map(|gap| format!("\nGap: {}", shortened(&for_assistant(&printable(gap)), LONGEST_GAP))).collect();
    let room = if asks_for_size(arguments) { MOST_BYTES } else { DEFAULT_BYTES };
    let answer = page(&(out.into_text() + &ending), skip, room.saturating_sub(gaps.len()), tool) + &gaps;
    match wholeness {
        Ok(()) => Ok(answer),
        Err(lack) => bail!("{lack}\n{answer}"),
    }
}

/// A single row that is longer than the room, as one of `show` may be, is given whole.
fn page(text: &str, skip: usize, room: usize, tool: &str) -> String {
    let rows: Vec<_> = text.split_inclusive('\n').skip(skip).collect();
    if rows.is_empty() && skip > 0 {
        return format!("the answer has only {}", plural(text.lines().count() as u64, "row"));
    }
    if rows.iter().map(|row| row.len()).sum::<usize>() <= room || rows.len() == 1 {
        return rows.concat();
    }
    let mut used = WAY_ON_BYTES;
    let fits = |row: &&&str| {
        used += row.len();
        used <= room
    };
    let shown = rows.iter().take_while(fits).count().max(1);
    let (more, next) = (rows.len() - shown, skip + shown);
    format!(
        "{}… {more} more rows: call {tool} again with these arguments and \"{SKIP}\":{next}\n",
        rows[..shown].concat()
    )
}

/// For messages from beneath the commands, which speak of those and of their flags.
pub(super) fn for_assistant(message: &str) -> String {
    let tools = TOOLS.iter().map(|tool| (format!("calltape {}", tool.name), format!("the tool {}", tool.name)));
    let flags = FLAGS.iter().map(|flag| (format!(" --{flag} "), format!(" {flag} ")));
    tools.chain(flags).fold(message.to_owned(), |message, (old, new)| message.replace(&old, &new))
}
