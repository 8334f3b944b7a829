//! The output directory. It changes only once all is woven, and loses nothing but what an earlier run wrote.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::inputs::Input;
use crate::out_file::is_tape_or_rings;

pub const TABLES_JAR: &str = "calltape-tables.jar";
pub const RUNTIME_JAR: &str = "calltape-runtime.jar";
/// Names what was written, a line each, in the order of the class path.
const LIST: &str = "calltape-class-path.txt";
const STAGING: &str = ".calltape-staging";

pub struct Destination {
    directory: PathBuf,
    staging: TempDir,
    _lock: Option<File>,
    /// One for each input, then the two jars.
    pub names: Vec<String>,
    earlier_names: Vec<String>,
}

impl Destination {
    pub fn prepare(directory: &Path, inputs: &[Input]) -> Result<Self> {
        let real_directory = resolved(directory)?;
        for Input { path, real_path, .. } in inputs {
            let path = path.display();
            ensure!(!real_directory.starts_with(real_path), "it is within the input {path}, which is never changed");
            ensure!(!real_path.starts_with(&real_directory), "the input {path} is within it; choose another directory");
        }
        let earlier_names: Vec<_> = match fs::read_to_string(real_directory.join(LIST)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            list => list?.lines().filter(|name| is_plain_name(name)).map(String::from).collect(),
        };
        let names = names_for(inputs.iter().map(|input| input.path.file_name().or(input.real_path.file_name())));
        for name in names.iter().filter(|name| !earlier_names.contains(name)) {
            let is_free = real_directory.join(name).symlink_metadata().is_err();
            ensure!(
                is_free,
                "it has a {name} that calltape weave did not write; move that, or choose another directory"
            );
        }
        fs::create_dir_all(&real_directory)?;
        let lock = calltape_system::open_directory(&real_directory).ok();
        let is_taken =
            lock.as_ref().is_some_and(|it| matches!(calltape_system::try_lock(it), Err(TryLockError::WouldBlock)));
        ensure!(!is_taken, "another calltape weave is writing to it");
        // A run that was killed has left it.
        let _ = fs::remove_dir_all(real_directory.join(STAGING));
        let staging = tempfile::Builder::new().prefix(STAGING).rand_bytes(0).tempdir_in(&real_directory)?;
        Ok(Destination { directory: real_directory, staging, _lock: lock, names, earlier_names })
    }

    pub fn staged(&self, name: &str) -> PathBuf {
        self.staging.path().join(name)
    }

    pub fn commit(self) -> Result<()> {
        self.ensure_no_tape_is_lost()?;
        for name in &self.earlier_names {
            let path = self.directory.join(name);
            let removed = match path.symlink_metadata() {
                Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
                Ok(_) => fs::remove_file(path),
                Err(_) => Ok(()),
            };
            removed.with_context(|| format!("cannot remove the earlier {name}"))?;
        }
        fs::write(self.staged(LIST), self.names.join("\n") + "\n")?;
        // The list goes first, so that the next run clears up after one that is killed here.
        for name in std::iter::once(LIST).chain(self.names.iter().map(String::as_str)) {
            fs::rename(self.staged(name), self.directory.join(name))?;
        }
        Ok(())
    }

    /// A program may have recorded among its woven classes. A tape that is a resource of an input comes back.
    fn ensure_no_tape_is_lost(&self) -> Result<()> {
        let walk = |name| WalkDir::new(self.directory.join(name)).follow_root_links(false);
        for file in self.earlier_names.iter().flat_map(walk).flatten().filter(|it| it.file_type().is_file()) {
            let name = file.path().strip_prefix(&self.directory)?;
            let comes_back = || {
                fs::read(self.staging.path().join(name))
                    .is_ok_and(|new| fs::read(file.path()).is_ok_and(|old| old == new))
            };
            ensure!(
                !is_tape_or_rings(file.path())? || comes_back(),
                "its {} is a tape or a tape's rings; move that, or choose another directory",
                name.display()
            );
        }
        Ok(())
    }
}

/// Without links or `..`, though its end need not exist yet.
fn resolved(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        match component {
            Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(component),
        }
        resolved = calltape_system::canonicalize(&resolved).unwrap_or(resolved);
    }
    Ok(resolved)
}

fn is_plain_name(name: &str) -> bool {
    Path::new(name).file_name() == Some(&OsString::from(name))
}

/// Inputs keep their names, which automatic modules and `Class-Path` go by. A second `a.jar` becomes `a-2.jar`.
fn names_for<'a>(inputs: impl Iterator<Item = Option<&'a OsStr>>) -> Vec<String> {
    let mut names = Vec::<String>::new();
    for input in inputs {
        let name = input.unwrap_or_default().to_string_lossy().replace(|it: char| it.is_control() || it == ':', "_");
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let is_free = |name: &String| {
            let mut taken = names.iter().map(String::as_str).chain([TABLES_JAR, RUNTIME_JAR, LIST]);
            !taken.any(|taken| taken.eq_ignore_ascii_case(name))
        };
        let numbered = (2..).map(|number| format!("{stem}-{number}{extension}"));
        let free = std::iter::once(name.clone()).chain(numbered).find(is_free);
        names.extend(free);
    }
    names.extend([TABLES_JAR, RUNTIME_JAR].map(String::from));
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namesakes_are_numbered() {
        let names =
            names_for(["main", "a.jar", "main", "A.jar", "a.jar", "x\ny"].map(OsStr::new).map(Some).into_iter());
        assert_eq!(names, ["main", "a.jar", "main-2", "A-2.jar", "a-3.jar", "x_y", TABLES_JAR, RUNTIME_JAR]);
    }

    #[test]
    fn a_list_can_name_nothing_outside_its_directory() {
        assert!(is_plain_name("a.jar"));
        assert!(!["", ".", "..", "../a", "/a", "a/b", "a/"].into_iter().any(is_plain_name));
    }
}
