//! A tree's calls and marks in memory, without their values. Of a large tree it keeps each method's first and last calls.

use std::hash::BuildHasher;
use std::io;

use calltape_format::CallId;
use calltape_format::chunk::Counted;
use calltape_format::value::{Scalar, Value};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::roles::{Role, Roles};
use crate::questions::cause::Cause;
use crate::questions::fold::Sql;
use crate::questions::jdbc::{Action, Jdbc};
use crate::questions::why::are_same;
use crate::render::{Detail, Renderer};
use crate::tree::events::At;
use crate::tree::scan::{Exit, Thrown, Track, Visitor, replay};
use crate::tree::selection::{Methods, Scope};
use crate::{Call, Counts, Mark, Reader};

const MAX_NODES: usize = 100_000;
/// Past that, so many of each kind stay at either end.
const KEPT_AT_ENDS: u32 = 3;

/// Parents come first, and the top is the first of all.
pub(super) struct Skeleton {
    pub nodes: Vec<Node>,
    /// Repeats were dropped, so the nodes do not tell how many there are.
    pub is_thinned: bool,
}

pub(super) struct Node {
    pub what: What,
    /// The nearest call around it that has a node.
    pub parent: usize,
    /// That is its very caller.
    pub is_direct: bool,
    /// The same for the calls of one method, the executions of one statement and the marks of one site.
    pub kind: u64,
    /// All false for a mark.
    pub role: Role,
    /// Itself and all under it.
    pub calls: u64,
    pub has_thrown: bool,
    /// Around a failure: 1 if it returned null or false, and 2 for true. Calls that differ in that are no repeats.
    pub verdict: u8,
    /// An exception was first seen here.
    pub is_origin: bool,
    pub is_on_mock: bool,
    /// It was past the budget, and has no arguments to show.
    pub is_late: bool,
    /// It is a static initialiser or the start of a context, and what is under it has no nodes.
    pub is_set_up: bool,
    /// It took, returned or wrote the value of [`Interest`].
    pub has_value: bool,
    /// Its receiver is one of the objects of [`Interest`].
    pub is_on_subject: bool,
    pub is_in_time: bool,
}

pub(super) enum What {
    Call { id: CallId, method: u32, sql: Option<Box<Sql>> },
    Mark(Box<Mark>),
}

impl Node {
    pub fn id(&self) -> Option<CallId> {
        if let What::Call { id, .. } = self.what { Some(id) } else { None }
    }

    pub fn mark(&self) -> Option<&Mark> {
        if let What::Mark(mark) = &self.what { Some(mark) } else { None }
    }

    /// The same for repeats.
    pub fn likeness(&self) -> (u64, bool, u8, bool) {
        (self.kind, self.has_thrown, self.verdict, self.has_value)
    }

    pub fn is_sql(&self) -> bool {
        matches!(self.what, What::Call { sql: Some(_), .. })
    }
}

#[derive(Default)]
pub(super) struct Interest {
    /// They get nodes in any case.
    calls: FxHashSet<CallId>,
    value: Option<Value>,
    /// By identity: the receivers of the calls on the trail.
    objects: FxHashSet<u32>,
}

impl Interest {
    pub fn in_cause(reader: &Reader, cause: &Cause) -> io::Result<Self> {
        let mut calls: FxHashSet<_> = cause.way.iter().copied().collect();
        let mut objects = FxHashSet::default();
        for id in cause.trail.rows.iter().map(|link| link.call).chain(cause.way.last().copied()) {
            let call = reader.seen(id)?;
            calls.extend(reader.ancestors(&call)?.iter().map(|call| call.id).chain([id]));
            let receiver = call.inputs(reader.definitions()).0.and_then(|it| it.reference());
            objects.extend(receiver.map(|it| it.identity).filter(|&identity| identity != 0));
        }
        Ok(Interest { calls, objects, value: cause.actual.clone().filter(is_telling) })
    }
}

/// Many calls have a null, a flag or a small number by chance.
fn is_telling(value: &Value) -> bool {
    match value {
        Value::Scalar(Scalar::Int(-1..=9) | Scalar::Long(-1..=9) | Scalar::Null | Scalar::Boolean(_)) => false,
        Value::Object(object) if object.reference.identity == 0 => object.parts.iter().any(is_telling),
        Value::Text(text) => text.length > 0,
        _ => true,
    }
}

/// Which of the calls under an open one get nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Beneath {
    All,
    /// What a JDBC driver does is told by its statement.
    Own,
    None,
}

struct Open {
    /// Its own, or that of the nearest call around it.
    node: usize,
    has_node: bool,
    beneath: Beneath,
    entered_before: u64,
}

struct Builder<'a> {
    reader: &'a Reader,
    roles: &'a Roles,
    hidden: Option<&'a Methods>,
    interest: &'a Interest,
    jdbc: Jdbc,
    skeleton: Skeleton,
    open: Vec<Open>,
    entered: u64,
    room: usize,
}

impl Skeleton {
    pub fn of(
        reader: &Reader,
        top: &Call,
        scope: &Scope,
        (roles, hidden): (&Roles, Option<&Methods>),
        interest: &Interest,
    ) -> io::Result<Self> {
        let (jdbc, skeleton) = (Jdbc::new(reader.definitions()), Skeleton { nodes: Vec::new(), is_thinned: false });
        let mut builder =
            Builder { reader, roles, hidden, interest, jdbc, skeleton, open: Vec::new(), entered: 0, room: MAX_NODES };
        replay(reader, top, scope, &mut builder)?;
        Ok(builder.skeleton)
    }

    /// The nodes around one, the nearest first.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&it| (it > 0).then(|| self.nodes[it].parent)).skip(1)
    }

    pub fn with_ancestors(&self, nodes: &[usize]) -> FxHashSet<usize> {
        let mut all = FxHashSet::default();
        for &node in nodes {
            std::iter::once(node).chain(self.ancestors(node)).all(|it| all.insert(it));
        }
        all
    }

    /// Whether it is own, or own code called it.
    pub fn is_near_own(&self, node: usize) -> bool {
        let Node { role, is_direct, parent, .. } = &self.nodes[node];
        role.is_own || *is_direct && self.nodes[*parent].role.is_own
    }

    /// For each node: whether it is an accessor.
    pub fn accessors(&self) -> Vec<bool> {
        let mut are: Vec<_> = self.nodes.iter().map(|it| it.role.may_be_accessor && !it.has_thrown).collect();
        for (index, node) in self.nodes.iter().enumerate().skip(1).rev() {
            are[index] &= !node.is_sql() && !node.is_on_mock;
            are[node.parent] &= are[index] || node.mark().is_some() || node.role.is_logging || node.is_set_up;
        }
        are
    }
}

impl Builder<'_> {
    fn add(&mut self, what: What, kind: u64, role: Role) -> &mut Node {
        if self.skeleton.nodes.len() >= self.room {
            self.thin_out();
        }
        let (parent, is_direct) = self.open.last().map_or((0, true), |open| (open.node, open.has_node));
        self.skeleton.nodes.push(Node {
            what,
            parent,
            is_direct,
            kind,
            role,
            calls: 0,
            has_thrown: false,
            verdict: 0,
            is_origin: false,
            is_on_mock: false,
            is_late: false,
            is_set_up: false,
            has_value: false,
            is_on_subject: false,
            is_in_time: true,
        });
        self.skeleton.nodes.last_mut().expect("it was just added")
    }

    fn add_mark(&mut self, mark: Mark, subject: u32) -> Option<&mut Node> {
        let is_wanted = |open: &Open| open.beneath == Beneath::All || open.has_node && open.beneath == Beneath::Own;
        let kind = FxBuildHasher.hash_one((std::mem::discriminant(&mark), subject));
        self.open.last().is_some_and(is_wanted).then(|| self.add(What::Mark(Box::new(mark)), kind, Role::default()))
    }

    fn has_value(&self, at: At<'_>, skipped: usize) -> bool {
        let Some(wanted) = &self.interest.value else { return false };
        at.values().skip(skipped).any(|value| are_same(wanted, &value) == Some(true))
    }

    #[cold]
    fn thin_out(&mut self) {
        let nodes = std::mem::take(&mut self.skeleton.nodes);
        let mut needed: FxHashSet<_> = self.open.iter().map(|open| open.node).collect();
        let mut counts = FxHashMap::<_, (u32, u32)>::default();
        nodes.iter().for_each(|node| counts.entry(node.likeness()).or_default().1 += 1);
        // A rare call's caller tells what it was for.
        needed.extend(nodes.iter().filter(|node| counts[&node.likeness()].1 <= KEPT_AT_ENDS).map(|node| node.parent));
        // For each old index: the new one of that node, or of the nearest around it that stays.
        let mut moved: Vec<(usize, bool)> = Vec::with_capacity(nodes.len());
        for (index, mut node) in nodes.into_iter().enumerate() {
            let (before, after) = counts.entry(node.likeness()).or_default();
            let stays = *before < KEPT_AT_ENDS
                || *after <= KEPT_AT_ENDS
                || needed.contains(&index)
                || node.id().is_some_and(|id| self.interest.calls.contains(&id));
            (*before, *after) = (*before + 1, *after - 1);
            let (parent, has_parent) = moved.get(node.parent).copied().unwrap_or((0, true));
            (node.parent, node.is_direct) = (parent, node.is_direct && has_parent);
            moved.push((if stays { self.skeleton.nodes.len() } else { parent }, stays));
            self.skeleton.nodes.extend(stays.then_some(node));
        }
        self.open.iter_mut().for_each(|open| open.node = moved[open.node].0);
        (self.room, self.skeleton.is_thinned) = (MAX_NODES.max(2 * self.skeleton.nodes.len()), true);
    }
}

impl Visitor for Builder<'_> {
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        self.jdbc.enter(track, at);
        let (id, method, entered_before) = (track.id(), at.event.subject, self.entered);
        let (role, is_top) = (self.roles.get(method), self.open.is_empty());
        let (node, around) = self.open.last().map_or((0, Beneath::All), |open| (open.node, open.beneath));
        self.entered += 1;
        let is_hidden = around == Beneath::None || !is_top && self.hidden.is_some_and(|hidden| hidden.has(at));
        if is_hidden || around == Beneath::Own && !role.is_own {
            let beneath = if is_hidden { Beneath::None } else { around };
            return self.open.push(Open { node, has_node: false, beneath, entered_before });
        }
        let is_set_up = !is_top
            && (role.is_initialiser || self.reader.definitions().set_ups.contains_key(&id))
            && !self.interest.calls.contains(&id);
        let is_driver = (self.jdbc.is_jdbc(method) || role.is_result_set)
            && self.skeleton.nodes.first().is_some_and(|top| top.role.library != role.library);
        let receiver = at.events.first_reference(at.event).filter(|_| role.has_receiver);
        let stand_in = receiver.and_then(|it| Renderer(self.reader.definitions()).stand_in(it));
        let has_value = self.has_value(at, receiver.is_some().into());
        let is_on_subject = receiver.is_some_and(|it| self.interest.objects.contains(&it.identity));
        let node = self.add(What::Call { id, method, sql: None }, method.into(), role);
        (node.is_set_up, node.has_value, node.is_late) = (is_set_up, has_value, at.is_late());
        node.is_on_subject = is_on_subject;
        node.is_on_mock = stand_in.is_some_and(|(role, _)| role == "mock");
        let beneath = match (is_set_up, is_driver) {
            (true, _) => Beneath::None,
            (_, true) => Beneath::Own,
            _ => Beneath::All,
        };
        self.open.push(Open { node: self.skeleton.nodes.len() - 1, has_node: true, beneath, entered_before });
    }

    fn exit(&mut self, track: &mut Track, exit: &Exit<'_>) {
        let action = self.jdbc.exit(track, exit);
        let Some(open) = self.open.pop().filter(|open| open.has_node) else { return };
        let has_value = exit.at.is_some_and(|at| self.has_value(at, 0));
        let node = &mut self.skeleton.nodes[open.node];
        if let Some(at) = exit.at.filter(|_| node.role.is_own && !self.interest.calls.is_empty())
            && at.events.first_reference(at.event).is_none()
            && let Some(Value::Scalar(result @ (Scalar::Null | Scalar::Boolean(_)))) = at.values().next()
        {
            node.verdict = 1 + u8::from(result == Scalar::Boolean(true));
        }
        (node.calls, node.is_in_time) = (self.entered - open.entered_before, exit.is_in_time);
        node.has_thrown = exit.thrown.is_some();
        node.is_origin = exit.thrown.as_ref().is_some_and(|thrown| thrown.is_origin);
        node.has_value |= has_value;
        if let (Some((Action::Execute(execution), _)), What::Call { sql, .. }) = (action, &mut node.what) {
            let values = execution.value_texts(self.reader.definitions(), Detail::Brief);
            node.kind = FxBuildHasher.hash_one(execution.text());
            *sql = Some(Box::new(Sql { text: execution.text().to_owned(), values }));
        }
    }

    fn mark(&mut self, _: &mut Track, at: At<'_>, caught: Option<&Thrown>) {
        let has_value = self.has_value(at, 1);
        if let Some(node) = Mark::at(at).and_then(|mark| self.add_mark(mark, at.event.subject)) {
            (node.has_value, node.is_origin) = (has_value, caught.is_some_and(|caught| caught.is_origin));
        }
    }

    fn counted(&mut self, _: &mut Track, at: At<'_>, _: Counted) {
        let Some(counts) = Counts::at(at) else { return };
        let parent = self.open.last().map(|open| open.node);
        if let Some(Node { what: What::Mark(mark), .. }) =
            self.skeleton.nodes.last_mut().filter(|it| Some(it.parent) == parent)
            && let Mark::Counted(earlier) = &mut **mark
            && earlier.of == counts.of
        {
            return earlier.append(&counts);
        }
        self.add_mark(Mark::Counted(counts), at.event.subject);
    }

    fn remark(&mut self, _: &mut Track, mark: Mark) {
        self.add_mark(mark, 0);
    }
}
