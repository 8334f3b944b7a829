//! The source of a recorded method: from source directories, then sources jars, then a decompiler.

mod classes;
mod decompiler;
mod fit;
mod folders;
mod jar;
mod wanted;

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
use ts_rs::TS;
use wanted::{Decoded, Wanted};

use super::refusals::not_found;

const DECOMPILED_CLASSES: NonZeroUsize = NonZeroUsize::new(32).unwrap();

pub struct Sources {
    folders: Folders,
    jars: Vec<PathBuf>,
    class_path: Vec<PathBuf>,
    /// By the start of a run and a class, since that may have been compiled again for the next.
    decompiled: Mutex<LruCache<(i64, String), Arc<String>>>,
}

#[derive(Serialize, TS)]
pub struct Source {
    pub file: String,
    /// The file or the jar that it came from.
    pub origin: String,
    pub text: String,
    /// The one that stands for the line that was asked about. Zero where unknown.
    line: u32,
    pub decompiled: bool,
    #[serde(skip)]
    is_lossy: bool,
}

impl Source {
    pub fn flaw(&self) -> Option<String> {
        self.is_lossy.then(|| format!("{} is not UTF-8, so some of its bytes are shown as �", self.file))
    }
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

    /// As its author wrote it, with the class's line numbers.
    pub fn written(&self, method: &Method, process: &Process) -> Option<Source> {
        let wanted = Wanted::of(method)?;
        let in_jar = |path: &PathBuf| Some((path.clone(), jar::source(path, &wanted)?));
        let beside_class = || classes::sources_jars(&self.class_path(process).find(&wanted)?.0).iter().find_map(in_jar);
        let in_folders = self.folders.find(&wanted, process.started_unix_ns);
        let (origin, Decoded { text, is_lossy }) =
            in_folders.or_else(|| self.jars.iter().find_map(in_jar)).or_else(beside_class)?;
        let origin = origin.display().to_string();
        Some(Source { file: wanted.file.clone(), origin, text, line: method.line, decompiled: false, is_lossy })
    }

    fn class_path(&self, process: &Process) -> ClassPath {
        ClassPath::of(self.class_path.iter().cloned().chain(process.class_path.iter().map(PathBuf::from)))
    }

    pub fn of(&self, method: &Method, process: &Process, line: u32) -> Result<Source> {
        if let Some(written) = self.written(method, process) {
            return Ok(Source { line, ..written });
        }
        let missing = |advice: &str| not_found(format!("No source for {}. {advice}", method.class));
        let wanted = Wanted::of(method).ok_or_else(|| missing("It was generated at run time."))?;
        let advice = "Give calltape view its directory or jar with --source, or its classes with --classpath.";
        let (entry, classes) = self.class_path(process).find(&wanted).ok_or_else(|| missing(advice))?;
        let key = (process.started_unix_ns, wanted.path_of(wanted.class));
        let decompile = || decompiler::decompile(&classes, &wanted).map(Arc::new);
        let text = self.decompiled.lock().try_get_or_insert(key, decompile).cloned();
        let text = text.map_err(|error| missing(&format!("It cannot be decompiled: {error:#}.")))?;
        let (file, line) = (format!("{}.java", wanted.class), decompiler::line_of(method, line, &text));
        Ok(Source {
            file,
            origin: entry.display().to_string(),
            text: text.to_string(),
            line,
            decompiled: true,
            is_lossy: false,
        })
    }
}
