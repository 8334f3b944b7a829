//! A jar or a directory of classes: reading its files, and copying it with some of them changed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;
use zip::{ZipArchive, ZipWriter};

/// Of a file that is read whole: a class, a manifest or a nested jar. Others are copied, however large.
const MAX_FILE_BYTES: u64 = 512 << 20;

pub trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

/// By the file's index: its new contents, or nothing to leave it out.
pub type Changes = BTreeMap<usize, Option<Vec<u8>>>;

pub struct Container {
    /// With slashes, and one at the end of a directory's.
    pub names: Vec<String>,
    files: Files,
}

enum Files {
    Jar(ZipArchive<Box<dyn Source>>),
    Directory { root: PathBuf, paths: Vec<PathBuf> },
}

impl Container {
    pub fn open(path: &Path) -> Result<Self> {
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return Self::directory(path);
        }
        ensure!(metadata.is_file(), "it is neither a jar nor a directory");
        Self::jar(Box::new(BufReader::new(File::open(path)?)))
    }

    pub fn nested(&mut self, index: usize) -> Result<Self> {
        Self::jar(Box::new(Cursor::new(self.read(index)?))).with_context(|| self.names[index].clone())
    }

    fn jar(source: Box<dyn Source>) -> Result<Self> {
        let archive = ZipArchive::new(source).context("it is no jar, or a damaged one")?;
        let names = archive.file_names_raw().map(|name| String::from_utf8_lossy(name).into_owned()).collect();
        Ok(Container { names, files: Files::Jar(archive) })
    }

    /// Links are followed, as class loaders follow them.
    fn directory(root: &Path) -> Result<Self> {
        let (mut names, mut paths) = (Vec::new(), Vec::new());
        for entry in WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|error| anyhow::anyhow!("{error}"))?;
            let (path, kind) = (entry.path().strip_prefix(root)?, entry.file_type());
            ensure!(kind.is_dir() || kind.is_file(), "{} is neither a file nor a directory", path.display());
            let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
            names.push(parts.join("/") + if kind.is_dir() { "/" } else { "" });
            paths.push(path.to_owned());
        }
        Ok(Container { names, files: Files::Directory { root: root.to_owned(), paths } })
    }

    pub fn is_directory(&self) -> bool {
        matches!(self.files, Files::Directory { .. })
    }

    pub fn read(&mut self, index: usize) -> Result<Vec<u8>> {
        fn whole(file: impl Read) -> Result<Vec<u8>> {
            let mut bytes = Vec::new();
            if file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)? as u64 == MAX_FILE_BYTES {
                bail!("it has {} MiB or more", MAX_FILE_BYTES >> 20);
            }
            Ok(bytes)
        }
        let mut read = || match &mut self.files {
            Files::Jar(archive) => whole(archive.by_index(index)?),
            Files::Directory { root, paths } => whole(File::open(root.join(&paths[index]))?),
        };
        read().with_context(|| format!("cannot read {}", self.names[index]))
    }

    pub fn text(&mut self, name: &str) -> Result<Option<String>> {
        let index = self.names.iter().position(|other| other.eq_ignore_ascii_case(name));
        index.map(|index| Ok(String::from_utf8_lossy(&self.read(index)?).into_owned())).transpose()
    }

    /// A jar stays a jar, so no name in it ever becomes a path.
    pub fn copy_to(self, target: &Path, changes: Changes) -> Result<()> {
        let Files::Directory { root, paths } = &self.files else {
            return Ok(self.copy_jar(BufWriter::new(File::create_new(target)?), changes)?.flush()?);
        };
        fs::create_dir(target)?;
        for (index, (name, path)) in self.names.iter().zip(paths).enumerate() {
            let copy = target.join(path);
            let parent = || fs::create_dir_all(copy.parent().unwrap_or(target));
            let copied = match changes.get(&index) {
                Some(None) => Ok(()),
                Some(Some(bytes)) => parent().and_then(|()| fs::write(&copy, bytes)),
                None if name.ends_with('/') => fs::create_dir_all(&copy),
                None => parent().and_then(|()| fs::copy(root.join(path), &copy)).map(drop),
            };
            copied.with_context(|| format!("cannot copy {name}"))?;
        }
        Ok(())
    }

    /// Entries keep their order, times and method of compression.
    pub fn copy_jar<W: Write + Seek>(self, mut target: W, changes: Changes) -> Result<W> {
        let Files::Jar(mut archive) = self.files else { bail!("it is no jar") };
        if changes.is_empty() {
            let mut source = archive.into_inner();
            source.rewind()?;
            std::io::copy(&mut source, &mut target)?;
            return Ok(target);
        }
        let mut copy = ZipWriter::new(target);
        for (index, name) in self.names.iter().enumerate() {
            // Of entries with one name, the JVM reads the last.
            if archive.has_duplicate_names() && self.names[index + 1..].contains(name) {
                continue;
            }
            let entry = archive.by_index_raw(index)?;
            match changes.get(&index) {
                Some(None) => {}
                Some(Some(bytes)) => {
                    copy.start_file(name, entry.options())?;
                    copy.write_all(bytes)?;
                }
                None => copy.raw_copy_file(entry).with_context(|| format!("cannot copy {name}"))?,
            }
        }
        Ok(copy.finish()?)
    }
}
