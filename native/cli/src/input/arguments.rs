//! The tapes, or directories of tapes, that a reading command is given.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, anyhow, bail};
use calltape_query::text::excerpt;

use super::tapes;

#[derive(clap::Args)]
pub struct TapeArguments {
    /// Tapes, or directories that are searched for *.tape. A rings file beside a tape is read with it [default: those of the last `calltape test` here]
    #[arg(value_name = "TAPE")]
    pub paths: Vec<PathBuf>,

    /// Print JSON, one object a line
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct OneTape {
    /// The tape. A rings file beside it is read with it
    #[arg(value_name = "TAPE")]
    pub path: PathBuf,

    /// Print JSON, one object a line
    #[arg(long)]
    pub json: bool,
}

/// For a command whose last word is no tape. Clap takes a list before such a word only if no flag stands among them.
#[derive(clap::Args)]
pub struct FirstTape {
    /// Tapes, or directories that are searched for *.tape. A rings file beside a tape is read with it [default: those of the last `calltape test` here]
    #[arg(value_name = "TAPE", required = true, allow_negative_numbers = true)]
    path: PathBuf,

    /// Print JSON, one object a line
    #[arg(long)]
    json: bool,
}

impl FirstTape {
    /// Takes the words after it, and gives all the tapes and the last word. If there are none, it is that word itself.
    pub fn with<T: FromStr<Err: Display>>(&self, words: &[String]) -> Result<(TapeArguments, T)> {
        let parse = |word: &str| word.parse().map_err(|error| anyhow!("cannot use {}: {error}", excerpt(word)));
        let Some((last, tapes)) = words.split_last() else {
            let word = self.path.to_string_lossy();
            if word.ends_with(".tape") || self.path.is_dir() && tapes::at(&self.path).is_ok() {
                bail!("{} names tapes; after it, say what to look for in them", excerpt(&word));
            }
            return Ok((TapeArguments { paths: Vec::new(), json: self.json }, parse(&word)?));
        };
        if let Some(stray) = tapes.iter().find(|word| !Path::new(word).exists() && !word.ends_with(".tape")) {
            bail!("{} is no tape, and only the last word is anything else; quote one that has spaces", excerpt(stray));
        }
        let paths = [self.path.clone()].into_iter().chain(tapes.iter().map(PathBuf::from)).collect();
        Ok((TapeArguments { paths, json: self.json }, parse(last)?))
    }
}
