//! Reads sources and classes out of jars. One that cannot be read has neither.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use zip::ZipArchive;

use super::wanted::{ClassFile, Decoded, Wanted, belongs_to, read_bounded};

/// Where Spring Boot's jars and wars have the application's classes and libraries.
const PREFIXES: [&str; 3] = ["", "BOOT-INF/classes/", "WEB-INF/classes/"];
const LIBRARIES: [&str; 2] = ["BOOT-INF/lib/", "WEB-INF/lib/"];
const MAX_NESTED_JAR_BYTES: u64 = 64 << 20;

fn open(path: &Path) -> Option<ZipArchive<BufReader<File>>> {
    ZipArchive::new(BufReader::new(path.is_file().then(|| File::open(path).ok())??)).ok()
}

fn names(jar: &ZipArchive<impl Read + Seek>, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    jar.file_names().flatten().filter(|name| is_wanted(name)).map(String::from).collect()
}

pub fn source(path: &Path, wanted: &Wanted<'_>) -> Option<Decoded> {
    let mut jar = open(path)?;
    let names = names(&jar, |name| name.rsplit('/').next() == Some(&wanted.file));
    names.iter().find_map(|name| wanted.read(jar.by_name(name).ok()?))
}

/// A class and those nested in it.
pub fn classes(path: &Path, wanted: &Wanted<'_>) -> Option<Vec<ClassFile>> {
    let mut jar = open(path)?;
    classes_in(&mut jar, wanted).or_else(|| {
        names(&jar, |name| LIBRARIES.iter().any(|folder| name.starts_with(folder))).iter().find_map(|name| {
            let mut bytes = Vec::new();
            jar.by_name(name).ok()?.take(MAX_NESTED_JAR_BYTES).read_to_end(&mut bytes).ok()?;
            classes_in(&mut ZipArchive::new(Cursor::new(bytes)).ok()?, wanted)
        })
    })
}

fn classes_in(jar: &mut ZipArchive<impl Read + Seek>, wanted: &Wanted<'_>) -> Option<Vec<ClassFile>> {
    let mut folders = PREFIXES.iter().map(|prefix| format!("{prefix}{}", wanted.path_of("")));
    let folder = folders.find(|folder| jar.index_for_name(&format!("{folder}{}.class", wanted.class)).is_some())?;
    let found = names(jar, |name| name.strip_prefix(&folder).is_some_and(|file| belongs_to(file, wanted.class)));
    found.iter().map(|name| Some((name[folder.len()..].to_owned(), read_bounded(jar.by_name(name).ok()?)?))).collect()
}
