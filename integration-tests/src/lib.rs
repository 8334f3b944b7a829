//! The harness of the integration tests. `./dev test NAME` builds what they need and runs those with that name.
//!
//! Most tests are a small program in `programs/` with a `.tree` file beside it: see [`snapshot`]. The others are
//! functions in `tests/forked/`. Both go through [`Program::record`], which runs the program with and without the
//! agent and demands the same output and exit status.

mod jdk;
mod marked;
mod process;
mod program;
pub mod snapshot;
mod tape;

use std::path::{Path, PathBuf};

pub use jdk::{Jdk, Scenario};
pub use marked::Marked;
pub use process::{Finished, Process};
pub use program::{Program, Recorded};
pub use tape::{Tape, calltape, text};

/// A path from the project's root.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("a workspace member").join(path)
}

/// A path under `build/`, as text for a command line.
pub fn built(path: &str) -> String {
    project("build").join(path).display().to_string()
}

pub fn agent_jar() -> String {
    built("install/calltape/lib/calltape-agent.jar")
}

/// Checks a text against a pattern in which `*` stands for anything within a line.
#[track_caller]
pub fn assert_like(text: &str, pattern: &str) {
    assert!(is_like(text, pattern), "expected: {pattern}\n   found: {text}");
}

pub fn is_like(text: &str, pattern: &str) -> bool {
    let pieces: Vec<_> = pattern.split('*').map(regex_lite::escape).collect();
    regex_lite::Regex::new(&format!("^{}$", pieces.join(".*"))).expect("escaped pieces").is_match(text)
}
