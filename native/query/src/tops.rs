//! The calls at which a filter's trees begin.

use std::io;
use std::rc::Rc;

use crate::children::Cursor;
use crate::filter::{Scope, calls_of};
use crate::{Call, Filter, Item, Reader, Recording};

pub struct Top {
    pub recording: Rc<Recording>,
    /// Nothing stands for a whole recording whose root was lost to damage.
    pub call: Option<Call>,
}

/// Gives roots; or the tests, blocks or call that the filter names; or, under those, the outermost calls of its methods.
pub struct Tops<'a> {
    reader: &'a Reader,
    pub(crate) scope: Scope,
    recordings: Box<dyn Iterator<Item = io::Result<Recording>> + 'a>,
    current: Option<Rc<Recording>>,
    /// The numbers of the current recording's tops, the next one last.
    numbers: Vec<u64>,
    /// The calls that are being searched for the filter's methods.
    searched: Vec<Cursor>,
}

impl<'a> Tops<'a> {
    pub fn new(reader: &'a Reader, filter: &Filter) -> io::Result<Self> {
        let recordings: Box<dyn Iterator<Item = _>> = match filter.call {
            Some(call) => Box::new(reader.recording(call.recording).transpose().into_iter()),
            None => Box::new(reader.recordings()),
        };
        let scope = Scope::new(reader, filter)?;
        Ok(Tops { reader, scope, recordings, current: None, numbers: Vec::new(), searched: Vec::new() })
    }

    /// Whether a call under a top lies in the filter's time range and lasts long enough.
    pub fn admits(&self, call: &Call) -> bool {
        self.scope.has_times_of(call)
    }

    fn open(&mut self, recording: Recording) -> io::Result<()> {
        let is_wanted = self.scope.has_recording(recording.id)
            && (self.scope.filter.thread.is_none() || self.scope.has_thread(&recording.origin(self.reader)?.thread()));
        if is_wanted {
            self.numbers = match &self.scope.tops {
                Some(tops) => tops.range(calls_of(recording.id)).rev().map(|top| top.number).collect(),
                None => vec![1],
            };
            self.current = Some(Rc::new(recording));
        }
        Ok(())
    }

    fn next_within(&mut self, recording: &Rc<Recording>) -> io::Result<Option<Top>> {
        let top = |call| Ok(Some(Top { recording: Rc::clone(recording), call }));
        loop {
            let call = if let Some(cursor) = self.searched.last_mut() {
                match cursor.step(self.reader, recording)? {
                    Some(Item::Call(call)) => call,
                    Some(Item::Mark(_)) => continue,
                    None => {
                        self.searched.pop();
                        continue;
                    }
                }
            } else {
                let Some(number) = self.numbers.pop() else { return Ok(None) };
                let Some(call) = self.reader.call(recording, number)? else {
                    match (&self.scope.tops, &self.scope.filter.method) {
                        (None, None) => return top(None),
                        (None, Some(_)) => self.searched.push(Cursor::top_level(recording)),
                        (Some(_), _) => {}
                    }
                    continue;
                };
                self.numbers.truncate(self.numbers.partition_point(|&later| later >= number + call.calls));
                call
            };
            if self.admits(&call) {
                if self.scope.named.get(call.entry.event().subject) {
                    return top(Some(call));
                }
                self.searched.push(Cursor::under(&call));
            }
        }
    }

    fn step(&mut self) -> io::Result<Option<Top>> {
        loop {
            if let Some(recording) = self.current.take()
                && let Some(top) = self.next_within(&recording)?
            {
                self.current = Some(recording);
                return Ok(Some(top));
            }
            let Some(recording) = self.recordings.next() else { return Ok(None) };
            self.open(recording?)?;
        }
    }
}

impl Iterator for Tops<'_> {
    type Item = io::Result<Top>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step().transpose()
    }
}

impl Top {
    /// Its call; or the first that damage has left.
    pub fn first_call(&self, reader: &Reader) -> io::Result<Option<Call>> {
        let mut cursor = Cursor::top_level(&self.recording);
        while self.call.is_none()
            && let Some(item) = cursor.step(reader, &self.recording)?
        {
            if let Item::Call(call) = item {
                return Ok(Some(call));
            }
        }
        Ok(self.call.clone())
    }
}
