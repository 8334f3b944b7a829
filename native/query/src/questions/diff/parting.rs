//! The line that goes with a difference: where the two calls in which it arose first went different ways.
//!
//! A parting is never a difference of its own, since caches, retries and the order of hashes make equal runs part.

use std::collections::hash_map::Entry;
use std::io;

use calltape_format::definition::Method;
use calltape_format::{CallId, SiteId};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use ts_rs::TS;

use super::names::steady_class;
use super::side::Sibling;
use super::ways::{Departure, Fork, first_fork, is_same_code, start_of};
use crate::gaps::Kind;
use crate::questions::lines::{Path, path_of};
use crate::render::method_name;
use crate::tree::calls::Handle;
use crate::{Call, Gaps, Mark, Reader};

#[derive(Clone, PartialEq, Serialize, TS)]
pub struct Parting {
    /// Such as `Cart.add`.
    pub method: String,
    pub a: Way,
    pub b: Way,
    /// It lies somewhere in passes that were not kept. The lines are those of their loop's start.
    pub in_passes_left_out: bool,
    /// Such passes came before it, so it may not be the first.
    pub after_passes_left_out: bool,
    /// All of that in words.
    pub text: String,
}

/// What one of the two calls did there.
#[derive(Clone, PartialEq, Serialize, TS)]
pub struct Way {
    pub id: String,
    pub line: u32,
    /// As a visit has them. In passes that were not kept, the last is the one in which the loop was left.
    pub iterations: Vec<u32>,
    /// The line that came next; after a throw, that of the handler.
    pub went_to: Option<u32>,
    /// `returned` or `threw`, if this line did.
    pub outcome: Option<&'static str>,
}

/// It replays a pair of calls once, and only when it is asked about them.
pub(super) struct Partings<'a> {
    readers: [&'a Reader; 2],
    known: FxHashMap<[CallId; 2], Option<(Parting, [Sequel; 2])>>,
    pub gaps: Gaps,
}

/// What a call did after a parting. What it did before cannot have come of that.
struct Sequel {
    call: CallId,
    since_ns: u64,
    first_callee: Option<CallId>,
    written: FxHashSet<SiteId>,
    has_catch: bool,
    /// A path has neither the writes nor the catches of passes that were not kept.
    has_cut: bool,
}

impl<'a> Partings<'a> {
    pub fn new(readers: [&'a Reader; 2]) -> Self {
        Partings { readers, known: FxHashMap::default(), gaps: Gaps::default() }
    }

    /// That of two calls, if what differs is their ending or came after it.
    pub fn before(&mut self, differing: &[Option<Sibling>; 2], within: &[Handle; 2]) -> io::Result<Option<Parting>> {
        let calls = [self.readers[0].reopen(&within[0])?, self.readers[1].reopen(&within[1])?];
        let known = match self.known.entry(calls.each_ref().map(|call| call.id)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(find(self.readers, &calls, &mut self.gaps)?),
        };
        let Some((parting, sequels)) = known else { return Ok(None) };
        for ((sibling, sequel), reader) in differing.iter().zip(sequels.iter()).zip(self.readers) {
            if !sibling.as_ref().map_or(Ok(true), |sibling| sequel.has(reader, sibling))? {
                return Ok(None);
            }
        }
        Ok(Some(parting.clone()))
    }
}

fn find(readers: [&Reader; 2], calls: &[Call; 2], gaps: &mut Gaps) -> io::Result<Option<(Parting, [Sequel; 2])>> {
    let methods = [0, 1].map(|side| calls[side].method(readers[side].definitions()));
    if !is_same_method(methods) || methods.iter().any(|method| method.flow.is_empty()) {
        return Ok(None);
    }
    let (Ok(a), Ok(b)) = (path_of(readers[0], &calls[0])?, path_of(readers[1], &calls[1])?) else { return Ok(None) };
    let (paths, method) = ([&a, &b], method_name(methods[0], readers[0].definitions()));
    if !is_same_code([&a.flow, &b.flow]) {
        gaps.merge(Gaps::of(
            Kind::Cut,
            format!("the runs have different code for {method}; its lines are not compared"),
        ));
        return Ok(None);
    }
    let Some(Fork { ran, follows_cut }) = first_fork(paths) else { return Ok(None) };
    let [a, b] = [0, 1].map(|side| Way::of(readers[side], paths[side], ran[side]));
    if a.line == 0 || b.line == 0 {
        return Ok(None);
    }
    let in_passes_left_out = paths[0].ran[ran[0]].cut.is_some();
    let mut parting =
        Parting { method, a, b, in_passes_left_out, after_passes_left_out: follows_cut, text: String::new() };
    parting.text = parting.words();
    Ok(Some((parting, [0, 1].map(|side| Sequel::of(paths[side], ran[side] + usize::from(!in_passes_left_out))))))
}

fn is_same_method(methods: [&Method; 2]) -> bool {
    let [a, b] = methods.map(|it| (steady_class(&it.class), &it.name, steady_class(&it.descriptor)));
    a == b
}

impl Parting {
    fn words(&self) -> String {
        let Parting { method, a, b, .. } = self;
        let line = if a.line == b.line { a.line.to_string() } else { format!("{} of A and {} of B", a.line, b.line) };
        let doubt = if self.after_passes_left_out { ", unless earlier in iterations that were not kept" } else { "" };
        if self.in_passes_left_out {
            let [a, b] = [a, b].map(|way| format!("left it in iteration {} and {}", way.iteration(), way.words()));
            return format!(
                "{method} parted in the loop at line {line}, in iterations that were not kept{doubt}: A {a}, B {b}"
            );
        }
        let iteration =
            if a.iterations.is_empty() { String::new() } else { format!(" in iteration {}", a.iteration()) };
        let ways = match [a.words(), b.words()] {
            [a, b] if a == b && self.a.line == self.b.line => {
                format!("they took different branches of it, and each {a}")
            }
            [a, b] => format!("A {a}, B {b}"),
        };
        format!("{method} parted at line {line}{iteration}{doubt}: {ways}")
    }
}

impl Way {
    fn of(reader: &Reader, path: &Path, ran: usize) -> Self {
        let Departure { threw, returned, next, .. } = Departure::of(path, ran);
        let line = |instruction| path.instruction_at(instruction).line;
        Way {
            id: reader.id(path.call.id),
            line: start_of(path, ran).map_or(0, line),
            iterations: path.iterations(ran),
            went_to: next.map(line).filter(|line| *line != 0),
            outcome: threw.then_some("threw").or(returned.then_some("returned")),
        }
    }

    fn iteration(&self) -> String {
        self.iterations.iter().map(u32::to_string).collect::<Vec<_>>().join(".")
    }

    fn words(&self) -> String {
        match (self.outcome, self.went_to) {
            (Some(outcome), Some(line)) => format!("{outcome} and went to line {line}"),
            (Some(outcome), None) => outcome.to_owned(),
            (None, Some(line)) => format!("went to line {line}"),
            (None, None) => "was not seen to leave it".to_owned(),
        }
    }
}

impl Sequel {
    fn of(path: &Path, first: usize) -> Self {
        let later = &path.ran[first..];
        Sequel {
            call: path.call.id,
            since_ns: later.first().map_or(u64::MAX, |ran| ran.since_ns),
            first_callee: later.iter().find_map(|ran| ran.callees.first.first().copied()),
            written: later.iter().flat_map(|ran| &ran.writes).map(|write| write.site).collect(),
            has_catch: later.iter().any(|ran| ran.is_handler),
            has_cut: later.iter().any(|ran| ran.cut.is_some()),
        }
    }

    fn has(&self, reader: &Reader, sibling: &Sibling) -> io::Result<bool> {
        let call = reader.reopen(&sibling.handle)?;
        Ok(match sibling.mark.as_deref() {
            Some(Mark::Write { site, .. }) => self.has_cut || self.written.contains(site),
            Some(_) => self.has_cut || self.has_catch,
            None if call.id == self.call => true,
            None if sibling.is_linked => call.start_ns >= self.since_ns,
            None => self.first_callee.is_some_and(|first| call.id.number >= first.number),
        })
    }
}
