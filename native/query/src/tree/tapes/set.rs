//! Finds and names the tapes at some paths, and opens them.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use calltape_format::{OpenError, Tape};

use super::{TapeCallId, groups};
use crate::Reader;
use crate::text::printable;

/// They are opened one at a time, or as many as were recorded at the same time.
#[derive(Clone)]
pub struct TapeSet {
    paths: Vec<PathBuf>,
    files: Vec<TapeFile>,
    /// The one that an id has named.
    chosen: Option<usize>,
    listener: Listener,
}

#[derive(Clone)]
pub struct TapeFile {
    pub path: PathBuf,
    /// Its path from the directory, without the extension.
    pub name: String,
    /// What its ids begin with. A tape that was found alone has none.
    pub id_prefix: Option<String>,
}

/// What a set has to tell while it works, since it prints nothing itself.
#[derive(Clone, Copy)]
pub struct Listener {
    /// Why it went on without a tape or a directory.
    pub on_skipped: fn(String),
    pub on_warning: fn(&str),
    /// Takes a tape's name and its number of chunks, and gives its reader's [`Reader::on_chunk`].
    pub on_opened: fn(&str, usize) -> Box<dyn Fn()>,
}

/// Tapes that were recorded at the same time.
pub struct Group {
    pub readers: Vec<Reader>,
    /// The one that an id has named.
    pub chosen: Option<usize>,
}

impl TapeSet {
    /// Each path is a tape, or a directory that is searched for `*.tape`.
    pub fn find(paths: Vec<PathBuf>, listener: Listener) -> io::Result<Self> {
        // Only a tape that was found in a directory may be skipped.
        if let Some(missing) = paths.iter().find(|path| paths.len() > 1 && !path.exists()) {
            return Err(cannot_read(missing, &OpenError::Io(ErrorKind::NotFound.into())));
        }
        let found = paths.iter().map(|path| files_at(path, listener)).collect::<io::Result<_>>()?;
        Ok(TapeSet { paths, files: TapeFile::named(found), chosen: None, listener })
    }

    /// As they were given.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub fn files(&self) -> &[TapeFile] {
        &self.files
    }

    /// Chooses the one tape that an id means.
    pub fn narrow_to(&mut self, id: &TapeCallId) -> io::Result<()> {
        let example = format!("{}:{}", self.files[0].name, id.call);
        let has_exact = self.files.iter().any(|file| Some(&file.name) == id.tape.as_ref());
        let ends_with = |whole: &str, end: &str| whole.ends_with(&format!("/{end}"));
        let fits =
            |file: &str, name: &str| file == name || !has_exact && (ends_with(file, name) || ends_with(name, file));
        let fitting = (0..self.files.len()).filter(|&it| id.tape.iter().all(|name| fits(&self.files[it].name, name)));
        let refusal = match (fitting.collect::<Vec<_>>().as_slice(), &id.tape) {
            ([only], _) => {
                self.chosen = Some(*only);
                return Ok(());
            }
            ([], Some(name)) => format!("{self} has no tape {name}; its ids are such as {example}"),
            (several, _) => format!("the id fits {} tapes in {self}; name one, as in {example}", several.len()),
        };
        Err(io::Error::other(refusal))
    }

    fn reader(&self, index: usize, tape: Tape) -> Reader {
        let (file, mut reader) = (&self.files[index], Reader::new(tape));
        reader.name = file.id_prefix.clone();
        reader.on_chunk = (self.listener.on_opened)(&file.name, reader.tape.event_chunks().count());
        reader
    }

    fn indices(&self) -> Vec<usize> {
        self.chosen.map_or_else(|| (0..self.files.len()).collect(), |chosen| vec![chosen])
    }

    /// Of several, one that cannot be read is skipped.
    fn open_these(&self, indices: Vec<usize>) -> impl Iterator<Item = io::Result<(usize, Reader)>> {
        let mut untried = indices.len();
        indices.into_iter().filter_map(move |index| match self.files[index].open(true) {
            Ok(tape) => Some(Ok((index, self.reader(index, tape)))),
            Err(error) if untried == 1 || self.chosen == Some(index) => Some(Err(error)),
            Err(error) => {
                untried -= 1;
                (self.listener.on_skipped)(error.to_string());
                None
            }
        })
    }

    pub fn open_with_paths(&self) -> impl Iterator<Item = io::Result<(&Path, Reader)>> {
        self.open_these(self.indices()).map(|opened| opened.map(|(index, reader)| (&*self.files[index].path, reader)))
    }

    pub fn open(&self) -> impl Iterator<Item = io::Result<Reader>> {
        self.open_with_paths().map(|opened| opened.map(|(_, reader)| reader))
    }

    /// In the order of time. With a chosen tape there is one, which has others only if that has requests.
    pub fn open_groups(&self) -> impl Iterator<Item = io::Result<Group>> {
        let has_requests =
            |index: usize| self.files[index].open(false).is_ok_and(|it| !it.definitions().requests.is_empty());
        // It may have been linked to the chosen one, and nothing else tries to open it.
        let on_unreadable = |path: &Path, error: OpenError| {
            if self.chosen.is_some() {
                (self.listener.on_skipped)(cannot_read(path, &error).to_string());
            }
        };
        let mut groups = match self.files.len() > 1 && self.chosen.is_none_or(has_requests) {
            true => groups::in_time(self.files.iter().map(|file| &*file.path), on_unreadable, self.listener.on_warning),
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
}

impl TapeFile {
    /// Those that are at some paths now, named as a set of them would be. A path may be gone, or have none.
    pub fn all_at(paths: &[PathBuf], listener: Listener) -> Vec<Self> {
        Self::named(paths.iter().filter(|path| path.exists()).flat_map(|path| files_at(path, listener)).collect())
    }

    /// Takes what each path has.
    fn named(by_path: Vec<Vec<(PathBuf, String)>>) -> Vec<Self> {
        let (is_one_path, mut seen) = (by_path.len() == 1, HashSet::new());
        let is_new = |(file, _): &(PathBuf, _)| is_one_path || seen.insert(file.canonicalize().unwrap_or(file.clone()));
        let (found, mut names): (Vec<_>, _) = (by_path.into_iter().flatten().filter(is_new).collect(), HashSet::new());
        let (are_names_distinct, are_several) = (found.iter().all(|(_, name)| names.insert(name)), found.len() > 1);
        let file = |(path, name): (PathBuf, _)| {
            let name = if are_names_distinct { name } else { name_of(&path) };
            TapeFile { id_prefix: are_several.then(|| printable(&name).into_owned()), path, name }
        };
        found.into_iter().map(file).collect()
    }

    /// Unless `checks_for_damage`, it is quick however long the tape is.
    pub fn open(&self, checks_for_damage: bool) -> io::Result<Tape> {
        if checks_for_damage { Tape::open(&self.path) } else { Tape::open_trusting(&self.path) }
            .map_err(|it| cannot_read(&self.path, &it))
    }
}

impl Display for TapeSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(" with "))
    }
}

fn name_of(path: &Path) -> String {
    path.to_string_lossy().trim_end_matches(".tape").replace(std::path::MAIN_SEPARATOR, "/")
}

/// Each with its name.
fn files_at(path: &Path, listener: Listener) -> io::Result<Vec<(PathBuf, String)>> {
    if !path.is_dir() {
        return Ok(vec![(path.to_owned(), name_of(path.file_name().unwrap_or_default().as_ref()))]);
    }
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
        match entry.map(walkdir::DirEntry::into_path) {
            Ok(file) if file.extension().is_some_and(|it| it == "tape") && !file.is_dir() => {
                let name = name_of(file.strip_prefix(path).unwrap_or(&file));
                files.push((file, name));
            }
            Ok(_) => {}
            Err(error) => (listener.on_skipped)(error.to_string()),
        }
    }
    if files.is_empty() {
        let reason = "it is a directory with no *.tape file in or under it";
        return Err(io::Error::other(format!("cannot read {}: {reason}", path.display())));
    }
    Ok(files)
}

pub fn cannot_read(path: &Path, error: &OpenError) -> io::Error {
    let reason = match error {
        OpenError::Io(error) if error.kind() == ErrorKind::NotFound => "there is no such file".to_owned(),
        OpenError::NotATape if path.is_dir() => "it is a directory, not a tape".to_owned(),
        other => other.to_string(),
    };
    io::Error::other(format!("cannot read {}: {reason}", path.display()))
}
