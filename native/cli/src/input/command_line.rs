//! Parses a command line, and refuses a bad one in few words.

use std::ffi::OsString;

use calltape_query::text::excerpt;
use clap::error::{ContextKind, ContextValue};
use clap::{Arg, CommandFactory, FromArgMatches};

use crate::terminal::output::LEAST_WIDTH;

const MOST_WIDTH: u64 = 10_000;

/// What several commands take, and is heeded outside them.
pub struct Manner {
    pub is_json: bool,
    pub width: Option<usize>,
}

pub fn width_flag() -> Arg {
    let width = |text: &str| calltape_options::count(text, LEAST_WIDTH as u64..=MOST_WIDTH).map(|width| width as usize);
    let help = "Make rows fit so many columns [default: those of the terminal; in a pipe, no limit]";
    Arg::new("width").long("width").value_name("N").value_parser(width).help(help).help_heading(None)
}

/// Clap's own message repeats a word however long that is.
pub fn parse<C: CommandFactory + FromArgMatches>(
    words: impl IntoIterator<Item = OsString>,
) -> Result<(C, Manner), clap::Error> {
    let matches = C::command().try_get_matches_from(words).map_err(|mut error| {
        for kind in [ContextKind::InvalidValue, ContextKind::InvalidArg, ContextKind::InvalidSubcommand] {
            if let Some(ContextValue::String(word)) = error.get(kind)
                && excerpt(word) != *word
            {
                let word = excerpt(word).into_owned();
                error.insert(kind, ContextValue::String(word));
                error.remove(ContextKind::Suggested);
            }
        }
        error
    })?;
    let is_json = matches.subcommand().is_some_and(|(_, flags)| matches!(flags.try_get_one("json"), Ok(Some(true))));
    let width = matches.subcommand().and_then(|(_, flags)| flags.try_get_one("width").ok()?.copied());
    Ok((C::from_arg_matches(&matches)?, Manner { is_json, width }))
}
