//! Spreads OpenTelemetry's spans over files that a collector takes in one request each.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use calltape_control::WholeFile;

use crate::out_file::{OutFile, ensure_is_no_evidence};

/// A collector takes 20 MiB unless it is told otherwise.
const MAX_BYTES: usize = 16 << 20;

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

    /// Returns their paths.
    pub fn finish(self) -> anyhow::Result<Vec<PathBuf>> {
        let finish = |(path, file): (PathBuf, WholeFile)| {
            ensure_is_no_evidence(&path, self.inputs)?;
            file.finish_replacing()?;
            Ok(path)
        };
        self.files.into_iter().map(finish).collect()
    }

    /// `spans.otlp` goes on in `spans-2.otlp`.
    fn add_file(&mut self) -> io::Result<()> {
        let first = &self.files[0].0;
        let mut name = first.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{}", self.files.len() + 1));
        first.extension().into_iter().for_each(|extension| name.extend([".".as_ref(), extension]));
        let path = first.with_file_name(name);
        match OutFile::open(&path, self.inputs) {
            Ok(OutFile::Whole(file)) => self.files.push((path, file)),
            Ok(_) => return Err(io::Error::other(format!("{} is no file", path.display()))),
            Err(error) => return Err(io::Error::other(format!("{}: {error}", path.display()))),
        }
        self.bytes_in_last = 0;
        Ok(())
    }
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
