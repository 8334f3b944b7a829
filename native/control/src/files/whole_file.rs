//! Files that appear whole or not at all, however their writer ends.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use calltape_system::{create_private, keep_to_owner, link, sync, try_lock, try_lock_shared};
use tempfile::NamedTempFile;

const PARTIAL_PREFIX: &str = ".calltape-partial-";

/// It has no name until it is complete, so not even `kill -9` leaves anything. Only its owner can read it.
pub struct WholeFile {
    path: PathBuf,
    unnamed: BufWriter<File>,
}

impl WholeFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        let unnamed = tempfile::tempfile_in(directory_of(&path)).map_err(without_path)?;
        keep_to_owner(&unnamed);
        Ok(WholeFile { path, unnamed: BufWriter::with_capacity(1 << 16, unnamed) })
    }

    /// Fails if anything has the name.
    pub fn finish_new(self) -> io::Result<()> {
        let (file, path) = self.synced()?;
        match link(&file, &path) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                match copy_beside(file, &path)?.persist_noclobber(&path) {
                    // Some shares can neither rename without replacing, nor link.
                    Err(refused) if path.symlink_metadata().is_err() => rename(refused.file, &path),
                    renamed => renamed.map(drop).map_err(Into::into),
                }
            }
            linked => linked,
        }
    }

    pub fn finish_replacing(self) -> io::Result<()> {
        let (file, path) = self.synced()?;
        if link(&file, &path).is_ok() {
            return Ok(());
        }
        // A link cannot replace a file, so for an instant this one has another name.
        remove_abandoned(directory_of(&path), PARTIAL_PREFIX);
        let _ = try_lock(&file);
        match partial_name().make_in(directory_of(&path), |name| link(&file, name)) {
            Ok(linked) => rename(linked, &path),
            Err(_) => rename(copy_beside(file, &path)?, &path),
        }
    }

    fn synced(self) -> io::Result<(File, PathBuf)> {
        let file = self.unnamed.into_inner().map_err(io::IntoInnerError::into_error)?;
        sync(&file)?;
        Ok((file, self.path))
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unnamed.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unnamed.flush()
    }
}

/// Makes a new [`WholeFile`], and its directory. It never replaces another.
pub fn write_whole<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    if path.symlink_metadata().is_ok() {
        return Err(io::Error::new(io::ErrorKind::AlreadyExists, "it exists already").into());
    }
    fs::create_dir_all(directory_of(&std::path::absolute(path)?))?;
    let mut file = WholeFile::create(path)?;
    let written = write(&mut file)?;
    file.finish_new()?;
    Ok(written)
}

/// Removes the files with this prefix whose writers have died. A writer locks its file before the first byte.
pub fn remove_abandoned(directory: &Path, prefix: &str) {
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        let is_abandoned = entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes())
            && entry.metadata().is_ok_and(|it| it.is_file() && it.len() > 0)
            && File::open(entry.path()).is_ok_and(|file| try_lock_shared(&file).is_ok());
        if is_abandoned {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// For a file system that cannot name an open file. What a kill leaves during the copy, the next copy removes.
fn copy_beside(mut unnamed: File, path: &Path) -> io::Result<NamedTempFile> {
    remove_abandoned(directory_of(path), PARTIAL_PREFIX);
    let mut copy = partial_name().make_in(directory_of(path), create_private).map_err(without_path)?;
    let _ = try_lock(copy.as_file());
    unnamed.rewind()?;
    io::copy(&mut unnamed, copy.as_file_mut())?;
    sync(copy.as_file())?;
    Ok(copy)
}

/// The file that it replaces may be open.
fn rename<F>(mut partial: NamedTempFile<F>, path: &Path) -> io::Result<()> {
    calltape_system::replace(partial.path(), path)?;
    partial.disable_cleanup(true);
    Ok(())
}

fn partial_name() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(PARTIAL_PREFIX);
    builder
}

fn directory_of(absolute: &Path) -> &Path {
    absolute.parent().unwrap_or(absolute)
}

/// The library's own error would name the temporary file.
fn without_path(error: io::Error) -> io::Error {
    error.kind().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_in(directory: &Path) -> Vec<String> {
        let mut names: Vec<_> =
            fs::read_dir(directory).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A file that has lost its name is what a file system without `O_TMPFILE` gives.
    fn unlinkable(path: &Path, text: &str) -> WholeFile {
        let file = NamedTempFile::new_in(directory_of(path)).unwrap().into_file();
        let mut whole = WholeFile { path: path.to_owned(), unnamed: BufWriter::new(file) };
        whole.write_all(text.as_bytes()).unwrap();
        whole
    }

    #[test]
    fn a_file_that_appears_meanwhile_is_not_replaced() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("a");
        let written = write_whole(&path, |out| {
            out.write_all(&[0; 1 << 17])?;
            // On Windows it has a name, which goes with its process.
            assert_eq!(names_in(directory.path()).len(), usize::from(cfg!(windows)));
            fs::write(&path, "other")
        });
        assert_eq!(written.unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read_to_string(&path).unwrap(), "other");
    }

    #[test]
    fn a_file_that_cannot_be_linked_is_copied_and_only_abandoned_copies_go() {
        let directory = tempfile::tempdir().unwrap();
        let [path, dead, live] =
            ["a", ".calltape-partial-dead", ".calltape-partial-live"].map(|name| directory.path().join(name));
        [&dead, &live].iter().for_each(|partial| fs::write(partial, "half").unwrap());
        let writer = File::open(&live).unwrap();
        try_lock(&writer).unwrap();

        unlinkable(&path, "first").finish_new().unwrap();
        assert!(unlinkable(&path, "second").finish_new().is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "first");
        unlinkable(&path, "third").finish_replacing().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "third");
        assert_eq!(names_in(directory.path()), [".calltape-partial-live", "a"]);
    }
}
