//! The life of an object, across recordings and in the order of time.

use std::io;

use calltape_format::definition::{Flow, Instruction, Operation};
use calltape_format::event::Kind;
use calltape_format::value::{Reference, Value};
use calltape_format::{Step, TypeId};
use rustc_hash::FxHashSet;

use super::episodes::{Episode, Episodes, Role};
pub use super::identity::Identity;
use super::locals::{InstructionTable, has_value};
use crate::gaps::{Flaws, Needs, Partials, survey};
use crate::tree::definitions::landmark::is_own;
use crate::tree::definitions::{MethodTable, method};
use crate::tree::events::At;
use crate::tree::scan::{Exit, Thrown, Track, Visitor};
use crate::tree::selection::{Scope, lineage};
use crate::{Answer, Filter, Reader};

struct ObjectWatcher<'a> {
    episodes: Episodes<'a>,
    own: MethodTable<bool>,
    only_own: bool,
    partials: Partials,
    stores: InstructionTable<bool>,
}

impl Visitor for ObjectWatcher<'_> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        track.top().note = at.passed.into();
        if track.top().is_named && !at.is_late() {
            self.partials.count(at.count_partial(!0), track.id());
        }
    }

    fn mark(&mut self, track: &mut Track, at: At<'_>, _: Option<&Thrown>) {
        if track.is_in_scope(self.episodes.scope) {
            self.partials.count(at.count_partial(!0), track.id());
        }
        match (at.event.code.kind(), at.passed) {
            (_, 0) | (Kind::Custom, _) => {}
            (Kind::Catch, _) => self.episodes.add_mark(Role::Caught, track, at),
            (_, passed) => {
                self.episodes.add_mark(if passed & 1 == 1 { Role::Written } else { Role::Stored }, track, at)
            }
        }
    }

    #[inline]
    fn step(&mut self, track: &mut Track, at: At<'_>, step: Step) {
        let (method, is_store) = (track.top().method, |_: &Flow, it: &Instruction| it.operation() != Operation::Call);
        if at.passed & 1 == 1
            && has_value(step)
            && (!self.only_own || self.own.get(method))
            && self.stores.get(self.episodes.reader.definitions(), (method, step), is_store) == Some(true)
        {
            self.episodes.add_mark(Role::Held, track, at);
        }
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        if let Some(at) = exit.at.filter(|_| track.top().is_named) {
            self.partials.count(at.count_partial(!0), track.id());
        }
        let (inputs, is_outcome) = (track.top().note, exit.at.is_some_and(|at| at.passed != 0));
        if inputs == 0 && !is_outcome || !track.top().is_named || !exit.is_in_time {
            return;
        }
        let (id, start_ns) = (track.top().method, track.top().start_ns);
        let method = method(self.episodes.reader.definitions(), id);
        let (role, time_ns) = match inputs {
            _ if is_outcome && method.is_constructor() && exit.thrown.is_none() => (Role::Constructed, start_ns),
            0 => (if exit.thrown.is_some() { Role::Thrown } else { Role::Returned }, start_ns + exit.duration_ns),
            _ if inputs & 1 == 1 && method.enters_with_receiver() => (Role::Receiver, start_ns),
            _ => (Role::Argument, start_ns),
        };
        let is_near_own = self.own.get(id) || track.caller().is_none_or(|caller| self.own.get(caller.method));
        if is_near_own || role == Role::Constructed || !self.only_own {
            self.episodes.add(role, time_ns, track, None);
        }
    }
}

/// `only_own` leaves out the uses within libraries.
pub fn object(
    reader: &Reader,
    filter: &Filter,
    identity: &Identity,
    only_own: bool,
    limit: usize,
) -> io::Result<Answer<Episode>> {
    let types = reader.definitions().types.iter().filter(|(_, it)| identity.names(it));
    let types: FxHashSet<TypeId> = types.map(|(id, _)| *id).collect();
    let is_it = |it: Reference| it.identity == identity.hash && types.contains(&it.type_id);
    let scope = Scope::new(reader, filter)?;
    let episodes = Episodes::new(reader, &scope, limit);
    let own = MethodTable::new(reader.definitions(), is_own);
    let mut watcher =
        ObjectWatcher { episodes, own, only_own, partials: Partials::default(), stores: InstructionTable::default() };
    let test = |value: &Value| {
        let Flaws { is_cut, is_hidden } = Flaws::of_whole(value);
        [value.reference().is_some_and(is_it), is_cut, is_hidden]
    };
    // It may have been stored in any field.
    let needs = Needs { has_subtrees: false, durations: false, ..Needs::ALL };
    let mut gaps = survey(reader, &scope, Some(&test), needs, &mut watcher)?;
    watcher.partials.add_to(&mut gaps, reader, "may be that object");
    if !identity.class.is_empty() {
        gaps.check_name("class", &identity.class, types.is_empty().then(String::new));
    }
    gaps.add_missing_values(reader);
    gaps.add_missing_identities(reader);
    gaps.add_missing_writes(reader, |class, _| {
        types.iter().flat_map(|id| lineage(&reader.definitions().types[id])).any(|it| it == class)
    });
    watcher.episodes.into_answer(gaps)
}
