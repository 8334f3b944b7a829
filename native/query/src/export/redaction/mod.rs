//! Hides further secrets in a private copy of a tape. An export that reads only the copy cannot leak them.
//!
//! Each module uses only those before it: `items`, `echoes`, `texts`, `values`, `steps`, `calls`, `labels`.

mod calls;
mod echoes;
mod items;
mod labels;
mod steps;
mod texts;
mod values;

use std::io::{self, BufWriter};
use std::sync::Arc;

use calltape_format::{Ending, Rewriter, Tape};
use calltape_secrets::{Memory, SecretNames, Secrets};

use self::calls::Calls;
use self::echoes::Echoes;
use self::items::Items;
use self::texts::Hider;
use crate::tree::selection::Scope;
use crate::{Filter, Reader, TopCalls};

pub struct Redaction {
    items: Items,
    names: SecretNames,
    memory: Box<Memory>,
    echoes: Echoes,
}

impl Redaction {
    /// Each is a name and a text, or a list of those with commas between them.
    pub fn new(given: &[String]) -> Self {
        let items = Items::parse(given);
        Redaction { names: items.with_built_in_names(), items, memory: Box::default(), echoes: Echoes::default() }
    }

    /// Remembers what names hide on this tape, since it may pass under another name before. All tapes are to be studied
    /// before one is copied.
    pub fn study(&mut self, reader: &Reader) -> io::Result<()> {
        let (tape, definitions) = (&reader.tape, reader.definitions());
        self.items.look_for_in_code(definitions);
        let (mut hider, mut calls) = (self.hider(), Calls::new(definitions));
        hider.hide_in_definitions(&mut tape.definitions_of_copy());
        for chunk in tape.event_chunks() {
            (reader.on_chunk)();
            let events = tape.events(chunk)?;
            for number in 0..events.directory.runs.len() {
                events.open_run(number, |mut event| calls.hide(&mut hider, &mut event))?;
            }
        }
        for chunk in tape.activity_chunks() {
            tape.activity(chunk)?.iter_mut().for_each(|activity| hider.hide_in_activity(activity));
        }
        Ok(())
    }

    /// A line for each item that the studied tapes give reason to doubt.
    pub fn warnings(&self) -> Vec<String> {
        self.items.warnings()
    }

    /// The copy, and a filter that means there what this one means on the original.
    pub fn copy(&mut self, reader: &Reader, filter: &Filter) -> io::Result<(Reader, Filter)> {
        let mut copy = Reader::new(self.copy_tape(reader)?);
        copy.name = reader.name.clone();
        copy.name.iter_mut().for_each(|name| self.hider().hide_items_in(name));
        let by_name = Filter { recordings: Vec::new(), call: None, ..filter.trees_only() };
        let copy_filter = Filter { labelled: Scope::new(reader, &by_name)?.tops, ..filter.clone() };
        if filter.thread.is_some() && !have_same_tops([(reader, filter), (&copy, &copy_filter)])? {
            return Err(io::Error::other("--redact hides what --thread looks for; use another part of the name"));
        }
        Ok((copy, copy_filter))
    }

    fn copy_tape(&mut self, reader: &Reader) -> io::Result<Tape> {
        let (tape, mut hider, mut calls) = (&reader.tape, self.hider(), Calls::new(reader.definitions()));
        let no_file = |error: io::Error| io::Error::other(format!("cannot make a temporary file: {}", error.kind()));
        let (file, mut definitions) = (tempfile::tempfile().map_err(no_file)?, tape.definitions_of_copy());
        hider.hide_in_definitions(&mut definitions);
        let mut copy = Rewriter::begin(BufWriter::new(&file), 0, definitions)?;
        for chunk in tape.event_chunks() {
            let is_kept = |run: &_| !tape.definitions().is_dropped(run);
            copy.edit_runs(&tape.events(chunk)?, is_kept, |event| calls.hide(&mut hider, event))?;
        }
        for chunk in tape.activity_chunks() {
            let mut activity = tape.activity(chunk)?;
            activity.iter_mut().for_each(|it| hider.hide_in_activity(it));
            copy.add_activity(&activity)?;
        }
        // Exports ask only whether a tape is closed.
        copy.finish(tape.is_complete().then_some(Ending::Passed))?;
        let length = file.metadata()?.len();
        Tape::from_own_file(Arc::new(file), length, Vec::new()).map_err(io::Error::other)
    }

    fn hider(&mut self) -> Hider<'_> {
        Hider { items: &mut self.items, secrets: Secrets::new(&self.names, &self.memory), echoes: &mut self.echoes }
    }
}

fn have_same_tops(sides: [(&Reader, &Filter); 2]) -> io::Result<bool> {
    let [one, other] = sides.map(|(reader, filter)| {
        TopCalls::new(reader, filter)?.map(|top| Ok(top?.call.map(|call| call.id))).collect::<io::Result<Vec<_>>>()
    });
    Ok(one? == other?)
}
