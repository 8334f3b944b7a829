//! Parses a command line, and refuses a bad one in few words.

use std::ffi::OsString;

use calltape_query::text::excerpt;
use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches};

/// Also says whether the command is to print JSON. Clap's own message repeats a word however long that is.
pub fn parse<C: CommandFactory + FromArgMatches>(
    words: impl IntoIterator<Item = OsString>,
) -> Result<(C, bool), clap::Error> {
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
    Ok((C::from_arg_matches(&matches)?, is_json))
}
