//! The tape that a reading command is given.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use calltape_format::definition::NoteKind;
use calltape_format::{CallId, OpenError, Tape};
use calltape_query::render::plural;
use calltape_query::{Call, Reader, Recording};

use crate::output::warn;

#[derive(clap::Args)]
pub struct TapeArguments {
    /// The tape. A rings file beside it, left by a JVM that died or still runs, is read with it
    #[arg(value_name = "TAPE")]
    pub path: PathBuf,

    /// Print JSON, one object a line
    #[arg(long)]
    pub json: bool,
}

impl TapeArguments {
    pub fn open_quietly(&self) -> Result<Reader> {
        Ok(Reader::new(Tape::open(&self.path).map_err(|error| cannot_read(&self.path, &error))?))
    }

    /// Says on stderr if the tape lacks anything.
    pub fn open(&self) -> Result<Reader> {
        let reader = self.open_quietly()?;
        let losses =
            reader.definitions().notes.iter().filter(|note| note.kind() == NoteKind::Loss).map(|note| &note.text);
        let mut problems = reader.tape.problems().iter().chain(losses);
        if let Some(first) = problems.next() {
            match problems.count() as u64 {
                0 => warn(first),
                more => warn(&format!(
                    "{first} (and {}; see calltape info {})",
                    plural(more, "more problem"),
                    self.quoted()
                )),
            }
        } else if !reader.tape.is_complete() {
            warn("the tape is not closed: its JVM is still running, or was killed");
        }
        Ok(reader)
    }

    /// The path as it can be pasted into a shell.
    pub fn quoted(&self) -> String {
        let path = self.path.to_string_lossy();
        let is_plain = path.chars().all(|character| character.is_alphanumeric() || "/._-+:@,%=".contains(character));
        let path = if is_plain { path.into_owned() } else { format!("'{}'", path.replace('\'', r"'\''")) };
        calltape_query::render::printable(&path).into_owned()
    }

    /// The error is a line that says what the tape does have.
    pub fn find_call(&self, reader: &Reader, id: CallId) -> Result<Result<(Recording, Call), String>> {
        let Some(recording) = reader.recording(id.recording)? else {
            return Ok(Err(format!("there is no recording {}; see calltape list {}", id.recording.0, self.quoted())));
        };
        Ok(match reader.call(&recording, id.number)? {
            Some(call) => Ok((recording, call)),
            None => Err(format!(
                "there is no call {id}; recording {} has {}",
                id.recording.0,
                plural(recording.calls(), "call")
            )),
        })
    }

    /// Says why, where the agent has left a note on it.
    pub fn no_recordings(&self, reader: &Reader) -> crate::Finish {
        let reasons = reader.definitions().notes.iter().filter(|note| note.kind() == NoteKind::Option);
        let reason = reasons.map(|note| format!(": {}", note.text)).next_back().unwrap_or_default();
        crate::Finish::NothingFound(format!("{} has no recordings{reason}", self.path.display()))
    }
}

pub fn cannot_read(path: &Path, error: &OpenError) -> anyhow::Error {
    let reason = match error {
        OpenError::Io(error) if error.kind() == ErrorKind::NotFound => "there is no such file".to_owned(),
        OpenError::NotATape if path.is_dir() => "it is a directory, not a tape".to_owned(),
        other => other.to_string(),
    };
    anyhow!("cannot read {}: {reason}", path.display())
}
