//! The calls at which a filter's trees begin.

use std::io;
use std::rc::Rc;

use calltape_format::{CallId, RecordingId};

use super::{Scope, calls_of};
use crate::memory::Table;
use crate::tree::calls::{Cursor, Handle};
use crate::{Call, Children, Filter, Item, Reader, Recording, Thread};

pub struct TopCall {
    /// The one that the call was found in or under.
    pub recording: Rc<Recording>,
    /// Nothing stands for a whole recording whose root was lost to damage.
    pub call: Option<Call>,
    pub standing: Standing,
}

/// A top that waits for its turn. It holds no chunk, so there is room for many.
pub struct ParkedTopCall {
    recording: Rc<Recording>,
    call: Option<Handle>,
    standing: Standing,
    /// In and under it.
    pub calls: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// The recording's root, or the first of the outermost calls of a branch.
    Whole,
    /// A further one of those.
    Sequel,
    /// A call that the filter picked out.
    Part,
}

/// Gives roots; or the tests, blocks or call that the filter names; or, under those, the outermost calls of its methods
/// and threads.
pub struct TopCalls<'a> {
    reader: &'a Reader,
    pub(crate) scope: Scope,
    recordings: Box<dyn Iterator<Item = io::Result<Rc<Recording>>> + 'a>,
    current: Option<Rc<Recording>>,
    /// The numbers of the current recording's tops, the next one last.
    numbers: Vec<u64>,
    /// The calls that are being searched for the filter's methods and threads.
    searched: Vec<Cursor>,
    /// For the next call that the search finds.
    standing: Standing,
}

impl<'a> TopCalls<'a> {
    pub fn new(reader: &'a Reader, filter: &Filter) -> io::Result<Self> {
        let scope = Scope::new(reader, filter)?;
        let named: Table<1> = match &scope.tops {
            Some(tops) => {
                let later = |top: &&CallId| tops.range(**top..).find(|it| it.recording != top.recording);
                std::iter::successors(tops.first(), later).map(|top| [top.recording.0]).collect()
            }
            None => scope.named_links().map(|link| [link.recording.0]).collect(),
        };
        let named = named.into_rows().map(|[recording]| RecordingId(recording));
        let listed = scope.tops.is_none().then(|| reader.recordings()).into_iter().flatten();
        let recordings = Box::new(listed.chain(named.filter_map(|id| reader.recording(id).transpose())));
        let (numbers, searched) = Default::default();
        Ok(TopCalls { reader, scope, recordings, current: None, numbers, searched, standing: Standing::Part })
    }

    /// Whether a call under a top, or work that it handed off, lies in the filter's time range and lasts long enough.
    pub fn admits(&self, call: &Call) -> bool {
        self.scope.has_times_in_or_under(call)
    }

    /// Whether a point of a recording lies in one of the trees. It takes the calls that are open there, the root first.
    pub(crate) fn covers(
        &self,
        recording: RecordingId,
        open: impl FnOnce() -> io::Result<Vec<Call>>,
    ) -> io::Result<bool> {
        let Scope { filter, tops, named, .. } = &self.scope;
        let is_plain = tops.is_none() && filter.method.is_none() && filter.thread.is_none() && !filter.has_times();
        if is_plain || !self.scope.has_recording(recording) {
            return Ok(self.scope.has_recording(recording));
        }
        let (open, is_top) = (open()?, |id| tops.as_ref().is_none_or(|tops| tops.contains(&id)));
        let is_task_top = |call: &Call| call.recording.is_branch() && is_top(CallId { number: 1, ..call.id });
        for call in open.iter().skip_while(|call| !is_top(call.id) && !is_task_top(call)) {
            if named.has(call.entry.at()) && self.scope.has_thread(&*self.reader.thread_of(call)?) {
                return Ok(open.last().is_some_and(|innermost| self.admits(innermost)));
            }
        }
        Ok(false)
    }

    pub(crate) fn keep_only(&mut self, is_kept: fn(&Recording) -> bool) {
        let all = std::mem::replace(&mut self.recordings, Box::new(std::iter::empty()));
        self.recordings = Box::new(all.filter(move |it| it.as_ref().map_or(true, |recording| is_kept(recording))));
    }

    fn open(&mut self, recording: Rc<Recording>) {
        if self.scope.has_recording(recording.id) {
            self.numbers = match &self.scope.tops {
                Some(tops) => tops.range(calls_of(recording.id)).rev().map(|top| top.number).collect(),
                None => vec![1],
            };
            self.current = Some(recording);
        }
    }

    fn next_within(&mut self, recording: &Rc<Recording>, pass: &mut impl FnMut(&Item)) -> io::Result<Option<TopCall>> {
        let top = |call, standing| Ok(Some(TopCall { recording: Rc::clone(recording), call, standing }));
        let is_picky = self.scope.filter.method.is_some() || self.scope.filter.thread.is_some();
        loop {
            let call = if let Some(cursor) = self.searched.last_mut() {
                match cursor.step(self.reader)? {
                    Some(Item::Call(call)) => call,
                    Some(mark) => {
                        pass(&mark);
                        continue;
                    }
                    None => {
                        self.searched.pop();
                        continue;
                    }
                }
            } else {
                let Some(number) = self.numbers.pop() else { return Ok(None) };
                self.standing = if number == 1 { Standing::Whole } else { Standing::Part };
                let Some(call) = self.reader.call(recording, number)? else {
                    let is_whole = number == 1 && (self.scope.tops.is_none() || recording.is_branch());
                    if is_whole && !is_picky && !recording.is_branch() {
                        return top(None, Standing::Whole);
                    }
                    self.searched.extend(is_whole.then(|| Cursor::top_level(recording)));
                    self.standing = if is_picky { Standing::Part } else { Standing::Whole };
                    continue;
                };
                self.numbers.truncate(self.numbers.partition_point(|&later| later > call.last_number));
                if self.is_left_out(&call)? {
                    continue;
                }
                call
            };
            if self.admits(&call) {
                let is_on_thread =
                    self.scope.filter.thread.is_none() || self.scope.has_thread(&*self.reader.thread_of(&call)?);
                let standing = self.standing;
                if is_on_thread && self.scope.named.has(call.entry.at()) {
                    self.standing = if standing == Standing::Part { standing } else { Standing::Sequel };
                    return top(Some(call), standing);
                }
                self.standing = Standing::Part;
                if is_on_thread || call.has_links() || self.reader.has_coroutines() {
                    self.searched.push(Cursor::under(&call));
                }
                pass(&Item::Call(call));
            }
        }
    }

    /// Whether it only holds a lone event, or has been given already as a part of a top in another recording.
    fn is_left_out(&self, call: &Call) -> io::Result<bool> {
        Ok(match &self.scope.tops {
            None => self.scope.event_roots.contains(&call.entry.event().subject),
            Some(tops) if tops.len() > 1 && call.recording.link.is_some() => {
                self.reader.ancestors(call)?.iter().any(|ancestor| tops.contains(&ancestor.id))
            }
            Some(_) => false,
        })
    }

    /// Gives the next top. `pass` is told of the calls and marks that the search for it comes by.
    pub(crate) fn step(&mut self, pass: &mut impl FnMut(&Item)) -> io::Result<Option<TopCall>> {
        loop {
            if let Some(recording) = self.current.take()
                && let Some(top) = self.next_within(&recording, pass)?
            {
                self.current = Some(recording);
                return Ok(Some(top));
            }
            let Some(recording) = self.recordings.next() else { return Ok(None) };
            self.open(recording?);
        }
    }
}

impl Iterator for TopCalls<'_> {
    type Item = io::Result<TopCall>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step(&mut |_| {}).transpose()
    }
}

impl ParkedTopCall {
    pub fn fetch(&self, reader: &Reader) -> io::Result<TopCall> {
        let call = self.call.as_ref().map(|call| reader.reopen(call)).transpose()?;
        Ok(TopCall { recording: Rc::clone(&self.recording), call, standing: self.standing })
    }
}

impl TopCall {
    pub fn park(self) -> ParkedTopCall {
        let (calls, call) = (self.calls(), self.call.as_ref().map(Handle::of));
        ParkedTopCall { recording: self.recording, call, standing: self.standing, calls }
    }

    /// Its call; or the first that damage has left.
    pub fn first_call(&self, reader: &Reader) -> io::Result<Option<Call>> {
        self.call
            .clone()
            .map_or_else(|| Children::top_level(reader, &self.recording).next_call(), |call| Ok(Some(call)))
    }

    /// In and under it.
    pub fn calls(&self) -> u64 {
        self.call
            .as_ref()
            .filter(|_| self.standing != Standing::Whole)
            .map_or(self.recording.calls(), |call| call.calls)
    }

    /// It is a branch, and the call that handed it off is not on the tape.
    pub fn has_lost_its_trunk(&self, reader: &Reader) -> bool {
        let recording = &self.recording;
        let serves = || reader.definitions().requests.iter().any(|it| it.is_served && it.recording == recording.id.0);
        self.standing == Standing::Whole && recording.is_branch() && recording.link.is_none() && !serves()
    }

    pub fn start_ns(&self) -> u64 {
        self.call.as_ref().map_or(self.recording.start_ns(), |call| call.start_ns)
    }

    pub fn unix_ns(&self) -> i64 {
        self.recording.unix_ns(if self.standing == Standing::Whole {
            self.recording.start_ns()
        } else {
            self.start_ns()
        })
    }

    pub fn thread(&self, reader: &Reader) -> io::Result<Rc<Thread>> {
        self.call.as_ref().map_or_else(|| Ok(reader.origin(&self.recording)?.thread), |call| reader.thread_of(call))
    }
}
