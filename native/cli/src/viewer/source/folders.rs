//! Source files anywhere under some directories. Links are not followed.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use parking_lot::Mutex;
use walkdir::{DirEntry, WalkDir};

use super::wanted::{Decoded, EXTENSIONS, Wanted};

/// The working directory may be a home directory.
const MAX_VISITED: usize = 500_000;

type Index = HashMap<OsString, Vec<PathBuf>>;

pub struct Folders {
    roots: Vec<PathBuf>,
    /// With the time at which it was made, in nanoseconds since 1970.
    by_name: Mutex<Option<(i64, Index)>>,
}

impl Folders {
    pub fn new(roots: Vec<PathBuf>) -> Self {
        Folders { roots, by_name: Mutex::default() }
    }

    /// The file's path and text. A later run may have been compiled from files that are new.
    pub fn find(&self, wanted: &Wanted<'_>, started_unix_ns: i64) -> Option<(PathBuf, Decoded)> {
        let mut by_name = self.by_name.lock();
        by_name.take_if(|(made_ns, _)| *made_ns < started_unix_ns);
        let (_, index) = by_name.get_or_insert_with(|| (now_ns().max(started_unix_ns), self.index()));
        index.get(&OsString::from(&wanted.file))?.iter().find_map(|path| {
            Some((path.strip_prefix(".").unwrap_or(path).to_owned(), wanted.read(File::open(path).ok()?)?))
        })
    }

    fn index(&self) -> Index {
        let is_searched = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !name.starts_with('.') && name != "node_modules"
        };
        let mut by_name = Index::new();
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

fn now_ns() -> i64 {
    UNIX_EPOCH.elapsed().map_or(0, |since| since.as_nanos() as i64)
}
