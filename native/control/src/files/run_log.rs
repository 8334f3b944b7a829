//! What the processes of one `calltape run` or `calltape test` tell each other: a file with a line of JSON for each entry.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum RunEntry {
    /// The first under `calltape test`, which prints the failures itself: the options for each test JVM.
    Tests(Vec<(String, String)>),
    /// A JVM has taken this file for its tape.
    Tape(OsString),
    /// A JVM has begun to record tests.
    Testing,
    /// Such a JVM has closed or removed its tape.
    Ended { tests: u64, bytes: u64, has_passed: bool },
    /// Why some tests run without the agent.
    Unrecorded(String),
}

pub struct RunLog(File);

impl RunLog {
    /// Names the file to every process of the run.
    pub const VARIABLE: &str = "CALLTAPE_RUN_LOG";

    pub fn open(path: &Path) -> io::Result<Self> {
        File::options().read(true).append(true).open(path).map(RunLog)
    }

    /// Nothing outside a run, and for a process that has outlived its own.
    pub fn inherited() -> Option<Self> {
        Self::open(std::env::var_os(Self::VARIABLE)?.as_ref()).ok()
    }

    /// Other processes that lock it wait until this is dropped.
    pub fn lock(&self) -> io::Result<()> {
        calltape_system::lock(&self.0)
    }

    pub fn append(&mut self, entry: &RunEntry) -> io::Result<()> {
        self.0.write_all(&[serde_json::to_vec(entry)?, b"\n".into()].concat())
    }

    /// A build may bring another release, whose entries are passed over.
    pub fn entries(&mut self) -> io::Result<Vec<RunEntry>> {
        let mut bytes = Vec::new();
        self.0.rewind()?;
        self.0.read_to_end(&mut bytes)?;
        Ok(bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }

    /// Those of the `calltape test` that this process runs under, if it does.
    pub fn test_options() -> Option<Vec<(String, String)>> {
        match Self::inherited()?.entries().ok()?.into_iter().next()? {
            RunEntry::Tests(options) => Some(options),
            _ => None,
        }
    }
}
