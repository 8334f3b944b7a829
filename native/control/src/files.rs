//! The files at either end of the channel: tokens and dumps.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use calltape_options::Token;

/// Far more than any token, and little enough that the wrong file does no harm.
const MAX_TOKEN_FILE_BYTES: u64 = 1 << 16;

/// The error names the file, but nothing that is in it.
pub fn read_token(path: &Path) -> Result<Token, String> {
    let mut text = String::new();
    let read = File::open(path).and_then(|file| file.take(MAX_TOKEN_FILE_BYTES).read_to_string(&mut text));
    let token = read.map_err(|error| crate::error::plain(&error)).and_then(|_| Token::parse(&text));
    token.map_err(|reason| format!("cannot take a token from {} ({reason})", path.display()))
}

/// Makes a new file that only its owner can read. It appears whole or not at all, and never replaces another.
pub fn write_whole<T, E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    if path.symlink_metadata().is_ok() {
        return Err(io::Error::new(io::ErrorKind::AlreadyExists, "it exists already").into());
    }
    let path = std::path::absolute(path)?;
    let directory = path.parent().unwrap_or(&path);
    std::fs::create_dir_all(directory)?;
    let partial = tempfile::Builder::new().prefix(".calltape-dump-").tempfile_in(directory);
    // The library's own error would name the temporary file.
    let partial = partial.map_err(|error| io::Error::from(error.kind()))?;
    let mut out = BufWriter::with_capacity(1 << 16, partial.as_file());
    let written = write(&mut out)?;
    out.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
    partial.persist_noclobber(&path).map_err(|failure| failure.error)?;
    Ok(written)
}
