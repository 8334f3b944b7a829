//! The tapes, or directories of tapes, that a reading command is given.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, anyhow, bail};
use calltape_format::{CallId, OpenError, Tape};
use calltape_query::render::{excerpt, plural, printable};
use calltape_query::{Call, Children, Reader};

use crate::{groups, last_run, progress, unread};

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
            if word.ends_with(".tape") || self.path.is_dir() && files_at(&self.path).is_ok() {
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

/// They are opened one at a time, or as many as were recorded at the same time.
pub struct Tapes {
    paths: Vec<PathBuf>,
    files: Vec<TapeFile>,
    /// The one that an id has named.
    chosen: Option<usize>,
    /// Ids then name their tape.
    pub are_several: bool,
}

struct TapeFile {
    path: PathBuf,
    /// Its path from the directory, without the extension.
    name: String,
}

/// Tapes that were recorded at the same time.
pub struct Group {
    pub readers: Vec<Reader>,
    /// The one that an id has named.
    pub chosen: Option<usize>,
}

fn name_of(path: &Path) -> String {
    path.to_string_lossy().trim_end_matches(".tape").replace(std::path::MAIN_SEPARATOR, "/")
}

fn files_at(path: &Path) -> Result<Vec<TapeFile>> {
    if !path.is_dir() {
        return Ok(vec![TapeFile {
            path: path.to_owned(),
            name: name_of(path.file_name().unwrap_or_default().as_ref()),
        }]);
    }
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
        match entry.map(walkdir::DirEntry::into_path) {
            Ok(file) if file.extension().is_some_and(|it| it == "tape") && !file.is_dir() => {
                files.push(TapeFile { name: name_of(file.strip_prefix(path)?), path: file })
            }
            Ok(_) => {}
            Err(error) => unread::report(error.to_string()),
        }
    }
    if files.is_empty() {
        bail!("cannot read {}: it is a directory with no *.tape file in or under it", path.display());
    }
    Ok(files)
}

impl Tapes {
    pub fn at(path: &Path) -> Result<Self> {
        Self::of(&[path.to_owned()])
    }

    pub fn of(paths: &[PathBuf]) -> Result<Self> {
        let paths = &last_run::unless_named(paths)?;
        // Only a tape that was found in a directory may be skipped.
        if let Some(missing) = paths.iter().find(|path| paths.len() > 1 && !path.exists()) {
            let word = missing.to_string_lossy();
            if word.parse::<Id>().is_ok() {
                bail!("there is no tape {word}; to name a call, write --call {}", quoted(missing));
            }
            bail!("cannot read {word}: there is no such file");
        }
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        for path in paths {
            let is_new = |file: &TapeFile| {
                paths.len() == 1 || seen.insert(file.path.canonicalize().unwrap_or(file.path.clone()))
            };
            files.extend(files_at(path)?.into_iter().filter(is_new));
        }
        let mut names = HashSet::new();
        if !files.iter().all(|file| names.insert(file.name.clone())) {
            files.iter_mut().for_each(|file| file.name = name_of(&file.path));
        }
        Ok(Tapes { paths: paths.to_vec(), are_several: files.len() > 1, files, chosen: None })
    }

    /// Chooses the one tape that an id means.
    pub fn narrow_to(&mut self, id: &Id) -> Result<()> {
        let example = format!("{}:{}", self.files[0].name, id.call);
        let has_exact = self.files.iter().any(|file| Some(&file.name) == id.tape.as_ref());
        let ends_with = |whole: &str, end: &str| whole.ends_with(&format!("/{end}"));
        let fits =
            |file: &str, name: &str| file == name || !has_exact && (ends_with(file, name) || ends_with(name, file));
        let fitting = (0..self.files.len()).filter(|&it| id.tape.iter().all(|name| fits(&self.files[it].name, name)));
        match (fitting.collect::<Vec<_>>().as_slice(), &id.tape) {
            ([only], _) => self.chosen = Some(*only),
            ([], Some(name)) => bail!("{self} has no tape {name}; its ids are such as {example}"),
            (several, _) => bail!("the id fits {} tapes in {self}; name one, as in {example}", several.len()),
        }
        Ok(())
    }

    fn indices(&self) -> Vec<usize> {
        self.chosen.map_or_else(|| (0..self.files.len()).collect(), |chosen| vec![chosen])
    }

    /// Of several, one that cannot be read is skipped, and makes the command fail at its end.
    fn open_these(&self, indices: Vec<usize>) -> impl Iterator<Item = Result<(usize, Reader)>> {
        let mut untried = indices.len();
        indices.into_iter().filter_map(move |index| {
            let TapeFile { path, name } = &self.files[index];
            match Tape::open(path) {
                Ok(tape) => {
                    let mut reader = Reader::new(tape);
                    reader.name = self.are_several.then(|| printable(name).into_owned());
                    reader.on_chunk = progress::follow(name, reader.tape.event_chunks().count());
                    Some(Ok((index, reader)))
                }
                Err(error) if untried == 1 || self.chosen == Some(index) => Some(Err(cannot_read(path, &error))),
                Err(error) => {
                    untried -= 1;
                    unread::report(cannot_read(path, &error).to_string());
                    None
                }
            }
        })
    }

    pub fn open_with_paths(&self) -> impl Iterator<Item = Result<(&Path, Reader)>> {
        self.open_these(self.indices()).map(|opened| opened.map(|(index, reader)| (&*self.files[index].path, reader)))
    }

    pub fn open(&self) -> impl Iterator<Item = Result<Reader>> {
        self.open_with_paths().map(|opened| opened.map(|(_, reader)| reader))
    }

    /// In the order of time. With a chosen tape there is one, which has others only if that has requests.
    pub fn open_groups(&self) -> impl Iterator<Item = Result<Group>> {
        let has_requests = |index: usize| {
            Tape::open_trusting(&self.files[index].path).is_ok_and(|it| !it.definitions().requests.is_empty())
        };
        // It may have been tied to the chosen one, and nothing else tries to open it.
        let on_unreadable = |path: &Path, error: OpenError| {
            if self.chosen.is_some() {
                unread::report(cannot_read(path, &error).to_string());
            }
        };
        let mut groups = match self.are_several && self.chosen.is_none_or(has_requests) {
            true => groups::in_time(self.files.iter().map(|file| &*file.path), on_unreadable),
            false => vec![self.indices()],
        };
        groups.retain(|group| self.chosen.is_none_or(|chosen| group.contains(&chosen)));
        let mut opened = self.open_these(groups.concat()).peekable();
        groups.into_iter().map(move |indices| {
            let mut group = Group { readers: Vec::new(), chosen: None };
            while let Some(next) =
                opened.next_if(|next| next.as_ref().map_or(true, |(index, _)| indices.contains(index)))
            {
                let (index, reader) = next?;
                group.chosen = group.chosen.or((self.chosen == Some(index)).then_some(group.readers.len()));
                group.readers.push(reader);
            }
            Ok(group)
        })
    }

    /// Each with its name.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.files.iter().map(|file| (file.path.as_path(), file.name.as_str()))
    }

    pub fn quoted(&self) -> String {
        self.paths.iter().map(quoted).collect::<Vec<_>>().join(" ")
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

impl Display for Tapes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(" with "))
    }
}

/// As it can be pasted into a shell.
pub fn quoted(word: impl AsRef<Path>) -> String {
    let word = word.as_ref().to_string_lossy();
    shlex::try_quote(&printable(&word)).expect("printable text has no NUL").into_owned()
}

pub fn cannot_read(path: &Path, error: &OpenError) -> anyhow::Error {
    let reason = match error {
        OpenError::Io(error) if error.kind() == ErrorKind::NotFound => "there is no such file".to_owned(),
        OpenError::NotATape if path.is_dir() => "it is a directory, not a tape".to_owned(),
        other => other.to_string(),
    };
    anyhow!("cannot read {}: {reason}", path.display())
}
