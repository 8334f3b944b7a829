//! What `--out` names. Writing there never costs a tape, its rings or an input.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use calltape_control::WholeFile;
use calltape_format::ring::file::path_beside;
use calltape_format::{OpenError, Tape};
use calltape_system::{is_same_file, is_stream};

pub enum OutFile {
    /// By any of its names.
    Stdout,
    /// A pipe, a terminal or an open descriptor, which is written to and never replaced.
    Stream(BufWriter<File>),
    Whole(WholeFile),
    /// Under a tape's name, which a JVM may take at any moment. It must replace nothing.
    NewTape(WholeFile),
}

impl OutFile {
    /// For an export that is a tape itself, and so may have a tape's name if that is free.
    pub fn open_for_tape(path: &Path, inputs: &[&Path]) -> Result<Self> {
        if is_named_as_tape(path) && path.symlink_metadata().is_err() {
            return Ok(OutFile::NewTape(WholeFile::create(path)?));
        }
        Self::open(path, inputs)
    }

    pub fn open(path: &Path, inputs: &[&Path]) -> Result<Self> {
        ensure_is_no_evidence(path, inputs)?;
        Ok(match path.metadata() {
            Err(error) if error.kind() != ErrorKind::NotFound => bail!(error),
            Err(_) => OutFile::Whole(WholeFile::create(path)?),
            Ok(_) if is_same_file(path, Path::new("/dev/stdout")) => OutFile::Stdout,
            Ok(found) if found.is_file() && !names_a_descriptor(path) => {
                OutFile::Whole(WholeFile::create(&path.canonicalize()?)?)
            }
            Ok(found) if found.is_file() || is_stream(&found) => {
                OutFile::Stream(BufWriter::with_capacity(1 << 16, File::options().append(true).open(path)?))
            }
            Ok(_) => bail!("it is neither a file nor a pipe"),
        })
    }
}

pub fn ensure_is_no_evidence(path: &Path, inputs: &[&Path]) -> Result<()> {
    let is_input = inputs.iter().any(|input| is_same_file(path, input) || is_same_file(path, &path_beside(input)));
    ensure!(
        !is_input && !is_tape_or_rings(path)?,
        "an export replaces neither a tape nor its rings; choose another name"
    );
    ensure!(
        !is_named_as_tape(path),
        "an export replaces neither a tape nor its rings, and only the format tape may have a tape's name"
    );
    Ok(())
}

fn is_named_as_tape(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "tape")
}

/// By its content, so also under another name, damaged, or of a newer format.
pub fn is_tape_or_rings(path: &Path) -> io::Result<bool> {
    match Tape::open_trusting(path) {
        Ok(_) | Err(OpenError::RingsFile | OpenError::NewerVersion(_) | OpenError::NewerChunk) => Ok(true),
        Err(OpenError::Empty | OpenError::NotATape) => Ok(false),
        Err(OpenError::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(OpenError::Io(error)) => Err(error),
    }
}

/// Such as `/dev/stderr` or `/dev/fd/3`.
fn names_a_descriptor(path: &Path) -> bool {
    let directory = path.parent().and_then(|parent| parent.canonicalize().ok());
    path.is_symlink() && directory.is_some_and(|it| it == Path::new("/dev") || it.starts_with("/proc"))
}
