//! The tape, or directory of tapes, that a reading command is given.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, anyhow, bail};
use calltape_format::definition::NoteKind;
use calltape_format::{CallId, OpenError, Tape};
use calltape_query::render::{plural, printable};
use calltape_query::{Call, Children, Reader};

use crate::output::warn;
use crate::progress;

#[derive(clap::Args)]
pub struct TapeArguments {
    /// The tape, or a directory that is searched for *.tape. A rings file beside a tape is read with it
    #[arg(value_name = "TAPE")]
    pub path: PathBuf,

    /// Print JSON, one object a line
    #[arg(long)]
    pub json: bool,
}

/// `RECORDING.CALL`, after `TAPE:` if there are several.
#[derive(Clone)]
pub struct Id {
    pub tape: Option<String>,
    pub call: CallId,
}

impl FromStr for Id {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (tape, call) = text.trim().rsplit_once(':').map_or((None, text), |(tape, call)| (Some(tape), call));
        Ok(Id { tape: tape.map(|tape| tape.trim_end_matches(".tape").to_owned()), call: call.parse()? })
    }
}

/// They are opened one at a time, so a directory takes no more memory than its largest tape.
pub struct Tapes {
    pub path: PathBuf,
    files: Vec<TapeFile>,
    /// Ids then name their tape.
    pub are_several: bool,
}

struct TapeFile {
    path: PathBuf,
    /// Its path from the directory, without the extension.
    name: String,
}

impl Tapes {
    pub fn at(path: &Path) -> Result<Self> {
        let name_of = |relative: &Path| {
            relative.to_string_lossy().trim_end_matches(".tape").replace(std::path::MAIN_SEPARATOR, "/")
        };
        let mut files = Vec::new();
        if path.is_dir() {
            for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
                match entry.map(walkdir::DirEntry::into_path) {
                    Ok(file) if file.extension().is_some_and(|it| it == "tape") && file.is_file() => {
                        files.push(TapeFile { name: name_of(file.strip_prefix(path)?), path: file })
                    }
                    Ok(_) => {}
                    Err(error) => warn(&error.to_string()),
                }
            }
        } else {
            files
                .push(TapeFile { path: path.to_owned(), name: name_of(path.file_name().unwrap_or_default().as_ref()) });
        }
        if files.is_empty() {
            bail!("cannot read {}: it is a directory with no *.tape file in or under it", path.display());
        }
        Ok(Tapes { path: path.to_owned(), are_several: files.len() > 1, files })
    }

    /// Keeps the one tape that an id means.
    pub fn narrow_to(&mut self, id: &Id) -> Result<()> {
        let example = format!("{}:{}", self.files[0].name, id.call);
        if let Some(name) = &id.tape {
            let has_exact = self.files.iter().any(|file| file.name == *name);
            let ends_with = |whole: &str, end: &str| whole.ends_with(&format!("/{end}"));
            self.files.retain(|file| {
                file.name == *name || !has_exact && (ends_with(&file.name, name) || ends_with(name, &file.name))
            });
        }
        match (self.files.len(), &id.tape) {
            (1, _) => Ok(()),
            (0, Some(name)) => bail!("{} has no tape {name}; its ids are such as {example}", self.path.display()),
            (count, _) => bail!("the id fits {count} tapes in {}; name one, as in {example}", self.path.display()),
        }
    }

    /// Of several, one that cannot be read is reported and skipped.
    pub fn open_quietly(&self) -> impl Iterator<Item = Result<(&Path, Reader)>> {
        let mut skipped = 0;
        self.files().filter_map(move |(path, name)| match Tape::open(path) {
            Ok(tape) => {
                let mut reader = Reader::new(tape);
                reader.name = self.are_several.then(|| printable(name).into_owned());
                reader.on_chunk = progress::follow(name, reader.tape.event_chunks().count());
                Some(Ok((path, reader)))
            }
            Err(error) if skipped + 1 == self.files.len() => Some(Err(cannot_read(path, &error))),
            Err(error) => {
                skipped += 1;
                warn(&cannot_read(path, &error).to_string());
                None
            }
        })
    }

    /// Says on stderr if a tape lacks anything.
    pub fn open(&self) -> impl Iterator<Item = Result<Reader>> {
        self.open_quietly().map(|opened| {
            let (path, reader) = opened?;
            let prefix = reader.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
            let losses = reader.definitions().notes.iter().filter(|note| note.kind() == NoteKind::Loss);
            let mut problems = reader.tape.problems().iter().chain(losses.map(|note| &note.text));
            match (problems.next(), problems.count() as u64) {
                (Some(only), 0) => warn(&format!("{prefix}{only}")),
                (Some(first), more) => warn(&format!(
                    "{prefix}{first} (and {}; see calltape info {})",
                    plural(more, "more problem"),
                    quoted(path)
                )),
                _ if reader.tape.is_complete() => {}
                _ => warn(&format!("{prefix}the tape is not closed: its JVM is still running, or was killed")),
            }
            Ok(reader)
        })
    }

    /// Each with its name.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.files.iter().map(|file| (file.path.as_path(), file.name.as_str()))
    }

    pub fn quoted(&self) -> String {
        quoted(&self.path)
    }

    /// The error is a line that says what the tape does have.
    pub fn find_call(&self, reader: &Reader, id: CallId) -> Result<Result<Call, String>> {
        let Some(recording) = reader.recording(id.recording)? else {
            return Ok(Err(format!("there is no recording {}; see calltape list {}", id.recording.0, self.quoted())));
        };
        let call = match reader.call(&recording, id.number)? {
            None if id.number == 1 && recording.is_branch() => Children::top_level(reader, &recording).next_call()?,
            call => call,
        };
        Ok(match call {
            Some(call) => Ok(call),
            None => Err(format!(
                "there is no call {id}; recording {} has {}",
                id.recording.0,
                plural(recording.calls(), "call")
            )),
        })
    }
}

/// As it can be pasted into a shell.
pub fn quoted(word: impl AsRef<Path>) -> String {
    let word = word.as_ref().to_string_lossy();
    let is_plain = word.chars().all(|character| character.is_alphanumeric() || "/._-+:@,%=".contains(character));
    let word = if is_plain { word.into_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) };
    printable(&word).into_owned()
}

pub fn cannot_read(path: &Path, error: &OpenError) -> anyhow::Error {
    let reason = match error {
        OpenError::Io(error) if error.kind() == ErrorKind::NotFound => "there is no such file".to_owned(),
        OpenError::NotATape if path.is_dir() => "it is a directory, not a tape".to_owned(),
        other => other.to_string(),
    };
    anyhow!("cannot read {}: {reason}", path.display())
}
