//! What an export reads. Each format gets its tapes here, so none can miss `--redact`.

use std::io;
use std::path::Path;

use anyhow::{Result, bail};
use calltape_query::export::Redaction;
use calltape_query::{Filter, Reader, TopCalls};

use crate::input::selection::Selection;
use crate::terminal::output::warn;

pub struct Sources<'a> {
    selection: &'a Selection,
    redaction: Option<Redaction>,
}

impl<'a> Sources<'a> {
    pub fn of(selection: &'a Selection, redacted: &[String]) -> Result<Self> {
        let mut redaction = (!redacted.is_empty()).then(|| Redaction::new(redacted));
        if let Some(redaction) = &mut redaction {
            selection.tapes.open().try_for_each(|reader| redaction.study(&reader?))?;
            redaction.warnings().iter().for_each(|line| warn(line));
        }
        Ok(Sources { selection, redaction })
    }

    /// Each tape with the filter for it.
    pub fn open(&mut self) -> impl Iterator<Item = io::Result<(Reader, Filter)>> {
        let Selection { tapes, filter, .. } = self.selection;
        let mut prepare = |reader: Reader| match &mut self.redaction {
            None => Ok(Some((reader, filter.clone()))),
            Some(_) if filter.names_trees() && !has_calls(&reader, filter)? => Ok(None),
            Some(redaction) => redaction.copy(&reader, filter).map(Some),
        };
        tapes.open().filter_map(move |reader| reader.and_then(&mut prepare).transpose())
    }

    /// Offers one tape after another, until `write` returns that it has written calls.
    pub fn write_first(&mut self, mut write: impl FnMut(&Reader, &Filter) -> Result<u64>) -> Result<u64> {
        let mut written = self.open().map(|source| source.map_err(Into::into).and_then(|it| write(&it.0, &it.1)));
        written.find(|calls| !matches!(calls, Ok(0))).unwrap_or(Ok(0))
    }
}

/// A tape is of one JVM.
pub fn ensure_one_tape_has_calls(selection: &Selection) -> Result<()> {
    let mut first = None;
    for opened in selection.tapes.open_with_paths() {
        let (path, reader) = opened?;
        if !has_calls(&reader, &selection.filter)? {
            continue;
        }
        ensure_has_each_recording(path, &reader, &selection.filter)?;
        if let Some(first) = first.replace(path) {
            let (first, second) = (first.display(), path.display());
            bail!("a tape is of one JVM, but calls of both {first} and {second} pass the filters; name one of them");
        }
    }
    Ok(())
}

/// A range may have holes, but not be one.
fn ensure_has_each_recording(path: &Path, reader: &Reader, filter: &Filter) -> Result<()> {
    for range in &filter.recordings {
        if !has_calls(reader, &Filter { recordings: vec![range.clone()], ..Filter::default() })? {
            let (first, last) = range.clone().into_inner();
            let named = if first == last { format!("recording {first}") } else { format!("recordings {first}-{last}") };
            bail!("{} has no calls in {named}; calltape list shows its recordings", path.display());
        }
    }
    Ok(())
}

fn has_calls(reader: &Reader, filter: &Filter) -> io::Result<bool> {
    Ok(TopCalls::new(reader, filter)?.next().transpose()?.is_some())
}
