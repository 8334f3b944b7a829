//! The files that are installed with this command.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::input::quoted;

pub const AGENT: &str = "calltape-agent.jar";

/// A file of `lib`.
pub fn library(name: &str) -> Result<PathBuf> {
    let command = std::env::current_exe()?.canonicalize()?;
    let file = command.ancestors().nth(2).unwrap_or(&command).join("lib").join(name);
    if !file.is_file() {
        bail!(
            "there is no {}; keep bin and lib together, and put a link on the PATH rather than a copy",
            file.display()
        );
    }
    Ok(file)
}

pub fn agent_jar() -> Result<PathBuf> {
    library(AGENT)
}

pub fn agent_flag(jar: &Path) -> OsString {
    ["-javaagent:".as_ref(), jar.as_os_str()].into_iter().collect()
}

/// How a shell is told to run this very command.
pub fn own_name() -> String {
    let own = std::env::current_exe().and_then(|path| path.canonicalize()).unwrap_or("calltape".into());
    let path = std::env::var_os("PATH").unwrap_or_default();
    let name = own.file_name().unwrap_or_default();
    let on_path = std::env::split_paths(&path).find_map(|directory| directory.join(name).canonicalize().ok());
    quoted(if on_path.as_ref() == Some(&own) { name.as_ref() } else { own.as_path() })
}
