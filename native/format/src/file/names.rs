//! The names that a tape can get besides its own.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// `run.tape` with the tag `-2` is `run-2.tape`.
pub fn tagged(tape: &Path, tag: &str) -> PathBuf {
    let mut name = tape.file_stem().unwrap_or_default().to_owned();
    name.extend([tag, ".tape"].map(OsStr::new));
    tape.with_file_name(name)
}

/// Where a tape goes on once it has lost its file: beside that, or in the temporary directory if its own is gone too.
pub fn rescue_places(tape: &Path, tape_id: u64) -> [PathBuf; 2] {
    let beside = tagged(tape, &format!("-rescued-{:08x}", tape_id as u32));
    let temporary = std::env::temp_dir().join(beside.file_name().unwrap_or_default());
    [beside, temporary]
}
