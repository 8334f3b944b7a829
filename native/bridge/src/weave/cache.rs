//! Woven classes kept between runs, a file for each. Any failure here only costs the time to weave again.
//!
//! JVMs share the cache without locks: a file is written under another name and then renamed, and has a checksum.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use calltape_options::Options;
use calltape_recorder::check_room;
use calltape_system::{create_private, create_private_directory, is_private};
use calltape_weaving::Choice;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128_with_seed};

use crate::catalog::WeavingKey as Key;
use crate::say::say;

const SHARDS: u128 = 64;
/// So the whole cache holds some 512 MiB.
const SHARD_BYTES: u64 = 8 << 20;
/// A shard is trimmed about once for each such share of its size that is written to it.
const TRIMS_PER_FILL: u64 = 16;

#[derive(Clone)]
pub struct Cache {
    directory: Option<PathBuf>,
    seed: u64,
    shard_bytes: u64,
}

impl Cache {
    pub fn open(root: Option<PathBuf>, options: &Options, build_id: &str) -> Self {
        // A choice says whether `record-fields` has patterns, but not which.
        let patterns = options.given.iter().find(|option| option.starts_with("record-fields="));
        let seed = xxh3_64(format!("{build_id} {patterns:?}").as_bytes());
        Cache { directory: root.and_then(|root| private_directory(&root)), seed, shard_bytes: SHARD_BYTES }
    }

    pub fn key(&self, original: &[u8], choice: Choice, hooks: &str) -> Key {
        Key(xxh3_128_with_seed(original, xxh3_64_with_seed(hooks.as_bytes(), self.seed ^ choice.0 as u64)))
    }

    pub fn load(&self, key: Key) -> Option<Vec<u8>> {
        let mut weaving = fs::read(self.path(key)?).ok()?;
        let stored = weaving.split_off(weaving.len().checked_sub(8)?);
        (stored == checksum(key, &weaving)).then_some(weaving)
    }

    pub fn store(&self, key: Key, weaving: &[u8]) {
        let has_room = self.directory.as_deref().is_some_and(|it| check_room(it, weaving.len() as u64).is_ok());
        let Some(path) = self.path(key).filter(|_| has_room) else { return };
        let partial = path.with_extension(format!("{:x}", fastrand::u64(..)));
        if write_new(&partial, &[weaving, &checksum(key, weaving)].concat())
            .and_then(|()| fs::rename(&partial, &path))
            .is_err()
        {
            let _ = fs::remove_file(&partial);
        } else if fastrand::u64(..self.shard_bytes / TRIMS_PER_FILL) < weaving.len().next_multiple_of(4096) as u64 {
            let _ = path.parent().map(|shard| trim(shard, self.shard_bytes));
        }
    }

    fn path(&self, Key(key): Key) -> Option<PathBuf> {
        Some(self.directory.as_ref()?.join(format!("{:02x}/{key:032x}", key % SHARDS)))
    }
}

/// The cache holds code that will run, so it is used only if nobody else can write to it.
fn private_directory(root: &Path) -> Option<PathBuf> {
    let directory = std::path::absolute(root.join("woven")).ok()?;
    create_private_directory(&directory).ok()?;
    if !is_private(&directory) {
        say(&format!("the cache {} is not used, since another user owns it or can write to it", directory.display()));
        return None;
    }
    Some(directory)
}

fn checksum(Key(key): Key, weaving: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(weaving, key as u64).to_le_bytes()
}

fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let create = || create_private(path);
    create()
        .or_else(|_| create_private_directory(path.parent().unwrap_or(path)).and_then(|()| create()))?
        .write_all(bytes)
}

/// Removes the files that were used longest ago, until the shard is under its size with room to spare.
fn trim(shard: &Path, shard_bytes: u64) -> io::Result<()> {
    let mut files = Vec::new();
    for entry in fs::read_dir(shard)?.flatten() {
        if let Ok(metadata) = entry.metadata() {
            let used = metadata.accessed().ok().max(metadata.modified().ok());
            files.push((std::cmp::Reverse(used), metadata.len().next_multiple_of(4096), entry.path()));
        }
    }
    files.sort_unstable();
    let mut kept = 0;
    for (_, length, path) in files {
        kept += length;
        if kept > shard_bytes / 4 * 3 {
            // Another JVM may be trimming too.
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cache_in(root: &Path, shard_bytes: u64) -> Cache {
        Cache { directory: private_directory(root), seed: 1, shard_bytes }
    }

    #[test]
    fn an_entry_is_found_only_by_the_same_class_build_and_choice() {
        let root = tempfile::tempdir().unwrap();
        let cache = cache_in(root.path(), SHARD_BYTES);
        cache.store(cache.key(b"class", Choice(1), ""), b"woven");

        assert_eq!(cache.load(cache.key(b"class", Choice(1), "")).unwrap(), b"woven");
        assert_eq!(cache.load(cache.key(b"class", Choice(3), "")), None);
        assert_eq!(cache.load(cache.key(b"other", Choice(1), "")), None);
        let other_build = Cache { seed: 0x5eed, ..cache_in(root.path(), SHARD_BYTES) };
        assert_eq!(other_build.load(other_build.key(b"class", Choice(1), "")), None);
    }

    #[test]
    fn a_cut_or_changed_entry_is_a_miss() {
        let root = tempfile::tempdir().unwrap();
        let cache = cache_in(root.path(), SHARD_BYTES);
        let key = cache.key(b"class", Choice(1), "");
        cache.store(key, b"woven");
        let path = cache.path(key).unwrap();
        let whole = fs::read(&path).unwrap();

        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 1;
            for damaged in [&whole[..at], &changed] {
                fs::write(&path, damaged).unwrap();
                assert_eq!(cache.load(key), None, "damaged at {at}");
            }
        }
    }

    #[test]
    fn a_shard_stays_within_its_size() {
        let root = tempfile::tempdir().unwrap();
        let cache = cache_in(root.path(), 1 << 20);
        fastrand::seed(7);
        for index in 0..1000 {
            cache.store(Key(index * SHARDS), &[0; 8000]);
        }

        let files = fs::read_dir(root.path().join("woven/00")).unwrap().count();
        assert!((90..=128).contains(&files), "{files} files of 8 KiB");
    }

    #[cfg(unix)]
    #[test]
    fn a_directory_that_others_can_write_to_is_not_used() {
        let root = tempfile::tempdir().unwrap();
        let directory = private_directory(root.path()).unwrap();
        fs::set_permissions(directory, std::os::unix::fs::PermissionsExt::from_mode(0o777)).unwrap();

        assert_eq!(private_directory(root.path()), None);
    }
}
