//! What is installed on this machine: the files that came with this command, and Java.

use std::env::consts::EXE_SUFFIX;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};
use calltape_system::canonicalize;

use crate::terminal::quoted;

const AGENT: &str = "calltape-agent.jar";
/// With these in its environment a JVM could be given an agent, this one included, or a second collector.
const JVM_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

/// A file of `lib`.
pub fn library(name: &str) -> Result<PathBuf> {
    let command = own_path()?;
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
    let own = own_path().unwrap_or("calltape".into());
    let name = own.file_name().unwrap_or_default();
    quoted(if find_on_path(name).as_ref() == Some(&own) { name.as_ref() } else { own.as_path() })
}

/// A JVM for a short job of this command's own: that of `JAVA_HOME`, or else the one on the `PATH`.
pub fn java() -> Command {
    let name = format!("java{EXE_SUFFIX}");
    let home = std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    let in_home = home.map(|home| Path::new(&home).join("bin").join(&name));
    // With no other Java, the error should name the one that the user meant.
    let in_home = in_home.filter(|java| java.is_absolute() && java.is_file() || find_on_path(name.as_ref()).is_none());
    let mut java = Command::new(in_home.unwrap_or(name.into()));
    java.args(["-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]);
    for variable in JVM_VARIABLES {
        java.env_remove(variable);
    }
    java
}

fn own_path() -> io::Result<PathBuf> {
    canonicalize(std::env::current_exe()?)
}

fn find_on_path(name: &OsStr) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).find_map(|directory| canonicalize(directory.join(name)).ok())
}
