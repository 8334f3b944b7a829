//! The set of tapes that a command was given.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use calltape_format::CallId;
use calltape_query::tapes::{Listener, TapeCallId};
use calltape_query::text::plural;
use calltape_query::{Call, Children, Reader, TapeSet};

use super::last_run;
use crate::terminal::next::Next;
use crate::terminal::output::warn;
use crate::terminal::{progress, quoted, unread};

/// A tape that is skipped makes the command fail at its end.
pub const TERMINAL: Listener = Listener { on_skipped: unread::report, on_warning: warn, on_opened: progress::follow };

pub fn at(path: &Path) -> Result<TapeSet> {
    named(&[path.to_owned()])
}

/// Without a path, those of the last `calltape test`.
pub fn named(paths: &[PathBuf]) -> Result<TapeSet> {
    let missing = paths.iter().find(|path| paths.len() > 1 && !path.exists());
    if let Some(id) = missing.filter(|word| word.to_string_lossy().parse::<TapeCallId>().is_ok()) {
        bail!("there is no tape {}; to name a call, write --call {}", id.display(), quoted(id));
    }
    Ok(TapeSet::find(last_run::unless_named(paths)?, TERMINAL)?)
}

/// The tapes, and a reader of the one that has this call.
pub fn open_one(paths: &[PathBuf], id: &TapeCallId) -> Result<(TapeSet, Reader)> {
    let mut tapes = named(paths)?;
    tapes.narrow_to(id)?;
    let mut group = tapes.open_groups().next().expect("the chosen tape has a group")?;
    let reader = group.readers.swap_remove(group.chosen.expect("it opens or fails"));
    Ok((tapes, reader))
}

/// The error is a line that says what the tape does have.
pub fn find_call(tapes: &TapeSet, reader: &Reader, id: CallId) -> Result<Result<Call, String>> {
    let Some(recording) = reader.recording(id.recording)? else {
        return Ok(Err(format!("there is no recording {}; see {}", id.recording.0, Next::of("list", tapes.paths()))));
    };
    let call = match reader.call(&recording, id.number)? {
        None if id.number == 1 && recording.is_branch() => Children::top_level(reader, &recording).next_call()?,
        call => call,
    };
    Ok(match call {
        Some(call) => Ok(call),
        None => Err(format!(
            "there is no call {id}; recording {} has {}",
            id.recording.0,
            plural(recording.calls(), "call")
        )),
    })
}
