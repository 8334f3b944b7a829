//! Files that are their owner's alone. A file system without owners, such as FAT, takes them all the same.

use std::fs::{DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

/// A new one, to read and to write. No other user can have opened it.
pub fn create_private(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create_new(true).mode(0o600).open(path)
}

/// The same, or the one that is there, as it is.
pub fn open_or_create_private(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).mode(0o600).open(path)
}

pub fn keep_to_owner(file: &File) {
    let _ = file.set_permissions(Permissions::from_mode(0o600));
}

/// With its parents, unless it is there.
pub fn create_private_directory(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(0o700).recursive(true).create(path)
}

/// Whether this user owns it and nobody else can write to it.
pub fn is_private(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.uid() == rustix::process::geteuid().as_raw() && it.mode() & 0o022 == 0)
}
