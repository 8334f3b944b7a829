//! Parses a command line, and refuses a bad one in few words.

use std::ffi::OsString;

use calltape_query::render::excerpt;
use clap::Parser;
use clap::error::{ContextKind, ContextValue};

use crate::Command;

/// Clap's own message repeats a word however long that is.
pub fn parse(words: impl IntoIterator<Item = OsString>) -> Result<Command, clap::Error> {
    Command::try_parse_from(words).map_err(|mut error| {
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
    })
}
