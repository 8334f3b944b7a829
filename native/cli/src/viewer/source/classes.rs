//! Finds a class on a class path, and the sources jar that belongs to a jar.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::jar;
use super::wanted::{ClassFile, Wanted, belongs_to, read_bounded};

pub struct ClassPath(Vec<PathBuf>);

impl ClassPath {
    /// As for `java`, an entry that ends in `*` stands for the jars of a directory.
    pub fn of(entries: impl Iterator<Item = PathBuf>) -> Self {
        let expand = |entry: PathBuf| match entry.parent().filter(|_| entry.ends_with("*")) {
            Some(folder) => {
                entries_of(folder).into_iter().filter(|it| it.extension().is_some_and(|end| end == "jar")).collect()
            }
            None => vec![entry],
        };
        ClassPath(entries.flat_map(expand).collect())
    }

    /// The first entry that has the class; and its file with those of its nested classes.
    pub fn find(&self, wanted: &Wanted<'_>) -> Option<(PathBuf, Vec<ClassFile>)> {
        self.0.iter().find_map(|entry| {
            let classes = if entry.is_dir() { in_folder(entry, wanted) } else { jar::classes(entry, wanted) };
            Some((entry.clone(), classes?))
        })
    }
}

fn in_folder(root: &Path, wanted: &Wanted<'_>) -> Option<Vec<ClassFile>> {
    let read = |path: PathBuf| {
        let name = path.file_name()?.to_str().filter(|name| belongs_to(name, wanted.class) && path.is_file())?;
        Some((name.to_owned(), read_bounded(File::open(&path).ok()?)?))
    };
    let classes: Vec<_> = entries_of(&root.join(wanted.path_of(""))).into_iter().filter_map(read).collect();
    (!classes.is_empty()).then_some(classes)
}

/// Maven keeps it beside the jar, and Gradle in a directory beside the jar's.
pub fn sources_jars(jar: &Path) -> Vec<PathBuf> {
    let (Some(stem), Some(folder)) = (jar.file_stem(), jar.parent()) else { return Vec::new() };
    let name = format!("{}-sources.jar", stem.to_string_lossy());
    let folders = std::iter::once(folder.to_owned()).chain(folder.parent().map(entries_of).unwrap_or_default());
    folders.map(|folder| folder.join(&name)).filter(|path| path.is_file()).collect()
}

fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}
