//! A JVM prints the command for each test that fails, but cannot when it crashes or is killed. Then whoever started it
//! does: `calltape run`, or the Gradle plugin by this subcommand.

use std::path::{Path, PathBuf};

use anyhow::Result;
use calltape_format::Tape;
use calltape_format::ring::file::path_beside;

use crate::Finish;
use crate::input::quoted;
use crate::output::warn;

/// Name the tests that were running when these tapes' JVMs died
#[derive(clap::Args)]
pub struct Crashes {
    tapes: Vec<PathBuf>,
}

impl Crashes {
    pub fn run(self) -> Result<Finish> {
        self.tapes.iter().for_each(|tape| report(tape));
        Ok(Finish::Done)
    }
}

pub fn report(path: &Path) {
    // A tape that was closed has no rings, and need not be read.
    let Some(Ok(tape)) = path_beside(path).exists().then(|| Tape::open_trusting(path)) else { return };
    let tree = format!("{} tree {}", quoted(std::env::current_exe().unwrap_or("calltape".into())), quoted(path));
    tape.running_at_death().iter().for_each(|span| warn(&span.failure_line(&tree)));
}
