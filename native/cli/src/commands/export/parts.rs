//! Spreads OpenTelemetry's spans over files that a collector takes in one request each.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use calltape_control::WholeFile;

use crate::out_file::{OutFile, ensure_is_no_evidence};

/// A collector takes 20 MiB unless it is told otherwise.
const MAX_BYTES: usize = 16 << 20;
/// The name of the instrumentation scope as protobuf has it, near the start of each export.
const SCOPE: &[u8] = b"\x0a\x08calltape";

/// Each write is a whole message, and stays in one file.
pub(super) struct Parts<'a> {
    inputs: &'a [&'a Path],
    files: Vec<(PathBuf, WholeFile)>,
    bytes_in_last: usize,
}

impl<'a> Parts<'a> {
    pub fn new(path: &Path, first: WholeFile, inputs: &'a [&'a Path]) -> Self {
        Parts { inputs, files: vec![(path.to_owned(), first)], bytes_in_last: 0 }
    }

    /// Returns their paths. Later parts of an earlier export are deleted, or they would be sent with these.
    pub fn finish(self) -> anyhow::Result<Vec<PathBuf>> {
        let later = (self.files.len() + 1..).map(|number| self.path_of(number));
        let stale: Vec<_> = later.take_while(|path| is_exported(path)).collect();
        let finish = |(path, file): (PathBuf, WholeFile)| {
            ensure_is_no_evidence(&path, self.inputs)?;
            file.finish_replacing()?;
            Ok(path)
        };
        let paths = self.files.into_iter().map(finish).collect::<anyhow::Result<_>>()?;
        stale.iter().try_for_each(fs::remove_file)?;
        Ok(paths)
    }

    /// `spans.otlp` goes on in `spans.part2.otlp`.
    fn path_of(&self, number: usize) -> PathBuf {
        let first = &self.files[0].0;
        let mut name = first.file_stem().unwrap_or_default().to_owned();
        name.push(format!(".part{number}"));
        first.extension().into_iter().for_each(|extension| name.extend([".".as_ref(), extension]));
        first.with_file_name(name)
    }

    fn add_file(&mut self) -> io::Result<()> {
        let path = self.path_of(self.files.len() + 1);
        if path.symlink_metadata().is_ok() && !is_exported(&path) {
            let problem = "is needed too, and is no part of an earlier export; choose another name";
            return Err(io::Error::other(format!("{} {problem}", path.display())));
        }
        match OutFile::open(&path, self.inputs) {
            Ok(OutFile::Whole(file)) => self.files.push((path, file)),
            Ok(_) => return Err(io::Error::other(format!("{} is no file", path.display()))),
            Err(error) => return Err(io::Error::other(format!("{}: {error}", path.display()))),
        }
        self.bytes_in_last = 0;
        Ok(())
    }
}

fn is_exported(path: &Path) -> bool {
    let mut start = Vec::new();
    path.symlink_metadata().is_ok_and(|it| it.is_file())
        && File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).is_ok()
        && start.windows(SCOPE.len()).any(|it| it == SCOPE)
}

impl Write for Parts<'_> {
    fn write(&mut self, message: &[u8]) -> io::Result<usize> {
        if self.bytes_in_last > 0 && self.bytes_in_last + message.len() > MAX_BYTES {
            self.add_file()?;
        }
        self.bytes_in_last += message.len();
        self.files.last_mut().map_or(Ok(()), |(_, file)| file.write_all(message)).map(|()| message.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.files.iter_mut().try_for_each(|(_, file)| file.flush())
    }
}
