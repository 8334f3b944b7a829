//! Source files anywhere under some directories. Links are not followed.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::sync::OnceLock;

use walkdir::{DirEntry, WalkDir};

use super::wanted::{EXTENSIONS, Wanted, read_bounded};

/// The working directory may be a home directory.
const MAX_VISITED: usize = 500_000;

pub struct Folders {
    roots: Vec<PathBuf>,
    by_name: OnceLock<HashMap<OsString, Vec<PathBuf>>>,
}

impl Folders {
    pub fn new(roots: Vec<PathBuf>) -> Self {
        Folders { roots, by_name: OnceLock::new() }
    }

    /// The file's path and text.
    pub fn find(&self, wanted: &Wanted<'_>) -> Option<(PathBuf, String)> {
        let candidates = self.by_name.get_or_init(|| self.index()).get(&OsString::from(&wanted.file))?;
        candidates.iter().find_map(|path| {
            let text = String::from_utf8_lossy(&read_bounded(File::open(path).ok()?)?).into_owned();
            wanted.is_declared_in(&text).then(|| (path.strip_prefix(".").unwrap_or(path).to_owned(), text))
        })
    }

    fn index(&self) -> HashMap<OsString, Vec<PathBuf>> {
        let is_searched = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !name.starts_with('.') && name != "node_modules"
        };
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for root in &self.roots {
            let entries = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_searched);
            for entry in entries.flatten().take(MAX_VISITED).filter(|entry| entry.file_type().is_file()) {
                if entry.path().extension().is_some_and(|end| EXTENSIONS.iter().any(|known| end == *known)) {
                    by_name.entry(entry.file_name().to_owned()).or_default().push(entry.into_path());
                }
            }
        }
        by_name
    }
}
