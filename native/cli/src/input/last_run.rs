//! The tapes of the last `calltape test` in each directory. The list lies in the user's cache, and not in the project.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::terminal::unread;

#[derive(Serialize, Deserialize)]
struct Run {
    directory: OsString,
    tapes: Vec<OsString>,
}

/// Those that are named, or else the last run's.
pub fn unless_named(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    if !paths.is_empty() {
        return Ok(paths.to_vec());
    }
    let Some(tapes) = tapes()? else {
        bail!("no tape is named, and `calltape test` has recorded nothing in this directory");
    };
    let (tapes, gone): (Vec<_>, Vec<_>) = tapes.into_iter().partition(|tape| tape.exists());
    match (tapes.is_empty(), gone.first()) {
        (true, None) => bail!("the last `calltape test` here kept no tape; --keep-tapes all keeps those of a pass too"),
        (true, Some(tape)) => bail!("the tapes of the last `calltape test` here are gone, such as {}", tape.display()),
        _ => gone.iter().for_each(|tape| unread::report(format!("{} is gone", tape.display()))),
    }
    Ok(tapes)
}

/// Of the last run in the working directory, if there was one. They may be gone.
pub fn tapes() -> io::Result<Option<Vec<PathBuf>>> {
    let here = std::env::current_dir()?;
    let run = file_for(&here).ok().and_then(|file| read(&file)).filter(|run| run.directory == here);
    Ok(run.map(|run| run.tapes.into_iter().map(PathBuf::from).collect()))
}

pub fn remember(tapes: &[PathBuf]) -> io::Result<()> {
    let here = std::env::current_dir()?;
    let (file, folder) = (file_for(&here)?, runs_folder()?);
    fs::create_dir_all(&folder)?;
    let is_orphan = |file: &PathBuf| read(file).is_some_and(|run| !Path::new(&run.directory).exists());
    fs::read_dir(&folder)?.flatten().map(|it| it.path()).filter(is_orphan).for_each(|file| _ = fs::remove_file(file));
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    serde_json::to_writer(&mut draft, &Run { directory: here.into(), tapes: tapes.iter().map(Into::into).collect() })?;
    draft.persist(file).map(drop).map_err(Into::into)
}

fn runs_folder() -> io::Result<PathBuf> {
    let caches = dirs::cache_dir().ok_or_else(|| io::Error::other("there is no home directory"))?;
    Ok(caches.join("calltape").join("runs"))
}

fn file_for(directory: &Path) -> io::Result<PathBuf> {
    Ok(runs_folder()?.join(format!("{:08x}.json", crc32fast::hash(directory.as_os_str().as_encoded_bytes()))))
}

fn read(file: &Path) -> Option<Run> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}
