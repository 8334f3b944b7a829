//! The source of a recorded method: from source directories, then sources jars, then a decompiler.

mod classes;
mod decompiler;
mod folders;
mod jar;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use calltape_format::definition::{Method, Process};
use classes::ClassPath;
use folders::Folders;
use lru::LruCache;
use parking_lot::Mutex;
use serde::Serialize;

use super::parameters::not_found;

const MAX_FILE_BYTES: u64 = 4 << 20;
const EXTENSIONS: [&str; 5] = ["java", "kt", "kts", "scala", "groovy"];
const DECOMPILED_CLASSES: NonZeroUsize = NonZeroUsize::new(32).unwrap();

pub struct Sources {
    folders: Folders,
    jars: Vec<PathBuf>,
    class_path: Vec<PathBuf>,
    /// By class path entry and class.
    decompiled: Mutex<LruCache<(PathBuf, String), Arc<String>>>,
}

#[derive(Serialize)]
pub struct Source {
    file: String,
    /// The directory or jar that it came from.
    origin: String,
    text: String,
    /// Zero where unknown.
    line: u32,
    decompiled: bool,
}

/// Where a class's source lies under a source root. It is made of plain names alone, whatever a tape says.
struct Wanted<'a> {
    package: Vec<&'a str>,
    /// The top-level class.
    class: &'a str,
    file: String,
}

impl Sources {
    pub fn new(roots: Vec<PathBuf>, class_path: &[String]) -> Result<Self> {
        let class_path: Vec<_> = class_path.iter().flat_map(std::env::split_paths).collect();
        for path in roots.iter().chain(&class_path) {
            let folder = path.parent().filter(|it| path.ends_with("*") && !it.as_os_str().is_empty());
            ensure!(folder.unwrap_or(path).exists(), "cannot read {}: there is no such file", path.display());
        }
        let roots = if roots.is_empty() { vec![PathBuf::from(".")] } else { roots };
        let (folders, jars) = roots.into_iter().partition(|root| root.is_dir());
        let decompiled = Mutex::new(LruCache::new(DECOMPILED_CLASSES));
        Ok(Sources { folders: Folders::new(folders), jars, class_path, decompiled })
    }

    pub fn of(&self, method: &Method, process: &Process) -> Result<Source> {
        let missing = |advice: &str| not_found(format!("No source for {}. {advice}", method.class));
        let wanted = Wanted::of(method).ok_or_else(|| missing("It was generated at run time."))?;
        let written = |(origin, text): (PathBuf, String)| Source {
            file: wanted.file.clone(),
            origin: origin.display().to_string(),
            text,
            line: method.line,
            decompiled: false,
        };
        let in_jar = |path: &PathBuf| Some((path.clone(), jar::source(path, &wanted)?));
        if let Some(found) = self.folders.find(&wanted).or_else(|| self.jars.iter().find_map(in_jar)) {
            return Ok(written(found));
        }
        let class_path =
            ClassPath::of(self.class_path.iter().cloned().chain(process.class_path.iter().map(PathBuf::from)));
        let advice = "Give calltape view its directory or jar with --source, or its classes with --classpath.";
        let (entry, classes) = class_path.find(&wanted).ok_or_else(|| missing(advice))?;
        if let Some(found) = classes::sources_jars(&entry).iter().find_map(in_jar) {
            return Ok(written(found));
        }
        let key = (entry.clone(), wanted.path_of(wanted.class));
        let decompile = || decompiler::decompile(&classes, &wanted).map(Arc::new);
        let text = self.decompiled.lock().try_get_or_insert(key, decompile).cloned();
        let text = text.map_err(|error| missing(&format!("It cannot be decompiled: {error:#}.")))?;
        let (file, line) = (format!("{}.java", wanted.class), decompiler::line_of(method, &text));
        Ok(Source { file, line, decompiled: true, ..written((entry, text.to_string())) })
    }
}

impl<'a> Wanted<'a> {
    fn of(method: &'a Method) -> Option<Self> {
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_$-".contains(it));
        let mut package: Vec<_> = method.class.split('.').collect();
        let class =
            package.pop().filter(|name| !name.contains("$$") || name.contains("$$inlined"))?.split('$').next()?;
        let is_source = |file: &&String| {
            file.rsplit_once('.').is_some_and(|(name, end)| name.split('.').all(is_name) && EXTENSIONS.contains(&end))
        };
        let file = Some(&method.source_file).filter(is_source).cloned().unwrap_or_else(|| format!("{class}.java"));
        (is_name(class) && package.iter().all(|name| is_name(name))).then_some(Wanted { package, class, file })
    }

    /// With slashes, as in a jar.
    fn path_of(&self, name: &str) -> String {
        [self.package.as_slice(), &[name]].concat().join("/")
    }

    /// Kotlin and Scala files need not lie in their package's folder.
    fn is_declared_in(&self, text: &str) -> bool {
        let declared =
            text.lines().find_map(|line| line.trim_start_matches('\u{feff}').trim().strip_prefix("package "));
        declared.unwrap_or("").split([';', '/']).next().unwrap_or("").trim().replace('`', "") == self.package.join(".")
    }
}

/// At most [`MAX_FILE_BYTES`] of it, or nothing.
fn read_bounded(from: impl std::io::Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut from.take(MAX_FILE_BYTES + 1), &mut bytes).ok()?;
    (bytes.len() as u64 <= MAX_FILE_BYTES).then_some(bytes)
}
